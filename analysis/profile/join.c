/* A sample counts for a finding if any of its frames, inlined or calling, lies in the finding's
   lines. The finding is confirmed if those samples are a fair part of the critical path. */
#include "analysis/profile/join.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double CONFIRMING_SHARE = 0.02, NOTABLE_SHARE = 0.05;
static const double LONGEST_THREAD_START_S = 40e-6;

/* What a rule's remedy acts on, where that is not simply the code in its lines. */
enum reach {
    REACH_LINES,
    REACH_LOOP_BODY, /* without the loops inside it, or inside what it calls */
    REACH_OWN_CHECK, /* samples in its lines prove nothing; another step may confirm it */
    REACH_LOCK_CALLS,
    REACH_SPINNING,
    REACH_THREADS_STARTED,
    REACH_THREAD_CALLS
};

static enum reach reach_of(const struct finding *finding)
{
    static const struct {
        const char *rule;
        enum reach reach;
    } reaches[] = {
        {"par-imbalance", REACH_OWN_CHECK},     {"share-false", REACH_OWN_CHECK},
        {"share-hidden-lock", REACH_OWN_CHECK}, {"share-lock-scope", REACH_OWN_CHECK},
        {"thread-affinity", REACH_OWN_CHECK},   {"share-lock-in-loop", REACH_LOCK_CALLS},
        {"share-spin-wait", REACH_SPINNING},    {"thread-join-in-loop", REACH_THREADS_STARTED},
        {"thread-churn", REACH_THREAD_CALLS},   {"gpu-transfer", REACH_OWN_CHECK}};
    for (int i = 0; i < COUNT_OF(reaches); i++)
        if (strcmp(finding->rule, reaches[i].rule) == 0)
            return reaches[i].reach;
    return strncmp(finding->rule, "vec-", strlen("vec-")) == 0 ? REACH_LOOP_BODY : REACH_LINES;
}

