#include "analysis/profile/claim.h"

#include <math.h>

static const double CONFIRMING_SHARE = 0.02, NOTABLE_SHARE = 0.05;

/* The samples by the file of each frame, or by its function where it has no line. */
struct claims {
    struct report *report;
    struct arena *scratch;
    struct map by_source, by_function, most_work, loop_lines, probed;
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

static const char *position_key(struct arena *arena, const char *path, struct place place)
{
    place.file = path;
    return place_key(arena, place);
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
    if (report->run->probes)
        list_each (loop, report->run->probes->loops) {
            void **slot = map_at_text(scratch, &claims->probed,
                                      position_key(scratch, (*loop)->path, (*loop)->place));
            *slot = *slot ? *slot : *loop;
        }
    return claims;
}

const struct run_frame *claim_frame(const struct claim *claim, const run_stack *stack)
{
    list_each (frame, *stack)
        if (frame_in_finding(claim->report, frame, claim->finding))
            return frame;
    return NULL;
}

static void gather(struct claim *claim, const struct source *source)
{
    struct claims *claims = claim->all;
    const struct finding *finding = claim->finding;
    const sample_list *candidates = map_get(&claims->by_source, (uintptr_t)source);
    if (!candidates && finding->function) {
        const struct finding *most = map_get_text(&claims->most_work, finding->function);
        candidates = map_get_text(&claims->by_function, function_own_name(finding->function));
        claim->part = most->work > 0 ? finding->work / most->work : 1;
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
                            .all = claims,
                            .part = 1};
    const struct source *source = report_source(report, finding->place.file);
    if (source && claims->probed.count)
        claim->loop = map_get_text(&claims->probed,
                                   position_key(claims->scratch, source->path, finding->place));
    if (claim->judged) {
        finding->status = finding->defect ? STATUS_CONFIRMED : STATUS_COLD;
        finding->gain = 1;
        gather(claim, source);
    }
    return claim;
}

/* The line of the innermost loop around the frame that is still a loop, or 0. */
static int innermost_loop(struct claims *claims, const struct run_frame *frame)
{
    void **slot = map_at(claims->scratch, &claims->loop_lines, frame_key(frame, BY_LINE));
    if (*slot)
        return *(int *)*slot;
    int *line = *slot = arena_new(claims->scratch, int);
    list_each (entry, claims->report->loops) {
        const struct loop_entry *loop = *entry;
        if (loop->fate != FATE_UNROLLED && loop->fate != FATE_REMOVED &&
            frame_within(claims->report, frame, loop->place, loop->place.line, loop->last_line))
            *line = loop->place.line;
    }
    return *line;
}

bool claim_is_loops_own(struct claim *claim, const struct run_sample *sample)
{
    const struct finding *finding = claim->finding;
    if (finding->speedup <= 1 && sample->caller && sample->entry->module &&
        !module_is_runtime(sample->entry->module))
        return false;
    list_each (frame, sample->stack) {
        int loop_line = innermost_loop(claim->all, frame);
        if (frame_in_finding(claim->report, frame, finding))
            return loop_line <= finding->place.line;
        if (loop_line || (frame_lacks_lines(frame) && finding->speedup <= 1))
            return false;
    }
    return true;
}

static void take(struct claim *claim, struct run_sample *sample)
{
    claim->run_s += claim->part * sample->seconds;
    claim->cost_s += claim->part * sample_cost(sample);
    if (claim->finding->scales ||
        frame_in_finding(claim->report, sample_frame(sample), claim->finding))
        list_push(claim->all->scratch, claim->own, sample);
}

void claim_faster(struct claim *claim, struct run_sample *sample, double speedup)
{
    take(claim, sample);
    gain_faster(&claim->gain, sample, claim->part, speedup);
}

void claim_spread(struct claim *claim, struct run_sample *sample, double threads)
{
    take(claim, sample);
    gain_spread(&claim->gain, sample, claim->part, threads);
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
    if (claim->cost_s < CONFIRMING_SHARE * claim->report->run->model_s)
        return false;
    claim->finding->status = STATUS_CONFIRMED;
    if (!claim->alternative)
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
