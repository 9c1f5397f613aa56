/* The entry points of runtime/abi/probe.h. A call is counted when it begins, so the counts hold
   however it ends. Timed calls stand on a stack of frames, and a token is a depth in it: a leave
   also ends the calls above it, which a longjmp has abandoned. */
#include "runtime/probe/recorder.h"

#include <stdlib.h>
#include <string.h>

enum { JUDGED_EVERY = 8192, SHORT_CALL_NS = 1000 };

/* A function whose calls take fewer ticks than this, on average, is no longer timed. */
static _Atomic uint64_t short_call_ticks;

static inline bool paused(void)
{
    return atomic_load_explicit(&probes_paused, memory_order_relaxed);
}

static void judge(struct cell *cell, uint64_t now)
{
    const struct call_counts *calls = &cell->calls;
    uint64_t ticks = calls->total + (calls->open ? now - calls->opened : 0);
    cell->head.throttled = ticks / calls->timed < short_call_ticks;
}

/* A recursive function's total counts only its outermost calls. */
static inline void close_top(struct recorder *recorder, uint64_t now)
{
    struct frame *frame = &recorder->frames[recorder->depth];
    struct cell *cell = frame->cell;
    uint64_t elapsed = now > frame->start ? now - frame->start : 0;
    cell->calls.self += elapsed > frame->in_callees ? elapsed - frame->in_callees : 0;
    frame[-1].in_callees += elapsed;
    atomic_signal_fence(memory_order_seq_cst);
    recorder->depth--;
    if (--cell->calls.open == 0)
        cell->calls.total += elapsed;
    if (++cell->calls.timed % JUDGED_EVERY == 0)
        judge(cell, now);
}

void frames_close(struct recorder *recorder, uint64_t depth)
{
    uint64_t now = cycles_now();
    while (recorder->depth >= depth)
        close_top(recorder, now);
}

/* A call that began further down the machine's stack, or at this very spot, was left by a jump. */
static bool is_abandoned(const struct frame *frame, const void *stack, const void *site)
{
    return frame->stack < stack || (frame->stack == stack && frame->site == site);
}

__attribute__((noinline)) static uint64_t open_frame(struct cell *cell, const void *stack,
                                                     const void *site)
{
    struct recorder *recorder = this_recorder;
    uint64_t now = cycles_now();
    for (uint64_t depth = recorder->depth; depth && recorder->frames[depth].stack <= stack; depth--)
        while (recorder->depth >= depth && is_abandoned(&recorder->frames[depth], stack, site))
            close_top(recorder, now);
    if (recorder->depth == DEEPEST_TIMED)
        return 0;
    if (cell->calls.open++)
        cell->head.recursive = true;
    else
        cell->calls.opened = now;
    /* A signal handler's probes may come at any point, and overwrite a frame not yet claimed. */
    uint64_t depth = recorder->depth + 1;
    volatile struct frame *frame = &recorder->frames[depth];
    frame->stack = (const void *)UINTPTR_MAX;
    atomic_signal_fence(memory_order_seq_cst);
    recorder->depth = depth;
    atomic_signal_fence(memory_order_seq_cst);
    frame->cell = cell;
    frame->start = now;
    frame->in_callees = 0;
    frame->site = site;
    frame->stack = stack;
    return depth;
}

EXPORT __attribute__((noipa)) uint64_t paradvise_probe_enter(struct probe *probe, uint64_t inlined)
{
    struct cell *cell = paused() ? NULL : cell_of(probe);
    if (!cell)
        return 0;
    cell->count++;
    if (inlined)
        cell->calls.inlined++;
    return cell->head.throttled ? 0 : open_frame(cell, __builtin_dwarf_cfa(), CALLER);
}

EXPORT __attribute__((noipa)) void paradvise_probe_leave(uint64_t token)
{
    if (this_recorder)
        frames_close(this_recorder, token);
}

EXPORT void paradvise_probe_count(struct probe *probe, uint64_t times)
{
    struct cell *cell = paused() ? NULL : cell_of(probe);
    if (!cell)
        return;
    cell->count += times;
    if (probe->kind == PROBED_FUNCTION)
        cell->calls.inlined += times;
}

EXPORT void paradvise_probe_trips(struct probe *probe, uint64_t times, uint64_t trips)
{
    struct cell *cell = paused() ? NULL : cell_of(probe);
    if (!cell)
        return;
    struct trip_counts *loop = &cell->loop;
    loop->least = loop->finished && loop->least < trips ? loop->least : trips;
    loop->most = loop->most > trips ? loop->most : trips;
    loop->finished += times;
    loop->trips += times * trips;
    loop->reports++;
}

/* Calibration. Of several tries, the quickest is the one that nothing interrupted. */

enum { TRIES = 8, CALLS_PER_TRY = 64, CLOCK_SPAN_NS = 100000 };

struct reading {
    uint64_t ticks, ns;
};

static struct reading read_both_clocks(void)
{
    struct reading best = {0};
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = cycles_now(), ns = moment_now(), took = cycles_now() - before;
        if (took < quickest) {
            quickest = took;
            best = (struct reading){before + took / 2, ns};
        }
    }
    return best;
}

static double ticks_per_call(struct probe *probe)
{
    uint64_t quickest = UINT64_MAX;
    for (int i = 0; i < TRIES; i++) {
        uint64_t before = cycles_now();
        for (int call = 0; call < CALLS_PER_TRY; call++) {
            uint64_t token = paradvise_probe_enter(probe, 0);
            if (token)
                paradvise_probe_leave(token);
        }
        uint64_t took = cycles_now() - before;
        quickest = took < quickest ? took : quickest;
    }
    return (double)quickest / CALLS_PER_TRY;
}

struct probe_clock probes_calibrate(struct recorder *recorder)
{
    struct reading first = read_both_clocks();
    struct probe probe = {.id = MAX_PROBES - 1};
    recorder->cells[probe.id] = &recorder->spare;
    recorder->spare.head.throttled = false;
    double timed = ticks_per_call(&probe);
    recorder->spare.head.throttled = true;
    double counted = ticks_per_call(&probe);
    recorder->cells[probe.id] = NULL;
    while (moment_now() - first.ns < CLOCK_SPAN_NS) {
    }
    struct reading last = read_both_clocks();
    double tick_ns = (double)(last.ns - first.ns) / (double)(last.ticks - first.ticks);

    const char *setting = getenv("PARADVISE_THROTTLE");
    if (!setting || strcmp(setting, "no") != 0)
        short_call_ticks = (uint64_t)(SHORT_CALL_NS / tick_ns);
    double tick_s = tick_ns / 1e9;
    return (struct probe_clock){tick_s, timed * tick_s, counted * tick_s};
}
