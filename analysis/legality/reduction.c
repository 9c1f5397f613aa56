#include "analysis/legality/reduction.h"

#include "analysis/legality/counting.h"
#include "analysis/symbolic/range.h"

#include <math.h>

const char *reduction_operator(const struct unit *unit, enum op op, bool logical,
                               const struct type *type)
{
    static const struct {
        enum op op;
        const char *c, *c_logical, *fortran, *fortran_logical;
    } operators[] = {
        {OP_ADD, "+", NULL, "+", NULL},       {OP_MUL, "*", NULL, "*", NULL},
        {OP_MIN, "min", NULL, "min", NULL},   {OP_MAX, "max", NULL, "max", NULL},
        {OP_AND, "&", "&&", "iand", ".and."}, {OP_OR, "|", "||", "ior", ".or."},
        {OP_XOR, "^", "^", "ieor", ".neqv."},
    };
    if (!type_is_integer(type) && !type_is_floating(type))
        return NULL;
    logical |= type->kind == TYPE_BOOL;
    for (int i = 0; i < COUNT_OF(operators); i++)
        if (operators[i].op == op && unit->language == LANGUAGE_FORTRAN)
            return logical ? operators[i].fortran_logical : operators[i].fortran;
        else if (operators[i].op == op)
            return logical ? operators[i].c_logical : operators[i].c;
    return NULL;
}

static void oblige_for_result(struct parallel_loop *loop, enum obligation_kind kind)
{
    oblige(loop->nest, &loop->obligations, kind,
           OPERANDS(operand_named(list_last(loop->scoped).item)));
}

static bool stays_within_variable(struct nest *nest, const struct access *access)
{
    const struct object *object = access->object;
    const struct block *block = access->value->block;
    return object->kind == OBJECT_VARIABLE && access->offset &&
           range_proves(nest, access->offset, poly_constant(nest->arena, 0), block) &&
           range_proves(nest, poly_constant(nest->arena, object->variable->type->size),
                        poly_add(nest->arena, access->offset, access->size), block);
}

/* Whether the memory is there, even in an iteration that would not have read it. */
static bool can_be_read(struct nest *nest, const struct access *read, const struct block *fork)
{
    list_each (other, nest->accesses)
        if (block_dominates((*other)->value->block, fork) && (*other)->object == read->object &&
            read->offset && poly_equal((*other)->offset, read->offset))
            return true;
    return stays_within_variable(nest, read);
}

/* The right side of && or || may be harmless only because the result is already settled. */
static bool terms_are_harmless(struct nest *nest, const struct value *merge)
{
    const struct block *join = merge->block, *fork = join->dominator;
    int64_t divisor;
    for (int id = fork->id + 1; id < join->id; id++) {
        const struct block *block = nest->loop->function->blocks.items[id];
        if (block->loop != join->loop)
            return false;
        list_each (value, block->values)
            if (((*value)->op == OP_DIV || (*value)->op == OP_MOD) &&
                type_is_integer((*value)->type) &&
                !(value_is_constant((*value)->operands[1], &divisor) && divisor > 0))
                return false;
    }
    list_each (access, nest->accesses) {
        int id = (*access)->value->block->id;
        if (id > fork->id && id < join->id && !can_be_read(nest, *access, fork))
            return false;
    }
    return true;
}

static void check_update(struct parallel_loop *loop, enum op op, const struct type *type,
                         const struct value *update)
{
    /* Fortran promises no short cut. */
    if ((op == OP_AND || op == OP_OR) && update->op == OP_PHI &&
        loop->unit->language != LANGUAGE_FORTRAN && !terms_are_harmless(loop->nest, update))
        oblige_for_result(loop, OBLIGATION_TERMS_EXIST);
    if ((op == OP_ADD || op == OP_MUL) && type->kind == TYPE_SIGNED &&
        loop->source->function->flags.traps_overflow)
        oblige_for_result(loop, OBLIGATION_PARTS_FIT);
}

static enum reordering reordering_of(const struct parallel_loop *loop, enum op op,
                                     const struct type *type)
{
    const struct flags *flags = &loop->source->function->flags;
    if (!type_is_floating(type))
        return REORDERING_EXACT;
    if (op == OP_ADD || op == OP_MUL)
        return REORDERING_ROUNDS;
    return flags->finite_math && flags->associative_math ? REORDERING_EXACT : REORDERING_SPECIALS;
}

static bool is_magnitude(struct value *term)
{
    return value_unwidened(term)->op == OP_ABS;
}

/* An extreme that passes NaNs over is the same in any order, unless it can be either zero. */
static bool has_one_extreme(struct nest *nest, const struct scalar *scalar)
{
    struct value *start = loop_initial_value(nest->loop, scalar->phi);
    start = start ? value_unwidened(start) : NULL;
    if (scalar->takes_nans || !start || start->op != OP_CONSTANT ||
        !type_is_floating(start->type) || isnan(start->real))
        return false;
    if (scalar->op == OP_MAX ? start->real > 0 : start->real < 0)
        return true;
    bool magnitudes = start->real != 0 || !signbit(start->real);
    list_each (update, scalar->updates) {
        struct value **sides = (*update)->operands + ((*update)->op == OP_SELECT);
        magnitudes &= is_magnitude(sides[0]) || is_magnitude(sides[1]);
    }
    return magnitudes;
}

void reduction_check_scalar(struct parallel_loop *loop, const struct scalar *scalar)
{
    const struct type *type = scalar->phi->type;
    enum reordering reordering = reordering_of(loop, scalar->op, type);
    if (reordering != REORDERING_SPECIALS || !has_one_extreme(loop->nest, scalar))
        list_last(loop->scoped).reordering = reordering;
    list_each (update, scalar->updates)
        check_update(loop, scalar->op, type, *update);
    if (scalar_uses_functor(scalar))
        oblige(loop->nest, &loop->obligations, OBLIGATION_FUNCTOR, NO_OPERANDS);
    /* Combining with && or || makes it 0 or 1, even if no iteration did. */
    struct value *start = loop_initial_value(loop->nest->loop, scalar->phi);
    if (scalar->logical && type->kind != TYPE_BOOL && !(start && value_is_truth(start)) &&
        (scalar->conditional || !counting_surely_runs(loop)))
        oblige_for_result(loop, OBLIGATION_TRUTH);
}

void reduction_check_store(struct parallel_loop *loop, struct value *store)
{
    enum op op;
    store_accumulates(loop->nest, store, &op);
    list_last(loop->scoped).reordering = reordering_of(loop, op, store->type);
    check_update(loop, op, store->type, value_unconverted(store->operands[1]));
}
