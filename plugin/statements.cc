/* Control flow: labels and jumps become blocks, and a jump backwards marks a source loop. Only the
   paths without exceptions are followed. A cleanup is repeated on each way out of its scope, and a
   handler hangs on an unknown condition at the start of its `try`. */
#include "plugin/translator.h"

namespace
{

const size_t statement_limit = 200000;

bool has_cleanup(gimple *attempt)
{
    if (gimple_try_kind(attempt) == GIMPLE_TRY_FINALLY)
        for (gimple *item = gimple_try_cleanup(attempt); item; item = item->next)
            if (!gimple_clobber_p(item) && !is_gimple_debug(item))
                return true;
    return false;
}

template <typename Visit> void for_each_inner_sequence(gimple *item, Visit visit)
{
    if (auto *bind = dyn_cast<gbind *>(item)) {
        visit(gimple_bind_body(bind));
    } else if (auto *handler = dyn_cast<gcatch *>(item)) {
        visit(gimple_catch_handler(handler));
    } else if (auto *choice = dyn_cast<geh_else *>(item)) {
        visit(gimple_eh_else_n_body(choice));
    } else if (auto *transaction = dyn_cast<gtransaction *>(item)) {
        visit(gimple_transaction_body(transaction));
    } else if (is_gimple_omp(item) && gimple_has_substatements(item)) {
        if (gimple_code(item) == GIMPLE_OMP_FOR)
            visit(gimple_omp_for_pre_body(item));
        visit(gimple_omp_body(item));
    }
}

/* GCC moves the body of a coroutine into a function of its own making, which takes the frame. */
bool holds_coroutine_body(tree declaration)
{
    tree frame = DECL_ARGUMENTS(declaration);
    return DECL_ARTIFICIAL(declaration) && frame && DECL_NAME(frame) &&
           id_equal(DECL_NAME(frame), "frame_ptr");
}

} // namespace

void gather_source_facts(function *subject)
{
    if (survives([=] { translator(subject).translate(); }))
        return;
    facts::function *lost = function_of(subject->decl);
    lost->source_loops = {};
    drop_crashed_body(lost);
    append(unit_facts.functions, lost);
}

translator::translator(function *subject)
    : subject(subject), result(function_of(subject->decl)), scratch(facts::arena_create())
{
}

translator::~translator()
{
    facts::arena_destroy(scratch);
}

void translator::translate()
{
    if (result->blocks.count)
        return;
    result->flags = current_flags();
    result->irregular = subject->has_nonlocal_label;
    result->resumes = holds_coroutine_body(subject->decl);
    result->is_coroutine |= result->resumes;
    result->artificial &= !result->resumes;
    if (!result->system)
        result->last_line = place_of(subject->function_end_locus).line;
    place = result->place;
    gimple_seq body = gimple_body(subject->decl);
    find_labels(body, nullptr);
    enter(new_block());
    receive_parameters();
    sequence(body);
    if (current)
        emit(facts::OP_RETURN, type_of(void_type_node), {});
    order_loops();
    result->too_large = trail.size() > statement_limit;
    if (result->too_large) {
        list_each (block, result->blocks)
            list_each (made, (*block)->values)
                if ((*made)->op == facts::OP_CALL)
                    append(result->dropped_calls, *made);
        result->blocks = {};
    }
    append(unit_facts.functions, result);
}

/* After the arguments come the enclosing function's frame and the place for an aggregate result. */
void translator::receive_parameters()
{
    int count = 0;
    auto receive = [&](tree declaration, bool by_address) {
        const facts::type *type = type_of(TREE_TYPE(declaration));
        value *argument = emit(facts::OP_PARAMETER, by_address ? pointer_to(type) : type, {});
        argument->number = count++;
        return argument;
    };
    auto bind = [&](tree declaration) {
        bool aggregate = AGGREGATE_TYPE_P(TREE_TYPE(declaration));
        value *argument = receive(declaration, aggregate), *home = variable_address(declaration);
        argument->variable = home->variable;
        if (aggregate)
            copy_aggregate(home, argument, TREE_TYPE(declaration));
        else
            store(declaration, argument);
    };
    for (tree parameter = DECL_ARGUMENTS(subject->decl); parameter;
         parameter = DECL_CHAIN(parameter))
        bind(parameter);
    if (subject->static_chain_decl)
        bind(subject->static_chain_decl);
    tree returned = DECL_RESULT(subject->decl);
    if (DECL_BY_REFERENCE(returned))
        bind(returned);
    else if (AGGREGATE_TYPE_P(TREE_TYPE(returned)))
        result_address = receive(returned, true);
}

