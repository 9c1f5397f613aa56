/* A parallel nest with enough work for each byte to repay the trip to a GPU. A nest that does not
   pay alone may pay inside a time loop, if its arrays can stay on the device from step to step. */
#include "analysis/cost/entry.h"
#include "analysis/cost/work.h"
#include "analysis/legality/directive.h"
#include "analysis/legality/placement.h"
#include "analysis/legality/thread_state.h"
#include "analysis/library/library.h"
#include "analysis/profile/weigh.h"
#include "analysis/source/loop_text.h"
#include "analysis/symbolic/spelling.h"
#include "analysis/threads/threads.h"
#include "rules/check.h"
#include "rules/gpu/clauses.h"
#include "rules/gpu/kernel.h"
#include "rules/gpu/transfer_run.h"
#include "rules/rule.h"

#include <math.h>
#include <string.h>

static const char RULE[] = "gpu-offload";

typedef LIST(struct kernel *) kernel_list;

static bool has_gpu(const struct unit *unit)
{
    list_each (function, unit->functions)
        list_each (construct, (*function)->constructs)
            if ((*construct)->kind >= CONSTRUCT_TARGET &&
                (*construct)->kind <= CONSTRUCT_TARGET_EXIT_DATA)
                return true;
    return unit->gpu.present;
}

struct survey {
    struct unit_check *check;
    struct unit *unit;
    bool has_gpu;
};

/* With the sizes that the unit's callers pass, the nest may be shorter than one launch. */
static bool is_known_small(struct unit_check *check, struct loop *loop)
{
    bool known;
    struct demand demand = {.work = loop_entry_work(check, loop, &known), .launches = 1};
    return known && payoff_of(check->unit, demand) < LEAST_PAYOFF;
}

static struct demand as_it_stands(const struct kernel *kernel)
{
    struct demand demand = kernel->demand;
    demand.device_work *= kernel->uncoalesced ? UNCOALESCED_COST : 1;
    return demand;
}

static void note_uncoalesced(struct unit *unit, struct finding *finding,
                             const struct kernel *kernel)
{
    finding_note(unit->arena, finding, value_outer_place(kernel->uncoalesced->value),
                 "'%s' is not coalesced: neighbouring iterations of the loop at line %d touch "
                 "memory far apart; reorder the loops or the array so that they touch neighbours",
                 spell_access(unit, kernel->uncoalesced), kernel->innermost->source->place.line);
}

static void report_obstacle(const struct survey *survey, const struct kernel *kernel)
{
    const struct arrays *arrays = &kernel->arrays;
    struct finding *finding = check_report_loop(
        survey->check, RULE, kernel->loop->source, "loop has the work for a GPU, but %s",
        arrays->obstacle ? arrays->obstacle : "its subscripts are not coalesced");
    finding->worthwhile = survey->has_gpu && parallel_is_legal(kernel->parallel);
    if (arrays->obstacle)
        finding_note(survey->unit->arena, finding, arrays->place, "%s", arrays->remedy);
    else
        note_uncoalesced(survey->unit, finding, kernel);
}

static struct finding *report_kernel(const struct survey *survey, const struct kernel *kernel,
                                     struct demand demand)
{
    struct unit *unit = survey->unit;
    struct finding *finding =
        check_report_loop(survey->check, RULE, kernel->loop->source,
                          "loop should pay on a GPU: it does about %.0f operations for each byte "
                          "that must cross",
                          demand.work / (demand.bytes + 1) + 0.5);
    finding->worthwhile = survey->has_gpu;
    finding->clashes = thread_state_clashes(survey->check, kernel->loop);
    finding->speedup = survey->has_gpu ? ASSUMED_CPUS * payoff_of(unit, demand) : 1;
    finding->obligations = kernel->obligations;
    if (kernel->uncoalesced)
        note_uncoalesced(unit, finding, kernel);
    return finding;
}

static void note_directive(struct unit *unit, struct finding *finding, const struct kernel *kernel,
                           const char *directive)
{
    bool openacc = clauses_in_openacc(unit);
    const char *flag = (openacc ? unit->openacc : unit->openmp) ? ""
                       : openacc                                ? ", and build with -fopenacc"
                                                                : ", and build with -fopenmp";
    finding_note(unit->arena, finding, finding->place, "%s%sput '%s' above this loop%s",
                 kernel->rewrite ? kernel->rewrite : "", kernel->rewrite ? "; then " : "",
                 directive, flag);
    if (!openacc && kernel->innermost == kernel->loop && kernel->loop->children.count)
        finding_note(
            unit->arena, finding, finding->place,
            "GCC uses a warp's lanes only under 'simd': time it with 'parallel %s simd' too",
            unit->language == LANGUAGE_FORTRAN ? "do" : "for");
    list_each (scoped, kernel->parallel->scoped)
        if (scoped->reordering)
            finding_note(
                unit->arena, finding, finding->place,
                "the terms of '%s' are then combined in another order, which changes rounding",
                scoped->item);
    if (kernel->uses_libm)
        finding_note(unit->arena, finding, finding->place,
                     "link with -foffload-options=-lm; the device's math functions may round "
                     "differently");
}

