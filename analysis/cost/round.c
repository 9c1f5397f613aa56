#include "analysis/cost/round.h"

#include "analysis/cost/chance.h"
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"

#include <string.h>

enum { MAX_RETRY_BLOCKS = 12, FURTHER_OUTPUT = 50 };

struct value *loop_retried_exchange(const struct loop *loop)
{
    if (!loop->parent || loop->children.count || loop->blocks.count > MAX_RETRY_BLOCKS)
        return NULL;
    for_each_value (value, loop->blocks)
        if (call_role(value) == ROLE_ATOMIC_COMPARE)
            return value;
    return NULL;
}

/* The library's slow paths, such as the growth of a vector, are seldom taken. */
static bool is_slow_path(struct unit_check *check, const struct block *block,
                         const struct loop *loop)
{
    return block->values.count && value_is_from_library(list_last(block->values)) &&
           block_chance(check, block, loop) < CHANCE_OFTEN;
}

/* A chain of output calls is one piece of output. */
static double usual_work(struct unit_check *check, struct round *round, const struct value *value)
{
    const struct function *callee = value->op == OP_CALL ? value->function : NULL;
    if (callee && callee->system &&
        (strncmp(callee->name, "ia32_", 5) == 0 ||
         is_slow_path(check, value->block, value->block->loop)))
        return 0;
    const struct library_function *known = library_find(callee);
    if (known && known->kind == LIBRARY_IO) {
        if (round->writes_output)
            return FURTHER_OUTPUT;
        round->writes_output = true;
    }
    return value_work(check->unit, value);
}

static void *no_rounds_yet(struct unit_check *check)
{
    return arena_new(check->arena, struct map);
}

const struct round *loop_round(struct unit_check *check, struct loop *loop)
{
    struct unit *unit = check->unit;
    void **slot = map_at(unit->arena, check_shared(check, no_rounds_yet), (uintptr_t)loop);
    if (*slot)
        return *slot;
    struct round *round = *slot = arena_new(unit->arena, struct round);
    round->work = 1;
    for_each_value (value, loop->blocks) {
        if (value->block->loop != loop)
            continue;
        round->work += usual_work(check, round, value);
        round->waits |=
            role_blocks(call_role(value)) ||
            (value->op == OP_CONSTRUCT && value->block->construct->kind == CONSTRUCT_SINGLE);
        if (!round->opaque && call_is_opaque(value))
            round->opaque = value;
    }
    list_each (child, loop->children) {
        const struct round *inner = loop_round(check, *child);
        round->waits |= inner->waits;
        round->opaque = round->opaque ? round->opaque : inner->opaque;
        if (!is_slow_path(check, (*child)->header, loop))
            round->work +=
                inner->work * (loop_retried_exchange(*child) ? 1 : loop_trips(unit, *child, NULL));
    }
    return round;
}