translator::label_state &translator::label(tree declaration)
{
    void **slot = facts::map_at(scratch, &labels, DECL_UID(declaration));
    if (!*slot)
        *slot = arena_new(scratch, label_state);
    return *static_cast<label_state *>(*slot);
}

/* Notes the scope of each label, and forgets any block that it had in an earlier repetition. */
void translator::find_labels(gimple_seq body, const gimple *within)
{
    for (gimple *item = body; item; item = item->next) {
        if (auto *mark = dyn_cast<glabel *>(item)) {
            label_state &state = label(gimple_label_label(mark));
            state = {};
            state.within = within;
        } else if (gimple_code(item) == GIMPLE_TRY) {
            find_labels(gimple_try_eval(item), has_cleanup(item) ? item : within);
            find_labels(gimple_try_cleanup(item), within);
        } else {
            for_each_inner_sequence(item, [&](gimple_seq inner) { find_labels(inner, within); });
        }
    }
}

facts::block *translator::new_block()
{
    return facts::block_add(unit_facts.arena, result);
}

/* Falls into the block. */
void translator::enter(block *next)
{
    if (current)
        append(current->successors, next);
    next->construct = construct;
    current = next;
}

const gimple *translator::innermost_cleanup() const
{
    return cleanups.empty() ? nullptr : cleanups.back().owner;
}

void translator::run_cleanup(const cleanup &scope)
{
    if (!current || trail.size() > statement_limit)
        return;
    facts::construct *inner = construct;
    construct = scope.construct;
    if (construct != inner)
        enter(new_block());
    find_labels(gimple_try_cleanup(scope.owner), innermost_cleanup());
    sequence(gimple_try_cleanup(scope.owner));
    construct = inner;
}

/* Leaves scopes, innermost first, until that one. A jump into a scope leaves none. */
void translator::run_cleanups(const gimple *until)
{
    auto is_wanted = [until](const cleanup &scope) { return scope.owner == until; };
    if (until == innermost_cleanup() ||
        (until && std::none_of(cleanups.begin(), cleanups.end(), is_wanted)))
        return;
    std::vector<cleanup> all = cleanups;
    while (innermost_cleanup() != until) {
        cleanup scope = cleanups.back();
        cleanups.pop_back();
        run_cleanup(scope);
    }
    cleanups = all;
}

facts::source_loop *translator::open_loop(block *top, facts::place keyword, size_t first)
{
    auto *loop = make_fact<facts::source_loop>();
    loop->place = keyword;
    loop->function = result;
    loop->implicit = result->system || result->artificial;
    top->opens = loop;
    extents.push_back({loop, first, first});
    return loop;
}

void translator::close_loop(facts::source_loop *loop)
{
    auto extent = std::find_if(extents.rbegin(), extents.rend(),
                               [loop](const loop_extent &entry) { return entry.loop == loop; });
    extent->last = trail.size();
}

void translator::jump(tree destination)
{
    label_state &state = label(destination);
    if (state.placed) {
        if (!state.target->opens)
            open_loop(state.target, result->system ? facts::place{} : place_of(state.location),
                      state.position);
        state.target->opens->label = DECL_UID(destination);
        close_loop(state.target->opens);
    }
    run_cleanups(state.within);
    if (!state.target)
        state.target = new_block();
    if (current)
        append(current->successors, state.target);
    current = nullptr;
}

/* One way out of a block that has several. Cleanups on the way need a block of their own. */
void translator::branch_to(block *from, tree destination)
{
    current = from;
    if (label(destination).within != innermost_cleanup())
        enter(new_block());
    jump(destination);
}

/* Sorts the loops by their text, and gives each its lines and its parent. A Fortran loop has no
   place of its own, so it gets that of its first line. */
