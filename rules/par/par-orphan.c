/* A work-sharing loop that no team reaches runs on one thread, and OpenMP says nothing. Where the
   unit cannot see all callers, the loop waits in the record for a run to show how it is reached. */
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/par/advice.h"
#include "rules/par/reschedule.h"
#include "rules/rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define RULE "par-orphan"

enum { MOST_CALLS_FOLLOWED = 256 };

static const char message[] = "this loop's directive is outside any parallel region, so one thread "
                              "runs all of it";

static const char *remedy(enum language language)
{
    return language == LANGUAGE_FORTRAN
               ? "write '!$omp parallel do', and make private what each iteration sets"
               : "write '#pragma omp parallel for', and make private what each iteration sets";
}

/* Whether every way to the function is known, comes from main(), and passes no directive. */
static bool is_serial(struct unit_check *check, const struct function *function, int *budget)
{
    if (function->symbol &&
        (!strcmp(function->symbol, "main") || !strcmp(function->symbol, "MAIN__")))
        return true;
    if (callers_hidden(check, function))
        return false;
    list_each (call, *callers_calls(check, function)) {
        const struct function *host = callers_host(*call);
        if ((*call)->block->construct || --*budget < 0 ||
            (!callers_all_inlined(check, host) && !is_serial(check, host, budget)))
            return false;
    }
    return true;
}

static void check_loop(struct unit_check *check, struct source_loop *loop)
{
    const struct construct *construct = loop->loop ? sharing_construct(loop) : NULL;
    if (!construct || construct->parent || loop->collapsed > 0)
        return;
    if (!is_serial(check, loop->function, &(int){MOST_CALLS_FOLLOWED})) {
        struct summary_item item = {.kind = RULE, .place = loop->place};
        detail_add(check->arena, &item.details, "last_line", "%d", loop->last_line);
        struct function_summary *summary = check_summary(check, loop->function);
        if (check_allows(check, RULE, loop->place))
            list_push(check->arena, summary->items, item);
        return;
    }
    struct finding *finding = check_report_loop(check, RULE, loop, "%s", message);
    finding_note(check->arena, finding, construct->place, "%s", remedy(check->unit->language));
    finding->speedup = fmin(loop_trips(check->unit, loop->loop, NULL), ASSUMED_CPUS);
    finding->scales = finding->worthwhile = true;
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

/* 1 if the sample is in those lines and was called from main() without a team, -1 if it is in them
   in any other way, and 0 if it is elsewhere. */
static int reached(struct report *report, const struct run_sample *sample, struct place place,
                   int last_line, const struct run_frame **inside)
{
    bool is_inside = false;
    list_each (frame, sample->stack) {
        if (!is_inside && frame_within(report, frame, place, place.line, last_line)) {
            is_inside = true;
            *inside = frame;
        }
        if (is_inside && frame_calls(frame, "GOMP_parallel"))
            return -1;
        if (is_inside && frame->module && module_is_runtime(frame->module))
            return strstr(frame->function, "__libc_start") ? 1 : -1;
        if (is_inside && strcmp(frame->function, "main") == 0)
            return 1;
    }
    return -is_inside;
}

static void judge(struct report *report, const struct record *record,
                  const struct summary_item *item)
{
    const char *last = detail_get(&item->details, "last_line");
    int last_line = last ? (int)strtol(last, NULL, 10) : item->place.line;
    struct gain gain = {.arena = report->arena, .run = report->run};
    const struct run_frame *frame = NULL;
    sample_list alone = {0};
    list_each (sample, report->run->samples) {
        int how = reached(report, sample, item->place, last_line, &frame);
        if (how < 0 && sample->thread->created.count)
            return;
        if (how > 0 && sample->state == STATE_RUNNING && !sample->explained) {
            gain_spread(&gain, sample, 1, HUGE_VAL);
            list_push(report->arena, alone, sample);
        }
    }
    double result = gain_result(&gain);
    if (!frame || result < WORTHWHILE_GAIN)
        return;
    samples_explain(&alone);
    struct finding *finding = finding_measure(report, RULE, frame, result, "%s", message);
    finding->place = item->place;
    finding_note(report->arena, finding, item->place, "%s", remedy(record->language));
}

static void check_run(struct report *report)
{
    list_each (record, report->records)
        list_each (function, (*record)->functions)
            list_each (item, function->items)
                if (strcmp(item->kind, RULE) == 0 && run_can_judge(report->run))
                    judge(report, *record, item);
}

const struct rule rule_par_orphan = {
    .id = RULE,
    .summary = "a work-sharing loop is outside any parallel region",
    .check_unit = check_loops,
    .weigh = weigh_threads,
    .check_run = check_run,
};
