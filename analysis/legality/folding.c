#include "analysis/legality/folding.h"

#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/nest.h"
#include "analysis/symbolic/origin.h"

#include <string.h>

enum { MOST_STEPS = 400, MOST_UNROLLED = 16 };

/* Whether GCC may know a value: only before the change, also after it, or not at all. */
enum knowledge { KNOWN_AFTER, KNOWN_BEFORE, NOT_KNOWN };

struct inquiry {
    struct unit_check *check;
    const struct loop *loop;
    int steps;
};

static enum knowledge knowledge_of(struct inquiry *inquiry, struct value *value);

static bool may_be_known(struct inquiry *inquiry, struct value *value)
{
    return knowledge_of(inquiry, value) != NOT_KNOWN;
}

static bool is_passed_known(struct inquiry *inquiry, const struct value *parameter)
{
    struct function *function = callers_host(parameter);
    if (callers_inline(inquiry->check, function) || inquiry->check->unit->pending)
        return true;
    list_each (call, *callers_calls(inquiry->check, function)) {
        struct value *argument = parameter->number < (*call)->operand_count
                                     ? (*call)->operands[parameter->number]
                                     : NULL;
        if (argument && (argument->type->kind == TYPE_POINTER || may_be_known(inquiry, argument)))
            return true;
    }
    return false;
}

/* A fixed place that was set before the loop, by this function or by a caller that GCC inlines. */
static bool is_stored_known(struct inquiry *inquiry, struct value *load)
{
    struct pointer place = pointer_of(load->operands[0]);
    struct function *function = callers_host(load);
    const struct variable *variable = place.base->op == OP_ADDRESS ? place.base->variable : NULL;
    bool is_table = variable && (variable->read_only || variable->storage == STORAGE_LOCAL);
    if (load->is_volatile ||
        (!place.exact && !(is_table && may_be_known(inquiry, load->operands[0]))))
        return false;
    if (variable && variable->read_only)
        return !place.exact;
    for_each_value (store, function->blocks)
        if (store->op == OP_STORE && store->type->kind == load->type->kind &&
            !loop_defines(inquiry->loop, store) &&
            values_match(pointer_of(store->operands[0]).base, place.base) &&
            may_be_known(inquiry, store->operands[1]))
            return true;
    return callers_inline(inquiry->check, function) || inquiry->check->unit->pending ||
           callers_calls(inquiry->check, function)->count > 0;
}

static bool is_short(struct unit *unit, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest_of(unit, loop), loop);
    int64_t trips;
    return bound && poly_is_constant(bound->trips, &trips) && trips <= MOST_UNROLLED;
}

static bool may_unroll(struct unit_check *check, struct loop *loop)
{
    if (loop->source)
        list_each (copy, *callers_copies(check, loop->source))
            if (is_short(check->unit, *copy))
                return true;
    return is_short(check->unit, loop);
}

/* A counter is known in each pass of a loop that GCC unrolls. */
static enum knowledge knowledge_of_counter(struct inquiry *inquiry, struct value *phi)
{
    struct loop *loop = phi->block->loop;
    struct nest *nest = nest_of(inquiry->check->unit, loop);
    const struct bound *bound = nest_bound(nest, loop);
    struct value *start = loop_initial_value(loop, phi);
    if (!bound || !start || !may_unroll(inquiry->check, loop))
        return NOT_KNOWN;
    enum knowledge least = knowledge_of(inquiry, start);
    for (int i = 0; i < 2; i++) {
        struct value *limit = bound->test->operands[i];
        enum knowledge own =
            poly_varies(nest_poly(nest, limit)) ? KNOWN_AFTER : knowledge_of(inquiry, limit);
        least = own > least ? own : least;
    }
    bool is_inner = loop != inquiry->loop && loop_defines(inquiry->loop, phi);
    return least == KNOWN_AFTER && !is_inner ? KNOWN_BEFORE : least;
}

static bool is_mathematical(const struct value *value)
{
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return row && row->kind == LIBRARY_MATH;
}

