/* Findings are taken in the order of what they save, and each is kept if the whole then gains more.
   Of two remedies that make one sample faster, or that both spread it over threads, only the better
   counts. One of each kind multiply, until the sample's data bounds it. */
#include "analysis/profile/plan.h"

#include "analysis/profile/join.h"
#include "analysis/profile/loops.h"

#include <math.h>
#include <stdlib.h>

static const double LEAST_STEP = 1.002;
enum { MOST_CANDIDATES = 500 };

struct mixture {
    struct effect *effects; /* by the sample's index; its `sample` is null if none acts on it */
    double other_s;
};

struct candidate {
    struct finding *finding;
    double saved_s;
};

/* As it acts on the whole of its sample. */
static struct effect widened(struct effect effect)
{
    double rest = 1 - effect.part;
    return (struct effect){effect.sample,
                           1,
                           rest + effect.part * effect.alone,
                           rest + effect.part * effect.shared,
                           effect.part * effect.floor,
                           effect.part * effect.overhead};
}

static void mix_in(const struct run *run, struct mixture *mixture, const struct saving *saving)
{
    list_each (own, saving->effects) {
        struct effect *kept = &mixture->effects[own->sample - run->samples.items];
        struct effect added = widened(*own);
        if (kept->sample) {
            added.alone = added.alone == 1   ? kept->alone
                          : kept->alone == 1 ? added.alone
                                             : fmin(added.alone, kept->alone);
            added.shared = fmin(added.shared, kept->shared);
            added.floor = fmax(added.floor, kept->floor);
            added.overhead += kept->overhead;
        }
        *kept = added;
    }
    mixture->other_s = fmax(mixture->other_s, saving->other_s);
}

static double gain_of(const struct run *run, const struct mixture *mixture)
{
    struct gain gain = {.arena = arena_create(), .run = run, .path_s = mixture->other_s};
    for (int i = 0; i < run->samples.count; i++)
        if (mixture->effects[i].sample)
            gain_apply(&gain, mixture->effects[i]);
    double result = gain_result(&gain);
    arena_destroy(gain.arena);
    return result;
}

static double saved_by(const struct saving *saving)
{
    double seconds = saving->other_s;
    list_each (effect, saving->effects)
        seconds += effect->part * (1 - effect_remainder(effect)) * sample_cost(effect->sample);
    return seconds;
}

static int most_saved_first(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return a->saved_s != b->saved_s ? COMPARE(b->saved_s, a->saved_s)
                                    : a->finding->order - b->finding->order;
}

static bool same_loop(const struct finding *a, const struct finding *b)
{
    return a->place.file == b->place.file && a->place.line == b->place.line &&
           a->place.column == b->place.column;
}

/* The obstacles of one loop go all together, or not at all. */
static finding_list companions(struct arena *arena, const struct report *report,
                               const finding_list *candidates, struct finding *finding)
{
    finding_list found = {0};
    int needed = 0;
    list_each (other, *candidates)
        if (*other == finding ||
            (finding->partial && (*other)->partial && same_loop(*other, finding)))
            list_push(arena, found, *other);
    const finding_list *all[] = {&report->findings, &report->minor};
    for (int i = 0; i < COUNT_OF(all) && finding->partial; i++)
        list_each (other, *all[i])
            needed += (*other)->partial && same_loop(*other, finding);
    return found.count >= needed && found.count > finding->partial ? found : (finding_list){0};
}

struct plan plan_choose(struct report *report, const finding_list *candidates)
{
    const struct run *run = report->run;
    struct arena *scratch = arena_create();
    struct plan plan = {.gain = 1};
    struct finding *best = NULL;
    LIST(struct candidate) order = {0};
    list_each (finding, *candidates) {
        if ((*finding)->saving && !(*finding)->futile && saved_by((*finding)->saving) > 0)
            list_push(scratch, order, (struct candidate){*finding, saved_by((*finding)->saving)});
        best = !best || (*finding)->gain > best->gain ? *finding : best;
    }
    list_sort(order, most_saved_first);
    struct mixture kept = {arena_array(scratch, struct effect, run->samples.count + 1), 0};
    struct effect *spare = arena_array(scratch, struct effect, run->samples.count + 1);
    for (int i = 0; i < order.count && i < MOST_CANDIDATES; i++) {
        struct mixture tried = {spare, kept.other_s};
        for (int j = 0; j < run->samples.count; j++)
            spare[j] = kept.effects[j];
        mix_in(run, &tried, order.items[i].finding->saving);
        double gain = gain_of(run, &tried);
        finding_list added = gain >= LEAST_STEP * plan.gain
                                 ? companions(scratch, report, candidates, order.items[i].finding)
                                 : (finding_list){0};
        if (added.count) {
            list_append(report->arena, plan.findings, added);
            plan.gain = gain;
            spare = kept.effects;
            kept = tried;
        }
    }
    /* A finding that does not say which samples it acts on can only stand alone. */
    if (best &&
        (best->gain >= plan.gain || (plan.findings.count == 1 && best == *plan.findings.items)) &&
        best->gain >= LEAST_STEP) {
        plan = (struct plan){.gain = best->gain};
        list_push(report->arena, plan.findings, best);
    }
    arena_destroy(scratch);
    return plan;
}

static double best_hope(const struct finding *finding)
{
    return finding ? finding->gain + fmax(finding->gain, finding->gain_at_most) / 1000 : 0;
}

static void offer(struct loop_entry *loop, const struct finding *finding)
{
    if (loop && loop->run && best_hope(finding) > best_hope(loop->run->advice))
        loop->run->advice = finding;
}

static void object(struct loop_entry *loop, const struct finding *finding)
{
    const struct finding **against = !loop || !loop->run ? NULL
                                     : finding->scales   ? &loop->run->against_threads
                                                         : &loop->run->against_vectors;
    if (against && (!*against || finding->order < (*against)->order))
        *against = finding;
}

void loops_account(struct report *report)
{
    list_each (slot, report->findings) {
        const struct finding *finding = *slot;
        if (finding->futile && finding->saving) {
            list_each (effect, finding->saving->effects)
                object(effect->sample->source_loop, finding);
        } else if (finding->futile && (finding->keeps_scalar || finding->lanes)) {
            object(report_loop_at(report, finding->place), finding);
        } else if (finding->saving && saved_by(finding->saving) > 0) {
            list_each (effect, finding->saving->effects)
                if (effect_remainder(effect) < 1 / WORTHWHILE_GAIN)
                    offer(effect->sample->source_loop, finding);
        } else if (fmax(finding->gain, finding->gain_at_most) >= WORTHWHILE_GAIN) {
            list_each (sample, report->run->samples)
                list_each (frame, sample->stack)
                    if (sample->source_loop && frame_in_finding(report, frame, finding))
                        offer(sample->source_loop, finding);
        }
    }
}
