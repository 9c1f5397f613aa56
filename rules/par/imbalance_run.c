/* par-imbalance, as a run sees it. At each barrier the runtime has summed how much longer the
   longest thread computed than the others. Threads that are only joined are compared here. */
#include "rules/par/imbalance_run.h"

#include "analysis/profile/claim.h"

#include <math.h>

#define RULE "par-imbalance"

/* The loop that shares the work out, if the records know it; or else the region or the hot line. */
static struct run_frame place_of(struct report *report, const struct sample_group *hottest,
                                 const struct run_site *site)
{
    bool region = site && site->kind == SITE_REGION;
    struct run_frame frame = hottest && !region ? *hottest->frame : *stack_user_frame(&site->stack);
    const struct loop_entry *loop = NULL;
    for (int i = 0; hottest && i < hottest->samples.count && !loop; i++)
        list_each (caller, hottest->samples.items[i]->stack) {
            const struct loop_entry *around = loop_around(report, caller, true);
            loop = loop ? loop : around;
        }
    if (!loop && !region)
        loop = loop_around(report, &frame, false);
    if (region && frame.body_line)
        frame.place.line = frame.body_line;
    if (loop) {
        frame.place = loop->place;
        frame.function = loop->function;
    }
    return frame;
}

static void advise(struct report *report, const sample_list *samples, const struct run_site *site,
                   double uneven_s)
{
    struct arena *arena = report->arena;
    struct gain gain = {.arena = arena, .run = report->run, .path_s = uneven_s};
    list_each (sample, *samples) /* the work moves to other threads, so none is a floor */
        gain_relieve(&gain, (*sample)->thread, (*sample)->seconds);
    double result = gain_result(&gain);
    if (result < least_gain_from_waits(report->run))
        return;
    samples_explain(samples);
    group_list lines = samples_group(arena, samples, BY_LINE);
    const struct sample_group *hottest = lines.count ? lines.items[0] : NULL;
    struct run_frame frame = place_of(report, hottest, site);
    bool openmp = site && site->kind >= SITE_REGION;

    struct finding *finding = finding_confirm(report, RULE, &frame, result);
    bool known = finding != NULL;
    if (!known)
        finding =
            finding_measure(report, RULE, &frame, result,
                            "the threads get uneven shares of the work in '%s'", frame.function);
    finding_note(arena, finding, hottest ? hottest->frame->place : frame.place,
                 "the others wait for the longest thread%s; even shares would save %s, %d%% of the "
                 "run",
                 hottest && hottest->frame->place.file ? ", which works here" : "",
                 duration_text(arena, uneven_s), percent_of_run(report->run, uneven_s));
    if (!known)
        finding_note(arena, finding, frame.place, "%s",
                     openmp ? "hand the iterations out as threads become free, with "
                              "'schedule(dynamic)' and a chunk of some microseconds' work"
                            : "cut the work into many pieces, and let each thread take the next "
                              "from a shared counter");
}

struct barrier_work {
    const struct run_site *site;
    double uneven_s;
    sample_list samples;
};

static void check_barriers(struct report *report)
{
    struct arena *arena = report->arena;
    struct run *run = report->run;
    struct map of_line = {0}, of_site = {0};
    LIST(struct barrier_work *) works = {0};
    list_each (entry, run->sites) {
        const struct run_site *site = *entry;
        /* A thread that is late because it waited for a lock had no larger share. */
        double uneven_s = site->uneven_s - (site->cause == STATE_LOCK ? site->wait_s : 0);
        if (uneven_s <= 0 || site->kind == SITE_SINGLE || site->kind == SITE_TASK)
            continue;
        void **slot = map_at(arena, &of_line, frame_key(stack_user_frame(&site->stack), BY_LINE));
        if (!*slot) {
            *slot = arena_new(arena, struct barrier_work);
            list_push(arena, works, *slot);
        }
        struct barrier_work *work = *slot;
        work->site = site;
        work->uneven_s += uneven_s / run->ranks;
        *map_at(arena, &of_site, (uintptr_t)site) = work;
    }
    list_each (sample, run->samples) {
        struct barrier_work *work = map_get(&of_site, (uintptr_t)sample->after);
        if (work && sample->state == STATE_RUNNING)
            list_push(arena, work->samples, sample);
    }
    list_each (work, works)
        advise(report, &(*work)->samples, (*work)->site, (*work)->uneven_s);
}

struct share {
    const struct run_thread *thread;
    double seconds, serial_s;
};

static bool overlap(const struct run_thread *a, const struct run_thread *b)
{
    double shorter = fmin(a->end_s - a->start_s, b->end_s - b->start_s);
    return a->process == b->process &&
           fmin(a->end_s, b->end_s) - fmax(a->start_s, b->start_s) > shorter / 2;
}

/* Threads that live at the same time and spend most of their work in one function are a team. */
static void check_team(struct report *report, const struct sample_group *function)
{
    struct map of_thread = {0};
    LIST(struct share *) shares = {0};
    struct share *longest = NULL;
    list_each (sample, function->samples) {
        void **slot = map_at(report->arena, &of_thread, (uintptr_t)(*sample)->thread);
        if (!*slot) {
            *slot = arena_new(report->arena, struct share);
            list_push(report->arena, shares, *slot);
        }
        struct share *share = *slot;
        share->thread = (*sample)->thread;
        share->seconds += (*sample)->seconds;
        share->serial_s += (*sample)->serial_s;
        longest = !longest || share->seconds > longest->seconds ? share : longest;
    }
    double sum_s = 0, size = 0, others_in_company_s = 0;
    list_each (share, shares)
        if ((*share)->thread->count == 1 && overlap((*share)->thread, longest->thread) &&
            (*share)->seconds > (*share)->thread->seconds[STATE_RUNNING] / 2) {
            sum_s += (*share)->seconds;
            size++;
            others_in_company_s += *share == longest ? 0 : (*share)->seconds - (*share)->serial_s;
        }
    if (size < 2)
        return;
    samples_explain(&function->samples);
    /* On a busy machine one thread may only be queued while the other runs, so ask both sides. */
    double beside_s = fmax(longest->seconds - longest->serial_s, others_in_company_s / (size - 1));
    if (beside_s < (sum_s - longest->seconds) / (size - 1) / 3)
        return; /* it never worked beside the others */
    double uneven_s = fmin(longest->seconds - sum_s / size, longest->serial_s * (1 - 1 / size));
    if (uneven_s > longest->seconds / 8) /* less may be the machine's doing */
        advise(report, &function->samples, NULL, uneven_s);
}

/* Work between barriers has been judged. A main thread has a share only once it has started others.
 */
static bool may_be_a_share(const struct run_sample *sample)
{
    const struct run_site *after = sample->after;
    if (sample->state != STATE_RUNNING || sample->after_unknown || !sample_frame(sample)->user ||
        sample_in_team(sample) || (after && after->cause == STATE_BARRIER))
        return false;
    return sample->thread->created.count || (after && after->kind == SITE_THREAD_START);
}

void imbalance_check_run(struct report *report)
{
    if (!run_can_judge(report->run))
        return;
    check_barriers(report);
    sample_list rest = {0};
    list_each (sample, report->run->samples)
        if (may_be_a_share(sample))
            list_push(report->arena, rest, sample);
    group_list functions = samples_group(report->arena, &rest, BY_FUNCTION);
    list_each (function, functions)
        if (*(*function)->frame->function != '[') /* a stripped program is all one function */
            check_team(report, *function);
}