static void prescribe(struct unit *unit, struct finding *finding, const struct kernel *kernel,
                      const char *directive)
{
    if (!detail_get(&finding->details, "pragma"))
        detail_add(unit->arena, &finding->details, "pragma", "%s", directive);
    obligations_add(unit->arena, &finding->obligations, &kernel->obligations);
    directive_insert(unit, finding, kernel->loop->source->place, directive);
}

static bool advise_alone(const struct survey *survey, struct kernel *kernel)
{
    struct unit *unit = survey->unit;
    if (payoff_of(unit, kernel->demand) < LEAST_PAYOFF ||
        is_known_small(survey->check, kernel->loop) || !kernel_plan(survey->check, kernel) ||
        payoff_of(unit, kernel->demand) < LEAST_PAYOFF)
        return false;
    if (!kernel->clauses || payoff_of(unit, as_it_stands(kernel)) < LEAST_PAYOFF) {
        report_obstacle(survey, kernel);
        return true;
    }
    struct finding *finding = report_kernel(survey, kernel, as_it_stands(kernel));
    const char *directive = clauses_kernel(unit, kernel->clauses, kernel->condition);
    note_directive(unit, finding, kernel, directive);
    if (!kernel->rewrite)
        prescribe(unit, finding, kernel, directive);
    return true;
}

/* Time loops. */

struct time_loop {
    struct loop *loop;
    struct nest *nest;
    kernel_list kernels;
    access_list on_device;
    struct arrays arrays;
};

static const struct kernel *kernel_around(const struct time_loop *steps, const struct value *value)
{
    list_each (kernel, steps->kernels)
        if (loop_defines((*kernel)->loop, value))
            return *kernel;
    return NULL;
}

static bool is_mapped(const struct kernel *kernel, const struct access *access)
{
    list_each (array, kernel->arrays.list)
        list_each (own, (*array)->accesses)
            if ((*own)->value == access->value)
                return true;
    return false;
}

/* Whether the call only prints or reads other things than the arrays. */
static bool leaves_arrays_alone(const struct time_loop *steps, struct value *call)
{
    const struct library_function *library =
        call->op == OP_CALL ? library_find(call->function) : NULL;
    for (int i = 0; library && i < call->operand_count; i++) {
        if (call->operands[i]->type->kind != TYPE_POINTER)
            continue;
        const struct object *object =
            nest_address(steps->nest, call->operands[i], call->block).object;
        list_each (access, steps->on_device)
            if ((*access)->object == object || object->kind == OBJECT_PARAMETER ||
                object->kind == OBJECT_UNKNOWN)
                return false;
    }
    return library && library->kind == LIBRARY_IO;
}

/* The host's copy of the arrays is stale while they stay on the device. */
static bool host_keeps_off(struct time_loop *steps)
{
    struct nest *nest = steps->nest;
    list_each (call, nest->opaque)
        if (!leaves_arrays_alone(steps, *call))
            return false;
    list_each (access, nest->accesses)
        list_each (mapped, steps->on_device)
            if (!kernel_around(steps, (*access)->value) &&
                ((*access)->object == (*mapped)->object ||
                 accesses_may_alias(nest, *access, *mapped)))
                return false;
    return true;
}

/* All the steps, with the arrays going over and back once. Steps may each use another part. */
static struct demand resident_demand(struct unit *unit, const struct time_loop *steps, bool as_is)
{
    double passes = loop_trips(unit, steps->loop, NULL);
    struct demand total = {0};
    list_each (kernel, steps->kernels) {
        struct demand one = as_is ? as_it_stands(*kernel) : (*kernel)->demand;
        total.work += passes * one.work;
        total.device_work += passes * one.device_work;
        total.launches += passes;
        total.bytes += one.bytes;
    }
    if (steps->nest)
        total.bytes = fmax(total.bytes, payoff_bytes(steps->nest, &steps->on_device));
    return total;
}

static bool find_kernels(const struct survey *survey, struct time_loop *steps)
{
    struct unit_check *check = survey->check;
    list_each (child, steps->loop->children) {
        struct kernel *kernel = kernel_weigh(check, *child);
        if (kernel && parallel_is_legal(kernel->parallel) &&
            check_allows(check, RULE, (*child)->source->place))
            list_push(check->arena, steps->kernels, kernel);
    }
    if (!steps->kernels.count ||
        payoff_of(survey->unit, resident_demand(survey->unit, steps, false)) < LEAST_PAYOFF)
        return false;
    bool any_large = false;
    list_each (kernel, steps->kernels) {
        if (!kernel_plan(check, *kernel) || !(*kernel)->clauses || (*kernel)->rewrite)
            return false;
        any_large |= !is_known_small(check, (*kernel)->loop);
    }
    return any_large;
}

