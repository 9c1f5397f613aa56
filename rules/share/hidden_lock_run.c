/* share-hidden-lock, as a run sees it. libc's own locks pass no wrapper, so the signs are several
   threads sampled inside a call that is known to lock, and samples in the lock's slow path. */
#include "rules/share/hidden_lock_run.h"

#include "analysis/library/library.h"
#include "analysis/profile/claim.h"

#include <math.h>
#include <string.h>

#define RULE "share-hidden-lock"

static const double CONTENDED_SLOWDOWN = 6; /* of the call, against one without a lock */
static const double MOST_STALL = 3;         /* for each second sampled in the call */

static const struct locking_call *call_of(const struct run_sample *sample)
{
    const char *callee = sample->caller ? sample->caller->callee : NULL;
    const struct library_function *row = callee ? library_named("", callee) : NULL;
    return row ? row->locking : NULL;
}

bool waits_in_libc(const struct run_sample *sample)
{
    list_each (frame, sample->stack)
        if (strncmp(frame->function, "__lll_lock_w", strlen("__lll_lock_w")) == 0)
            return true;
    return sample->state == STATE_LOCK;
}

double gain_without_libc_lock(struct report *report, const struct sample_group *group, int threads,
                              double slowdown, bool contended)
{
    struct arena *arena = report->arena;
    struct gain gain = {.arena = arena, .run = report->run};
    struct map stalled = {0};
    double stalled_s = 0;
    list_each (sample, group->samples) {
        gain_faster(&gain, *sample, 1, slowdown);
        void **seen = map_at(arena, &stalled, (uintptr_t)(*sample)->thread);
        stalled_s += *seen ? 0 : (*sample)->thread->stalled_s;
        *seen = *sample;
    }
    stalled_s = contended ? fmin(stalled_s, MOST_STALL * group->seconds) : 0;
    gain.work_s += stalled_s * threads;
    list_each (sample, group->samples)
        gain_relieve(&gain, (*sample)->thread,
                     stalled_s * threads * (*sample)->seconds / group->seconds);
    gain.path_s += stalled_s;
    return gain_result(&gain);
}

static void advise(struct report *report, const struct sample_group *group, int threads)
{
    struct arena *arena = report->arena;
    const struct run_sample *first = group->samples.items[0];
    const struct locking_call *call = call_of(first);
    bool contended = false;
    double together_s = 0;
    list_each (sample, group->samples) {
        contended |= waits_in_libc(*sample);
        together_s += (*sample)->seconds - (*sample)->serial_s;
    }
    /* Threads may each have a stream of their own. */
    if (!contended && (call->kind == LOCKING_STREAM || together_s < group->seconds / 4))
        return;
    double result = gain_without_libc_lock(
        report, group, threads, call->kind == LOCKING_STREAM ? 2 : CONTENDED_SLOWDOWN, contended);
    if (result < WORTHWHILE_GAIN)
        return;

    samples_explain(&group->samples);
    const char *title = call->title ? call->title : first->caller->callee;
    struct finding *finding = finding_confirm(report, RULE, first->caller, result);
    bool known = finding != NULL;
    if (!known)
        finding =
            finding_measure(report, RULE, first->caller, result, "'%s' %s", title, call->problem);
    finding_note(arena, finding, finding->place, "%d threads spent %s in '%s'%s", threads,
                 duration_text(arena, group->seconds), title,
                 contended ? ", and were seen waiting for its lock" : " at the same time");
    if (!known)
        finding_note(arena, finding, finding->place, "%s", call->remedy);
}

void hidden_lock_check_run(struct report *report)
{
    if (!run_can_judge(report->run))
        return;
    struct arena *arena = report->arena;
    struct map of_call = {0};
    sample_list locking = {0};
    list_each (sample, report->run->samples) {
        if (!call_of(sample))
            continue;
        list_push(arena, locking, sample);
        void **slot = map_at(arena, &of_call, (uintptr_t)call_of(sample));
        sample_list *same = *slot ? *slot : (*slot = arena_new(arena, sample_list));
        list_push(arena, *same, sample);
    }
    group_list lines = samples_group(arena, &locking, BY_LINE);
    list_each (line, lines) {
        const struct locking_call *call = call_of((*line)->samples.items[0]);
        int threads = samples_threads(arena, map_get(&of_call, (uintptr_t)call));
        if (threads > 1)
            advise(report, *line, threads);
    }
}
