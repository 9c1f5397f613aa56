/* A loop sleeps between its looks at what another thread sets, and so sees each change late. That
   is harmless unless the program has nothing else to do meanwhile, which only a run shows. */
#include "analysis/profile/weigh.h"
#include "rules/check.h"
#include "rules/rule.h"
#include "rules/share/polling.h"
#include "rules/share/slots.h"

#include <math.h>
#include <string.h>

#define RULE "share-sleep-poll"

static void check_loops(struct unit_check *check)
{
    list_each (source, check->loops) {
        struct polling polling;
        if (!loop_polls(check, (*source)->loop, &polling) || !polling.sleep)
            continue;
        struct finding *finding = check_report_loop(
            check, RULE, *source,
            "this loop sleeps between its looks at '%s', and so sees each change late",
            spell_shared(check->unit, polling.poll->operands[0]));
        finding_note(check->arena, finding, (*source)->place, "%s",
                     polling_remedy(check->unit, &polling));
        text_list_add(check->arena, &finding->premises, "other work waits for this thread");
    }
}

/* The wall time in which no thread ran or was ready to, at least. */
static double standstill_s(const struct run *run)
{
    double seconds = 0;
    for (int i = 0; i < run->slice_count; i++) {
        double ready = 0;
        list_each (thread, run->threads)
            ready += (*thread)->slices[i].share[STATE_RUNNING] +
                     (*thread)->slices[i].share[STATE_QUEUED];
        seconds += fmax(0, 1 - ready) * fmin(run->slice_s, fmax(0, run->wall_s - i * run->slice_s));
    }
    return seconds;
}

struct naps {
    double seconds;
    uint64_t count;
};

static struct naps naps_in(struct report *report, const struct finding *finding)
{
    struct naps naps = {0};
    list_each (site, report->run->sites)
        if ((*site)->cause == STATE_SLEEP &&
            frame_in_finding(report, stack_user_frame(&(*site)->stack), finding)) {
            naps.seconds += (*site)->total_s;
            naps.count += (*site)->count;
        }
    return naps;
}

/* A standstill that any other sleep, or input, may have caused is not held against the loops. */
static void check_run(struct report *report)
{
    const struct run *run = report->run;
    finding_list loops = {0};
    double polled_s = 0, asleep_s = 0;
    list_each (finding, report->findings)
        if (strcmp((*finding)->rule, RULE) == 0 && !run->too_short) {
            list_push(report->arena, loops, *finding);
            polled_s += naps_in(report, *finding).seconds;
        }
    if (polled_s <= 0)
        return;
    list_each (thread, run->threads)
        asleep_s += (*thread)->seconds[STATE_SLEEP] + (*thread)->seconds[STATE_MESSAGE] +
                    (*thread)->seconds[STATE_DEVICE];
    double called_s = 0; /* unlike a thread's sleep, this includes the wait for a CPU after it */
    list_each (site, run->sites)
        called_s += (*site)->cause == STATE_SLEEP ? (*site)->total_s : 0;
    double lost_s = fmin(polled_s, standstill_s(run)) - (fmax(asleep_s, called_s) - polled_s);
    list_each (slot, loops) {
        struct finding *finding = *slot;
        struct naps naps = naps_in(report, finding);
        double own_s = fmin(lost_s * naps.seconds / polled_s, 0.99 * run->wall_s);
        double gain = run->wall_s / (run->wall_s - own_s);
        if (gain < least_gain_from_waits(run))
            continue;
        finding->status = STATUS_CONFIRMED;
        finding->worthwhile = true;
        finding->gain = gain;
        finding_note(report->arena, finding, finding->place,
                     "it slept %lu times, and for %s of that no thread had anything to do",
                     naps.count, duration_text(report->arena, own_s));
    }
}

const struct rule rule_share_sleep_poll = {
    .id = RULE,
    .summary = "a loop sleeps between its looks at what another thread sets",
    .check_unit = check_loops,
    .weigh = weigh_nothing,
    .check_run = check_run,
};
