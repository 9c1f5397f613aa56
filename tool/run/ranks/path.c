/* The critical path across ranks and their threads. It is traced back from the end of the run: it
   stays on a thread until that thread waited, and then moves to whoever ended the wait. So a
   message carries its sender's history, and a collective call that of the last to arrive. As in
   one process, time spent queued for a CPU is left out. */
#include "tool/run/ranks/merge.h"

#include <math.h>

static const double LONG_GAP_S = 200e-6; /* a shorter one is taken to be all work */
static const double NOTABLE_IDLE_SHARE = 0.1;

typedef LIST(struct track *) track_list;

/* All that the path spent on one thread after one site. */
struct sum {
    struct run_thread *thread;
    struct run_site *after;
    double ran_s, blocked_s, sampled_s;
};

struct walk {
    struct merge *merge;
    struct map siblings, sum_of_key;
    LIST(struct sum *) sums;
    struct track *track;
    double at_s;
};

static struct sum *sum_of(struct walk *walk, struct run_thread *thread, struct run_site *after)
{
    struct sum *sum =
        ENTRY(walk->merge, &walk->sum_of_key, struct sum, (uintptr_t)thread, (uintptr_t)after);
    if (!sum->thread)
        list_push(walk->merge->scratch, walk->sums, sum);
    sum->thread = thread;
    sum->after = after;
    return sum;
}

static track_list *siblings_of(struct walk *walk, const struct run_thread *thread)
{
    return ENTRY(walk->merge, &walk->siblings, track_list, (uintptr_t)thread->process);
}

static bool waits_for_sibling(const struct run_event *event)
{
    const struct run_site *site = event->site;
    return !site->listed && site->cause >= STATE_LOCK && site->cause <= STATE_JOIN;
}

/* The last step that began before the moment, or null. */
static struct step *step_before(const struct track *track, double moment_s)
{
    int low = 0, high = track->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (track->steps[middle].event->start_s < moment_s)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &track->steps[low - 1] : NULL;
}

/* For how much of its life up to the moment no other thread of its process held the thread up. */
static double free_until(const struct track *track, double moment_s)
{
    moment_s = fmax(track->thread->start_s, fmin(moment_s, track->thread->end_s));
    const struct step *step = step_before(track, moment_s);
    double held_s = step ? step->held_s : 0;
    if (step && waits_for_sibling(step->event))
        held_s += fmin(moment_s, step->event->end_s) - step->event->start_s;
    return moment_s - held_s;
}

/* The other thread that was free for most of that time. One that sleeps all its life, as a
   library's helper does, has little claim. */
static struct track *sibling_at_work(struct walk *walk, double from_s, double to_s)
{
    struct track *best = NULL;
    double best_claim = 0;
    list_each (entry, *siblings_of(walk, walk->track->thread)) {
        const struct run_thread *thread = (*entry)->thread;
        double awake =
            1 - thread->seconds[STATE_SLEEP] / fmax(1e-9, thread->end_s - thread->start_s);
        double free_s = free_until(*entry, to_s) - free_until(*entry, from_s);
        if (*entry != walk->track && free_s > (to_s - from_s) / 4 && free_s * awake > best_claim) {
            best = *entry;
            best_claim = free_s * awake;
        }
    }
    return best;
}

/* Moves back to the moment on the present thread, and returns the time passed. */
static double go_back(struct walk *walk, double moment_s)
{
    struct run_ranks *between = &walk->merge->run->between;
    struct run_thread *thread = walk->track->thread;
    double passed_s = walk->at_s - moment_s;
    if (passed_s <= 0)
        return 0;
    if (!between->legs.count || list_last(between->legs).thread != thread)
        list_push(walk->merge->arena, between->legs, (struct run_leg){thread, 0, walk->at_s});
    list_last(between->legs).start_s = walk->at_s = moment_s;
    return passed_s;
}

/* The site that the thread's samples after this step count under. A call that cannot wait begins a
   new stretch only after a notable one. */