/* Whether a loop inside gets longer or shorter from step to step, as in a factorization. */
static bool changes_shape(struct nest *nest, const struct loop *loop)
{
    list_each (child, loop->children) {
        const struct poly *trips = range_trips(nest, *child);
        if ((trips && poly_has(trips, nest_counter(nest, nest->loop))) ||
            changes_shape(nest, *child))
            return true;
    }
    return false;
}

static bool keep_resident(struct time_loop *steps)
{
    steps->nest = nest_of(steps->kernels.items[0]->parallel->unit, steps->loop);
    list_each (access, steps->nest->accesses) {
        const struct kernel *kernel = kernel_around(steps, (*access)->value);
        if (kernel && is_mapped(kernel, *access))
            list_push(steps->nest->arena, steps->on_device, *access);
    }
    steps->arrays = arrays_find(steps->nest, &steps->on_device);
    return steps->arrays.list.count && !steps->arrays.obstacle &&
           !changes_shape(steps->nest, steps->loop) && host_keeps_off(steps) &&
           arrays_follow_swaps(&steps->arrays);
}

/* Half of this change would be wrong, so the first finding carries all of it. */
static void report_resident(const struct survey *survey, const struct time_loop *steps,
                            const char *maps, const char *condition)
{
    struct unit *unit = survey->unit;
    const struct source_loop *source = steps->loop->source;
    const char *region = clauses_data(unit, maps, condition);
    struct finding *first = NULL;
    list_each (kernel, steps->kernels) {
        struct finding *finding =
            report_kernel(survey, *kernel, resident_demand(unit, steps, true));
        const char *directive = clauses_kernel(unit, (*kernel)->clauses, condition);
        note_directive(unit, finding, *kernel, directive);
        finding_note(unit->arena, finding, source->place,
                     "and '%s' around this loop, so that the arrays stay on the device%s", region,
                     steps->kernels.count > 1 ? "; every nest in it that uses them must move too"
                                              : "");
        if (!first && !clauses_in_openacc(unit))
            finding_note(unit->arena, finding, source->place,
                         "time it: GCC's OpenMP can be slower than the host on light iterations");
        if (!first) {
            first = finding;
            directive_insert(unit, first, source->place, region);
            if (unit->language == LANGUAGE_FORTRAN)
                directive_insert(unit, first,
                                 (struct place){source->place.file,
                                                loop_text_span(unit, source).end[-1].line + 1,
                                                .column = 1},
                                 clauses_data_end(unit));
        }
        prescribe(unit, first, *kernel, directive);
    }
}

static bool advise_resident(const struct survey *survey, struct loop *loop)
{
    struct unit *unit = survey->unit;
    struct time_loop steps = {.loop = loop};
    if (!find_kernels(survey, &steps) ||
        placement_obstacle(unit, loop->source,
                           clauses_in_openacc(unit) ? FORM_ACC_DATA : FORM_TARGET_DATA) ||
        !keep_resident(&steps) ||
        payoff_of(unit, resident_demand(unit, &steps, false)) < LEAST_PAYOFF)
        return false;
    if (payoff_of(unit, resident_demand(unit, &steps, true)) < LEAST_PAYOFF) {
        list_each (kernel, steps.kernels)
            if ((*kernel)->uncoalesced)
                report_obstacle(survey, *kernel);
        return true;
    }
    const char *maps = clauses_maps(&steps.arrays);
    const char *condition = maps ? clauses_condition(&steps.arrays) : NULL;
    if (condition)
        report_resident(survey, &steps, maps, condition);
    return condition;
}

/* Returns whether anything was said about the loop or one inside it. */
static bool visit(const struct survey *survey, struct loop *loop)
{
    struct unit *unit = survey->unit;
    struct demand at_best = {.work = loop_trips(unit, loop, NULL) *
                                     loop_iteration_work(unit, loop) * payoff_length(unit, loop),
                             .launches = 1};
    if (loop->inlined || !loop->source || loop->source->implicit || loop->header->construct ||
        payoff_of(unit, at_best) < LEAST_PAYOFF ||
        block_runs_in_threads(survey->check, loop->function, loop->header))
        return false;
    struct kernel *kernel = kernel_weigh(survey->check, loop);
    bool parallel = kernel && parallel_is_legal(kernel->parallel);
    if ((parallel && advise_alone(survey, kernel)) || advise_resident(survey, loop))
        return true;
    bool said = false;
    list_each (child, loop->children)
        said |= visit(survey, *child);
    return said || (kernel && !parallel && advise_alone(survey, kernel));
}

static void check_loops(struct unit_check *check)
{
    struct survey survey = {check, check->unit, has_gpu(check->unit)};
    list_each (function, check->functions)
        if ((*function)->root)
            list_each (loop, (*function)->root->children)
                visit(&survey, *loop);
}

/* The CPU's advice is still wanted. */
static void weigh(struct claim *claim)
{
    claim->alternative = true;
    weigh_lines(claim);
}

const struct rule rule_gpu_offload = {
    .id = "gpu-offload",
    .summary = "a parallel nest has enough work for each byte to pay on a GPU",
    .check_unit = check_loops,
    .check_run = fallbacks_check_run,
    .weigh = weigh,
};
