/* Many more threads were ready than the program had CPUs. Only its own threads are counted, so
   other programs on the machine cannot cause this finding. Taking turns costs little by itself: the
   gain is the CPU time that the threads burnt in waiting for each other. */
#include "analysis/profile/crowding.h"
#include "rules/rule.h"

#include <math.h>
#include <string.h>

enum { MANY_STARTS = 200 };
static const double CROWDED = 1.6;
static const double THREAD_LIFE_S = 30e-6; /* to start one, and to end it */

static void explain(struct arena *arena, const struct crowd *crowd, struct finding *finding)
{
    static const char *const nesting[] = {"OMP_MAX_ACTIVE_LEVELS", "OMP_NESTED"};
    static const char *const sizes[] = {"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS",
                                        "MKL_NUM_THREADS", "BLIS_NUM_THREADS"};
    const struct run_process *process = crowd->process;
    const char *nested = crowd_setting(arena, crowd, nesting, COUNT_OF(nesting));
    const char *size = crowd_setting(arena, crowd, sizes, COUNT_OF(sizes));
    if (process->quota > 0 && process->quota < process->machine_cpus)
        finding_note(arena, finding, finding->place,
                     "the cgroup's quota is %.3g CPUs, but thread pools count the %d that they see",
                     process->quota, process->machine_cpus);
    if (nested)
        finding_note(arena, finding, finding->place,
                     "with %s, each thread can start a team of its own", nested);
    if (crowd->pools > 1)
        finding_note(arena, finding, finding->place,
                     "they come from %d pools, which compete; let only one of them be parallel",
                     crowd->pools);
    if (size)
        finding_note(arena, finding, finding->place, "the run had %s", size);
    finding_note(arena, finding, finding->place, "use %.0f working thread%s in all",
                 ceil(crowd->wide_cpus), crowd->wide_cpus > 1 ? "s" : "");
}

/* The region that is entered less often than the inner one, and at whose end threads wait longest.
 */
static const struct run_site *outer_region(const struct run *run, const struct run_site *inner)
{
    const struct run_site *outer = NULL;
    list_each (site, run->sites)
        if ((*site)->kind == SITE_REGION_END && !(*site)->blamed && (*site)->count < inner->count &&
            (!outer || (*site)->wait_s > outer->wait_s))
            outer = *site;
    return outer;
}

/* libgomp keeps the threads of the outermost team only. Those of a nested one live too briefly to
   be seen as a crowd, and so does the work of such a run. */
static bool report_nested_teams(struct report *report)
{
    const struct run *run = report->run;
    const struct run_site *inner = NULL;
    uint64_t starts = 0;
    list_each (slot, run->sites) {
        const struct run_site *site = *slot;
        const struct run_module *module = site->stack.count ? site->stack.items[0].module : NULL;
        if (site->kind == SITE_THREAD_START && !site->blamed && module &&
            strstr(run_module_name(module), "libgomp"))
            starts += site->count;
        if (site->kind == SITE_REGION && !site->blamed && (!inner || site->count > inner->count))
            inner = site;
    }
    const struct run_site *outer = inner ? outer_region(run, inner) : NULL;
    double lost_s = fmin((double)starts * THREAD_LIFE_S / run->cpus, run->wall_s);
    if (!outer || starts < MANY_STARTS || starts < inner->count / 2 ||
        inner->count < 2 * outer->count || lost_s < (WORTHWHILE_GAIN - 1) * run->model_s)
        return false;
    struct finding *finding =
        finding_measure(report, "run-oversubscribed", stack_user_frame(&outer->stack),
                        1 + lost_s / fmax(run->model_s, lost_s / 10),
                        "teams inside a team started %lu threads, on %.3g CPU%s", starts, run->cpus,
                        run->cpus == 1 ? "" : "s");
    finding_note(report->arena, finding, stack_user_frame(&inner->stack)->place,
                 "this region was entered %lu times, and a nested team gets new threads each time",
                 inner->count);
    finding_note(report->arena, finding, finding->place,
                 "let only one level be parallel, as with OMP_MAX_ACTIVE_LEVELS=1");
    return true;
}

static void check_run(struct report *report)
{
    const struct run *run = report->run;
    struct crowd crowd;
    if (report_nested_teams(report) || !crowd_of(report, &crowd) ||
        crowd.ready < CROWDED * fmax(1, crowd.wide_cpus))
        return;
    double burnt_s = 0;
    list_each (thread, run->threads)
        burnt_s += (*thread)->spin_s;
    double gain = 1 + fmin(burnt_s / run->cpus, fmax(0, run->wall_s - run->model_s)) / run->model_s;
    struct finding *finding = finding_measure(
        report, "run-oversubscribed", crowd.frame, gain,
        "%d threads compete for %.3g CPU%s, with %.1f of them ready at a time", crowd.threads,
        crowd.wide_cpus, crowd.wide_cpus == 1 ? "" : "s", crowd.ready);
    explain(report->arena, &crowd, finding);
}

const struct rule rule_run_oversubscribed = {
    .id = "run-oversubscribed",
    .summary = "far more threads were ready than the program had CPUs",
    .check_run = check_run,
};
