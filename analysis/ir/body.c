#include "analysis/ir/budget.h"
#include "analysis/ir/passes.h"
#include "analysis/source/locate.h"

/* Promoting a pointer can free what it points to, so promotion goes in rounds. */
enum { MOST_ROUNDS = 6 };

static void promote_all(struct arena *arena, struct function *function)
{
    for (int round = 0; round < MOST_ROUNDS && promote_locals(arena, function); round++)
        simplify(arena, function);
}

static void record_users(struct arena *arena, struct function *function)
{
    for_each_value (value, function->blocks)
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->block)
                list_push(arena, value->operands[i]->users, value);
}

/* GCC puts an atomic update at its directive; the user thinks of the statement. */
static void locate_atomics(struct unit *unit, struct function *function)
{
    for_each_value (value, function->blocks)
        if (value->block->construct && construct_find(value->block->construct, CONSTRUCT_ATOMIC))
            value->place = source_after_directives(unit, value->place);
}

int body_size(const struct function *function)
{
    int size = 0;
    list_each (block, function->blocks)
        size += (*block)->values.count;
    return size;
}

bool body_prepare(struct unit *unit, struct function *function)
{
    if (function->state != BODY_RAW || !function->blocks.count || unit->call_depth > DEEPEST_CALLS)
        return function->state == BODY_READY;
    struct arena *arena = unit->arena;
    function->state = BODY_BUILDING;
    budget_open(unit);
    source_locate_loops(unit, function);
    transients_find(unit);
    transients_localize(unit, function);
    graph_link(arena, function);
    simplify(arena, function);
    promote_all(arena, function);

    unit->call_depth++;
    if (inline_calls(unit, function)) {
        simplify(arena, function);
        promote_all(arena, function);
    }
    unit->call_depth--;
    if (unit->language == LANGUAGE_FORTRAN) {
        isolate_scalar_arguments(arena, function);
        graph_order(function);
        promote_all(arena, function);
    }
    if (counters_localize(unit, function))
        promote_all(arena, function);

    loops_find(arena, function);
    record_users(arena, function);
    locate_atomics(unit, function);
    function->state = BODY_READY;
    dump_if_asked(function);
    return true;
}