void translator::order_loops()
{
    std::sort(extents.begin(), extents.end(), [](const loop_extent &a, const loop_extent &b) {
        return a.first != b.first ? a.first < b.first : a.last > b.last;
    });
    std::vector<loop_extent> open;
    for (const loop_extent &extent : extents) {
        facts::source_loop *loop = extent.loop;
        bool placed = loop->place.file && (loop->construct || !lang_GNU_Fortran());
        if (!placed)
            loop->place = {};
        for (size_t at = extent.first; at < extent.last; at++) {
            const facts::place &seen = trail[at];
            if (!seen.file || (loop->place.file && strcmp(seen.file, loop->place.file) != 0))
                continue;
            if (!placed && (!loop->place.file || seen.line < loop->place.line))
                loop->place = seen;
            loop->last_line = std::max(loop->last_line, seen.line);
        }
        loop->last_line = std::max(loop->last_line, loop->place.line);
        loop->implicit |= result->resumes && loop->place.line == result->place.line;
        while (!open.empty() && open.back().last < extent.last)
            open.pop_back();
        loop->parent = open.empty() ? nullptr : open.back().loop;
        open.push_back(extent);
        append(result->source_loops, loop);
    }
}

void translator::sequence(gimple_seq body)
{
    for (gimple *item = body; item; item = item->next) {
        if (!is_gimple_debug(item) && !gimple_clobber_p(item))
            statement(item);
        /* This is how gfortran says that the next call has it as intent(out). */
        tree lost =
            lang_GNU_Fortran() && gimple_clobber_p(item) ? gimple_assign_lhs(item) : NULL_TREE;
        if (!lost || !VAR_P(lost) || is_global_var(lost) || !is_gimple_reg_type(TREE_TYPE(lost)))
            continue;
        gimple *call = item;
        while (call->next && !is_gimple_call(call))
            call = call->next;
        place = place_of(gimple_location(call));
        store(lost, facts::value_add(unit_facts.arena, nullptr, facts::OP_UNDEFINED,
                                     type_of(TREE_TYPE(lost)), 0));
    }
}

/* A coroutine keeps its variables in its frame. The graph goes straight on from each suspension, so
   in it they can be the locals that the source has. Only a parameter's member has its own name. */
void translator::take_from_frame(tree declared)
{
    tree home = DECL_VALUE_EXPR(declared);
    if (TREE_CODE(home) != COMPONENT_REF || !DECL_NAME(declared) ||
        *IDENTIFIER_POINTER(DECL_NAME(declared)) == '_')
        return;
    tree field = TREE_OPERAND(home, 1), type = TREE_TYPE(declared);
    bool is_parameter = DECL_NAME(field) == DECL_NAME(declared);
    if (is_parameter && AGGREGATE_TYPE_P(type))
        return;
    enter(new_block());
    value *argument = is_parameter ? load(home) : nullptr, *local = variable_address(declared);
    local->variable->scope = current;
    local->variable->artificial &= !is_parameter;
    *facts::map_at(scratch, &frame_locals, DECL_UID(field)) = local;
    if (argument)
        store(home, argument);
}

void translator::scope(gbind *bind)
{
    block *start = nullptr;
    for (tree declared = gimple_bind_vars(bind); declared; declared = DECL_CHAIN(declared)) {
        if (result->resumes && VAR_P(declared) && DECL_HAS_VALUE_EXPR_P(declared))
            take_from_frame(declared);
        if (!VAR_P(declared) || is_global_var(declared) || DECL_HAS_VALUE_EXPR_P(declared) ||
            (!DECL_NAME(declared) && !TREE_ADDRESSABLE(declared) &&
             !AGGREGATE_TYPE_P(TREE_TYPE(declared))))
            continue;
        if (!start)
            enter(start = new_block());
        variable_address(declared)->variable->scope = start;
    }
    sequence(gimple_bind_body(bind));
}

void translator::try_block(gimple *attempt)
{
    if (has_cleanup(attempt)) {
        cleanups.push_back({attempt, construct});
        sequence(gimple_try_eval(attempt));
        cleanups.pop_back();
        run_cleanup({attempt, construct});
        return;
    }
    std::vector<std::pair<gcatch *, block *>> handlers;
    for (gimple *item = gimple_try_cleanup(attempt); item && !result->system; item = item->next) {
        if (auto *handler = dyn_cast<gcatch *>(item)) {
            value *thrown = emit(facts::OP_ASM, type_of(boolean_type_node), {});
            thrown->name = "catch";
            emit(facts::OP_BRANCH, type_of(void_type_node), {thrown});
            handlers.emplace_back(handler, new_block());
            append(current->successors, handlers.back().second);
            enter(new_block());
        }
    }
    sequence(gimple_try_eval(attempt));
    if (handlers.empty())
        return;
    block *done = new_block();
    enter(done);
    for (const auto &handler : handlers) {
        current = nullptr;
        enter(handler.second);
        sequence(gimple_catch_handler(handler.first));
        enter(done);
    }
}

