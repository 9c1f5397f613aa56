/* Time on the critical path during which one thread worked alone, and which no other finding
   explains. */
#include "analysis/profile/join.h"
#include "rules/rule.h"

#include <math.h>

static const double NOTABLE_SHARE = 0.08;

/* A loop around the sample that must run in order, if every loop around it must. */
static const struct loop_entry *binding_loop(struct report *report, const struct run_sample *sample)
{
    const struct loop_entry *found = NULL;
    list_each (frame, sample->stack)
        list_each (entry, report->loops) {
            const struct loop_entry *loop = *entry;
            if (!frame_within(report, frame, loop->place, loop->place.line, loop->last_line))
                continue;
            if (loop->parallel != PARALLEL_NO)
                return NULL;
            found = found || frame != sample_frame(sample) ? found : loop;
        }
    return found;
}

static void advise(struct report *report, const struct sample_group *function)
{
    struct arena *arena = report->arena;
    const struct run *run = report->run;
    struct gain gain = {.arena = arena, .run = run};
    const struct run_sample *hottest = function->samples.items[0];
    double serial_s = 0;
    list_each (sample, function->samples) {
        double alone = (*sample)->serial_s / (*sample)->seconds;
        serial_s += alone * sample_cost(*sample);
        gain_spread(&gain, *sample, alone, HUGE_VAL);
        hottest = (*sample)->seconds > hottest->seconds ? *sample : hottest;
    }
    double result = gain_result(&gain);
    if (serial_s < NOTABLE_SHARE * run->model_s || result < WORTHWHILE_GAIN)
        return;

    const struct run_module *module = function->frame->module;
    if (!function->frame->user && (!module || module_is_runtime(module)))
        return; /* there is nothing to point at */
    const struct loop_entry *binding = binding_loop(report, hottest);
    const struct loop_entry *loop = loop_around(report, function->frame, false);
    struct run_frame frame = *function->frame;
    frame.place = binding ? binding->place : loop ? loop->place : frame.place;
    /* Where the compiler saw the loop and found no way to split it, the gain is only a hope. */
    bool is_open = !binding && !sample_in_team(hottest) && hottest->source_loop;
    struct finding *finding = finding_measure(
        report, "run-serial", &frame, binding || is_open ? 1 : result,
        "'%s' runs on one thread for %d%% of the run, while the other CPUs are idle",
        frame.function, percent_of_run(run, serial_s));
    finding->gain_at_most = binding ? 1 : result;
    finding->futile = binding != NULL;
    finding->last_line = binding ? binding->last_line : loop ? loop->last_line : finding->last_line;
    if (frame.place.line != function->frame->place.line)
        finding_note(arena, finding, function->frame->place, "most of that time is spent here");
    if (binding) {
        finding_note(arena, finding, binding->place,
                     "its iterations must run in order%s%s; only another algorithm would help",
                     binding->reason ? ": " : "", binding->reason ? binding->reason : "");
        return;
    }
    if (sample_in_team(hottest)) {
        const char *size = detail_get(&hottest->thread->process->settings, "OMP_NUM_THREADS");
        finding_note(arena, finding, finding->place, "its OpenMP team has one thread%s%s",
                     size ? ", with OMP_NUM_THREADS=" : "", size ? size : "");
        return;
    }
    if (loop && loop->reason)
        finding_note(arena, finding, loop->place, "as it stands, this loop %s: %s",
                     loop->parallel == PARALLEL_NO ? "must run in order"
                                                   : "is not known to be parallel",
                     loop->reason);
    finding_note(arena, finding, finding->place,
                 "split its work among threads, or let it run beside other work%s",
                 frame.module && frame.module->has_records
                     ? ""
                     : "; a build with the plugin would say which of its loops can be split");
    text_list_add(arena, &finding->premises, "its work can be split among threads");
}

static void check_run(struct report *report)
{
    sample_list rest = {0};
    list_each (sample, report->run->samples)
        if (sample->state == STATE_RUNNING && !sample->explained && sample->serial_s > 0 &&
            !sample_in_driver(sample) &&
            !(sample_in_team(sample) && report->run->threads.count > report->run->processes.count))
            list_push(report->arena, rest, sample);
    group_list functions = samples_group(report->arena, &rest, BY_FUNCTION);
    for (int i = 0; i < functions.count && !report->run->too_short; i++)
        if (samples_cost(&functions.items[i]->samples) >= NOTABLE_SHARE * report->run->model_s)
            advise(report, functions.items[i]);
}

const struct rule rule_run_serial = {
    .id = "run-serial",
    .summary = "one thread worked alone, and no other finding says why",
    .check_unexplained = check_run,
};
