/* From the critical path as the runtime knows it, by thread and site, to the path by function and
   line: each stretch is shared out among the samples that its thread took after that site. */
#include "analysis/profile/analysis.h"

#include <math.h>
#include <stdlib.h>

/* A sample may take this much more than its own time, since sampling is not exact. What is left of
   a stretch ran where no sample sees it, such as in the kernel. */
static const double SAMPLING_SLACK = 1.25;

static int by_end(const void *left, const void *right)
{
    const struct run_process *a = *(void *const *)left, *b = *(void *const *)right;
    return COMPARE(a->end_s, b->end_s);
}

static double weight_of(const struct run_process *process)
{
    double seconds = 0;
    list_each (stretch, process->path)
        seconds += stretch->seconds * (stretch->blocked ? 0.001 : 1);
    return seconds;
}

/* Processes pass no histories to each other. The path is the series of processes, one after the
   other, whose own paths compute longest: the steps of a script, not the shell that waits for them.
 */
static void chain_processes(struct arena *arena, struct run *run)
{
    int count = run->processes.count;
    LIST(struct run_process *) sorted = {0};
    list_append(arena, sorted, run->processes);
    list_sort(sorted, by_end);
    double *best = arena_array(arena, double, count + 1); /* among the first so many */
    int *before = arena_array(arena, int, count + 1);
    for (int i = 0; i < count; i++) {
        for (int high = i; before[i] < high;) {
            int middle = (before[i] + high) / 2;
            if (sorted.items[middle]->end_s <= sorted.items[i]->start_s)
                before[i] = middle + 1;
            else
                high = middle;
        }
        best[i + 1] = fmax(best[i], best[before[i]] + weight_of(sorted.items[i]));
    }
    double covered_s = 0, first_s = run->wall_s, last_s = 0;
    for (int i = count; i > 0;) {
        const struct run_process *process = sorted.items[--i];
        first_s = fmin(first_s, process->start_s);
        last_s = fmax(last_s, process->end_s);
        if (best[i + 1] == best[i])
            continue;
        list_append(arena, run->path, process->path);
        covered_s += process->end_s - process->start_s;
        i = before[i];
    }
    list_each (process, run->processes)
        first_s = fmin(first_s, (*process)->start_s);
    if (last_s - first_s > covered_s + 1e-6)
        list_push(arena, run->path,
                  (struct run_stretch){
                      .anywhere = true, .blocked = true, .seconds = last_s - first_s - covered_s});
}

struct tracing {
    struct arena *arena, *scratch;
    struct run *run;
    struct map pools, segments;
};

/* Stands for a site that is not known, and with a null thread for every sample. */
static const char anywhere;

static sample_list *pool(struct tracing *tracing, const struct run_thread *thread, const void *site)
{
    const void *key[] = {thread, site};
    void **slot = map_at_bytes(tracing->scratch, &tracing->pools, key, sizeof key);
    return *slot ? *slot : (*slot = arena_new(tracing->scratch, sample_list));
}

/* The runtime takes a polling loop in the program's own code for work. */
static bool counted_as_work(const struct run_sample *sample)
{
    return sample->state == STATE_RUNNING ||
           (sample->state == STATE_SPIN && !sample->after_unknown &&
            !(sample->after && sample->after->cause == STATE_SPIN));
}

static void fill_pools(struct tracing *tracing)
{
    list_each (sample, tracing->run->samples) {
        if (!counted_as_work(sample))
            continue;
        const void *site = sample->after_unknown ? (const void *)&anywhere : sample->after;
        sample_list *pools[] = {pool(tracing, sample->thread, site), pool(tracing, NULL, &anywhere),
                                pool(tracing, NULL, site)};
        for (int i = 0; i < (sample->after_unknown ? 2 : 3); i++)
            list_push(tracing->scratch, *pools[i], sample);
    }
}

