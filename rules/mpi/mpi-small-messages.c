/* A line sent so many small messages, puts or gets, or made so many small collective calls, that
   their fixed cost mattered. Time spent idle in those calls is not their cost, and is left to
   mpi-late-sender. */
#include "rules/mpi/mpi_delay.h"
#include "rules/rule.h"

enum { SMALL_BYTES = 256, MANY = 1000 };
static const double NOTABLE_SHARE = 0.05;

static uint64_t key_of(int rank, const struct run_frame *frame)
{
    return frame_key(frame, BY_LINE) + rank;
}

static void advise(struct report *report, const struct run_call *line, const struct run_site *site)
{
    struct arena *arena = report->arena;
    struct gain gain = {.arena = arena, .run = report->run, .path_s = line->total_s - line->idle_s};
    list_each (thread, report->run->threads)
        gain_relieve(&gain, *thread, gain.path_s);
    gain.work_s = site->cause == STATE_RUNNING ? gain.path_s : 0;
    struct finding *finding = finding_measure(
        report, "mpi-small-messages", line->frame, gain_result(&gain),
        "rank %d spent %s on %lu calls of %s that move only %lu bytes each", line->rank,
        duration_text(arena, line->total_s), line->count, line->name, line->bytes / line->count);
    if (line->idle_s >= line->total_s / 100)
        finding_note(arena, finding, finding->place,
                     "for %s of that it was idle, which larger messages do not save",
                     duration_text(arena, line->idle_s));
    finding_note(arena, finding, finding->place,
                 "each costs %.2g microseconds whatever its size: %s",
                 1e6 * gain.path_s / (double)line->count,
                 site->role == ROLE_ARRIVE
                     ? "put the values in an array, and make one call for all of them"
                     : "collect the values for each rank in a buffer, and move them at once");
    text_list_add(arena, &finding->premises, "no message depends on the answer to the one before");
}

/* With work between them, as in each step of a solver, collective calls cannot be joined. */
static bool come_in_a_row(const struct run *run, const struct run_call *line,
                          const struct run_site *site)
{
    double work_s = 0;
    list_each (thread, run->threads)
        work_s += (*thread)->process == site->process ? (*thread)->seconds[STATE_RUNNING] : 0;
    return work_s < 2 * (line->total_s - line->idle_s);
}

static void check_run(struct report *report)
{
    const struct run *run = report->run;
    struct arena *arena = report->arena;
    if (run->too_short)
        return;
    struct map movers = {0}, costliest = {0};
    list_each (entry, run->sites) {
        struct run_site *site = *entry;
        if (site->peer >= 0 && (site->role == ROLE_SEND || site->role == ROLE_PUT ||
                                site->role == ROLE_GET || site->role == ROLE_ARRIVE))
            *map_at(arena, &movers, key_of(site->process->rank, stack_user_frame(&site->stack))) =
                site;
    }
    double notable_s = NOTABLE_SHARE * run_active_s(run);
    list_each (line, run->between.lines) {
        const struct run_site *site = map_get(&movers, key_of(line->rank, line->frame));
        if (line->count < MANY || !line->bytes || line->bytes / line->count > SMALL_BYTES ||
            line->total_s - line->idle_s < notable_s || !site ||
            (site->role == ROLE_ARRIVE && !come_in_a_row(run, line, site)))
            continue;
        struct run_call **best =
            (struct run_call **)map_at(arena, &costliest, key_of(0, line->frame));
        if (!*best || line->total_s - line->idle_s > (*best)->total_s - (*best)->idle_s)
            *best = line;
    }
    list_each (line, run->between.lines)
        if (map_get(&costliest, key_of(0, line->frame)) == line)
            advise(report, line, map_get(&movers, key_of(line->rank, line->frame)));
}

const struct rule rule_mpi_small_messages = {
    .id = "mpi-small-messages",
    .summary = "many small messages cost more than a few large ones would",
    .check_run = check_run,
};
