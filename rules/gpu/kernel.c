#include "rules/gpu/kernel.h"

#include "analysis/dependence/scalars.h"
#include "analysis/legality/directive.h"
#include "analysis/legality/form.h"
#include "analysis/library/library.h"
#include "analysis/source/loop_text.h"
#include "analysis/source/operands.h"
#include "rules/gpu/clauses.h"

#include <string.h>

enum { WIDEST_COALESCED_STEP = 64, DEEPEST_INDEX = 8 };

static const struct scoped *scoped_named(const struct parallel_loop *loop, const char *item)
{
    list_each (scoped, loop->scoped)
        if (strcmp(scoped->item, item) == 0)
            return scoped;
    return NULL;
}

static bool is_perfect_nest(struct unit *unit, const struct loop *outer, const struct loop *inner)
{
    for_each_value (value, outer->blocks)
        if (value->block->loop == outer && (value->op == OP_STORE || value->op == OP_CALL))
            return false;
    return loop_text_is_perfect(unit, outer->source, inner->source);
}

static enum form kernel_form(const struct unit *unit)
{
    return clauses_in_openacc(unit) ? FORM_ACC_LOOP : FORM_TARGET;
}

/* Whether the limits of the inner loop's header name nothing that the nest changes. */
static bool is_rectangular(struct unit_check *check, const struct kernel *kernel,
                           struct loop *inner)
{
    const struct poly *trips = range_trips(kernel->parallel->nest, inner);
    struct span header =
        operand_expand(check->unit, loop_text_header(check->unit, inner->source).whole);
    for (struct loop *outer = inner->parent; outer != kernel->loop->parent; outer = outer->parent) {
        const char *counter = loop_text_header(check->unit, outer->source).counter;
        if (!counter || span_uses_name(header, counter))
            return false;
    }
    return trips && !poly_varies(trips);
}

static struct loop *collapsible_child(struct unit_check *check, const struct kernel *kernel)
{
    struct loop *outer = kernel->innermost;
    struct loop *inner = outer->children.count == 1 ? outer->children.items[0] : NULL;
    const struct parallel_loop *parallel =
        inner && !inner->inlined ? parallel_of(check, inner->source) : NULL;
    if (!parallel || !parallel_is_legal(parallel) || parallel->rewrite ||
        form_device_obstacle(parallel, kernel_form(check->unit)) ||
        !is_rectangular(check, kernel, inner) || !is_perfect_nest(check->unit, outer, inner))
        return NULL;
    list_each (scoped, parallel->scoped) {
        const struct scoped *around = scoped_named(kernel->parallel, scoped->item);
        if (!around || around->scope != scoped->scope)
            return NULL;
    }
    /* A scratch array that the inner loop fills must not be split among its iterations. */
    list_each (scoped, kernel->parallel->scoped)
        if (scoped->object && !scoped_named(parallel, scoped->item))
            return NULL;
    return inner;
}

static bool is_private(const struct kernel *kernel, const struct object *object)
{
    list_each (scoped, kernel->parallel->scoped)
        if (scoped->object == object)
            return true;
    return object->fresh;
}

struct kernel *kernel_weigh(struct unit_check *check, struct loop *loop)
{
    const struct parallel_loop *parallel = loop->inlined ? NULL : parallel_of(check, loop->source);
    if (!parallel || !parallel->nest || loop->exits.count != 1 ||
        (!parallel_is_legal(parallel) && !parallel->nest->opaque.count))
        return NULL;
    struct kernel *kernel = arena_new(check->arena, struct kernel);
    *kernel = (struct kernel){loop, parallel, .innermost = loop};
    list_each (access, parallel->nest->accesses)
        if (!is_private(kernel, (*access)->object))
            list_push(check->arena, kernel->accesses, *access);
    struct loop *deepest = loop;
    while (deepest->children.count)
        deepest = deepest->children.items[0];
    kernel->demand = payoff_launch(check->unit, loop, deepest);
    kernel->demand.bytes = payoff_bytes(parallel->nest, &kernel->accesses);
    return kernel;
}

/* Returns true if it found one. */
static bool find_call(struct kernel *kernel)
{
    for_each_value (value, kernel->loop->blocks) {
        if (value->op != OP_CALL && value->op != OP_ASM)
            continue;
        const struct function *callee = value->op == OP_CALL ? value->function : NULL;
        const struct library_function *library = library_find(callee);
        if (library && library->kind == LIBRARY_MATH && callee->name[0] != '_' &&
            !(library->state & USE_READS_CTYPE)) {
            kernel->uses_libm |=
                library->vector != VECTOR_INSTRUCTION && library->vector != VECTOR_FUSED;
            continue;
        }
        struct arrays *arrays = &kernel->arrays;
        bool io = library && library->kind == LIBRARY_IO;
        arrays->place = value_outer_place(value);
        arrays->obstacle =
            io       ? "it does input or output"
            : callee ? arena_format(kernel->parallel->nest->arena, "it calls '%s'", callee->name)
                     : "it runs code that is not known when it is compiled";
        arrays->remedy = io ? "keep the results in an array, and write them after the loop"
                            : "a device needs its own version of that code, without side effects: "
                              "define it in this file, or move it out of the loop";
        return true;
    }
    return false;
}

/* Whether memory and variables would let the loop be parallel, were it not for its calls. */
static bool is_otherwise_independent(struct nest *nest)
{
    if (!nest_bound(nest, nest->loop) || nest->loop->children.count == 0)
        return false;
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->kind > SCALAR_REDUCTION)
            return false;
    list_each (dependence, nest_dependences(nest)->list)
        if (dependence->carried && dependence->certainty != DEPENDENCE_ASSUMED)
            return false;
    return !nest_dependences(nest)->incomplete && nest->accesses.count > 0;
}

