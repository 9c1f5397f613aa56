/* Chunks so small that handing them out costs more than running them, or so large that one thread
   gets the whole loop. */
#include "analysis/cost/work.h"
#include "analysis/library/thread_calls.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/par/reschedule.h"
#include "rules/rule.h"

#include <math.h>

#define RULE "par-schedule"

/* In operations: a chunk from a counter that the other threads also draw from. */
enum { DEALING_WORK = 150, FEWEST_CHUNKS = 200 };

static bool calls_out(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (value->op == OP_CALL && !library_find(value->function))
            return true;
    return false;
}

static bool waits(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (call_role(value) != ROLE_NONE && call_role(value) != ROLE_THREAD_NUMBER)
            return true;
    return false;
}

static void check_small(struct unit_check *check, struct source_loop *loop, int64_t chunk)
{
    struct unit *unit = check->unit;
    double work = (double)chunk * loop_iteration_work(unit, loop->loop);
    if (work >= DEALING_WORK || loop->loop->children.count || calls_out(loop->loop) ||
        waits(loop->loop) || loop_trips(unit, loop->loop, NULL) < FEWEST_CHUNKS * (double)chunk)
        return;
    struct finding *finding = check_report_loop(
        check, RULE, loop,
        "threads fetch %s at a time, which costs more than %s about %.0f operations",
        chunk == 1 ? "one iteration" : arena_format(check->arena, "%d iterations", (int)chunk),
        chunk == 1 ? "its" : "their", work);
    finding->first_line = sharing_construct(loop)->place.line;
    finding->speedup = (work + DEALING_WORK) / work;
    finding->work *= finding->speedup;
    finding->worthwhile = true;
    advise_schedule(unit, finding, loop, "static");
}

static void check_large(struct unit_check *check, struct source_loop *loop, int64_t chunk)
{
    bool known;
    double trips = loop_trips(check->unit, loop->loop, &known);
    double work = trips * loop_iteration_work(check->unit, loop->loop);
    if (!known || (double)chunk < 0.75 * trips || trips < 2 || work < TEAM_WORK)
        return;
    struct finding *finding = check_report_loop(
        check, RULE, loop, "one thread gets %.0f of the %.0f iterations, since a chunk holds %lld",
        fmin((double)chunk, trips), trips, (long long)chunk);
    finding->speedup = fmin(trips, ASSUMED_CPUS);
    finding->scales = true;
    finding->worthwhile = work >= WORTHWHILE_WORK;
    advise_schedule(check->unit, finding, loop, "static");
}

static void check_loops(struct unit_check *check)
{
    list_each (slot, check->loops) {
        struct source_loop *loop = *slot;
        const struct construct *construct = loop->loop ? sharing_construct(loop) : NULL;
        const struct clause *clause =
            construct ? construct_clause(construct, CLAUSE_SCHEDULE, NULL) : NULL;
        int64_t chunk = 1;
        if (!clause || !construct->begin || !may_reschedule(check->unit, loop) ||
            (clause->operand >= 0 &&
             !value_is_constant(construct->begin->operands[clause->operand], &chunk)))
            continue;
        if (clause->schedule == SCHEDULE_DYNAMIC && chunk > 0)
            check_small(check, loop, chunk);
        check_large(check, loop, chunk);
    }
}

static void weigh(struct claim *claim)
{
    if (claim->finding->scales)
        weigh_lines(claim);
}

static bool fetches_chunk(const struct run_sample *sample)
{
    const struct run_frame *caller = sample->caller;
    return caller && sample->state == STATE_RUNNING && frame_calls(caller, "GOMP_loop_") &&
           frame_calls(caller, "_next") && !frame_calls(caller, "ordered");
}

static void check_run(struct report *report)
{
    struct arena *arena = report->arena;
    sample_list fetching = {0};
    list_each (sample, report->run->samples)
        if (fetches_chunk(sample) && run_can_judge(report->run))
            list_push(arena, fetching, sample);
    group_list lines = samples_group(arena, &fetching, BY_LINE);
    list_each (line, lines) {
        struct gain gain = {.arena = arena, .run = report->run};
        list_each (sample, (*line)->samples)
            gain_faster(&gain, *sample, 1, HUGE_VAL);
        double result = gain_result(&gain);
        if (result < WORTHWHILE_GAIN)
            continue;
        samples_explain(&(*line)->samples);
        struct finding *known = finding_confirm(report, RULE, (*line)->frame, result);
        struct finding *finding = known ? known
                                        : finding_measure(report, RULE, (*line)->frame, result,
                                                          "the chunks of this loop are too small");
        finding_note(arena, finding, finding->place, "the threads spent %s in fetching chunks",
                     duration_text(arena, (*line)->seconds));
        if (!known)
            finding_note(arena, finding, finding->place,
                         "give the directive a larger chunk, or 'schedule(guided)'; if the "
                         "iterations are alike, 'schedule(static)'");
    }
}

const struct rule rule_par_schedule = {
    .id = RULE,
    .summary = "the chunks of a parallel loop are too small or too large",
    .check_unit = check_loops,
    .weigh = weigh,
    .check_run = check_run,
};