static struct run_site *site_after(const struct step *step)
{
    enum { LOOK_BACK = 64 };
    const struct step *first = step->track->steps;
    for (int i = 0; i < LOOK_BACK && step > first; i++, step--)
        if (step->accounted || step->event->site->cause != STATE_RUNNING)
            break;
    return step->event->site;
}

/* The work between a step, or the thread's start if it is null, and the next. */
static void pass_gap(struct walk *walk, const struct step *step)
{
    const struct track *track = walk->track;
    const struct step *next = step ? step + 1 : track->steps;
    const double *seconds = track->thread->seconds;
    double from_s = step ? step->event->end_s : track->thread->start_s;
    double ran = seconds[STATE_RUNNING], slept = seconds[STATE_SLEEP];
    double whole = ran + slept + seconds[STATE_QUEUED], passed_s = go_back(walk, from_s);
    if (track->count && next < track->steps + track->count && next->accounted &&
        (!step || !waits_for_sibling(step->event))) {
        ran = next->ran_s;
        slept = next->slept_s;
        whole = fmax(ran + slept, next->event->start_s - from_s);
    } else if (passed_s < LONG_GAP_S) {
        ran = whole = 1;
        slept = 0;
    }
    if (passed_s == 0 || whole <= 0)
        return;
    struct sum *sum = sum_of(walk, track->thread, step ? site_after(step) : NULL);
    sum->ran_s += passed_s * ran / whole;
    sum->blocked_s += passed_s * slept / whole;
}

/* Inside a call, the thread is taken to be queued as often as outside. */
static double queued_share(const struct run_thread *thread)
{
    const double *seconds = thread->seconds;
    return seconds[STATE_QUEUED] / (seconds[STATE_RUNNING] + seconds[STATE_QUEUED] + 1e-9);
}

static void pass_call(struct walk *walk, const struct step *step, double from_s)
{
    double passed_s = go_back(walk, from_s) * (1 - queued_share(step->track->thread));
    if (step->event->site->cause == STATE_RUNNING)
        sum_of(walk, step->track->thread, site_after(step))->ran_s += passed_s;
    else
        sum_of(walk, step->track->thread, step->event->site)->blocked_s += passed_s;
}

/* The path leaves each step for another thread at most once, so it cannot go round in circles. */
static void pass_step(struct walk *walk, struct step *step)
{
    const struct run_event *event = step->event;
    bool may_leave = !step->visited;
    struct track *sibling = may_leave && waits_for_sibling(event)
                                ? sibling_at_work(walk, event->start_s, walk->at_s)
                                : NULL;
    step->visited = true;
    if (sibling) {
        pass_call(walk, step, sibling->thread->end_s);
        walk->track = sibling;
    } else if (may_leave && step->awaited) {
        pass_call(walk, step, step->awaited->event->start_s);
        walk->track = step->awaited->track;
    } else {
        pass_call(walk, step, event->start_s);
    }
}

/* Where the thread began, the path goes on in its process's first thread. */
static void walk_back(struct walk *walk)
{
    for (;;) {
        struct step *step = step_before(walk->track, walk->at_s);
        pass_gap(walk, step);
        struct track *first = siblings_of(walk, walk->track->thread)->items[0];
        if (step)
            pass_step(walk, step);
        else if (walk->track != first)
            walk->track = first;
        else
            return;
    }
}

/* A thread also passes sites that leave no event, such as the start of a parallel region or a poll
   in vain. Work that its own site's samples cannot account for goes to those. */
static void share_with_untraced_sites(struct walk *walk)
{
    struct balance {
        double excess_s, room_s;
    };
    struct merge *merge = walk->merge;
    struct map balances = {0};
    list_each (sample, merge->run->samples)
        if (sample->state == STATE_RUNNING && !sample->after_unknown)
            sum_of(walk, sample->thread, sample->after)->sampled_s += sample->seconds;
    for (int pass = 0; pass < 2; pass++)
        list_each (entry, walk->sums) {
            struct sum *sum = *entry;
            struct balance *balance =
                ENTRY(merge, &balances, struct balance, (uintptr_t)sum->thread);
            bool untraced = sum->after && (!sum->after->listed || sum->ran_s == 0);
            double excess_s = fmax(0, sum->ran_s - sum->sampled_s);
            double room_s = untraced ? fmax(0, sum->sampled_s - sum->ran_s) : 0;
            double moved_s = fmin(balance->excess_s, balance->room_s);
            if (pass == 0) {
                balance->excess_s += excess_s;
                balance->room_s += room_s;
            } else if (moved_s > 0) {
                sum->ran_s += moved_s * (room_s / balance->room_s - excess_s / balance->excess_s);
            }
        }
}

