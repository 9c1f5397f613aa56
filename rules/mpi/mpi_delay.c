#include "rules/mpi/mpi_delay.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_CHECKED = 16 };
static const double NOTABLE_SHARE = 0.05, NOTABLE_S = 0.01;
static const double CROWDED_SHARE = 0.1; /* of a thread's work, spent queued for a CPU */
static const double UNEVEN_SHARE = 0.2;  /* equal work varies by less than this in CPU time */

/* The waits that are blamed on one line. */
struct charges {
    LIST(const struct run_site *) entries;
    double wait_s;
};

/* One rank's part in them, as the one who waited or the one who was late. */
struct share {
    const struct run_site *longest;
    double wait_s;
};

struct shares {
    struct map of_process;
    LIST(struct share *) list;
};

static const struct run_frame *frame_of(const struct run_site *site)
{
    return stack_user_frame(&site->stack);
}

static uint64_t line_of(const struct run_site *site)
{
    return frame_key(frame_of(site), BY_LINE);
}

double run_active_s(const struct run *run)
{
    static const char *names[] = {"MPI_Init",      "MPI_Init_thread",   "MPI_Finalize",
                                  "shmem_init",    "shmem_init_thread", "start_pes",
                                  "shmem_finalize"};
    const text_list fixed = {names, COUNT_OF(names), 0};
    double seconds = run->model_s;
    list_each (stretch, run->path)
        if (stretch->blocked && stretch->after && text_list_has(&fixed, stretch->after->name))
            seconds -= stretch->seconds;
    /* On a busy machine waits grow, but cannot truly outlast all the work of all the ranks. */
    double all_s = 0;
    list_each (thread, run->threads)
        all_s += (*thread)->seconds[STATE_RUNNING] +
                 ((*thread)->created.count ? 0 : (*thread)->seconds[STATE_SLEEP]);
    list_each (call, run->between.calls)
        all_s += text_list_has(&fixed, call->name) ? 0 : call->total_s - call->idle_s;
    return fmax(fmin(seconds, all_s), run->model_s / 100);
}

static void add_share(struct arena *arena, struct shares *shares, const struct run_process *process,
                      const struct run_site *entry)
{
    struct share **share = (struct share **)map_at(arena, &shares->of_process, (uintptr_t)process);
    if (!*share) {
        *share = arena_new(arena, struct share);
        list_push(arena, shares->list, *share);
    }
    if (!(*share)->longest || entry->wait_s > (*share)->longest->wait_s)
        (*share)->longest = entry;
    (*share)->wait_s += entry->wait_s;
}

static const struct share *largest(const struct shares *shares)
{
    const struct share *best = shares->list.items[0];
    list_each (share, shares->list)
        best = (*share)->wait_s > best->wait_s ? *share : best;
    return best;
}

/* A delay passes from rank to rank. It began with the one that had most to do. */
static const struct run_site *first_cause(const struct shares *late)
{
    const struct share *most = largest(late);
    const struct run_site *best = most->longest->blamed;
    list_each (share, late->list)
        if ((*share)->wait_s >= most->wait_s / 4 &&
            (*share)->longest->blamed->lead_s > best->lead_s)
            best = (*share)->longest->blamed;
    return best;
}

/* The work that the waiting rank did before its own side of the exchange. */
static double own_lead_s(const struct run *run, const struct delay *delay)
{
    const struct run_site *waiter = delay->waiter;
    double on_line_s = -1, elsewhere_s = 0;
    list_each (entry, run->sites) {
        const struct run_site *site = *entry;
        if (site->process != waiter->process || !role_is_action(site->role))
            continue;
        if (line_of(site) == line_of(waiter))
            on_line_s = fmax(on_line_s, site->lead_s);
        else if (site->role == ROLE_RECEIVE ? delay->late->role == ROLE_SEND
                                            : site->role == delay->late->role)
            elsewhere_s = fmax(elsewhere_s, site->lead_s);
    }
    return on_line_s >= 0 ? on_line_s : elsewhere_s;
}

