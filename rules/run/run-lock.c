/* A lock for which threads waited. The waiting is charged to the line that held it. Where the
   compiler has already said what is wrong with that line, its finding is confirmed instead. */
#include "analysis/profile/join.h"
#include "rules/rule.h"

#include <math.h>

enum { WAITERS_SHOWN = 3, LOCKS_CHECKED = 32 };

static bool involves(const struct run_blame *lock, const struct run_site *site)
{
    if (!site || site->cause != STATE_LOCK)
        return false;
    uint64_t key = frame_key(stack_user_frame(&site->stack), BY_LINE);
    bool found = key == frame_key(lock->frame, BY_LINE);
    list_each (waiter, lock->waiters)
        found |= waiter->wait_s > lock->wait_s / 10 && key == frame_key(waiter->frame, BY_LINE);
    return found;
}

/* Taking and releasing it cost time as well, most of all when it is contended. */
static bool is_overhead(const struct run_blame *lock, const struct run_sample *sample)
{
    const struct run_frame *caller = sample->caller;
    return caller && frame_is_locking(caller) &&
           (involves(lock, sample->after) ||
            frame_key(caller, BY_FUNCTION) == frame_key(lock->frame, BY_FUNCTION));
}

/* How much longer the path is, where it passes through the lock, than any one thread's work there.
   It shows the lock's cost even if the threads took turns on a CPU, and so seldom waited. */
static double chained_work(struct arena *arena, const struct run_blame *lock,
                           const sample_list *affected)
{
    struct map of_thread = {0};
    double path_s = 0, most_s = 0, other_waits_s = 0;
    list_each (sample, *affected) {
        void **slot = map_at(arena, &of_thread, (uintptr_t)(*sample)->thread);
        if (!*slot)
            other_waits_s += (*sample)->thread->seconds[STATE_CONDITION];
        double *own_s = *slot ? *slot : (*slot = arena_new(arena, double));
        *own_s += (*sample)->seconds;
        most_s = fmax(most_s, *own_s);
        path_s += (*sample)->critical_s;
    }
    return path_s > 1.25 * most_s && lock->wait_s > other_waits_s ? path_s - most_s : 0;
}

static double predict(struct report *report, const struct run_blame *lock, sample_list *affected)
{
    struct run *run = report->run;
    struct gain gain = {.arena = report->arena, .run = run};
    double stalled_s = 0, threads = 0;
    list_each (sample, run->samples) {
        if (sample->state != STATE_RUNNING)
            continue;
        if (is_overhead(lock, sample))
            gain_faster(&gain, sample, 1, HUGE_VAL);
        if (is_overhead(lock, sample) || involves(lock, sample->after))
            list_push(report->arena, *affected, sample);
    }
    list_each (stretch, run->path)
        stalled_s += stretch->blocked && involves(lock, stretch->after) ? stretch->seconds : 0;
    list_each (thread, run->threads)
        threads += (*thread)->seconds[STATE_LOCK] > lock->wait_s / run->threads.count / 10;
    /* While one thread holds it, all the others can be waiting. On a busy machine they wait longer
       than they would have to. */
    double waited_s = lock->wait_s * fmin(1, run->model_s / run->wall_s);
    gain.path_s += fmax(fmax(stalled_s, waited_s / fmax(1, threads - 1)),
                        chained_work(report->arena, lock, affected));
    return gain_result(&gain);
}

static void advise(struct report *report, const struct run_blame *lock)
{
    struct arena *arena = report->arena;
    sample_list affected = {0};
    double gain = predict(report, lock, &affected);
    if (gain < least_gain_from_waits(report->run))
        return;
    samples_explain(&affected);
    struct finding *finding = finding_confirm(report, "share-lock-scope", lock->frame, gain);
    finding = finding ? finding : finding_confirm(report, "share-lock-in-loop", lock->frame, gain);
    bool known = finding != NULL;
    if (!known)
        finding = finding_measure(report, "run-lock", lock->frame, gain,
                                  "threads waited %s for the lock that '%s' takes%s",
                                  duration_text(arena, lock->wait_s), lock->frame->function,
                                  lock->frame->place.file ? " here" : "");
    for (int i = 0; i < lock->waiters.count && i < WAITERS_SHOWN; i++) {
        const struct run_waiter *waiter = &lock->waiters.items[i];
        if (waiter->wait_s >= lock->wait_s / 20)
            finding_note(arena, finding, waiter->frame->place, "'%s' waited %s for it%s",
                         waiter->frame->function, duration_text(arena, waiter->wait_s),
                         waiter->frame->place.file ? " here" : "");
    }
    if (known)
        return;
    bool frequent = (double)lock->acquired > 1e5 * report->run->model_s;
    finding_note(arena, finding, finding->place, "it was taken %lu time%s; %s", lock->acquired,
                 lock->acquired == 1 ? "" : "s",
                 frequent
                     ? "collect results in each thread and take it once for many, or give each "
                       "part of the data its own lock"
                     : "do the work before or after, and hold it only to touch the shared data");
    text_list_add(arena, &finding->premises, "the work can be done without waiting for this lock");
}

static void check_run(struct report *report)
{
    const struct run *run = report->run;
    for (int i = 0; i < run->locks.count && i < LOCKS_CHECKED && !run->too_short; i++)
        if (run->locks.items[i].wait_s >= 0.002 * run->model_s)
            advise(report, &run->locks.items[i]);
}

const struct rule rule_run_lock = {
    .id = "run-lock",
    .summary = "threads spent time waiting for a lock",
    .check_run = check_run,
};
