#include "analysis/symbolic/stride.h"

#include "analysis/symbolic/spelling.h"

#include <math.h>
#include <stdlib.h>

/* GCC can unpack neighbours that lie closer than FAR_ELEMENTS. */
enum { FAR_ELEMENTS = 8, ASSUMED_LENGTH = 1000, DEEPEST_STEPS = 8 };

/* Of the descriptor whose stride the symbol is, from 0; or -1. */
static int64_t stride_dimension(const struct symbol *symbol)
{
    struct value *value = symbol->is_stride ? value_plain(symbol->value) : NULL;
    int64_t dimension = 0;
    if (value && value->op == OP_LOAD && value->operands[0]->operands[0]->op == OP_ELEMENT)
        value_is_constant(value->operands[0]->operands[0]->operands[1], &dimension);
    return value && (value->op == OP_PHI || value->op == OP_LOAD) ? dimension : -1;
}

/* An inner index that starts from an outer one moves with it, which is taken out again. */
static const struct poly *step_along(struct nest *nest, struct loop *own, const struct poly *offset,
                                     struct loop *loop)
{
    const struct poly *step = nest_step(nest, offset, loop);
    if (own->depth - loop->depth > DEEPEST_STEPS)
        return step;
    for (struct loop *inner = own; inner->depth > loop->depth; inner = inner->parent) {
        const struct poly *index = nest_rising_index(nest, inner),
                          *drift = index ? nest_step(nest, index, loop) : NULL;
        int64_t own_step;
        if (!drift || !drift->count || !poly_is_constant(nest_step(nest, index, inner), &own_step))
            continue;
        const struct poly *shift =
            poly_mul(nest->arena, step_along(nest, own, offset, inner), drift);
        step = poly_sub(nest->arena, step, poly_divide_exactly(nest->arena, shift, own_step));
    }
    return step;
}

enum walk access_walk(struct nest *nest, const struct access *access, struct loop *loop,
                      const struct poly **step)
{
    struct loop *own = access->value->block->loop;
    *step = NULL;
    if (access->value->op == OP_CALL || !access->offset || access_irregular_symbol(access))
        return WALK_IRREGULAR;
    if (access->object->fresh)
        return WALK_FIXED;
    for (const struct object *row = access->object; row->holder && row->base->varies;
         row = row->holder) {
        const struct poly *moves = step_along(nest, own, row->holder_offset, loop);
        if (!moves || moves->count)
            return WALK_FAR;
    }
    int64_t bytes, size = access->value->type->size;
    *step = step_along(nest, own, access->offset, loop);
    if (poly_is_constant(*step, &bytes))
        return !bytes                               ? WALK_FIXED
               : llabs(bytes) <= size               ? WALK_CONSECUTIVE
               : llabs(bytes) < FAR_ELEMENTS * size ? WALK_GAPS
                                                    : WALK_FAR;
    if (!*step)
        return WALK_IRREGULAR;
    for_each_symbol (symbol, *step)
        if (stride_dimension(symbol) != 0 &&
            !(symbol->value && value_has_role(symbol->value, "span")))
            return WALK_FAR;
    return WALK_DESCRIBED;
}

/* The stride of an explicit shape is max(the one before * an extent, 0). */
static double value_magnitude(struct value *value, int depth)
{
    value = value_unconverted(value);
    if (value->op == OP_CONSTANT)
        return fabs((double)value->number);
    if (depth > 2 * DEEPEST_STEPS || (value->op != OP_MAX && value->op != OP_MUL))
        return ASSUMED_LENGTH;
    double left = value_magnitude(value->operands[0], depth + 1),
           right = value_magnitude(value->operands[1], depth + 1);
    return value->op == OP_MUL ? left * right : fmax(left, right);
}

static double symbol_magnitude(const struct symbol *symbol)
{
    int64_t dimension = stride_dimension(symbol);
    return dimension >= 0  ? pow(ASSUMED_LENGTH, (double)dimension)
           : symbol->value ? value_magnitude(symbol->value, 0)
                           : ASSUMED_LENGTH;
}

double step_magnitude(const struct poly *step)
{
    double most = 0;
    for (const struct term *term = step->terms; term < step->terms + step->count; term++) {
        double product = fabs((double)term->coefficient);
        for (int i = 0; i < term_degree(term); i++)
            product *= symbol_magnitude(term->factors[i]);
        most = fmax(most, product);
    }
    return most;
}

const char *step_text(struct unit *unit, const struct access *access, const struct poly *step)
{
    struct arena *arena = unit->arena;
    int64_t bytes, size = access->value->type->size;
    if (!step)
        return "to another row";
    if (poly_is_constant(step, &bytes))
        return size && bytes % size == 0 ? arena_format(arena, "%lld elements", llabs(bytes / size))
                                         : arena_format(arena, "%lld bytes", llabs(bytes));
    const char *elements = spell_poly(
        unit, poly_divide_exactly(arena, step,
                                  step->terms[step->count - 1].coefficient < 0 ? -size : size));
    bool is_fortrans = false;
    for_each_symbol (symbol, step)
        is_fortrans |= symbol->is_stride;
    return is_fortrans                    ? "a whole column"
           : !spelling_is_whole(elements) ? "far"
                                          : arena_format(arena, "'%s' elements", elements);
}
