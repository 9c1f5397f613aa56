/* The static speed-up of a loop assumes that it is long. Each entry into a vector loop also pays
   for its set-up and its scalar remainder, and each entry into a parallel one for its team. */
#include "rules/call/probe_join.h"

#include "analysis/profile/join.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double VECTOR_SET_UP_TRIPS = 4, TEAM_START_S = 2e-6, LEAST_SPEEDUP = 1.1;

/* A function that ran this long without a sample was asleep, unless it was inlined and has no
   lines to be known by. */
static const double SAMPLED_BY_NOW_S = 0.01;

static bool has_lines(const struct run *run)
{
    list_each (module, run->modules)
        if ((*module)->user && !(*module)->has_lines)
            return false;
    return true;
}

static int longest_first(const void *left, const void *right)
{
    const struct run_function *a = left, *b = right;
    if (a->run_s != b->run_s)
        return a->run_s < b->run_s ? 1 : -1;
    return a->calls != b->calls ? (a->calls < b->calls ? 1 : -1) : strcmp(a->name, b->name);
}

/* The run's table knows a function by its name alone, so overloads share a row. */
static void add_calls(struct report *report, struct arena *scratch)
{
    struct run *run = report->run;
    struct map numbers = {0};
    for (int i = run->functions.count; i > 0; i--)
        *map_at_text(scratch, &numbers, run->functions.items[i - 1].name) = (void *)(uintptr_t)i;
    bool lines = has_lines(run);
    list_each (entry, run->probes->functions) {
        const struct probed *probed = *entry;
        uintptr_t *number = (uintptr_t *)map_at_text(scratch, &numbers, probed->name);
        if (!*number) {
            bool ran = probed->self_s < SAMPLED_BY_NOW_S || !lines;
            list_push(report->arena, run->functions,
                      (struct run_function){.name = probed->name,
                                            .place = probed->place,
                                            .run_s = ran ? fmin(probed->self_s, run->work_s) : 0});
            *number = run->functions.count;
        }
        run->functions.items[*number - 1].counted = true;
        run->functions.items[*number - 1].calls += probed->count;
    }
    list_sort(run->functions, longest_first);
}

static double seconds_in(struct report *report, const struct finding *finding)
{
    double seconds = 0;
    list_each (sample, report->run->samples)
        list_each (frame, sample->stack)
            if (frame_in_finding(report, frame, finding)) {
                seconds += sample->seconds;
                break;
            }
    return seconds;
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

static void weigh_vectorizing(struct report *report, struct finding *finding,
                              const struct probed *loop)
{
    double trips = mean_trips(loop), assumed = finding->speedup;
    double measured = trips / (trips / assumed + VECTOR_SET_UP_TRIPS * (1 - 1 / assumed));
    lower_speedup(finding, assumed, measured);
    finding_note(report->arena, finding, finding->place, "it ran %.4g iterations on average%s",
                 trips, measured < LEAST_SPEEDUP ? ", too few for vectors to pay" : "");
}

static void weigh_threading(struct report *report, struct finding *finding,
                            const struct probed *loop)
{
    double trips = mean_trips(loop), assumed = fmin(finding->speedup, fmax(2, report->run->cpus));
    double entry_s = seconds_in(report, finding) / (double)loop->count;
    double measured = entry_s / (entry_s / fmax(1, fmin(assumed, trips)) + TEAM_START_S);
    lower_speedup(finding, assumed, measured);
    finding_note(report->arena, finding, finding->place,
                 "it ran %.4g iterations on average, in %.3g microseconds%s", trips, entry_s * 1e6,
                 measured < LEAST_SPEEDUP ? ": too little for a team of threads" : "");
}

/* The remedy of vec-stride makes another loop the inner one, so this one's length says nothing. */
static void weigh(struct report *report, struct finding *finding, const struct probed *loop)
{
    const char *rule = finding->rule;
    if (!loop->finished || finding->speedup <= 1 || finding->defect)
        return;
    if (strncmp(rule, "vec-", 4) == 0 && strcmp(rule, "vec-stride") != 0)
        weigh_vectorizing(report, finding, loop);
    else if (finding->status == STATUS_CONFIRMED &&
             (strcmp(rule, "par-loop") == 0 || strcmp(rule, "par-reduction") == 0))
        weigh_threading(report, finding, loop);
}

static const char *position_key(struct arena *arena, const char *path, struct place place)
{
    place.file = path;
    return place_key(arena, place);
}

void probes_join(struct report *report)
{
    if (!report->run->probes)
        return;
    struct arena *scratch = arena_create();
    add_calls(report, scratch);
    struct map loops = {0};
    list_each (loop, report->run->probes->loops) {
        void **slot =
            map_at_text(scratch, &loops, position_key(scratch, (*loop)->path, (*loop)->place));
        *slot = *slot ? *slot : *loop;
    }
    list_each (finding, report->findings) {
        const struct source *source = report_source(report, (*finding)->place.file);
        const struct probed *loop =
            source ? map_get_text(&loops, position_key(scratch, source->path, (*finding)->place))
                   : NULL;
        if (loop)
            weigh(report, *finding, loop);
    }
    arena_destroy(scratch);
}