static const char *last_component(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool frame_within(struct report *report, const struct run_frame *frame, struct place place,
                  int first_line, int last_line)
{
    return frame->place.file && frame->place.line >= first_line && frame->place.line <= last_line &&
           report_source(report, frame->place.file) == report_source(report, place.file);
}

static bool lacks_lines(const struct run_frame *frame)
{
    return !frame->place.file && frame->module && frame->module->has_records;
}

bool frame_in_finding(struct report *report, const struct run_frame *frame,
                      const struct finding *finding)
{
    if (lacks_lines(frame))
        return finding->function &&
               strcmp(last_component(frame->function), last_component(finding->function)) == 0;
    return frame_within(report, frame, finding->place, finding->first_line, finding->last_line);
}

const struct loop_entry *loop_around(struct report *report, const struct run_frame *frame,
                                     bool parallel)
{
    list_each (loop, report->loops) /* in the order of their lines */
        if ((!parallel || (*loop)->parallel == PARALLEL_ALREADY) &&
            frame_within(report, frame, (*loop)->place, (*loop)->place.line, (*loop)->last_line))
            return *loop;
    return NULL;
}

struct finding *finding_confirm(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain)
{
    struct finding *best = NULL;
    list_each (entry, report->findings) {
        struct finding *finding = *entry;
        if (finding->status != STATUS_MEASURED && strcmp(finding->rule, rule) == 0 &&
            frame_in_finding(report, frame, finding) &&
            (!best || abs(finding->place.line - frame->place.line) <
                          abs(best->place.line - frame->place.line)))
            best = finding;
    }
    if (best) {
        best->status = STATUS_CONFIRMED;
        best->gain = fmax(best->gain, gain);
    }
    return best;
}

struct finding *finding_measure(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding =
        finding_add(report->arena, &report->findings, rule, frame->place, frame->function,
                    arena_vformat(report->arena, format, arguments));
    va_end(arguments);
    finding->status = STATUS_MEASURED;
    finding->worthwhile = true;
    finding->gain = gain;
    return finding;
}

void samples_explain(const sample_list *samples)
{
    list_each (sample, *samples)
        (*sample)->explained = true;
}

double samples_cost(const sample_list *samples)
{
    double seconds = 0;
    list_each (sample, *samples)
        seconds += sample_cost(*sample);
    return seconds;
}

int samples_threads(struct arena *arena, const sample_list *samples)
{
    struct map counts = {0};
    int threads = 0;
    list_each (sample, *samples) {
        uintptr_t *count = (uintptr_t *)map_at(arena, &counts, (uintptr_t)(*sample)->thread);
        if (*count < 2 && (*count += (*sample)->count) >= 2)
            threads += (*sample)->thread->count > 1 ? 2 : 1;
    }
    return threads;
}

int percent_of_run(const struct run *run, double seconds)
{
    return (int)lround(100 * fmin(1, seconds / run->model_s));
}

const char *duration_text(struct arena *arena, double seconds)
{
    if (seconds >= 0.9995)
        return arena_format(arena, "%.2f s", seconds);
    return arena_format(arena, seconds >= 0.00995 ? "%.0f ms" : "%.1f ms", seconds * 1e3);
}

/* The samples by the file of each frame, or by its function where it has no line. */
struct joining {
    struct report *report;
    struct arena *scratch;
    struct map by_source, by_function, most_work, loop_lines;
};

static void index_stack(struct joining *joining, struct run_sample *sample, const run_stack *stack)
{
    struct arena *scratch = joining->scratch;
    list_each (frame, *stack) {
        struct source *source = report_source(joining->report, frame->place.file);
        if (!source && !lacks_lines(frame))
            continue;
        void **slot =
            source ? map_at(scratch, &joining->by_source, (uintptr_t)source)
                   : map_at_text(scratch, &joining->by_function, last_component(frame->function));
        sample_list *samples = *slot ? *slot : (*slot = arena_new(scratch, sample_list));
        if (!samples->count || list_last(*samples) != sample)
            list_push(scratch, *samples, sample);
    }
}

static run_stack caller_as_stack(const struct run_sample *sample)
{
    return (run_stack){(struct run_frame *)sample->caller, sample->caller != NULL, 0};
}

static const struct run_frame *frame_of(struct report *report, const run_stack *stack,
                                        const struct finding *finding)
{
    list_each (frame, *stack)
        if (frame_in_finding(report, frame, finding))
            return frame;
    return NULL;
}

static bool calls(const struct run_frame *frame, const char *part)
{
    return frame->callee && strcasestr(frame->callee, part);
}

/* The line of the innermost loop around the frame that is still a loop, or 0. */
static int innermost_loop(struct joining *joining, const struct run_frame *frame)
{
    void **slot = map_at(joining->scratch, &joining->loop_lines, frame_key(frame, BY_LINE));
    if (*slot)
        return *(int *)*slot;
    int *line = *slot = arena_new(joining->scratch, int);
    list_each (entry, joining->report->loops) {
        const struct loop_entry *loop = *entry;
        if (loop->fate != FATE_UNROLLED && loop->fate != FATE_REMOVED &&
            frame_within(joining->report, frame, loop->place, loop->place.line, loop->last_line))
            *line = loop->place.line;
    }
    return *line;
}

/* Whether the time is a matter of that loop, and not of one inside it or of a whole library. */
static bool is_loops_own(struct joining *joining, const struct finding *finding,
                         const struct run_sample *sample)
{
    if (finding->speedup <= 1 && sample->caller && sample->entry->module &&
        !module_is_runtime(sample->entry->module))
        return false;
    list_each (frame, sample->stack) {
        int loop_line = innermost_loop(joining, frame);
        if (frame_in_finding(joining->report, frame, finding))
            return loop_line <= finding->place.line;
        if (loop_line || (lacks_lines(frame) && finding->speedup <= 1))
            return false;
    }
    return true;
}

static bool reaches(struct joining *joining, const struct finding *finding, enum reach reach,
                    const struct run_sample *sample)
{
    struct report *report = joining->report;
    if (reach == REACH_THREADS_STARTED)
        return sample->state == STATE_RUNNING &&
               frame_of(report, &sample->thread->created, finding);
    const struct run_frame *frame = frame_of(report, &sample->stack, finding);
    if (!frame && sample->caller && frame_in_finding(report, sample->caller, finding))
        frame = sample->caller;
    if (!frame)
        return false;
    switch (reach) {
    case REACH_LOCK_CALLS:
        return sample->state == STATE_RUNNING && frame_is_locking(frame);
    case REACH_THREAD_CALLS:
        return calls(frame, "thread");
    case REACH_LOOP_BODY:
        return sample->state == STATE_RUNNING && is_loops_own(joining, finding, sample);
    case REACH_SPINNING:
        return true;
    default:
        return sample->state == STATE_RUNNING;
    }
}

bool frame_is_locking(const struct run_frame *frame)
{
    return calls(frame, "_lock") || calls(frame, "_unlock") || calls(frame, "GOMP_critical") ||
           calls(frame, "GOMP_atomic");
}

/* Without lines, the findings of a function share its time by their estimated work. */
static double part_by_work(struct joining *joining, const struct finding *finding)
{
    const struct finding *most = map_get_text(&joining->most_work, finding->function);
    return most->work > 0 ? finding->work / most->work : 1;
}

/* Much of what starting and ending a thread costs is in the kernel, or in waking up. */
static double thread_start_stalls(struct report *report, const struct finding *finding)
{
    double stalled_s = 0, starts = 0;
    list_each (thread, report->run->threads) {
        stalled_s += (*thread)->stalled_s;
        starts += frame_of(report, &(*thread)->created, finding) ? (*thread)->count : 0;
    }
    return fmin(stalled_s, starts * LONGEST_THREAD_START_S);
}

static void judge(struct joining *joining, struct finding *finding)
{
    struct report *report = joining->report;
    const struct run *run = report->run;
    enum reach reach = reach_of(finding);
    finding->status = finding->defect ? STATUS_CONFIRMED : STATUS_COLD;
    finding->gain = 1;
    const sample_list *candidates =
        map_get(&joining->by_source, (uintptr_t)report_source(report, finding->place.file));
    double part = 1, cost_s = 0, run_s = 0;
    if (!candidates && finding->function) {
        candidates = map_get_text(&joining->by_function, last_component(finding->function));
        part = part_by_work(joining, finding);
    }
    if (!candidates || reach == REACH_OWN_CHECK)
        return;

    struct gain gain = {.arena = joining->scratch, .run = run};
    sample_list own = {0};
    bool removes = reach == REACH_LOCK_CALLS || reach == REACH_THREAD_CALLS;
    list_each (entry, *candidates) {
        struct run_sample *sample = *entry;
        if (!reaches(joining, finding, reach, sample))
            continue;
        run_s += part * sample->seconds;
        cost_s += part * (reach == REACH_SPINNING ? sample->seconds : sample_cost(sample));
        if (finding->scales && !removes)
            gain_spread(&gain, sample, part, finding->speedup);
        else if (reach != REACH_SPINNING)
            gain_faster(&gain, sample, part, removes ? HUGE_VAL : finding->speedup);
        if (finding->scales || frame_in_finding(report, sample_frame(sample), finding))
            list_push(joining->scratch, own, sample);
    }
    if (reach == REACH_THREAD_CALLS) {
        gain.path_s += thread_start_stalls(report, finding);
        cost_s = gain.path_s;
    }
    finding->gain = gain_result(&gain);
    if (cost_s >= CONFIRMING_SHARE * run->model_s) {
        finding->status = STATUS_CONFIRMED;
        if (strcmp(finding->rule, "gpu-offload") != 0) /* the CPU's advice is still wanted */
            samples_explain(&own);
        finding_note(report->arena, finding, finding->place,
                     reach == REACH_SPINNING ? "it kept a CPU busy for %d%% of the run"
                                             : "this takes %d%% of the critical path",
                     percent_of_run(run, cost_s));
    } else if (run_s >= NOTABLE_SHARE * run->model_s) {
        finding_note(report->arena, finding, finding->place,
                     "this ran for %s, but off the critical path: nothing waited for it",
                     duration_text(report->arena, run_s));
    }
}

/* Whether the run can have seen the finding's code: not if nothing could be sampled. */
static bool can_judge(const struct run *run)
{
    return !run->too_short && (run->samples.count || run->work_s < NOTABLE_SHARE * run->model_s);
}

bool run_join(struct report *report)
{
    struct run *run = report->run;
    run_analyse(report->arena, run);
    if (!can_judge(run))
        return false;
    struct joining joining = {.report = report, .scratch = arena_create()};
    list_each (sample, run->samples) {
        run_stack caller = caller_as_stack(sample);
        index_stack(&joining, sample, &sample->stack);
        index_stack(&joining, sample, &caller);
        index_stack(&joining, sample, &sample->thread->created);
    }
    list_each (finding, report->findings) {
        if (!(*finding)->function)
            continue;
        struct finding **most = (struct finding **)map_at_text(joining.scratch, &joining.most_work,
                                                               (*finding)->function);
        *most = *most && (*most)->work >= (*finding)->work ? *most : *finding;
    }
    list_each (finding, report->findings)
        judge(&joining, *finding);
    arena_destroy(joining.scratch);
    return true;
}
