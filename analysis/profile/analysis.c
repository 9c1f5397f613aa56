/* The model behind every gain. The run takes as long as its critical path, stretched wherever more
   threads were at work than they had CPUs. The path counts CPU time and sleep but not time queued,
   so that other programs on the machine do not change the advice. */
#include "analysis/profile/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double SHORTEST_RUN_S = 0.05;
static const double BUSY_THREAD_SHARE = 0.1; /* of the busiest thread's work */

const struct run_frame *sample_frame(const struct run_sample *sample)
{
    const struct run_frame *frame = stack_user_frame(&sample->stack);
    return frame->user || !sample->caller ? frame : sample->caller;
}

bool sample_in_team(const struct run_sample *sample)
{
    enum site_kind after = sample->after ? sample->after->kind : SITE_OTHER;
    return after >= SITE_REGION && after != SITE_REGION_END && after != SITE_SINGLE;
}

uint64_t frame_key(const struct run_frame *frame, enum grouping by)
{
    bool by_line = by == BY_LINE && frame->path;
    const char *text = by_line ? frame->path : frame->function;
    const uint64_t key[] = {hash_bytes(text, strlen(text)),
                            by_line ? (uint64_t)frame->place.line : (uintptr_t)frame->module};
    return hash_bytes(key, sizeof key);
}

static int longest_group_first(const void *left, const void *right)
{
    const struct sample_group *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

group_list samples_group(struct arena *arena, const sample_list *samples, enum grouping by)
{
    group_list groups = {0};
    struct map known = {0};
    list_each (sample, *samples) {
        const struct run_frame *frame = sample_frame(*sample);
        struct sample_group **group =
            (struct sample_group **)map_at(arena, &known, frame_key(frame, by));
        if (!*group) {
            *group = arena_new(arena, struct sample_group);
            (*group)->frame = frame;
            list_push(arena, groups, *group);
        }
        (*group)->seconds += (*sample)->seconds;
        list_push(arena, (*group)->samples, *sample);
    }
    for (int i = 0; by == BY_FUNCTION && i < groups.count; i++) {
        group_list lines = samples_group(arena, &groups.items[i]->samples, BY_LINE);
        groups.items[i]->frame = lines.items[0]->frame;
    }
    list_sort(groups, longest_group_first);
    return groups;
}

static double crowding(const struct run_sample *sample, double cpus)
{
    return fmax(sample->parallelism, 1) / (cpus > 0 ? cpus : sample->thread->process->busy_cpus);
}

double sample_cost(const struct run_sample *sample)
{
    return sample->critical_s * fmax(1, crowding(sample, 0));
}

double run_work_floor(const struct run *run, double work_s, double cpus)
{
    return work_s / (cpus > 0 ? cpus * run->launchers : run->cpus);
}

double run_model(const struct run *run, double cpus)
{
    double seconds = run->path_s, floor = run_work_floor(run, run->work_s, cpus);
    list_each (sample, run->samples)
        seconds += sample->critical_s * fmax(0, crowding(sample, cpus) - 1);
    if (cpus == 0 && run->launchers == 1 && run->processes.count)
        floor = run->work_s / run->processes.items[0]->busy_cpus;
    return fmax(fmax(seconds, floor), 1e-9);
}

static void count_cpus(struct arena *arena, struct run *run)
{
    struct launcher {
        cpu_set_t all, busy;
        double most_s;
    } *launchers = arena_array(arena, struct launcher, run->launchers);
    list_each (thread, run->threads) {
        struct launcher *launcher = &launchers[(*thread)->process->launcher];
        launcher->most_s = fmax(launcher->most_s, (*thread)->seconds[STATE_RUNNING]);
        run->work_s += (*thread)->seconds[STATE_RUNNING];
    }
    list_each (thread, run->threads) {
        struct launcher *launcher = &launchers[(*thread)->process->launcher];
        CPU_OR(&launcher->all, &launcher->all, &(*thread)->cpus);
        if ((*thread)->seconds[STATE_RUNNING] >= BUSY_THREAD_SHARE * launcher->most_s)
            CPU_OR(&launcher->busy, &launcher->busy, &(*thread)->cpus);
    }
    list_each (process, run->processes) {
        const struct launcher *launcher = &launchers[(*process)->launcher];
        (*process)->busy_cpus = fmin(fmax(1, CPU_COUNT(&launcher->busy)), run->cpus);
        (*process)->fair_cpus =
            fmin(fmax(1, CPU_COUNT(&launcher->all)), run->cpus / run->launchers);
    }
}

/* Brief threads often end unsampled. Those that share an entry did alike, and their time is known.
 */
static void scale_brief_threads(struct arena *arena, struct run *run)
{
    struct map sampled = {0};
    list_each (sample, run->samples) {
        void **slot = map_at(arena, &sampled, (uintptr_t)sample->thread);
        *(double *)(*slot ? *slot : (*slot = arena_new(arena, double))) += sample->seconds;
    }
    list_each (sample, run->samples) {
        const struct run_thread *thread = sample->thread;
        double scale =
            thread->seconds[STATE_RUNNING] / *(double *)map_get(&sampled, (uintptr_t)thread);
        if (thread->count > 1 && scale > 1) {
            sample->seconds *= fmin(scale, 4);
            sample->serial_s *= fmin(scale, 4);
        }
    }
}

void run_analyse(struct arena *arena, struct run *run)
{
    count_cpus(arena, run);
    scale_brief_threads(arena, run);
    run_find_callers(arena, run);
    run_trace_path(arena, run);
    run_build_tables(arena, run);
    run_add_probed_calls(arena, run);
    run->cores_used = run->wall_s > 0 ? run->work_s / run->wall_s : 0;
    run->model_s = run_model(run, 0);
    run->too_short = run->model_s < SHORTEST_RUN_S;
    double queued_s = 0, idle_s = run->cpus * run->wall_s - run->work_s;
    list_each (thread, run->threads) {
        queued_s += (*thread)->seconds[STATE_QUEUED];
        idle_s -= (*thread)->spin_s;
    }
    run->disturbed = !run->too_short && run->wall_s > 1.3 * run->model_s &&
                     fmin(queued_s, idle_s) > run->work_s / 3;
    list_each (sample, run->samples)
        run->sampled_s += sample->state == STATE_RUNNING ? sample->seconds : 0;
    if (run->machine.cpus == 0) {
        run->machine = default_machine;
        machine_assume_team(&run->machine,
                            run->processes.count ? run->processes.items[0]->machine_cpus : 1);
    }
}
