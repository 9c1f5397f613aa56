#include "analysis/profile/weigh.h"

#include "analysis/cost/speedup.h"

#include <math.h>

static const double LEAST_SPEEDUP = 1.1;

void weigh_lines(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING)
            claim_as_promised(claim, hit->sample);
    claim_settle(claim);
}

void weigh_loop_body(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING && claim_is_loops_own(claim, hit->sample))
            claim_as_promised(claim, hit->sample);
    claim_settle(claim);
}

/* Keeps the share of the saving that the lower speed-up leaves. */
static void lower_speedup(struct finding *finding, double assumed, double measured)
{
    if (measured < LEAST_SPEEDUP) {
        finding->worthwhile = false;
        finding->status = STATUS_COLD;
        finding->speedup = finding->gain = 1;
    } else if (finding->gain > 1) {
        finding->gain = 1 / (1 - (1 - 1 / finding->gain) * (1 - 1 / measured) / (1 - 1 / assumed));
    }
}

static bool was_counted(const struct claim *claim)
{
    return claim->loop && claim->loop->finished && claim->finding->speedup > 1;
}

void weigh_vectors(struct claim *claim)
{
    weigh_loop_body(claim);
    if (!was_counted(claim))
        return;
    struct finding *finding = claim->finding;
    double trips = mean_trips(claim->loop), assumed = finding->speedup;
    double measured = vector_speedup(assumed, trips);
    lower_speedup(finding, assumed, measured);
    finding_note(claim->report->arena, finding, finding->place,
                 "it ran %.4g iterations on average%s", trips,
                 measured < LEAST_SPEEDUP ? ", too few for vectors to pay" : "");
}

void weigh_threads(struct claim *claim)
{
    struct report *report = claim->report;
    struct finding *finding = claim->finding;
    weigh_lines(claim);
    if (!was_counted(claim) || finding->status != STATUS_CONFIRMED)
        return;
    double trips = mean_trips(claim->loop),
           assumed = fmin(finding->speedup, fmax(2, report->run->cpus));
    double entry_s = claim->run_s / (double)claim->loop->count;
    double measured = team_speedup(&default_machine, fmin(assumed, trips), entry_s);
    lower_speedup(finding, assumed, measured);
    finding_note(report->arena, finding, finding->place,
                 "it ran %.4g iterations on average, in %.3g microseconds%s", trips, entry_s * 1e6,
                 measured < LEAST_SPEEDUP ? ": too little for a team of threads" : "");
}

void weigh_nothing(struct claim *claim)
{
    (void)claim;
}
