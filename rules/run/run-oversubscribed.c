/* Many more threads were ready than the program had CPUs. Only its own threads are counted, so
   other programs on the machine cannot cause this finding. Taking turns costs little by itself: the
   gain is the CPU time that the threads burnt in waiting for each other. */
#include "analysis/profile/crowding.h"
#include "rules/rule.h"

#include <math.h>

static const double CROWDED = 1.6;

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

static void check_run(struct report *report)
{
    const struct run *run = report->run;
    struct crowd crowd;
    if (!crowd_of(report, &crowd) || crowd.ready < CROWDED * fmax(1, crowd.wide_cpus))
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
