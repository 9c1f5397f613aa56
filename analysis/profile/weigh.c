#include "analysis/profile/weigh.h"

#include "analysis/cost/speedup.h"
#include "analysis/profile/loops.h"

#include <math.h>
#include <string.h>

/* A loop that would gain less than this is better left as it is. */
static const double LEAST_SPEEDUP = 1.1;
/* How far an entry's time may be from what its instructions suggest. */
static const double GUESS_BELOW = 1.5, GUESS_ABOVE = 4;
/* What a vector version of a library's function gains for each lane, at least and at most. */
static const struct estimate LIBRARY_LANE = {0.7, 1.2};
/* Threads that take page faults at once contend in the kernel. */
static const double FAULT_FLOOR = 0.55;

void weigh_lines(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING)
            claim_as_promised(claim, hit->sample);
    claim_settle(claim);
}

void weigh_nothing(struct claim *claim)
{
    (void)claim;
}

static double trips_of(const struct loop_entry *loop)
{
    return loop && loop->run ? loop->run->trips : 0;
}

/* Whether the samples that it took would become noticeably faster, at best. */
static bool pays(const struct claim *claim)
{
    double after_s = 0;
    list_each (effect, claim->hoped.effects)
        after_s += effect->part * effect->sample->seconds * effect_remainder(effect);
    return claim->run_s >= LEAST_SPEEDUP * after_s;
}

/* A loop that probes proved too short is cold as well. */
static void give_up(struct claim *claim, bool too_short)
{
    struct finding *finding = claim->finding;
    if (too_short && claim->loop && claim->loop->run && claim->loop->run->counted)
        finding->status = STATUS_COLD;
    finding->futile = true;
    finding->gain = finding->gain_at_most = finding->status != STATUS_STATIC;
}

static struct estimate speedup_by_vectors(const struct claim *claim,
                                          const struct run_sample *sample, int lanes,
                                          enum vector_change change)
{
    const struct run *run = claim->report->run;
    double promised = claim->finding->lanes ? claim->finding->speedup : lanes_speedup(lanes);
    double trips = change == VECTOR_BODY ? trips_of(claim->loop) : 0;
    double guess = trips > 0 ? vector_speedup(promised, trips) : promised;
    if (sample->kernel)
        return (struct estimate){1, 1};
    if (sample->loop && !sample->in_callee && sample->loop->innermost)
        return loop_vector_speedup(&run->machine, sample->loop, lanes, change);
    if (sample->caller && sample->entry->module && module_is_runtime(sample->entry->module))
        return (struct estimate){fmax(1, LIBRARY_LANE.low * lanes * guess / promised),
                                 fmax(1, LIBRARY_LANE.high * lanes * guess / promised)};
    return (struct estimate){run->has_code_loops ? fmin(guess, sqrt(guess)) : guess, guess};
}

static void take_for_vectors(struct claim *claim, int lanes, enum vector_change change)
{
    list_each (hit, claim->hits) {
        if (hit->sample->state != STATE_RUNNING || !claim_is_loops_own(claim, hit->sample))
            continue;
        struct estimate speedup = claim->finding->speedup > 1
                                      ? speedup_by_vectors(claim, hit->sample, lanes, change)
                                      : (struct estimate){1, 1};
        claim_take(claim, hit->sample, (struct effect){.alone = 1 / speedup.low, .shared = 1},
                   (struct effect){.alone = 1 / speedup.high, .shared = 1});
    }
}

static const char *why_vectors_fail(const struct claim *claim)
{
    const struct loop_run *loop = claim->loop ? claim->loop->run : NULL;
    const struct code_loop *code = loop && loop->copies.count ? loop->copies.items[0] : NULL;
    if (loop && loop->limit == LIMIT_MEMORY)
        return "it waits for memory, which vectors do not make faster";
    if (code && code->shape.all.instructions > 1.5 * code->warm.instructions)
        return "vectors would also compute the branch that it seldom takes";
    if (code && code->warm.gathers >= 0.5)
        return "vectors would fetch its scattered elements one by one";
    return code && code->shape.lanes > 1 ? "its time goes into arithmetic that has vectors already"
                                         : "vectors would be no faster";
}

