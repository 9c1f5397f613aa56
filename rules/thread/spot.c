/* Spots are compared by their constant offsets, modulo the stride of their subscripts: that tells
   `worker[i].id` from `worker[j].result` without knowing `i` or `j`. */
#include "rules/thread/spot.h"

#include "analysis/symbolic/origin.h"

#include <stdlib.h>
#include <string.h>

bool spot_exists(struct value *pointer)
{
    const struct value *base = value_unconverted(pointer_of(pointer).base);
    return !pointer_is_null(base) && base->op != OP_CONSTANT && base->op != OP_FUNCTION;
}

struct spot spot_at(struct nest *nest, struct value *pointer, const struct block *block,
                    int64_t size)
{
    if (!spot_exists(pointer))
        return (struct spot){0};
    struct address address = nest_address(nest, pointer, block);
    return (struct spot){address.object, address.offset, size};
}

bool objects_same(const struct object *a, const struct object *b)
{
    if (!a || !b || a->kind != b->kind)
        return false;
    if (a->kind == OBJECT_VARIABLE)
        return a->variable == b->variable;
    return a == b ||
           (a->kind == OBJECT_POINTEE && spots_same((struct spot){a->holder, a->holder_offset, 0},
                                                    (struct spot){b->holder, b->holder_offset, 0}));
}

static int first_variable_term(const struct poly *poly)
{
    return poly->count > 0 && !poly->terms[0].factors[0];
}

bool spots_apart(struct spot a, struct spot b, int64_t *bytes)
{
    if (!a.offset || !b.offset || !objects_same(a.object, b.object))
        return false;
    int from_a = first_variable_term(a.offset), from_b = first_variable_term(b.offset);
    int count = a.offset->count - from_a;
    return count == b.offset->count - from_b &&
           !memcmp(a.offset->terms + from_a, b.offset->terms + from_b,
                   count * sizeof(struct term)) &&
           !__builtin_sub_overflow(poly_constant_term(b.offset), poly_constant_term(a.offset),
                                   bytes);
}

bool spots_same(struct spot a, struct spot b)
{
    int64_t bytes;
    return spots_apart(a, b, &bytes) && bytes == 0;
}

/* The greatest common divisor of `stride` and the steps of the offset's subscripts. */
static int64_t common_stride(int64_t stride, const struct poly *offset)
{
    for (int i = first_variable_term(offset); i < offset->count; i++)
        for (int64_t step = llabs(offset->terms[i].coefficient); step;) {
            int64_t rest = stride % step;
            stride = step;
            step = rest;
        }
    return stride;
}

bool spots_overlap(struct spot a, struct spot b)
{
    int64_t gap;
    if (!objects_same(a.object, b.object))
        return false;
    if (spots_apart(a, b, &gap))
        return gap >= 0 ? !a.size || gap < a.size : !b.size || -gap < b.size;
    if (!a.offset || !b.offset || !a.size || !b.size)
        return true;
    int64_t stride = common_stride(common_stride(0, a.offset), b.offset);
    if (!stride)
        return true;
    gap = (poly_constant_term(b.offset) % stride - poly_constant_term(a.offset) % stride) % stride;
    gap += gap < 0 ? stride : 0;
    return gap < a.size || stride - gap < b.size;
}