static enum knowledge knowledge_of(struct inquiry *inquiry, struct value *value)
{
    if (!value->block)
        return KNOWN_AFTER;
    if (++inquiry->steps > MOST_STEPS)
        return KNOWN_BEFORE;
    if (value->op == OP_PARAMETER)
        return is_passed_known(inquiry, value) ? KNOWN_BEFORE : NOT_KNOWN;
    if (value->op == OP_LOAD)
        return is_stored_known(inquiry, value) ? KNOWN_BEFORE : NOT_KNOWN;
    if (value->op == OP_PHI && value->block == value->block->loop->header)
        return knowledge_of_counter(inquiry, value);
    if (value->op != OP_PHI && !op_is_pure(value->op) && !is_mathematical(value))
        return NOT_KNOWN;
    bool is_outside = !loop_defines(inquiry->loop, value), any = false;
    enum knowledge least = is_outside ? KNOWN_BEFORE : KNOWN_AFTER;
    for (int i = 0; i < value->operand_count && (least != NOT_KNOWN || value->op == OP_PHI); i++) {
        enum knowledge own = knowledge_of(inquiry, value->operands[i]);
        least = own > least ? own : least;
        any |= own != NOT_KNOWN;
    }
    /* The way that was taken before the loop may be known too. */
    return value->op == OP_PHI && is_outside && any ? KNOWN_BEFORE : least;
}

static enum knowledge ask(struct unit_check *check, const struct loop *loop, struct value *value)
{
    return knowledge_of(&(struct inquiry){check, loop, 0}, value);
}

/* The functions that are not a single instruction, or rounding, are not exact in every library. */
static bool is_inexact(const struct value *call)
{
    enum vector_form form = library_find(call->function)->vector;
    return type_is_floating(call->type) && (form == VECTOR_NONE || form >= VECTOR_COMPLEX);
}

static bool is_power(const struct value *call)
{
    return call->operand_count == 2 && strstr(call->function->name, "pow");
}

/* gfortran has libmvec's vector forms at hand without any flag. At -O2 GCC uses them only in a loop
   whose length it knows, and never beside a call that has none. */
static bool may_take_vector_form(struct unit_check *check, const struct loop *shared,
                                 const struct value *call)
{
    struct loop *loop = call->block->loop;
    const struct flags *flags = &loop->function->flags;
    if (!call->function->has_simd_clone || !flags->vectorize || !loop->parent)
        return false;
    for_each_value (other, loop->blocks)
        if (is_mathematical(other) && is_inexact(other) && !other->function->has_simd_clone)
            return false;
    const struct bound *bound = nest_bound(nest_of(check->unit, loop), loop);
    if (bound && (poly_is_constant(bound->trips, NULL) ||
                  ask(check, loop, bound->test->operands[0]) == KNOWN_BEFORE ||
                  ask(check, loop, bound->test->operands[1]) == KNOWN_BEFORE))
        return true;
    /* A patch is kept only if the inner loops that were vectorized still are. */
    bool stays =
        loop != shared && !call->inlined && loop->source && loop->source->entry.fate == FATE_VECTOR;
    return flags->cost_model != COST_VERY_CHEAP && !stays;
}

struct folding folding_lost(struct unit_check *check, const struct loop *loop)
{
    struct folding lost = {0};
    for_each_value (value, loop->blocks) {
        /* A complex product or quotient is a sum of two products, and either may be fused. */
        lost.factor |=
            (value->op == OP_MUL || value->op == OP_DIV) && value->type->kind == TYPE_COMPLEX;
        if (value->op == OP_MUL && type_is_floating(value->type) && !lost.factor)
            lost.factor = ask(check, loop, value->operands[0]) == KNOWN_BEFORE ||
                          ask(check, loop, value->operands[1]) == KNOWN_BEFORE;
        bool is_relaxed = loop->function->flags.associative_math && type_is_floating(value->type) &&
                          value->op >= OP_ADD && value->op <= OP_DIV;
        if (!lost.vectorized &&
            (is_relaxed || (is_mathematical(value) && may_take_vector_form(check, loop, value))))
            lost.vectorized = value;
        if (!lost.call && is_mathematical(value) && is_inexact(value) &&
            (ask(check, loop, value) == KNOWN_BEFORE ||
             (is_power(value) && ask(check, loop, value->operands[1]) == KNOWN_BEFORE)))
            lost.call = value;
    }
    return lost;
}