static void weigh_vector_change(struct claim *claim, enum vector_change change)
{
    struct arena *arena = claim->report->arena;
    struct finding *finding = claim->finding;
    int lanes = finding->lanes ? finding->lanes : 2;
    double trips = change == VECTOR_BODY ? trips_of(claim->loop) : 0;
    bool too_short = trips > 0 && vector_speedup(finding->speedup, trips) < LEAST_SPEEDUP;
    take_for_vectors(claim, lanes, change);
    claim->leaves_open = finding->speedup <= 1 || too_short || !pays(claim);
    claim_settle(claim);
    if (finding->speedup <= 1) {
        finding->futile = finding->status != STATUS_STATIC;
    } else if (too_short) {
        finding_note(arena, finding, finding->place,
                     "it ran %.4g iterations on average, too few for vectors to pay", trips);
        give_up(claim, true);
    } else if (claim->run_s > 0 && !pays(claim)) {
        finding_note(arena, finding, finding->place, "%s", why_vectors_fail(claim));
        give_up(claim, false);
    } else if (finding->partial && finding->status == STATUS_CONFIRMED) {
        finding_note(arena, finding, finding->place,
                     "alone this gains nothing; with the loop's other obstacles gone too, %.2fx",
                     finding->gain);
    }
    if (finding->partial && finding->gain > 1) {
        finding->gain_at_most = fmax(finding->gain, finding->gain_at_most);
        finding->gain = 1;
    }
}

void weigh_vectors(struct claim *claim)
{
    weigh_vector_change(claim, VECTOR_BODY);
}

void weigh_loop_order(struct claim *claim)
{
    weigh_vector_change(claim, VECTOR_ORDER);
}

static bool copies_memory(const struct run_sample *sample)
{
    return sample->caller &&
           (frame_calls(sample->caller, "memcpy") || frame_calls(sample->caller, "memmove") ||
            frame_calls(sample->caller, "memset"));
}

static double floor_of(const struct machine *machine, const struct run_sample *sample, bool hopeful)
{
    if (sample->kernel)
        return sample->kernel == KERNEL_FAULT ? FAULT_FLOOR : 1;
    if (copies_memory(sample))
        return copying_floor(machine, hopeful ? LEVEL_2 : LEVEL_MEMORY);
    return sample->loop && !sample->in_callee ? bandwidth_floor(machine, sample->loop) : 0;
}

/* The time of one entry. If nothing tells, a profile that looks for loops leaves it open, and an
   older one takes it to be long. */
static struct estimate entry_time(const struct claim *claim)
{
    bool guessed = false;
    double seconds = claim->loop ? loop_entry_s(claim->loop, &guessed) : 0;
    if (seconds > 0)
        return guessed ? (struct estimate){seconds / GUESS_BELOW, seconds * GUESS_ABOVE}
                       : (struct estimate){seconds, seconds};
    const struct loop_run *loop = claim->loop ? claim->loop->run : NULL;
    if (!loop || !claim->report->run->has_code_loops)
        return (struct estimate){HUGE_VAL, HUGE_VAL};
    /* An entry takes at least what its own instructions do, and what one of a loop inside it does.
     */
    const struct code_loop *code = loop->copies.count ? loop->copies.items[0] : NULL;
    double least_s = code ? code->trips * iteration_least_s(&claim->report->run->machine, code) : 0;
    if (code && code->most_entries > 0)
        least_s = fmax(least_s, code->seconds / code->most_entries);
    return (struct estimate){least_s, HUGE_VAL};
}

static void take_for_threads(struct claim *claim, double threads)
{
    const struct run *run = claim->report->run;
    struct estimate entry_s = entry_time(claim);
    list_each (hit, claim->hits) {
        struct run_sample *sample = hit->sample;
        if (sample->state != STATE_RUNNING)
            continue;
        struct effect ends[2];
        double shared = sample_shared_out(run, sample, claim->part, threads, trips_of(claim->loop));
        for (int high = 0; high < 2; high++) {
            const struct machine machine =
                machine_with_cpus(&run->machine, sample_cpus(run, sample), high);
            double seconds = high ? entry_s.high : entry_s.low;
            ends[high] = (struct effect){.alone = 1,
                                         .shared = shared,
                                         .floor = floor_of(&machine, sample, high),
                                         .overhead = machine.region_s / fmax(seconds, 1e-9)};
        }
        /* What is not known to lose is not held against the other loops of a flag. */
        if (isinf(entry_s.high) && effect_remainder(&ends[0]) > 1)
            ends[0] = (struct effect){.alone = 1, .shared = 1};
        claim_take(claim, sample, ends[0], ends[1]);
    }
}

/* The speed-up that a compile promises is bounded by the trips, or else by the default machine. */
static double most_threads(const struct finding *finding)
{
    return finding->speedup >= ASSUMED_CPUS ? HUGE_VAL : finding->speedup;
}

