#include "analysis/profile/claim.h"

#include "analysis/profile/loops.h"

#include <math.h>

static const double CONFIRMING_SHARE = 0.02, NOTABLE_SHARE = 0.05;

/* The samples by the file of each frame, or by its function where it has no line. */
struct claims {
    struct report *report;
    struct arena *scratch;
    struct map by_source, by_function, most_work;
};

static void index_stack(struct claims *claims, struct run_sample *sample, const run_stack *stack)
{
    struct arena *scratch = claims->scratch;
    list_each (frame, *stack) {
        struct source *source = report_source(claims->report, frame->place.file);
        if (!source && !frame_lacks_lines(frame))
            continue;
        void **slot =
            source ? map_at(scratch, &claims->by_source, (uintptr_t)source)
                   : map_at_text(scratch, &claims->by_function, function_own_name(frame->function));
        sample_list *samples = *slot ? *slot : (*slot = arena_new(scratch, sample_list));
        if (!samples->count || list_last(*samples) != sample)
            list_push(scratch, *samples, sample);
    }
}

static run_stack caller_as_stack(const struct run_sample *sample)
{
    return (run_stack){(struct run_frame *)sample->caller, sample->caller != NULL, 0};
}

bool run_can_judge(const struct run *run)
{
    return !run->too_short && (run->samples.count || run->work_s < NOTABLE_SHARE * run->model_s);
}

struct claims *claims_begin(struct arena *scratch, struct report *report)
{
    struct claims *claims = arena_new(scratch, struct claims);
    *claims = (struct claims){.report = report, .scratch = scratch};
    list_each (sample, report->run->samples) {
        run_stack caller = caller_as_stack(sample);
        index_stack(claims, sample, &sample->stack);
        index_stack(claims, sample, &caller);
        index_stack(claims, sample, &sample->thread->created);
    }
    list_each (finding, report->findings) {
        if (!(*finding)->function)
            continue;
        struct finding **most =
            (struct finding **)map_at_text(scratch, &claims->most_work, (*finding)->function);
        *most = *most && (*most)->work >= (*finding)->work ? *most : *finding;
    }
    return claims;
}

const struct run_frame *claim_frame(const struct claim *claim, const run_stack *stack)
{
    list_each (frame, *stack)
        if (frame_in_finding(claim->report, frame, &claim->scope))
            return frame;
    return NULL;
}

static void gather(struct claim *claim)
{
    struct claims *claims = claim->all;
    const struct finding *finding = &claim->scope;
    const struct source *source = report_source(claim->report, finding->place.file);
    const sample_list *candidates = map_get(&claims->by_source, (uintptr_t)source);
    if (!candidates && finding->function) {
        const struct finding *most = map_get_text(&claims->most_work, finding->function);
        candidates = map_get_text(&claims->by_function, function_own_name(finding->function));
        claim->part = most && most->work > 0 ? fmin(1, finding->work / most->work) : 1;
    }
    for (int i = 0; candidates && i < candidates->count; i++) {
        struct run_sample *sample = candidates->items[i];
        run_stack caller = caller_as_stack(sample);
        const struct run_frame *frame = claim_frame(claim, &sample->stack);
        frame = frame ? frame : claim_frame(claim, &caller);
        if (frame)
            list_push(claims->scratch, claim->hits, (struct hit){sample, frame});
        if (sample->state == STATE_RUNNING && claim_frame(claim, &sample->thread->created))
            list_push(claims->scratch, claim->started, sample);
    }
}

struct claim *claim_open(struct claims *claims, struct finding *finding)
{
    struct report *report = claims->report;
    struct claim *claim = arena_new(claims->scratch, struct claim);
    *claim = (struct claim){.report = report,
                            .finding = finding,
                            .judged = run_can_judge(report->run),
                            .gain = {.arena = claims->scratch, .run = report->run},
                            .hoped = {.arena = claims->scratch, .run = report->run},
                            .loop = report_loop_at(report, finding->place),
                            .all = claims,
                            .scope = *finding,
                            .part = 1};
    if (claim->judged) {
        finding->status = finding->defect ? STATUS_CONFIRMED : STATUS_COLD;
        finding->gain = 1;
        gather(claim);
    }
    return claim;
}