/* Returns what the samples had no room for. */
static double share_out(const sample_list *samples, double seconds, double slack)
{
    double room = 0;
    for (int i = 0; i < samples->count && seconds > 0; i++)
        room += fmax(0, slack * samples->items[i]->seconds - samples->items[i]->critical_s);
    if (room <= 0)
        return seconds;
    list_each (sample, *samples)
        (*sample)->critical_s +=
            fmax(0, slack * (*sample)->seconds - (*sample)->critical_s) * fmin(1, seconds / room);
    return fmax(0, seconds - room);
}

static void add_segment(struct tracing *tracing, const struct run_frame *frame,
                        struct run_thread *thread, bool blocked, double seconds)
{
    if (seconds <= 0)
        return;
    struct run *run = tracing->run;
    const uint64_t key[] = {frame_key(frame, BY_LINE), (uintptr_t)thread, blocked};
    uintptr_t *number =
        (uintptr_t *)map_at_bytes(tracing->scratch, &tracing->segments, key, sizeof key);
    if (!*number) {
        list_push(tracing->arena, run->segments,
                  (struct run_segment){frame->function, frame->place, thread, blocked, 0});
        *number = run->segments.count;
    }
    run->segments.items[*number - 1].seconds += seconds;
    if (thread)
        thread->critical_s += seconds;
}

static void place_stretch(struct tracing *tracing, const struct run_stretch *stretch)
{
    static const struct run_frame asleep = {.function = "[asleep or waiting]"};
    static const struct run_frame unsampled = {.function = "[kernel, or not sampled]"};
    double left = stretch->seconds;
    if (!stretch->blocked && !stretch->anywhere)
        left = share_out(pool(tracing, stretch->thread, stretch->after), left, SAMPLING_SLACK);
    if (!stretch->blocked && (stretch->thread || stretch->anywhere))
        left = share_out(pool(tracing, stretch->thread, &anywhere), left, SAMPLING_SLACK);
    const struct run_frame *frame = stretch->blocked ? &asleep : &unsampled;
    if (stretch->blocked && stretch->after &&
        (stack_user_frame(&stretch->after->stack)->user || stretch->after->cause == STATE_DEVICE))
        frame = stack_user_frame(&stretch->after->stack);
    add_segment(tracing, frame, stretch->thread, stretch->blocked, left);
    if (stretch->thread)
        stretch->thread->stalled_s += left;
    tracing->run->path_s += stretch->seconds;
}

/* While the path polls, what really holds the program up is the work of some other thread:
   first what ran alone, and then any. On a busy machine, even a thread that naps is often queued.
 */
static void replace_spinning(struct tracing *tracing)
{
    sample_list alone = {0}, shared = {0};
    double spinning_s = 0;
    list_each (sample, tracing->run->samples) {
        if (sample->state != STATE_RUNNING)
            spinning_s += sample->critical_s;
        else if (sample->serial_s > sample->seconds / 2)
            list_push(tracing->scratch, alone, sample);
        else
            list_push(tracing->scratch, shared, sample);
    }
    double left = share_out(&shared, share_out(&alone, spinning_s, 1), 1);
    list_each (sample, tracing->run->samples)
        if (sample->state != STATE_RUNNING && spinning_s > 0)
            sample->critical_s *= left / spinning_s;
}

static int longest_first(const void *left, const void *right)
{
    const struct run_segment *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

void run_trace_path(struct arena *arena, struct run *run)
{
    struct tracing tracing = {.arena = arena, .scratch = arena_create(), .run = run};
    if (!run->path.count)
        chain_processes(arena, run);
    fill_pools(&tracing);
    for (int vagueness = 0; vagueness <= 2; vagueness++)
        list_each (stretch, run->path)
            if (!stretch->thread + stretch->anywhere == vagueness)
                place_stretch(&tracing, stretch);
    replace_spinning(&tracing);
    list_each (sample, run->samples)
        add_segment(&tracing, sample_frame(sample), sample->thread, sample->state != STATE_RUNNING,
                    sample->critical_s);
    list_sort(run->segments, longest_first);
    arena_destroy(tracing.scratch);
}