void weigh_threads(struct claim *claim)
{
    struct arena *arena = claim->report->arena;
    const struct run *run = claim->report->run;
    struct finding *finding = claim->finding;
    take_for_threads(claim, trips_of(claim->loop) > 0 ? HUGE_VAL : most_threads(finding));
    claim_settle(claim);
    if (!claim->hoped.effects.count)
        return;
    const struct effect *first = claim->hoped.effects.items;
    double entry_s = entry_time(claim).low;
    bool too_short = first->overhead > 0.2;
    if (pays(claim) || first->shared > 1 / LEAST_SPEEDUP) {
        if (finding->status == STATUS_CONFIRMED && first->overhead > 0.02)
            finding_note(arena, finding, finding->place,
                         "each entry takes about %.2g microseconds, and a team costs %.2g",
                         entry_s * 1e6, first->overhead * entry_time(claim).high * 1e6);
        return;
    }
    if (too_short)
        finding_note(
            arena, finding, finding->place,
            "each entry takes about %.2g microseconds: too little for a team of threads, "
            "which costs %.2g",
            entry_s * 1e6,
            machine_with_cpus(&run->machine, sample_cpus(run, first->sample), false).region_s *
                1e6);
    else
        finding_note(arena, finding, finding->place,
                     "it waits for memory or the kernel, which more threads do not make faster");
    give_up(claim, too_short);
}

static bool sets_same_flag(const struct finding *a, const struct finding *b)
{
    const char *own = detail_get(&a->details, "flag"), *other = detail_get(&b->details, "flag");
    return b->spans.count && own && other && strcmp(a->rule, b->rule) == 0 &&
           strcmp(own, other) == 0;
}

/* Its span with most of the time, and that of all its spans. */
static const struct loop_entry *hottest_span(struct report *report, const struct finding *finding,
                                             double *seconds)
{
    const struct loop_entry *hottest = NULL;
    *seconds = 0;
    list_each (span, finding->spans) {
        const struct loop_entry *loop = report_loop_at(report, span->place);
        if (loop && loop_seconds(loop) > (hottest ? loop_seconds(hottest) : 0))
            hottest = loop;
        *seconds += loop ? loop_seconds(loop) : 0;
    }
    return hottest;
}

/* A sample counts once for threads and once for vectors: a team within a team adds nothing. */
static void take_span(struct claim *claim, const struct loop_span *span, struct map *taken)
{
    const struct loop_entry *loop = report_loop_at(claim->report, span->place);
    if (!loop || !loop->run)
        return;
    claim_move(claim, loop);
    int kept = 0;
    list_each (hit, claim->hits) {
        void **seen = map_at(claim->gain.arena, &taken[span->lanes > 0], (uintptr_t)hit->sample);
        if (!*seen && (!span->lanes || (claim_is_loops_own(claim, hit->sample) &&
                                        !map_get(&taken[0], (uintptr_t)hit->sample)))) {
            *seen = hit->sample;
            claim->hits.items[kept++] = *hit;
        }
    }
    claim->hits.count = kept;
    if (span->lanes)
        take_for_vectors(claim, span->lanes, VECTOR_BODY);
    else
        take_for_threads(claim, HUGE_VAL);
}

static finding_list flag_findings(struct claim *claim, const struct finding **leader)
{
    finding_list same = {0};
    double most_s = 0, seconds;
    list_each (other, claim->report->findings)
        if (sets_same_flag(claim->finding, *other)) {
            list_push(claim->gain.arena, same, *other);
            hottest_span(claim->report, *other, &seconds);
            *leader = seconds > most_s ? *other : *leader;
            most_s = fmax(most_s, seconds);
        }
    return same;
}

void weigh_flag(struct claim *claim)
{
    struct report *report = claim->report;
    struct finding *finding = claim->finding;
    const struct finding *leader = NULL;
    finding_list same = flag_findings(claim, &leader);
    double seconds;
    const struct loop_entry *hottest = hottest_span(report, finding, &seconds);
    if (!leader || !claim->judged || !finding->spans.count) {
        weigh_lines(claim);
        return;
    }
    if (finding != leader) {
        finding->folded = true;
        finding->status = hottest ? STATUS_CONFIRMED : STATUS_COLD;
        finding_note(report->arena, finding, leader->place, "the gain of this flag is given here");
        return;
    }
    struct map taken[2] = {0};
    for (int vectors = 0; vectors < 2; vectors++)
        list_each (other, same)
            list_each (span, (*other)->spans)
                if ((span->lanes > 0) == vectors)
                    take_span(claim, span, taken);
    finding_note(report->arena, finding, hottest->place,
                 "the hottest loop that it acts on is here");
    if (same.count > 1)
        finding_note(report->arena, finding, finding->place,
                     "%d more unit%s the same flag, and the gain is for all of them",
                     same.count - 1, same.count == 2 ? " needs" : "s need");
    claim->leaves_open = !finding->scales && !pays(claim);
    claim_settle(claim);
    if (claim->run_s == 0 || pays(claim) || finding->gain_at_most >= WORTHWHILE_GAIN ||
        (finding->scales && sample_cpus(report->run, claim->hoped.effects.items->sample) < 2))
        return;
    claim->loop = hottest;
    finding_note(report->arena, finding, finding->place, "%s",
                 finding->scales
                     ? "the loops under its directives are too short for a team, or wait "
                       "for memory"
                     : why_vectors_fail(claim));
    give_up(claim, false);
}
