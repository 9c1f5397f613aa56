/* Memory that is allocated and freed again and again. A small block costs the allocator's time. A
   large one goes back to the kernel, and costs a page fault for each page when it is next used. */
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/nest.h"
#include "rules/mem/copies.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAIR_WORK = 100,
    LARGE_BYTES = 128 << 10, /* glibc's first thresholds for mapping a block, and for trimming */
    MAPPED_BYTES = 32 << 20, /* and the most to which it raises the former */
    MANY_STEPS = 10,
    MOST_NAMED = 4,
    SPEEDUP = 20
};

/* To fault pages in takes up to FAULTS_PER_RELEASE times as long as to give them back. */
static const double NOTABLE_SHARE = 0.04, FAULTS_PER_RELEASE = 20;

/* The blocks of one loop, or of one function, share a finding. */
struct group {
    struct finding *finding;
    text_list names;
};

/* The innermost loop around both, which is the root if there is no other. */
static struct loop *common_loop(const struct value *allocation, const struct value *release)
{
    struct loop *loop = value_outer_block(allocation)->loop;
    while (!loop_contains(loop, release->block))
        loop = loop->parent;
    return loop;
}

/* As a growing container frees its old buffer, and not the new one. */
static bool only_replaces(const struct value *allocation, const struct value *release)
{
    if (!allocation->inlined)
        return false;
    const char *name = release->inlined ? release->inlined->callee->name : "";
    return *name != '~';
}

static int64_t constant_bytes(struct unit *unit, struct value *allocation)
{
    const struct library_function *row = library_find(allocation->function);
    struct nest *nest = nest_of(unit, allocation->block->loop);
    int64_t bytes = 1, factor;
    for (int i = 0; row->arguments[i] && i < allocation->operand_count; i++)
        if (row->arguments[i] == 'k' &&
            (!poly_is_constant(nest_poly(nest, allocation->operands[i]), &factor) ||
             __builtin_mul_overflow(bytes, factor, &bytes)))
            return 0;
    return strchr(row->arguments, 'k') ? bytes : 0;
}

static const char *cure(struct unit *unit, const struct value *allocation, bool in_loop)
{
    if (unit->language == LANGUAGE_FORTRAN)
        return in_loop ? "allocate it once, before this loop"
                       : "let the caller pass it as a work array, or give it a fixed size if it is "
                         "small; an automatic array goes on the stack with -fstack-arrays";
    if (allocation->inlined)
        return in_loop ? "declare it before this loop, and clear or resize it in each iteration"
                       : "keep it from one call to the next, in the caller or in an object";
    return in_loop ? "allocate it once, before this loop, and free it afterwards"
                   : "keep it from one call to the next, in the caller or in a context";
}

static void add_lines(struct arena *arena, struct finding *finding, struct place place)
{
    if (!place.file || strcmp(place.file, finding->place.file) != 0)
        return;
    finding->first_line = place.line < finding->first_line ? place.line : finding->first_line;
    finding->last_line = place.line > finding->last_line ? place.line : finding->last_line;
    detail_add(arena, &finding->details, "line", "%d", place.line);
}

static void check_allocation(struct unit_check *check, struct value *allocation, struct map *groups)
{
    struct unit *unit = check->unit;
    struct arena *arena = check->arena;
    struct lifetime lifetime = allocation_lifetime(arena, allocation);
    if (!lifetime.release || lifetime.returned || container_copier(allocation) ||
        only_replaces(allocation, lifetime.release) ||
        is_fortran_temporary(unit, allocation, &lifetime))
        return;
    struct loop *loop = common_loop(allocation, lifetime.release);
    bool grows = allocation->inlined && value_outer_block(allocation)->loop != loop;
    if (grows || !lifetime_ends_in(arena, &lifetime, loop))
        return;
    struct heat heat =
        loop->parent ? value_heat(check, allocation) : function_heat(check, loop->function);
    const char *name = allocation_name(unit, allocation);
    if ((!heat.repeats && !function_may_repeat(check, loop->function)) ||
        (loop->parent && !loop->source))
        return;
    void **slot = map_at(arena, groups, (uintptr_t)loop);
    struct group *group = *slot ? *slot : (*slot = arena_new(arena, struct group));
    struct finding *finding = group->finding;
    if (!finding) {
        finding = group->finding = check_report_value(
            check, "mem-alloc", allocation, PAIR_WORK, "%s is allocated and freed in each %s",
            name ? arena_format(arena, "'%s'", name) : "memory",
            loop->parent ? "iteration" : "call");
        finding->speedup = SPEEDUP;
        finding_note(arena, finding, loop->parent ? loop->source->place : finding->place, "%s",
                     cure(unit, allocation, loop->parent));
    } else if (name && group->names.count < MOST_NAMED && !text_list_has(&group->names, name)) {
        finding_note(arena, finding, allocation->place, "the same goes for '%s'", name);
    }
    if (name)
        text_list_add(arena, &group->names, name);
    add_lines(arena, finding, allocation->place);
    add_lines(arena, finding, lifetime.release->place);

    int64_t bytes = constant_bytes(unit, allocation);
    bool is_always = loop_always_runs(loop, value_outer_block(allocation)) || !loop->parent;
    if (!bytes || bytes >= LARGE_BYTES / MANY_STEPS)
        detail_add(arena, &finding->details, "large", "yes");
    finding->worthwhile |=
        is_always &&
        (bytes >= MAPPED_BYTES
             ? heat.runs >= MANY_STEPS
             : heat_is_high(heat) && statement_matters(check, allocation, 2 * PAIR_WORK));
}