/* The time that a rank's main thread spent in a state. */
static double main_thread_s(const struct run *run, const struct run_process *process,
                            enum thread_state state)
{
    double seconds = 0;
    list_each (thread, run->threads)
        if ((*thread)->process == process && !(*thread)->created.count)
            seconds += (*thread)->seconds[state];
    return seconds;
}

static bool is_crowded(const struct run *run, const struct run_process *process)
{
    return main_thread_s(run, process, STATE_QUEUED) >
           CROWDED_SHARE * (main_thread_s(run, process, STATE_RUNNING) +
                            main_thread_s(run, process, STATE_SLEEP));
}

/* Ranks also wait because they or another were kept from a CPU, which is no fault of the code. So
   on a crowded machine only a difference in work counts. Time queued inside a call is recorded as
   waiting, which is why the late rank's own figure does not settle it. */
static double caused_s(const struct run *run, const struct delay *delay, double lead_s)
{
    const struct run_process *late = delay->late->process;
    double extra_s = delay->late->lead_s - own_lead_s(run, delay);
    extra_s = extra_s > UNEVEN_SHARE * delay->late->lead_s ? fmin(extra_s, delay->longest_s) : 0;
    if (run->disturbed || is_crowded(run, late) || is_crowded(run, delay->waiter->process))
        return extra_s;
    return fmax(extra_s, fmin(delay->longest_s - main_thread_s(run, late, STATE_QUEUED), lead_s));
}

/* The threads of a rank synchronize too, and then the work may lie after any of their sites. */
static void find_work(struct report *report, struct delay *delay, double wanted_s)
{
    const struct run_site *after = delay->late->lead_after;
    sample_list late = {0}, waiting = {0};
    list_each (sample, report->run->samples) {
        const struct run_process *process = sample->thread->process;
        bool leads = (after && !after->listed) || sample->after_unknown || sample->after == after;
        if (sample->state != STATE_RUNNING || !sample_frame(sample)->user)
            continue;
        if (process == delay->late->process && leads)
            list_push(report->arena, late, sample);
        else if (process == delay->waiter->process)
            list_push(report->arena, waiting, sample);
    }
    group_list functions = samples_group(report->arena, &late, BY_FUNCTION);
    group_list others = samples_group(report->arena, &waiting, BY_FUNCTION);
    const struct sample_group *best = NULL;
    double best_extra_s = -HUGE_VAL;
    list_each (function, functions) {
        double extra_s = (*function)->seconds;
        list_each (other, others)
            if (frame_key((*other)->frame, BY_FUNCTION) ==
                frame_key((*function)->frame, BY_FUNCTION))
                extra_s -= (*other)->seconds;
        if ((*function)->seconds >= wanted_s / 3 && extra_s > best_extra_s) {
            best = *function;
            best_extra_s = extra_s;
        }
    }
    if (!best)
        return;
    delay->work = best->frame;
    delay->work_s = best->seconds;
    samples_explain(&best->samples);
}

static bool assess(struct report *report, const struct charges *charges, struct delay *delay)
{
    const struct run *run = report->run;
    struct shares waiting = {0}, late = {0};
    list_each (entry, charges->entries) {
        add_share(report->arena, &waiting, (*entry)->process, *entry);
        add_share(report->arena, &late, (*entry)->blamed->process, *entry);
    }
    const struct share *loser = largest(&waiting), *worst = largest(&late);
    *delay = (struct delay){first_cause(&late), loser->longest, .longest_s = loser->wait_s};
    double lead_s = 0;
    list_each (share, late.list) {
        lead_s += (*share)->longest->blamed->lead_s;
        delay->late_ranks += (*share)->wait_s >= worst->wait_s / 4;
    }
    list_each (share, waiting.list)
        delay->waiting_ranks += (*share)->wait_s >= loser->wait_s / 4;
    double seconds = caused_s(run, delay, lead_s);
    if (seconds < fmax(NOTABLE_S, NOTABLE_SHARE * run_active_s(run)))
        return false;

    struct gain gain = {.arena = report->arena, .run = run};
    int ranks = waiting.list.count + !map_get(&waiting.of_process, (uintptr_t)delay->late->process);
    gain.path_s = seconds * charges->wait_s / (loser->wait_s * ranks);
    list_each (thread, run->threads)
        if (map_get(&late.of_process, (uintptr_t)(*thread)->process))
            gain_relieve(&gain, *thread, gain.path_s);
    delay->gain = gain_result(&gain);
    find_work(report, delay, seconds);
    return true;
}