void translator::condition(gcond *test)
{
    value *truth = operation(gimple_cond_code(test), boolean_type_node, gimple_cond_lhs(test),
                             gimple_cond_rhs(test), NULL_TREE);
    block *from = emit(facts::OP_BRANCH, type_of(void_type_node), {truth})->block;
    branch_to(from, gimple_cond_true_label(test));
    branch_to(from, gimple_cond_false_label(test));
}

void translator::switch_statement(gswitch *choice)
{
    value *index = evaluate(gimple_switch_index(choice));
    block *from = emit(facts::OP_SWITCH, type_of(void_type_node), {index})->block;
    for (unsigned i = 0; i < gimple_switch_num_labels(choice); i++)
        branch_to(from, CASE_LABEL(gimple_switch_label(choice, i)));
}

void translator::return_statement(greturn *leave)
{
    tree returned = gimple_return_retval(leave);
    value *answer = nullptr;
    if (returned && result_address && TREE_CODE(returned) != RESULT_DECL)
        copy_aggregate(result_address, address(returned), TREE_TYPE(returned));
    else if (returned && !result_address)
        answer = evaluate(returned);
    run_cleanups(nullptr);
    if (current && answer)
        emit(facts::OP_RETURN, answer->type, {answer});
    else if (current)
        emit(facts::OP_RETURN, type_of(void_type_node), {});
    current = nullptr;
}

void translator::assembly(gasm *text)
{
    std::vector<value *> operands;
    for (unsigned i = 0; i < gimple_asm_ninputs(text); i++) {
        tree input = TREE_VALUE(gimple_asm_input_op(text, i));
        operands.push_back(AGGREGATE_TYPE_P(TREE_TYPE(input)) ? address(input) : evaluate(input));
    }
    value *effect = emit(facts::OP_ASM, type_of(void_type_node), operands);
    effect->name = facts::arena_copy(unit_facts.arena, gimple_asm_string(text));
    for (unsigned i = 0; i < gimple_asm_noutputs(text); i++) {
        tree output = TREE_VALUE(gimple_asm_output_op(text, i));
        if (AGGREGATE_TYPE_P(TREE_TYPE(output)))
            emit(facts::OP_ASM, effect->type, {address(output)});
        else
            store(output, emit(facts::OP_ASM, type_of(TREE_TYPE(output)), {effect}));
    }
    result->irregular = result->irregular || gimple_asm_nlabels(text);
}

void translator::statement(gimple *item)
{
    enum gimple_code code = gimple_code(item);
    bool has_own_place = code != GIMPLE_BIND && code != GIMPLE_TRY && code != GIMPLE_LABEL &&
                         gimple_location(item) > BUILTINS_LOCATION && !result->system;
    /* gfortran puts each read from a common block at the procedure's heading, and g++ each one
       from a coroutine's frame. */
    if (has_own_place && (lang_GNU_Fortran() || result->resumes) && trail.size() > 1)
        has_own_place = place_of(gimple_location(item)).line != result->place.line;
    if (has_own_place)
        place = place_of(gimple_location(item));
    trail.push_back(has_own_place ? place : facts::place{});

    switch (code) {
    case GIMPLE_ASSIGN:
        return assignment(item);
    case GIMPLE_CALL:
        return call(as_a<gcall *>(item));
    case GIMPLE_BIND:
        return scope(as_a<gbind *>(item));
    case GIMPLE_TRY:
        return try_block(item);
    case GIMPLE_COND:
        return condition(as_a<gcond *>(item));
    case GIMPLE_SWITCH:
        return switch_statement(as_a<gswitch *>(item));
    case GIMPLE_RETURN:
        return return_statement(as_a<greturn *>(item));
    case GIMPLE_ASM:
        return assembly(as_a<gasm *>(item));
    case GIMPLE_LABEL: {
        tree declaration = gimple_label_label(as_a<glabel *>(item));
        label_state &state = label(declaration);
        state.placed = true;
        state.position = trail.size();
        state.location = DECL_SOURCE_LOCATION(declaration);
        return enter(state.target = state.target ? state.target : new_block());
    }
    case GIMPLE_GOTO:
        if (TREE_CODE(gimple_goto_dest(item)) == LABEL_DECL)
            return jump(gimple_goto_dest(item));
        result->irregular = true;
        current = nullptr;
        return;
    default:
        if (is_gimple_omp(item))
            return directive(item);
        for_each_inner_sequence(item, [this](gimple_seq inner) { sequence(inner); });
    }
}
