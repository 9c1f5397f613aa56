#include "analysis/profile/calls.h"

#include "model/rule_list.h"

#include <fnmatch.h>
#include <string.h>

static const double NOTABLE_SHARE = 0.08;

/* libgcc is linked into the program, where it has no lines. */
static bool is_users(const struct run_frame *frame)
{
    return frame->user && (frame->place.file || strncmp(frame->function, "__", 2) != 0);
}

/* Their usual path calls nothing. */
static bool has_left_fast_path(const struct run_sample *sample, const struct run_frame *caller)
{
    const struct run_frame *leaf = sample->stack.items;
    return caller->callee && fnmatch("@(sin|cos|tan|sincos)", caller->callee, FNM_EXTMATCH) == 0 &&
           caller - leaf >= 2 && *leaf->function == '[' && leaf[1].module == leaf->module;
}

static const struct spending *earlier(const struct spending *a, const struct spending *b)
{
    return a && (!b || a < b) ? a : b;
}

struct sampled_call sample_call(const struct run_sample *sample)
{
    const struct run_frame *first = sample->stack.items, *frame = first,
                           *end = first + sample->stack.count;
    struct sampled_call call = {0};
    for (; frame < end && !is_users(frame); frame++) {
        bool is_foreign =
            frame->module && !frame->module->user && !module_is_runtime(frame->module);
        if (is_foreign || (frame->module && module_is_ours(frame->module)))
            return (struct sampled_call){0};
        call.spending = earlier(call.spending, spending_of(frame->function, frame->place.file));
        call.spending = earlier(call.spending, spending_of(frame->callee, NULL));
    }
    if (frame == first || frame == end || sample->state != STATE_RUNNING)
        return (struct sampled_call){0};
    call.frame = frame;
    call.callee = frame->callee ? frame->callee : frame[-1].function;
    call.callee += strncmp(call.callee, "__libc_", strlen("__libc_")) == 0 ? strlen("__libc_") : 0;
    call.spending = has_left_fast_path(sample, frame)
                        ? spending_on_reduction()
                        : earlier(call.spending, spending_of(frame->callee, NULL));
    return call;
}

bool sample_spends_on(const struct run_sample *sample, enum spending_kind kind)
{
    const struct spending *spending = sample_call(sample).spending;
    return spending && spending->kind == kind;
}

void weigh_calls(struct claim *claim, enum spending_kind kind)
{
    list_each (hit, claim->hits) {
        struct sampled_call call = sample_call(hit->sample);
        if (call.spending && call.spending->kind == kind &&
            frame_in_finding(claim->report, call.frame, claim->finding))
            claim_as_promised(claim, hit->sample);
    }
    claim_settle(claim);
}

struct hot_call {
    struct sampled_call call; /* of the longest sample */
    double longest_s;
    sample_list samples;
};

static bool is_covered(struct report *report, const char *rule, const struct run_frame *frame)
{
    list_each (slot, report->findings) {
        const struct finding *finding = *slot;
        if (finding->status == STATUS_CONFIRMED && frame_in_finding(report, frame, finding) &&
            (strcmp(finding->rule, rule) == 0 ||
             rule_list_selects("mem-temporary,op-invariant,io-small", finding->rule)))
            return true;
    }
    return false;
}

/* Advice about the loop around the call would leave that time as it is. */
static void outrank_loops(struct report *report, const struct hot_call *hot, double cost_s)
{
    list_each (slot, report->findings) {
        struct finding *finding = *slot;
        if (finding->status != STATUS_CONFIRMED || !rule_list_selects("vec-*", finding->rule) ||
            !frame_in_finding(report, hot->call.frame, finding) ||
            cost_s < report->run->model_s / 2)
            continue;
        finding->status = STATUS_COLD;
        finding->gain = finding->gain_at_most = 1;
        finding->saving = NULL;
    }
}

static void report_call(struct report *report, const char *rule, const struct hot_call *hot)
{
    const struct spending *spending = hot->call.spending;
    const struct run_frame *frame = hot->call.frame;
    double cost_s = samples_cost(&hot->samples);
    if (cost_s < NOTABLE_SHARE * report->run->model_s || is_covered(report, rule, frame))
        return;
    struct gain gain = {.arena = report->arena, .run = report->run};
    list_each (sample, hot->samples)
        gain_faster(&gain, *sample, 1, spending->speedup);
    samples_explain(&hot->samples);
    if (spending->kind != SPENT_ON_POWERS)
        outrank_loops(report, hot, cost_s);
    struct finding *finding = finding_measure(report, rule, frame, gain_result(&gain),
                                              "'%s' spends %d%% of the run on %s", hot->call.callee,
                                              percent_of_run(report->run, cost_s), spending->what);
    finding->speedup = spending->speedup;
    finding_keep_saving(report->arena, finding, &gain);
    finding_note(report->arena, finding, finding->place, "%s", spending->cure);
}

void report_calls(struct report *report, const char *rule, enum spending_kind kind)
{
    struct arena *scratch = arena_create();
    struct map known = {0};
    LIST(struct hot_call *) calls = {0};
    list_each (sample, report->run->samples) {
        struct sampled_call call = sample_call(sample);
        if (!call.spending || call.spending->kind != kind ||
            (kind == SPENT_ON_ALLOCATING && sample->kernel == KERNEL_CALL && sample->explained))
            continue;
        void **slot =
            map_at(scratch, &known, frame_key(call.frame, BY_LINE) ^ (uintptr_t)call.spending);
        if (!*slot) {
            *slot = arena_new(scratch, struct hot_call);
            list_push(scratch, calls, *slot);
        }
        struct hot_call *hot = *slot;
        if (sample->seconds >= hot->longest_s) {
            hot->call = call;
            hot->longest_s = sample->seconds;
        }
        list_push(scratch, hot->samples, sample);
    }
    for (int i = 0; i < calls.count && !report->run->too_short; i++)
        report_call(report, rule, calls.items[i]);
    arena_destroy(scratch);
}
