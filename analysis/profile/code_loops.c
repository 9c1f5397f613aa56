#include "analysis/profile/code_loops.h"

#include "analysis/cost/roofline.h"

#include <math.h>
#include <stdlib.h>

enum { COMPARED_LOOPS = 128, DEEPEST_CALLER = 8 };
/* A sample that is unwound wrongly makes one visit look like two. */
enum { STRAY_VISITS = 3 };
/* An entry is timed well only if it lasts this many times the error of the timing. */
static const double WELL_TIMED = 3;
/* A loop's time, against the least that its instructions allow, where only those are known. */
static const double GUESSED_SLACK = 1.5;

static bool is_measured(const struct code_loop *loop)
{
    return loop && loop->entries > 0 && !loop->entries_guessed;
}

/* A loop is entered once in each iteration of the one around it, or of the one that calls it. That
   is exact, unless it runs only under a condition: then it has too little time for so many entries,
   or its timing disagrees. */
static void measure_entries(const struct machine *machine, struct code_loop *loop)
{
    const struct code_loop *around = loop->parent ? loop->parent : loop->caller;
    double share = loop->parent ? 1 : loop->caller_share;
    double inherited =
        is_measured(around) && share > 0 ? around->entries * around->trips / share : 0;
    double entry_s = inherited > 0 ? loop->seconds / inherited : 0;
    bool timed = loop->entry_s > WELL_TIMED * loop->entry_error_s;
    bool agrees = inherited > 0 && entry_s > loop->trips * iteration_least_s(machine, loop) / 3 &&
                  (loop->entry_s == 0 || (entry_s > (loop->entry_s - 3 * loop->entry_error_s) / 3 &&
                                          entry_s < (loop->entry_s + loop->entry_error_s) * 3));
    /* Entries that last about as long as a sampling period can pass for one long visit. */
    if (agrees && inherited >= loop->visits / 2)
        loop->entries = inherited;
    else if (timed && loop->seconds / loop->entry_s > 2 * loop->visits)
        loop->entries = fmax(1, loop->seconds / loop->entry_s);
    else if (loop->visits > 0)
        loop->entries = loop->topmost && loop->visits <= STRAY_VISITS ? 1 : loop->visits;
}

/* A short entry is timed only roughly, and too long, since each hit leaves the caches cold. */
static void guess_entries(const struct machine *machine, struct code_loop *loop)
{
    if (loop->entries > 0)
        return;
    double entry_s = loop->entry_s > 0
                         ? fmax(loop->entry_s - 2 * loop->entry_error_s, loop->entry_error_s / 2)
                         : 0;
    if (loop->innermost && loop->trips > 0 && loop->own_s > 0) {
        double least_s =
            loop->trips * iteration_least_s(machine, loop) * loop->seconds / loop->own_s;
        entry_s = fmax(GUESSED_SLACK * least_s, loop->entry_s - 2 * loop->entry_error_s);
    }
    if (loop->topmost && loop->entry_s == 0)
        entry_s = loop->seconds;
    loop->entries = entry_s > 0 ? fmax(1, loop->seconds / entry_s) : 0;
    loop->entries_guessed = loop->entries > 0;
}

/* The inner loop with most of the time speaks for the one around it. */
static void pass_entries_out(struct run *run, bool guessing)
{
    for (int i = run->code_loops.count - 1; i >= 0; i--) {
        struct code_loop *loop = run->code_loops.items[i], *parent = loop->parent;
        if (guessing)
            guess_entries(&run->machine, loop);
        if (parent && parent->entries == 0 && parent->trips > 0 && loop->entries > 0 &&
            loop->seconds > parent->seconds / 3) {
            parent->entries = fmax(1, loop->entries / parent->trips);
            parent->entries_guessed = loop->entries_guessed;
        } else if (parent && loop->seconds > parent->seconds / 2) {
            parent->most_entries = loop->entries > 0 ? loop->entries : loop->most_entries;
        }
    }
}

static double walked_bytes(const struct code_loop *loop)
{
    return loop->entries * loop->trips * (loop->far.read + loop->far.updated);
}

static double footprint(const struct code_loop *loop)
{
    double bytes = 0;
    list_each (range, loop->ranges)
        bytes += (double)(range->end - range->start);
    double one_entry = loop->trips * (loop->far.read + loop->far.updated);
    return fmax(one_entry, loop->entries > 0 ? fmin(bytes, walked_bytes(loop)) : bytes);
}

static double sweeps(const struct code_loop *loop)
{
    return walked_bytes(loop) / fmax(1, footprint(loop));
}

static int by_start(const void *left, const void *right)
{
    const struct address_range *a = left, *b = right;
    return COMPARE(a->start, b->start);
}

static int by_own_time(const void *left, const void *right)
{
    const struct code_loop *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(b->own_s, a->own_s);
}

/* Between two of its sweeps comes the data of every loop that sweeps about as often, or more. */
static double working_set(struct arena *arena, const code_loop_list *hot,
                          const struct code_loop *loop)
{
    LIST(struct address_range) ranges = {0};
    double wanted = sweeps(loop) / 4, bytes = 0, most = 0;
    list_each (other, *hot)
        if ((*other)->launcher == loop->launcher && sweeps(*other) >= wanted) {
            list_append(arena, ranges, (*other)->ranges);
            most += footprint(*other);
        }
    list_sort(ranges, by_start);
    uint64_t reached = 0;
    list_each (range, ranges)
        if (range->end > reached) {
            bytes += (double)(range->end - (range->start > reached ? range->start : reached));
            reached = range->end;
        }
    return fmax(footprint(loop), fmin(bytes, most));
}

void code_loops_derive(struct run *run)
{
    list_each (sample, run->samples)
        if (sample->loop && !sample->in_callee)
            *(sample->kernel ? &sample->loop->kernel_s : &sample->loop->own_s) += sample->seconds;
    for (int round = 0; round < DEEPEST_CALLER; round++)
        list_each (loop, run->code_loops)
            measure_entries(&run->machine, *loop);
    pass_entries_out(run, false);
    list_each (loop, run->code_loops)
        if ((*loop)->entries == 0)
            measure_entries(&run->machine, *loop);
    pass_entries_out(run, true);

    struct arena *arena = arena_create();
    code_loop_list hot = {0};
    list_append(arena, hot, run->code_loops);
    list_sort(hot, by_own_time);
    hot.count = (int)fmin(hot.count, COMPARED_LOOPS);
    list_each (loop, run->code_loops)
        (*loop)->working_set = footprint(*loop);
    list_each (loop, hot)
        (*loop)->working_set = working_set(arena, &hot, *loop);
    list_each (loop, run->code_loops)
        (*loop)->level = loop_level(&run->machine, *loop);
    arena_destroy(arena);
}
