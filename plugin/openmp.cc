/* OpenMP and OpenACC. A construct's body stays where the source has it, as if one thread ran it,
   and its blocks point to the construct. */
#include "plugin/translator.h"

namespace
{

template <typename Kind>
Kind look_up(int code, std::initializer_list<std::pair<int, Kind>> table, Kind otherwise)
{
    for (const auto &entry : table)
        if (entry.first == code)
            return entry.second;
    return otherwise;
}

facts::construct_kind kind_of(gimple *item)
{
    if (gimple_code(item) == GIMPLE_OMP_FOR)
        return look_up(gimple_omp_for_kind(item),
                       {{GF_OMP_FOR_KIND_SIMD, facts::CONSTRUCT_SIMD},
                        {GF_OMP_FOR_KIND_DISTRIBUTE, facts::CONSTRUCT_DISTRIBUTE},
                        {GF_OMP_FOR_KIND_TASKLOOP, facts::CONSTRUCT_TASKLOOP},
                        {GF_OMP_FOR_KIND_OACC_LOOP, facts::CONSTRUCT_ACC_LOOP}},
                       facts::CONSTRUCT_FOR);
    if (gimple_code(item) == GIMPLE_OMP_TARGET)
        return look_up(gimple_omp_target_kind(item),
                       {{GF_OMP_TARGET_KIND_REGION, facts::CONSTRUCT_TARGET},
                        {GF_OMP_TARGET_KIND_DATA, facts::CONSTRUCT_TARGET_DATA},
                        {GF_OMP_TARGET_KIND_UPDATE, facts::CONSTRUCT_TARGET_UPDATE},
                        {GF_OMP_TARGET_KIND_ENTER_DATA, facts::CONSTRUCT_TARGET_ENTER_DATA},
                        {GF_OMP_TARGET_KIND_EXIT_DATA, facts::CONSTRUCT_TARGET_EXIT_DATA},
                        {GF_OMP_TARGET_KIND_OACC_PARALLEL, facts::CONSTRUCT_ACC_PARALLEL},
                        {GF_OMP_TARGET_KIND_OACC_KERNELS, facts::CONSTRUCT_ACC_KERNELS},
                        {GF_OMP_TARGET_KIND_OACC_SERIAL, facts::CONSTRUCT_ACC_SERIAL},
                        {GF_OMP_TARGET_KIND_OACC_DATA, facts::CONSTRUCT_ACC_DATA},
                        {GF_OMP_TARGET_KIND_OACC_UPDATE, facts::CONSTRUCT_ACC_UPDATE}},
                       facts::CONSTRUCT_ACC_OTHER);
    /* By name, since not every GCC has every code. */
    const char *name = gimple_code_name[gimple_code(item)] + strlen("gimple_omp_");
    for (int kind = 0; kind < facts::CONSTRUCT_OTHER; kind++)
        if (strcmp(facts::construct_name(facts::construct_kind(kind)), name) == 0)
            return facts::construct_kind(kind);
    return facts::CONSTRUCT_OTHER;
}

tree clauses_of(gimple *item)
{
    switch (gimple_code(item)) {
    case GIMPLE_OMP_PARALLEL:
    case GIMPLE_OMP_TASK:
        return gimple_omp_taskreg_clauses(item);
    case GIMPLE_OMP_FOR:
        return gimple_omp_for_clauses(item);
    case GIMPLE_OMP_TARGET:
        return gimple_omp_target_clauses(item);
    case GIMPLE_OMP_TEAMS:
        return gimple_omp_teams_clauses(item);
    case GIMPLE_OMP_SECTIONS:
        return gimple_omp_sections_clauses(item);
    case GIMPLE_OMP_SINGLE:
        return gimple_omp_single_clauses(item);
    default:
        return NULL_TREE;
    }
}

facts::clause_kind kind_of(tree clause)
{
    return look_up(OMP_CLAUSE_CODE(clause),
                   {{OMP_CLAUSE_SHARED, facts::CLAUSE_SHARED},
                    {OMP_CLAUSE_PRIVATE, facts::CLAUSE_PRIVATE},
                    {OMP_CLAUSE_FIRSTPRIVATE, facts::CLAUSE_FIRSTPRIVATE},
                    {OMP_CLAUSE_LASTPRIVATE, facts::CLAUSE_LASTPRIVATE},
                    {OMP_CLAUSE_REDUCTION, facts::CLAUSE_REDUCTION},
                    {OMP_CLAUSE_IN_REDUCTION, facts::CLAUSE_IN_REDUCTION},
                    {OMP_CLAUSE_LINEAR, facts::CLAUSE_LINEAR},
                    {OMP_CLAUSE_SCHEDULE, facts::CLAUSE_SCHEDULE},
                    {OMP_CLAUSE_NUM_THREADS, facts::CLAUSE_NUM_THREADS},
                    {OMP_CLAUSE_IF, facts::CLAUSE_IF},
                    {OMP_CLAUSE_COLLAPSE, facts::CLAUSE_COLLAPSE},
                    {OMP_CLAUSE_ORDERED, facts::CLAUSE_ORDERED},
                    {OMP_CLAUSE_NOWAIT, facts::CLAUSE_NOWAIT},
                    {OMP_CLAUSE_DEPEND, facts::CLAUSE_DEPEND},
                    {OMP_CLAUSE_MAP, facts::CLAUSE_MAP},
                    {OMP_CLAUSE_TO, facts::CLAUSE_MAP},
                    {OMP_CLAUSE_FROM, facts::CLAUSE_MAP}},
                   facts::CLAUSE_OTHER);
}

facts::schedule schedule_of(tree clause)
{
    return look_up(OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK,
                   {{OMP_CLAUSE_SCHEDULE_STATIC, facts::SCHEDULE_STATIC},
                    {OMP_CLAUSE_SCHEDULE_DYNAMIC, facts::SCHEDULE_DYNAMIC},
                    {OMP_CLAUSE_SCHEDULE_GUIDED, facts::SCHEDULE_GUIDED}},
                   facts::SCHEDULE_OTHER);
}

/* Some maps only attach a pointer or a descriptor to mapped data. */
bool only_attaches(int kind)
{
    return GOMP_MAP_POINTER_P(kind) || kind == GOMP_MAP_TO_PSET || kind == GOMP_MAP_STRUCT ||
           kind == GOMP_MAP_FIRSTPRIVATE_POINTER || kind == GOMP_MAP_FIRSTPRIVATE_REFERENCE ||
           kind == GOMP_MAP_ALWAYS_POINTER || kind == GOMP_MAP_ATTACH_DETACH ||
           kind == GOMP_MAP_ATTACH || kind == GOMP_MAP_DETACH;
}

/* The variable behind an array section or a member. */
tree named_variable(tree expression)
{
    while (expression && EXPR_P(expression))
        expression = TREE_OPERAND(expression, 0);
    return expression && SSA_VAR_P(expression) && DECL_P(expression) ? expression : NULL_TREE;
}

} // namespace

