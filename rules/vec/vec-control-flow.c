/* A branch that GCC could not turn into a select, and the statement under it that is to blame. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

#include <stdlib.h>

/* Whether it runs only on one side of a branch whose both sides stay in the loop. */
static bool is_conditional(const struct scalar_loop *loop, struct value *value)
{
    return !loop_always_runs(value->block->loop, value->block) && loop_defines(loop->loop, value);
}

static bool may_trap(struct scalar_loop *loop, struct value *value)
{
    if (value->op == OP_CONVERT)
        return type_is_floating(value->operands[0]->type) &&
               value->type->size <= value->operands[0]->type->size &&
               value->type != value->operands[0]->type;
    bool computes = value->op >= OP_ADD && value->op <= OP_DIV && type_is_floating(value->type);
    bool compares =
        value->op >= OP_LT && value->op <= OP_GE && type_is_floating(value->operands[0]->type);
    return (computes || compares) && poly_varies(nest_poly(loop->nest, value));
}

static bool is_switch(struct scalar_loop *loop, struct value *value)
{
    return value->op == OP_SWITCH && poly_varies(nest_poly(loop->nest, value->operands[0]));
}

static bool is_fixed_switch(struct scalar_loop *loop, struct value *value)
{
    return value->op == OP_SWITCH && !is_switch(loop, value);
}

static bool is_guarded_arithmetic(struct scalar_loop *loop, struct value *value)
{
    return loop->flags->trapping_math && is_conditional(loop, value) &&
           !op_is_comparison(value->op) && may_trap(loop, value);
}

static bool is_guarded_comparison(struct scalar_loop *loop, struct value *value)
{
    return loop->flags->trapping_math && is_conditional(loop, value) && may_trap(loop, value);
}

static bool is_guarded_division(struct scalar_loop *loop, struct value *value)
{
    return is_conditional(loop, value) && (value->op == OP_DIV || value->op == OP_MOD) &&
           type_is_integer(value->type) && !value_is_constant(value->operands[1], NULL);
}

/* AVX has masked loads and stores, but only for elements of four and eight bytes. */
static bool is_unmasked_access(struct scalar_loop *loop, struct value *value)
{
    bool has_masks = loop->flags->vector_bytes >= 64 ||
                     (loop->flags->vector_bytes >= 32 && value->type->size >= 4);
    return (value->op == OP_STORE || value->op == OP_LOAD) && is_conditional(loop, value) &&
           !has_masks && poly_varies(nest_poly(loop->nest, value->operands[0]));
}

/* Stores to one place on both sides of a branch are one store of a chosen value. */
static bool is_unmasked_store(struct scalar_loop *loop, struct value *value)
{
    if (value->op != OP_STORE || !is_unmasked_access(loop, value) ||
        loop->nest->accesses.count > MOST_COMPARED_ACCESSES)
        return false;
    list_each (other, loop->nest->accesses)
        if ((*other)->value->op == OP_STORE && (*other)->value->block != value->block &&
            poly_equal(nest_poly(loop->nest, (*other)->value->operands[0]),
                       nest_poly(loop->nest, value->operands[0])))
            return false;
    return true;
}

static bool is_unmasked_load(struct scalar_loop *loop, struct value *value)
{
    return value->op == OP_LOAD && is_unmasked_access(loop, value);
}

static bool is_inner_branch(struct scalar_loop *loop, struct value *value)
{
    return value->op == OP_BRANCH && loop_contains(loop->loop, value->block->successors.items[0]) &&
           loop_contains(loop->loop, value->block->successors.items[1]);
}

static const struct cause {
    bool (*applies)(struct scalar_loop *loop, struct value *value);
    const char *problem, *remedy, *flag;
    bool certain; /* it would block even if nothing else had stopped GCC first */
} causes[] = {
    {is_switch, "it has a 'switch', which GCC cannot turn into selects",
     "compute each case's value and choose among them with conditional expressions", NULL, true},
    {is_fixed_switch, "it has a 'switch', though every iteration takes the same case",
     "put the 'switch' outside, with a loop for each case", NULL, false},
    {is_guarded_arithmetic,
     "floating-point arithmetic under a condition might trap, so GCC keeps the branch",
     "unless the program tests floating-point exceptions, compile with -fno-trapping-math; or "
     "compute this before the condition",
     "-fno-trapping-math", true},
    {is_guarded_comparison,
     "a floating-point comparison under a condition might trap, so GCC keeps the branch",
     "unless the program tests floating-point exceptions, compile with -fno-trapping-math; or make "
     "both comparisons before branching",
     "-fno-trapping-math", false},
    {is_guarded_division,
     "an integer division under a condition might trap, so GCC keeps the branch",
     "vectors have no integer division either: divide in floating point, or by a constant", NULL,
     true},
    {is_unmasked_store, "it stores under a condition, and the target has no masked store for that",
     "store in every iteration, choosing between the new value and the old", NULL, false},
    {is_unmasked_load, "it loads under a condition, and the target has no masked load for that",
     "if the element always exists, load it before the condition", NULL, false},
    {is_inner_branch, "GCC could not turn this branch into a select", NULL, NULL, false},
};

/* Storing to such places in every iteration costs shuffles that a branch mostly skips. */
static bool leaves_gaps(struct scalar_loop *loop, struct value *store)
{
    int64_t step;
    return poly_is_constant(
               nest_step(loop->nest, nest_poly(loop->nest, store->operands[0]), loop->loop),
               &step) &&
           llabs(step) > store->type->size;
}

/* The flag alone would leave the branch. */
static void note_unmasked_store(struct scalar_loop *loop, struct finding *finding)
{
    for_each_value (value, loop->loop->blocks) {
        if (is_unmasked_store(loop, value)) {
            loop->may_not_pay |= leaves_gaps(loop, value);
            finding_note(loop->arena, finding, value->place,
                         "the target also has no masked store for this: store in every iteration, "
                         "choosing between the new value and the old");
            return;
        }
    }
}

static void check(struct scalar_loop *loop)
{
    if (!gcc_shows(loop, HAS_BRANCHES))
        return;
    /* GCC converts no branch in a loop that has a call, a second exit or a volatile access. */
    bool was_tried =
        loop->copy && !loop->copy->seems_rare && !(loop->remarks & (HAS_CALLS | HAS_EXITS));
    list_each (access, loop->nest->accesses)
        was_tried &= !(*access)->value->is_volatile;
    for (const struct cause *cause = causes; cause < causes + COUNT_OF(causes); cause++) {
        for_each_value (value, loop->loop->blocks) {
            if (!(cause->certain || was_tried) || !cause->applies(loop, value))
                continue;
            bool is_curable = cause->remedy && cause->applies != is_guarded_division;
            struct finding *finding =
                add_blocker(loop, "vec-control-flow", cause->remedy ? WEIGHT_BRANCH : WEIGHT_GATHER,
                            is_curable, "%s", cause->problem);
            finding_note(loop->arena, finding, value->place, "%s",
                         cause->remedy ? cause->remedy : "the branch is here");
            if (cause->flag) {
                detail_add(loop->arena, &finding->details, "flag", "%s", cause->flag);
                note_unmasked_store(loop, finding);
            }
            return;
        }
    }
}

const struct rule rule_vec_control_flow = {.id = "vec-control-flow",
                                           .summary = "a branch keeps a loop scalar",
                                           .check_scalar_loop = check};
