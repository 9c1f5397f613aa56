/* OpenMP and OpenACC. A construct's body stays where the source has it, as if one thread ran it,
   and its blocks point to the construct. */
#include "plugin/translator.h"

namespace
{

struct word_for {
    int code;
    const char *word;
};

const char *look_up(int code, std::initializer_list<word_for> table, const char *otherwise)
{
    for (const word_for &entry : table)
        if (entry.code == code)
            return entry.word;
    return otherwise;
}

const char *kind_of(gimple *item)
{
    if (gimple_code(item) == GIMPLE_OMP_FOR)
        return look_up(gimple_omp_for_kind(item),
                       {{GF_OMP_FOR_KIND_SIMD, "simd"},
                        {GF_OMP_FOR_KIND_DISTRIBUTE, "distribute"},
                        {GF_OMP_FOR_KIND_TASKLOOP, "taskloop"},
                        {GF_OMP_FOR_KIND_OACC_LOOP, "acc loop"}},
                       "for");
    if (gimple_code(item) == GIMPLE_OMP_TARGET)
        return look_up(gimple_omp_target_kind(item),
                       {{GF_OMP_TARGET_KIND_REGION, "target"},
                        {GF_OMP_TARGET_KIND_DATA, "target data"},
                        {GF_OMP_TARGET_KIND_UPDATE, "target update"},
                        {GF_OMP_TARGET_KIND_ENTER_DATA, "target enter data"},
                        {GF_OMP_TARGET_KIND_EXIT_DATA, "target exit data"},
                        {GF_OMP_TARGET_KIND_OACC_PARALLEL, "acc parallel"},
                        {GF_OMP_TARGET_KIND_OACC_KERNELS, "acc kernels"},
                        {GF_OMP_TARGET_KIND_OACC_SERIAL, "acc serial"},
                        {GF_OMP_TARGET_KIND_OACC_DATA, "acc data"},
                        {GF_OMP_TARGET_KIND_OACC_UPDATE, "acc update"}},
                       "acc enter or exit data");
    return gimple_code_name[gimple_code(item)] + strlen("gimple_omp_");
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

const char *reduction_word(tree clause)
{
    return look_up(OMP_CLAUSE_REDUCTION_CODE(clause),
                   {{PLUS_EXPR, "+"},
                    {MINUS_EXPR, "+"},
                    {MULT_EXPR, "*"},
                    {MIN_EXPR, "min"},
                    {MAX_EXPR, "max"},
                    {BIT_AND_EXPR, "&"},
                    {BIT_IOR_EXPR, "|"},
                    {BIT_XOR_EXPR, "^"},
                    {TRUTH_ANDIF_EXPR, "&&"},
                    {TRUTH_ORIF_EXPR, "||"}},
                   "user");
}

const char *schedule_word(tree clause)
{
    static const char *const words[] = {"static", "dynamic", "guided", "auto", "runtime"};
    return words[OMP_CLAUSE_SCHEDULE_KIND(clause) & OMP_CLAUSE_SCHEDULE_MASK];
}

/* "pointer" stands for the maps that only attach a pointer or a descriptor to mapped data. */
const char *map_word(tree clause)
{
    int kind = OMP_CLAUSE_MAP_KIND(clause);
    if (GOMP_MAP_POINTER_P(kind) || kind == GOMP_MAP_TO_PSET || kind == GOMP_MAP_STRUCT ||
        kind == GOMP_MAP_FIRSTPRIVATE_POINTER || kind == GOMP_MAP_FIRSTPRIVATE_REFERENCE ||
        kind == GOMP_MAP_ALWAYS_POINTER || kind == GOMP_MAP_ATTACH_DETACH ||
        kind == GOMP_MAP_ATTACH || kind == GOMP_MAP_DETACH)
        return "pointer";
    if (kind == GOMP_MAP_FORCE_PRESENT)
        return "present";
    static const char *const words[] = {"alloc", "to", "from", "tofrom"};
    return words[bool(GOMP_MAP_COPY_TO_P(kind)) + 2 * bool(GOMP_MAP_COPY_FROM_P(kind))];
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
    facts::clause described = {omp_clause_code_name[code], nullptr, nullptr, -1, -1};
    auto add = [&](value *operand) {
        operands.push_back(operand);
        return int(operands.size()) - 1;
    };
    bool moves_data = code == OMP_CLAUSE_MAP || code == OMP_CLAUSE_TO || code == OMP_CLAUSE_FROM;
    if (moves_data || (code >= OMP_CLAUSE_PRIVATE && code <= OMP_CLAUSE_LINEAR))
        if (tree declaration = named_variable(OMP_CLAUSE_DECL(clause)))
            described.variable = variable_address(declaration)->variable;

    if (moves_data) {
        described.word = code == OMP_CLAUSE_MAP ? map_word(clause) : described.name;
        tree data = OMP_CLAUSE_DECL(clause), size = OMP_CLAUSE_SIZE(clause);
        if (strcmp(described.word, "pointer") != 0) {
            described.operand = add(address(data));
            described.size_operand =
                add(size ? evaluate(size) : size_constant(type_of(TREE_TYPE(data))->size));
        }
    } else if (code == OMP_CLAUSE_REDUCTION) {
        described.word = reduction_word(clause);
    } else if (code == OMP_CLAUSE_SCHEDULE || code == OMP_CLAUSE_NUM_THREADS ||
               code == OMP_CLAUSE_IF || code == OMP_CLAUSE_COLLAPSE) {
        described.word = code == OMP_CLAUSE_SCHEDULE ? schedule_word(clause) : nullptr;
        if (tree expression = OMP_CLAUSE_OPERAND(clause, 0))
            described.operand = add(evaluate(expression));
    }
    append(construct->clauses, described);
}

void translator::begin_construct(const char *kind, tree clauses)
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
        begin_construct("atomic", NULL_TREE);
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
