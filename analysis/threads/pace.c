/* Walks outwards from a block, loop by loop and frame by frame, until the code is hot. */
#include "analysis/threads/pace.h"

#include "analysis/cost/speedup.h"
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/nest.h"
#include "analysis/threads/locks.h"
#include "analysis/threads/sharing.h"

/* Whether the branch lets one thread through to `taken`, as in `if (id == 0)`. */
static bool singles_out(struct frame *frame, const struct block *from, const struct block *taken)
{
    struct value *branch = block_terminator(from);
    if (!branch || branch->op == OP_RETURN)
        return false;
    struct value *test = value_unconverted(branch->operands[0]);
    if (branch->op == OP_SWITCH)
        return datum_of(frame, test).stride && !datum_moves(datum_of(frame, test));
    if (test->op != OP_EQ && test->op != OP_NE)
        return false;
    if ((test->op == OP_EQ) != (taken == from->successors.items[0]) && frame->start->count != 2)
        return false;
    for (int i = 0; i < 2; i++) {
        struct datum side = datum_of(frame, test->operands[i]);
        enum op op = value_unconverted(test->operands[i])->op;
        bool given = op == OP_LOAD || op == OP_PARAMETER;
        if (!datum_moves(side) && !side.origin &&
            (side.stride || (given && side.loose & LOOSE_DIFFERS)))
            return true;
    }
    return false;
}

static bool left_to_one_thread(struct frame *frame, const struct block *block)
{
    for (; frame && frame->start->many;
         block = frame->caller ? frame->call->block : NULL, frame = frame->caller)
        for (const struct block *at = block; at->dominator && frame_runs(frame, at->dominator);
             at = at->dominator)
            if (at->predecessors.count == 1 && singles_out(frame, at->dominator, at))
                return true;
    return false;
}

static void set_period(struct pace *pace, const struct round *round)
{
    pace->period = round->work / pace->repeats;
    pace->waits = round->waits;
    pace->opaque = round->opaque;
}

/* Whether the whole loop lies in the code that the frame's threads run. */
static bool frame_repeats(const struct frame *frame, const struct loop *loop)
{
    return loop->parent && frame_runs(frame, loop->header);
}

static double trips_of(struct unit *unit, struct loop *loop, const struct bound *bound)
{
    for (int i = 0; bound && i < bound->test->operand_count; i++) {
        const struct value *limit = value_unconverted(bound->test->operands[i]);
        if (limit->op == OP_CALL && limit->function &&
            (library_is(limit->function, "omp_get_num_threads") ||
             library_is(limit->function, "omp_get_max_threads")))
            return ASSUMED_CPUS;
    }
    return bound ? loop_trips(unit, loop, NULL) : ASSUMED_TRIPS;
}

struct pace pace_of(struct frame *frame, struct block *block)
{
    struct unit_check *check = frame->start->threads->check;
    struct unit *unit = check->unit;
    struct pace pace = {.repeats = 1, .chance = !left_to_one_thread(frame, block)};
    for (;; block = frame->call->block, frame = frame->caller) {
        for (struct loop *loop = block->loop; frame_repeats(frame, loop); loop = loop->parent) {
            const struct bound *bound = nest_bound(nest_of(unit, loop), loop);
            pace.counted = bound;
            /* A directive's loop always has a count. If that cannot be read, it may be small. */
            if (!pace.counted &&
                (loop_retried_exchange(loop) || (loop->source && loop->source->construct)))
                continue;
            double trips = trips_of(unit, loop, bound);
            if (pace.repeats * trips >= HOT_REPEATS) {
                pace.loop = loop;
                pace.frame = frame;
                pace.chance *= block_chance(check, block, loop);
                set_period(&pace, loop_round(check, loop));
                pace.repeats *= trips;
                return pace;
            }
            pace.repeats *= trips > 1 ? trips : 1;
        }
        pace.chance *= block_chance(check, block, frame->function->root);
        if (!frame->caller)
            break;
    }
    if (frame->start->kind == START_ELSEWHERE)
        set_period(&pace, loop_round(check, frame->function->root));
    return pace;
}

bool call_is_usual(struct frame *frame, struct value *call, struct pace *pace)
{
    *pace = pace_of(frame, call->block);
    return pace->chance >= CHANCE_OFTEN && !(pace->waits && pace->loop) &&
           !runs_under_lock(frame, call);
}