static void prepare_tracks(struct walk *walk)
{
    struct merge *merge = walk->merge;
    list_each (thread, merge->run->threads) {
        struct track *track =
            ENTRY(merge, &merge->track_of_thread, struct track, (uintptr_t)*thread);
        track_list *siblings = siblings_of(walk, *thread);
        track->thread = *thread;
        list_push(merge->scratch, *siblings, track);
        for (int i = 1; i < track->count; i++) {
            const struct run_event *before = track->steps[i - 1].event;
            track->steps[i].held_s =
                track->steps[i - 1].held_s +
                (waits_for_sibling(before) ? before->end_s - before->start_s : 0);
        }
        if ((*thread)->process->job && siblings->count == 1 && (*thread)->end_s > walk->at_s) {
            walk->track = track;
            walk->at_s = (*thread)->end_s;
        }
    }
}

void path_from_trace(struct merge *merge)
{
    struct walk walk = {.merge = merge};
    prepare_tracks(&walk);
    if (!walk.track)
        return;
    walk_back(&walk);
    share_with_untraced_sites(&walk);
    list_each (sum, walk.sums)
        for (int blocked = 0; blocked <= 1; blocked++) {
            double seconds = blocked ? (*sum)->blocked_s : (*sum)->ran_s;
            if (seconds > 0)
                list_push(
                    merge->arena, merge->run->path,
                    (struct run_stretch){(*sum)->thread, (*sum)->after, false, blocked, seconds});
        }
}

/* Without a trace, the path is that of the rank that others most likely waited for: the one that
   spent longest outside calls that wait. */
void path_from_totals(struct merge *merge)
{
    struct run *run = merge->run;
    struct map waits = {0}, lines = {0}, idles = {0};
    list_each (site, run->sites)
        if ((*site)->listed && (*site)->cause != STATE_RUNNING && (*site)->cause != STATE_SLEEP) {
            *ENTRY(merge, &waits, double, (uintptr_t)(*site)->process) += (*site)->total_s;
            *ENTRY(merge, &lines, double, (uintptr_t)(*site)->process, site_line_key(*site)) +=
                (*site)->total_s;
            *ENTRY(merge, &idles, double, (uintptr_t)(*site)->process) += (*site)->wait_s;
        }
    const struct run_process *busiest = NULL;
    double most_s = -HUGE_VAL;
    list_each (process, run->processes) {
        double busy_s = -*ENTRY(merge, &waits, double, (uintptr_t)*process);
        list_each (stretch, (*process)->path)
            busy_s += stretch->seconds;
        if ((*process)->job && busy_s > most_s) {
            busiest = *process;
            most_s = busy_s;
        }
    }
    list_each (entry, busiest->path) {
        struct run_stretch stretch = *entry;
        if (stretch.blocked && stretch.thread && stretch.after) {
            double call_s =
                *ENTRY(merge, &lines, double, (uintptr_t)busiest, site_line_key(stretch.after));
            stretch.seconds -= fmin(stretch.seconds, call_s) * queued_share(stretch.thread);
        }
        list_push(merge->arena, run->path, stretch);
    }
    if (run->ranks > 1 && !run->traced &&
        *ENTRY(merge, &idles, double, (uintptr_t)busiest) > NOTABLE_IDLE_SHARE * run->wall_s)
        text_list_add(merge->arena, &run->notes,
                      arena_format(merge->arena,
                                   "the critical path shown is that of rank %d, the busiest, which "
                                   "also waited for others; --trace follows it across ranks",
                                   busiest->rank));
}
