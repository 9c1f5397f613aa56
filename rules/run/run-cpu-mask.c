/* An affinity mask kept threads on fewer CPUs than they could have used. A program with no work
   for more CPUs is left alone, since pinning it is harmless. */
#include "analysis/profile/crowding.h"
#include "rules/rule.h"

#include <math.h>
#include <string.h>

/* libgomp starts a thread for each CPU of the mask, so a narrow one hides the demand. */
static double saving_from_larger_teams(const struct run *run, const struct crowd *crowd)
{
    double seconds = 0;
    if (detail_get(&crowd->process->settings, "OMP_NUM_THREADS"))
        return 0;
    list_each (sample, run->samples)
        if (sample_in_team(sample))
            seconds += sample->critical_s * fmax(0, 1 - sample->parallelism / crowd->wide_cpus);
    return seconds;
}

static struct finding *static_cause(struct report *report, double gain)
{
    list_each (finding, report->findings)
        if (strcmp((*finding)->rule, "thread-affinity") == 0) {
            (*finding)->status = STATUS_CONFIRMED;
            (*finding)->gain = gain;
            return *finding;
        }
    return NULL;
}

static void check_run(struct report *report)
{
    static const char *const variables[] = {"GOMP_CPU_AFFINITY", "OMP_PLACES", "OMP_PROC_BIND",
                                            "SLURM_CPU_BIND_TYPE"};
    struct arena *arena = report->arena;
    const struct run *run = report->run;
    struct crowd crowd;
    if (!crowd_of(report, &crowd) || crowd.wide_cpus < crowd.process->busy_cpus + 0.5)
        return;
    double after = run_model(run, crowd.wide_cpus) - saving_from_larger_teams(run, &crowd);
    double gain =
        run->model_s / fmax(after, run->model_s * crowd.process->busy_cpus / crowd.wide_cpus);
    if (gain < 1.1)
        return;

    const char *launcher = detail_get(&crowd.process->settings, "launcher");
    const char *setting = crowd_setting(arena, &crowd, variables, COUNT_OF(variables));
    bool inherited = detail_get(&crowd.process->settings, "inherited_mask");
    const char *fact = arena_format(arena, "an affinity mask keeps the work on %.0f of %.0f CPUs",
                                    crowd.process->busy_cpus, crowd.wide_cpus);
    struct finding *finding = launcher || setting || inherited ? NULL : static_cause(report, gain);
    if (finding) {
        finding_note(arena, finding, finding->place, "in this run, %s", fact);
        return;
    }
    finding = finding_measure(report, "run-cpu-mask", crowd.frame, gain, "%s", fact);
    if (crowd.threads > crowd.process->busy_cpus)
        finding_note(arena, finding, finding->place, "%d threads took turns there", crowd.threads);
    else
        finding_note(arena, finding, finding->place,
                     "OpenMP starts only as many threads as the mask has CPUs");
    if (launcher)
        finding_note(arena, finding, finding->place,
                     "'%s' set the mask: have it give the program a CPU for each thread%s",
                     launcher,
                     strncmp(launcher, "mpi", 3) == 0 || strncmp(launcher, "orte", 4) == 0
                         ? ", as with '--map-by slot:PE=N' or '--bind-to none'"
                         : "");
    else if (setting && !inherited)
        finding_note(arena, finding, finding->place, "%s set the mask: widen it, or unset it",
                     setting);
    else
        finding_note(arena, finding, finding->place, "%s",
                     inherited ? "the mask was inherited from whatever started paradvise, such as "
                                 "'taskset' or a batch system: widen it there"
                               : "the program or a library set the mask; a new thread inherits "
                                 "that of its creator");
}

const struct rule rule_run_cpu_mask = {
    .id = "run-cpu-mask",
    .summary = "an affinity mask kept threads on too few CPUs",
    .check_run = check_run,
};