/* Several calls may follow one piece of work. The one that was waited for longest stands for all.
 */
static bool has_same_cause(const delay_list *delays, const struct delay *delay)
{
    list_each (other, *delays)
        if (other->late->process == delay->late->process &&
            other->late->lead_after == delay->late->lead_after)
            return true;
    return false;
}

static int longest_first(const void *left, const void *right)
{
    const struct charges *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->wait_s < b->wait_s) - (a->wait_s > b->wait_s);
}

delay_list delays_find(struct report *report, enum role role, enum role other_role)
{
    struct arena *arena = report->arena;
    struct map of_line = {0};
    LIST(struct charges *) lines = {0};
    list_each (entry, report->run->sites) {
        const struct run_site *site = *entry;
        if (!site->blamed || site->wait_s <= 0 || (site->role != role && site->role != other_role))
            continue;
        struct charges **charges =
            (struct charges **)map_at(arena, &of_line, line_of(site->blamed));
        if (!*charges) {
            *charges = arena_new(arena, struct charges);
            list_push(arena, lines, *charges);
        }
        list_push(arena, (*charges)->entries, site);
        (*charges)->wait_s += site->wait_s;
    }
    list_sort(lines, longest_first);
    delay_list delays = {0};
    struct delay delay;
    for (int i = 0; i < lines.count && i < LINES_CHECKED && !report->run->too_short; i++)
        if (assess(report, lines.items[i], &delay) && !has_same_cause(&delays, &delay))
            list_push(arena, delays, delay);
    return delays;
}

double delay_idle_s(const struct run *run, const struct delay *delay)
{
    const struct run_site *waiter = delay->waiter;
    list_each (line, run->between.lines)
        if (line->rank == waiter->process->rank && strcmp(line->name, waiter->name) == 0 &&
            frame_key(line->frame, BY_LINE) == line_of(waiter))
            return line->idle_s;
    return delay->longest_s;
}

void delay_explain(struct report *report, const struct delay *delay, struct finding *finding)
{
    struct arena *arena = report->arena;
    const struct run_site *late = delay->late, *waiter = delay->waiter;
    finding_note(arena, finding, frame_of(waiter)->place, "rank %d waited in %s, in '%s'%s",
                 waiter->process->rank, waiter->name, frame_of(waiter)->function,
                 delay->waiting_ranks > 1
                     ? arena_format(arena, "; %d ranks waited in all", delay->waiting_ranks)
                     : "");
    double idle_s = delay_idle_s(report->run, delay);
    if (delay->longest_s < 0.9 * idle_s)
        finding_note(arena, finding, frame_of(late)->place, "%s of that was for this call",
                     duration_text(arena, delay->longest_s));
    if (delay->work)
        finding_note(arena, finding, delay->work->place,
                     "before its %s, rank %d ran for %s in '%s'", late->name, late->process->rank,
                     duration_text(arena, delay->work_s), delay->work->function);
    else if (late->lead_after)
        finding_note(arena, finding, frame_of(late->lead_after)->place,
                     "between this %s and its %s, rank %d worked or slept for %s",
                     late->lead_after->name, late->name, late->process->rank,
                     duration_text(arena, late->lead_s));
    if (delay->late_ranks > 1)
        finding_note(arena, finding, frame_of(late)->place, "%d ranks were late here at times",
                     delay->late_ranks);
}