void translator::describe_clause(tree clause, std::vector<value *> &operands)
{
    omp_clause_code code = OMP_CLAUSE_CODE(clause);
    facts::clause described = {};
    described.kind = kind_of(clause);
    described.operand = described.size_operand = -1;
    auto add = [&](value *operand) {
        operands.push_back(operand);
        return int(operands.size()) - 1;
    };
    bool moves_data = described.kind == facts::CLAUSE_MAP;
    if (moves_data || (code >= OMP_CLAUSE_PRIVATE && code <= OMP_CLAUSE_LINEAR))
        if (tree declaration = named_variable(OMP_CLAUSE_DECL(clause)))
            described.variable = variable_address(declaration)->variable;

    if (moves_data) {
        int kind = code == OMP_CLAUSE_MAP  ? OMP_CLAUSE_MAP_KIND(clause)
                   : code == OMP_CLAUSE_TO ? GOMP_MAP_TO
                                           : GOMP_MAP_FROM;
        tree data = OMP_CLAUSE_DECL(clause), size = OMP_CLAUSE_SIZE(clause);
        if (!only_attaches(kind)) {
            described.goes_in = GOMP_MAP_COPY_TO_P(kind);
            described.comes_back = GOMP_MAP_COPY_FROM_P(kind);
            described.operand = add(address(data));
            described.size_operand =
                add(size ? evaluate(size) : size_constant(type_of(TREE_TYPE(data))->size));
        }
    } else if (code == OMP_CLAUSE_SCHEDULE || code == OMP_CLAUSE_NUM_THREADS ||
               code == OMP_CLAUSE_IF || code == OMP_CLAUSE_COLLAPSE) {
        if (code == OMP_CLAUSE_SCHEDULE)
            described.schedule = schedule_of(clause);
        if (tree expression = OMP_CLAUSE_OPERAND(clause, 0))
            described.operand = add(evaluate(expression));
    }
    append(construct->clauses, described);
}

