#include "analysis/profile/experiment.h"

#include "analysis/profile/join.h"

#include <string.h>

static const double BRIEF_S = 0.2, NOTABLE_SHARE = 0.02, UNOPTIMIZED_SHARE = 0.2;

static void check_length(struct arena *arena, struct run *run)
{
    if (run->too_short)
        text_list_add(arena, &run->warnings,
                      "the run was too short to judge; give the program at least half a second of "
                      "typical work");
    else if (run->model_s < BRIEF_S)
        text_list_add(arena, &run->warnings,
                      "the run was short, so its shares and gains are rough; give the program at "
                      "least half a second of typical work");
}

static void check_lines(struct arena *arena, struct run *run)
{
    list_each (module, run->modules)
        if ((*module)->user && (*module)->usable && !(*module)->has_lines &&
            (*module)->run_s > NOTABLE_SHARE * run->work_s)
            text_list_add(arena, &run->warnings,
                          arena_format(arena,
                                       "%s has no line information, so it is measured by function, "
                                       "and inlined code counts for its caller; build it with -g",
                                       run_module_name(*module)));
}

/* A header counts as optimized if any unit that has it is. */
static void check_records(struct report *report)
{
    enum { UNOPTIMIZED = 1, OPTIMIZED = 2 };
    struct arena *arena = report->arena;
    struct run *run = report->run;
    struct map builds = {0};
    list_each (record, report->records)
        list_each (file, (*record)->files)
            *(uintptr_t *)map_at(arena, &builds, (uintptr_t)report_source(report, file->path)) |=
                (*record)->link_time     ? 0
                : (*record)->unoptimized ? UNOPTIMIZED
                                         : OPTIMIZED;
    sample_list unoptimized = {0}, unrecorded = {0};
    double unoptimized_s = 0, unrecorded_s = 0;
    list_each (sample, run->samples) {
        const struct run_frame *frame = sample_frame(sample);
        uintptr_t build =
            (uintptr_t)map_get(&builds, (uintptr_t)report_source(report, frame->place.file));
        if (sample->state != STATE_RUNNING || !frame->user || frame_lacks_lines(frame))
            continue;
        if (build == UNOPTIMIZED) {
            list_push(arena, unoptimized, sample);
            unoptimized_s += sample->seconds;
        } else if (!build) {
            list_push(arena, unrecorded, sample);
            unrecorded_s += sample->seconds;
        }
    }
    if (unoptimized_s > UNOPTIMIZED_SHARE * run->sampled_s)
        text_list_add(
            arena, &run->warnings,
            arena_format(
                arena,
                "%.0f%% of the CPU time is in code that was not optimized, such "
                "as '%s'; build with -O2 or -O3 before you change anything else",
                100 * unoptimized_s / run->sampled_s,
                samples_group(arena, &unoptimized, BY_FUNCTION).items[0]->frame->function));
    if (unrecorded_s > run->sampled_s / 2)
        text_list_add(
            arena, &run->warnings,
            arena_format(arena,
                         "%.0f%% of the CPU time is in code without records, such as '%s', "
                         "so its loops get no advice; build it with 'paradvise build'",
                         100 * unrecorded_s / run->sampled_s,
                         samples_group(arena, &unrecorded, BY_FUNCTION).items[0]->frame->function));
}

static void note_measurement(struct arena *arena, struct run *run)
{
    if (!run->complete)
        text_list_add(arena, &run->notes,
                      "the profile is incomplete: the program crashed, was killed or called _exit");
    double sampled_s = 0;
    list_each (sample, run->samples)
        sampled_s += sample->seconds;
    if (!run->too_short && run->work_s > run->model_s / 4 && sampled_s < run->work_s / 2)
        text_list_add(arena, &run->notes,
                      "most of the CPU time was not sampled, as happens in the kernel and in very "
                      "short threads; a cold finding may not be cold");
    if (run->disturbed)
        text_list_add(
            arena, &run->notes,
            "the machine was busy: threads were often queued for a CPU, so they contended "
            "less than they would on an idle one");
    list_each (process, run->processes)
        if (!(*process)->has_runtime)
            text_list_add(arena, &run->notes,
                          arena_format(arena,
                                       "the runtime was not loaded into %s, as happens in a static "
                                       "program, so %s",
                                       (*process)->program,
                                       strcmp(run->sampler, "perf") == 0
                                           ? "it was only sampled, and its waits count as sleep"
                                           : "only its threads' times are known"));
}

static void note_assumptions(struct arena *arena, struct run *run)
{
    if (run->code_loops.count && !run->too_short && !run->machine.team_measured)
        text_list_add(arena, &run->notes,
                      run->machine.core_measured
                          ? "the machine was too busy to time a team of threads, so its cost and "
                            "its bandwidth are those of a typical one"
                          : "the machine was not measured, so the gains are for a typical one");
    if (run->wanted_cpus > 0)
        text_list_add(
            arena, &run->notes,
            arena_format(arena,
                         "the gains are for %.0f CPUs like the %.4g of this run, and for the same "
                         "input. They assume that code which is parallel already scales to all of "
                         "them, and that a team's cost grows with the logarithm of its size%s",
                         run->wanted_cpus, run->cpus,
                         run->wanted_cpus > run->machine.cpus
                             ? ". Memory is as fast as here at the low end of a range, and grows "
                               "with the CPUs as in a typical server at the high end"
                             : ""));
}

void experiment_check(struct report *report)
{
    struct run *run = report->run;
    check_length(report->arena, run);
    check_lines(report->arena, run);
    if (!run->too_short)
        check_records(report);
    note_measurement(report->arena, run);
    note_assumptions(report->arena, run);
}