void claim_move(struct claim *claim, const struct loop_entry *loop)
{
    claim->loop = loop;
    claim->scope = (struct finding){.place = loop->place,
                                    .function = loop->function,
                                    .first_line = loop->place.line,
                                    .last_line = loop->last_line,
                                    .work = loop->work};
    claim->hits.count = claim->started.count = 0;
    claim->part = 1;
    if (claim->judged)
        gather(claim);
}

bool claim_is_loops_own(struct claim *claim, const struct run_sample *sample)
{
    const struct finding *finding = claim->finding;
    if (finding->speedup <= 1 && sample->caller && sample->entry->module &&
        !module_is_runtime(sample->entry->module))
        return false;
    list_each (frame, sample->stack) {
        if (frame_in_finding(claim->report, frame, &claim->scope))
            break;
        if (frame_lacks_lines(frame) && finding->speedup <= 1)
            return false;
    }
    /* A loop of an array expression or of a library's header has no row, so its time is that of
       the loop around it. */
    const struct loop_entry *inner = sample->source_loop;
    const struct run_frame *frame = claim_frame(claim, &sample->stack);
    if (!inner || !frame)
        return true;
    for (const struct run_frame *below = sample->stack.items; below < frame; below++)
        if (frame_within(claim->report, below, inner->place, inner->place.line, inner->last_line))
            return false;
    return inner->place.line <= claim->scope.place.line ||
           !frame_within(claim->report, frame, inner->place, inner->place.line, inner->last_line);
}

void claim_take(struct claim *claim, struct run_sample *sample, struct effect low,
                struct effect high)
{
    low.sample = high.sample = sample;
    low.part = high.part = claim->part;
    gain_apply(&claim->gain, low);
    gain_apply(&claim->hoped, high);
    claim->run_s += claim->part * sample->seconds;
    claim->cost_s += claim->part * sample_cost(sample);
    if (claim->finding->scales ||
        frame_in_finding(claim->report, sample_frame(sample), &claim->scope))
        list_push(claim->all->scratch, claim->own, sample);
}

void claim_faster(struct claim *claim, struct run_sample *sample, double speedup)
{
    struct effect effect = {.alone = 1 / fmax(1, speedup), .shared = 1};
    claim_take(claim, sample, effect, effect);
}

void claim_spread(struct claim *claim, struct run_sample *sample, double threads)
{
    struct effect effect = {
        .alone = 1,
        .shared = sample_shared_out(claim->report->run, sample, claim->part, threads, 0)};
    claim_take(claim, sample, effect, effect);
}

void claim_as_promised(struct claim *claim, struct run_sample *sample)
{
    (claim->finding->scales ? claim_spread : claim_faster)(claim, sample, claim->finding->speedup);
}

bool claim_confirm(struct claim *claim)
{
    if (!claim->judged)
        return false;
    claim->finding->gain = gain_result(&claim->gain);
    claim->finding->gain_at_most = gain_result(&claim->hoped);
    if (claim->gain.effects.count && !claim->alternative)
        finding_keep_saving(claim->report->arena, claim->finding, &claim->gain);
    if (claim->cost_s < CONFIRMING_SHARE * claim->report->run->model_s)
        return false;
    claim->finding->status = STATUS_CONFIRMED;
    if (!claim->alternative && !claim->leaves_open)
        samples_explain(&claim->own);
    return true;
}

void claim_settle(struct claim *claim)
{
    struct arena *arena = claim->report->arena;
    const struct run *run = claim->report->run;
    struct finding *finding = claim->finding;
    if (claim_confirm(claim))
        finding_note(arena, finding, finding->place, "this takes %d%% of the critical path",
                     percent_of_run(run, claim->cost_s));
    else if (claim->run_s >= NOTABLE_SHARE * run->model_s)
        finding_note(arena, finding, finding->place,
                     "this ran for %s, but off the critical path: nothing waited for it",
                     duration_text(arena, claim->run_s));
}