void translator::begin_construct(facts::construct_kind kind, tree clauses)
{
    auto *opened = make_fact<facts::construct>();
    opened->kind = kind;
    opened->place = place;
    opened->parent = construct;
    append(result->constructs, opened);
    if (!current)
        enter(new_block());
    construct = opened;
    std::vector<value *> operands;
    for (tree clause = clauses; clause; clause = OMP_CLAUSE_CHAIN(clause))
        describe_clause(clause, operands);
    enter(new_block());
    opened->begin = emit(facts::OP_CONSTRUCT, type_of(void_type_node), operands);
}

void translator::end_construct()
{
    construct = construct->parent;
    enter(new_block());
}

void translator::directive_loop(gomp_for *loop, size_t level)
{
    /* In a combined directive only the innermost construct has the user's loop. */
    if (level == gimple_omp_for_collapse(loop) || gimple_omp_for_combined_p(loop))
        return sequence(gimple_omp_body(loop));
    /* A bound that depends on an outer index is (index, factor, addend). */
    auto bound = [this](tree limit) {
        if (TREE_CODE(limit) != TREE_VEC)
            return evaluate(limit);
        value *scaled = operation(MULT_EXPR, TREE_TYPE(TREE_VEC_ELT(limit, 0)),
                                  TREE_VEC_ELT(limit, 0), TREE_VEC_ELT(limit, 1), NULL_TREE);
        return emit(facts::OP_ADD, scaled->type, {scaled, evaluate(TREE_VEC_ELT(limit, 2))});
    };
    tree index = gimple_omp_for_index(loop, level);
    store(index, bound(gimple_omp_for_initial(loop, level)));
    value *limit = bound(gimple_omp_for_final(loop, level));

    block *header = new_block(), *done = new_block();
    enter(header);
    facts::source_loop *source = open_loop(header, construct->place, trail.size());
    trail.push_back(construct->place);
    source->construct = construct;
    source->collapsed = level;
    value *goes_on = emit(op_for(gimple_omp_for_cond(loop, level)), type_of(boolean_type_node),
                          {evaluate(index), limit});
    emit(facts::OP_BRANCH, type_of(void_type_node), {goes_on});
    enter(new_block());
    append(header->successors, done);

    directive_loop(loop, level + 1);
    place = construct->place;
    store(index, evaluate(gimple_omp_for_incr(loop, level)));
    append(current->successors, header);
    trail.push_back(place);
    close_loop(source);
    current = nullptr;
    enter(done);
}

void translator::directive(gimple *item)
{
    if (auto *read = dyn_cast<gomp_atomic_load *>(item)) {
        atomic_result = gimple_omp_atomic_load_lhs(read);
        value *home = evaluate(gimple_omp_atomic_load_rhs(read));
        begin_construct(facts::CONSTRUCT_ATOMIC, NULL_TREE);
        atomic_load = emit(facts::OP_LOAD, type_of(TREE_TYPE(atomic_result)), {home});
        atomic_load->is_atomic = true;
        store(atomic_result, atomic_load);
    } else if (auto *write = dyn_cast<gomp_atomic_store *>(item)) {
        /* An atomic read ends with a store of what it loaded. */
        tree updated = gimple_omp_atomic_store_val(write);
        if (updated != atomic_result)
            emit(facts::OP_STORE, atomic_load->type, {atomic_load->operands[0], evaluate(updated)})
                ->is_atomic = true;
        end_construct();
    } else if (auto *loop = dyn_cast<gomp_for *>(item)) {
        /* gfortran gives the loop of a combined directive the place of its last statement. */
        tree step = gimple_omp_for_incr(loop, 0);
        facts::place directive_place =
            unit_facts.language == facts::LANGUAGE_FORTRAN && step && EXPR_HAS_LOCATION(step)
                ? place_of(EXPR_LOCATION(step))
                : place;
        sequence(gimple_omp_for_pre_body(loop));
        place = directive_place;
        begin_construct(kind_of(loop), clauses_of(loop));
        directive_loop(loop, 0);
        end_construct();
    } else if (gimple_has_substatements(item)) {
        begin_construct(kind_of(item), clauses_of(item));
        if (auto *critical = dyn_cast<gomp_critical *>(item))
            if (tree name = gimple_omp_critical_name(critical))
                construct->name = facts::arena_copy(unit_facts.arena, IDENTIFIER_POINTER(name));
        sequence(gimple_omp_body(item));
        end_construct();
    }
}
