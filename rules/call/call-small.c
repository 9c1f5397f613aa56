/* A function so short that calling it is a fair part of its cost, and called often enough for that
   to matter. The probes give the calls that were not inlined, and the samples give the caller. */
#include "analysis/profile/join.h"
#include "rules/rule.h"
#include "runtime/abi/probe.h"

#include <math.h>
#include <string.h>

/* What inlining saves: the call, the return, and moving arguments and saved registers. */
static const double CALL_S = 1.5e-9;
static const double LONGEST_SMALL_CALL_S = 100e-9, MOST_SAVED_SHARE = 0.5;
static const uint64_t FEWEST_CALLS = 100000;

/* The line that most of the function's samples were called from, or null. */
static const struct run_frame *chief_caller(struct report *report, const struct probed *function)
{
    struct map times = {0};
    const struct run_frame *chief = NULL;
    double longest_s = 0;
    list_each (sample, report->run->samples)
        for (int i = 1; i < sample->stack.count; i++) {
            const struct run_frame *caller = &sample->stack.items[i];
            if (strcmp(caller[-1].function, function->name) != 0 ||
                strcmp(caller->function, function->name) == 0)
                continue;
            double **seconds = (double **)map_at(report->arena, &times, frame_key(caller, BY_LINE));
            *seconds = *seconds ? *seconds : arena_new(report->arena, double);
            **seconds += sample->seconds;
            chief = **seconds > longest_s ? caller : chief;
            longest_s = fmax(longest_s, **seconds);
        }
    return chief;
}

/* Whether the caller had a probe, and none in a unit that has the function's body. */
static bool is_in_another_unit(const struct run *run, const struct probed *function,
                               const struct run_frame *caller)
{
    if (!caller || !function->unit || strcmp(function->path, function->unit) != 0)
        return false; /* it is defined in a header, which any unit may have seen */
    bool elsewhere = false;
    list_each (other, run->probes->functions) {
        if (!(*other)->unit || strcmp((*other)->name, caller->function) != 0)
            continue;
        if (strcmp((*other)->unit, function->unit) == 0)
            return false;
        elsewhere = true;
    }
    return elsewhere;
}

static void explain(struct report *report, struct finding *finding, const struct probed *function)
{
    static const struct {
        enum probe_trait trait;
        const char *text;
    } obstacles[] = {
        {TRAIT_INLINING_OFF, "it was compiled without inlining: use -O2, and no -fno-inline"},
        {TRAIT_NOINLINE, "it is declared 'noinline': remove the attribute"},
        {TRAIT_VARIADIC, "it takes variable arguments: give it fixed ones"},
        {TRAIT_VIRTUAL, "it is virtual: mark it or its class 'final', or choose the type outside "
                        "the loop"},
        {TRAIT_INTERPOSABLE,
         "another definition may replace it when the program is linked or "
         "loaded: make it static or hidden, or use -fno-semantic-interposition"}};
    struct arena *arena = report->arena;
    const struct run_frame *caller = chief_caller(report, function);
    if (caller && caller->place.file)
        finding_note(arena, finding, caller->place, "most calls come from here, in '%s'",
                     caller->function);
    int notes = finding->notes.count;
    for (int i = 0; i < COUNT_OF(obstacles); i++)
        if (function->traits & obstacles[i].trait)
            finding_note(arena, finding, finding->place, "%s", obstacles[i].text);
    if (is_in_another_unit(report->run, function, caller))
        finding_note(arena, finding, finding->place,
                     "it is defined in another unit than its caller '%s': move it to where the "
                     "caller sees its body, such as a header, or build with -flto",
                     caller->function);
    if (function->recursive)
        finding_note(arena, finding, finding->place,
                     "it is recursive: handle the smallest cases in a loop instead");
    if (finding->notes.count == notes)
        finding_note(arena, finding, finding->place,
                     "call it by name, not through a pointer, from a unit that has its body; if "
                     "that is so already, 'inline' or 'always_inline' raises GCC's limit of size");
}

static void check_run(struct report *report)
{
    const struct run *run = report->run;
    if (!run->probes)
        return;
    double bare_s = fmax(run->work_s - run->probes->cost_s, run->work_s / 4);
    list_each (entry, run->probes->functions) {
        const struct probed *function = *entry;
        uint64_t calls = function->count - function->inlined;
        double share = fmin((double)calls * CALL_S / bare_s, MOST_SAVED_SHARE);
        /* One preemption inflates the mean of the few calls that were timed. */
        double call_s = fmin(function->bare_call_s, run->work_s / (double)calls);
        if (calls < FEWEST_CALLS || !function->timed || !function->path ||
            call_s > LONGEST_SMALL_CALL_S || (function->traits & TRAIT_UNDECIDED) ||
            1 / (1 - share) < WORTHWHILE_GAIN)
            continue;
        struct run_frame frame = {.function = function->name, .place = function->place};
        explain(
            report,
            finding_measure(report, "call-small", &frame, 1 / (1 - share),
                            "'%s' is called %lu times for about %.0f ns of work each; inline it",
                            function->name, calls, fmax(1, call_s * 1e9)),
            function);
    }
}

const struct rule rule_call_small = {
    .id = "call-small",
    .summary = "a tiny function is called very often, and was not inlined",
    .check_run = check_run,
};