/* A device has no long double, and no way to hand back a last value or a reduced array. */
static bool suits_device(const struct kernel *kernel)
{
    list_each (scoped, kernel->parallel->scoped)
        if (scoped->scope > SCOPE_FIRSTPRIVATE &&
            (scoped->scope != SCOPE_REDUCTION || scoped->is_array || strchr(scoped->item, '[')))
            return false;
    for_each_value (value, kernel->loop->blocks)
        if (value->op == OP_CONSTRUCT || value->type->kind == TYPE_VECTOR ||
            type_is_wide_real(value->type))
            return false;
    return true;
}

/* Whether an index is computed from a descriptor's `dim[0].stride`, as gfortran 11 has it. */
static bool uses_first_stride(struct value *value, int depth)
{
    value = value_unconverted(value);
    if (value->op == OP_FIELD && value->name && strcmp(value->name, "stride") == 0) {
        struct value *dimension = value->operands[0];
        return dimension->op == OP_ELEMENT && dimension->operands[1]->op == OP_CONSTANT &&
               dimension->operands[1]->number == 0;
    }
    for (int i = 0; i < value->operand_count && depth < DEEPEST_INDEX; i++)
        if (uses_first_stride(value->operands[i], depth + 1))
            return true;
    return false;
}

/* A Fortran pointer or an argument of assumed shape. */
static bool has_any_strides(const struct nest *nest, const struct access *access)
{
    struct value *pointer = access->pointer ? value_unconverted(access->pointer) : NULL;
    while (pointer && pointer->op == OP_FIELD)
        pointer = value_unconverted(pointer->operands[0]);
    return nest->unit->language == LANGUAGE_FORTRAN && pointer &&
           (pointer->op == OP_ADD ||
            (pointer->op == OP_ELEMENT && uses_first_stride(pointer->operands[1], 0)));
}

/* Only the accesses of the deepest loops count, since they are most of the traffic. */
static const struct access *find_uncoalesced(const struct kernel *kernel)
{
    struct nest *nest = kernel->parallel->nest;
    struct symbol *lane = nest_counter(nest, kernel->innermost);
    list_each (access, kernel->accesses) {
        const struct poly *step = poly_coefficient(nest->arena, (*access)->offset, lane);
        int64_t bytes;
        if (step && !has_any_strides(nest, *access) &&
            (*access)->value->block->loop->children.count == 0 &&
            (!poly_is_constant(step, &bytes) || bytes > WIDEST_COALESCED_STEP ||
             bytes < -WIDEST_COALESCED_STEP))
            return *access;
    }
    return NULL;
}

/* gfortran maps such an array as one block, whatever its strides are. */
static void assume_contiguous(struct kernel *kernel)
{
    list_each (array, kernel->arrays.list)
        if (has_any_strides(kernel->parallel->nest, (*array)->accesses.items[0])) {
            struct nest *nest = kernel->parallel->nest;
            struct operand operand = operand_of_object(nest, (*array)->accesses.items[0]->object);
            operand.name = (*array)->name;
            oblige(nest, &kernel->obligations, OBLIGATION_CONTIGUOUS, OPERANDS(operand));
        }
}

/* GCC's OpenACC multiplies the lengths of collapsed loops, so two that fall short of empty, as
   `2, n - 1` does for n = 1, make an iteration between them. */
static int loops_to_collapse(struct unit *unit, const struct kernel *kernel)
{
    int may_fall_short = 0;
    for (struct loop *loop = kernel->innermost; loop != kernel->loop->parent; loop = loop->parent) {
        const struct poly *trips = range_trips(kernel->parallel->nest, loop);
        may_fall_short += !trips || trips->count > 1;
    }
    return clauses_in_openacc(unit) && may_fall_short > 1
               ? 1
               : kernel->innermost->depth - kernel->loop->depth + 1;
}

static bool write_clauses(struct unit *unit, struct kernel *kernel)
{
    struct arena *arena = unit->arena;
    const char *maps = clauses_maps(&kernel->arrays);
    kernel->condition = maps ? clauses_condition(&kernel->arrays) : NULL;
    if (!kernel->condition)
        return false;
    int collapsed = loops_to_collapse(unit, kernel);
    const char *clauses = collapsed > 1 ? arena_format(arena, "collapse(%d)", collapsed) : "";
    clauses = clauses_join(arena, clauses, directive_scoping(kernel->parallel));
    kernel->clauses = clauses_join(arena, clauses, maps);
    return true;
}

bool kernel_plan(struct unit_check *check, struct kernel *kernel)
{
    struct nest *nest = kernel->parallel->nest;
    if (!parallel_is_legal(kernel->parallel))
        return is_otherwise_independent(nest) && find_call(kernel);
    if (!suits_device(kernel))
        return false;
    kernel->rewrite = kernel->parallel->rewrite
                          ? kernel->parallel->rewrite
                          : form_device_obstacle(kernel->parallel, kernel_form(check->unit));
    obligations_add(check->arena, &kernel->obligations, &kernel->parallel->obligations);
    for (struct loop *inner; (inner = collapsible_child(check, kernel));) {
        kernel->innermost = inner;
        obligations_add(check->arena, &kernel->obligations,
                        &parallel_of(check, inner->source)->obligations);
    }
    kernel->demand.device_work =
        payoff_launch(check->unit, kernel->loop, kernel->innermost).device_work;
    kernel->arrays = arrays_find(nest, &kernel->accesses);
    if (find_call(kernel) || kernel->arrays.obstacle)
        return true;
    assume_contiguous(kernel);
    kernel->uncoalesced = find_uncoalesced(kernel);
    return write_clauses(check->unit, kernel);
}