static void check_unit(struct unit_check *check)
{
    struct map groups = {0};
    for_each_own_value (value, check)
        if (value_takes_heap(value))
            check_allocation(check, value, &groups);
}

static bool is_its_call(const struct claim *claim, const struct run_sample *sample)
{
    struct sampled_call call = sample_call(sample);
    if (!call.spending || call.spending->kind != SPENT_ON_ALLOCATING ||
        !frame_in_finding(claim->report, call.frame, claim->finding))
        return false;
    list_each (detail, claim->finding->details)
        if (strcmp(detail->key, "line") == 0 && atoi(detail->value) == call.frame->place.line)
            return true;
    return frame_lacks_lines(call.frame);
}

static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (is_its_call(claim, hit->sample))
            claim_as_promised(claim, hit->sample);
    claim_settle(claim);
}

static bool has_line(struct report *report, const struct finding *finding,
                     const struct run_frame *frame)
{
    return frame_in_finding(report, frame, finding) && detail_get(&finding->details, "large");
}

/* The finding whose blocks are freed there. A `free` that ends a function has left the stack, so
   failing that it is one whose function takes page faults. */
static struct finding *owner_of(struct report *report, const struct run_frame *release,
                                const sample_list *faults)
{
    struct finding *fallback = NULL;
    list_each (slot, report->findings) {
        struct finding *finding = *slot;
        if (finding->status == STATUS_MEASURED || strcmp(finding->rule, "mem-alloc") != 0)
            continue;
        if (has_line(report, finding, release))
            return finding;
        for (int i = 0; !fallback && !release->callee && i < faults->count; i++)
            list_each (frame, faults->items[i]->stack)
                fallback = has_line(report, finding, frame) ? finding : fallback;
    }
    return fallback;
}

/* Where `free` enters the kernel, it gives pages back, and most faults are on those pages. */
static void report_faults(struct report *report)
{
    struct arena *arena = report->arena;
    const struct run *run = report->run;
    sample_list faults = {0}, releases = {0};
    list_each (sample, run->samples)
        if (sample->kernel == KERNEL_FAULT && sample->state == STATE_RUNNING)
            list_push(arena, faults, sample);
        else if (sample->kernel == KERNEL_CALL && sample_spends_on(sample, SPENT_ON_ALLOCATING))
            list_push(arena, releases, sample);
    double fault_s = samples_cost(&faults), release_s = samples_cost(&releases);
    if (run->too_short || fault_s < NOTABLE_SHARE * run->model_s || release_s <= 0)
        return;
    const struct run_frame *frame = samples_group(arena, &releases, BY_LINE).items[0]->frame;
    struct finding *finding = owner_of(report, frame, &faults);
    double part = fmin(1, FAULTS_PER_RELEASE * release_s / fault_s);
    struct gain gain = {.arena = arena, .run = run};
    list_each (sample, faults)
        gain_faster(&gain, *sample, part, SPEEDUP);
    list_each (sample, releases)
        gain_faster(&gain, *sample, 1, SPEEDUP);
    if (!finding)
        finding = finding_measure(
            report, "mem-alloc", frame, 1,
            "memory that is freed here goes back to the kernel, and is needed again");
    else
        finding->status = STATUS_CONFIRMED;
    if (gain_result(&gain) > finding->gain) {
        finding->gain = finding->gain_at_most = gain_result(&gain);
        finding_keep_saving(arena, finding, &gain);
    }
    samples_explain(&releases);
    finding_note(arena, finding, finding->place,
                 "page faults take %d%% of the run, as glibc returns freed pages to the kernel",
                 percent_of_run(run, part * fault_s));
    finding_note(arena, finding, finding->place,
                 "with MALLOC_TRIM_THRESHOLD_ and MALLOC_MMAP_THRESHOLD_ set to 1000000000 in the "
                 "environment, it keeps them");
}

static void check_run(struct report *report)
{
    report_faults(report);
    report_calls(report, "mem-alloc", SPENT_ON_ALLOCATING);
}

const struct rule rule_mem_alloc = {.id = "mem-alloc",
                                    .summary = "memory is allocated and freed again and again",
                                    .check_unit = check_unit,
                                    .weigh = weigh,
                                    .check_run = check_run};
