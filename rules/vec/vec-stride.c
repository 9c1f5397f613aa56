/* Consecutive iterations that touch memory far apart, and whether the other loop order cures it. */
#include "analysis/ir/evidence.h"
#include "analysis/profile/weigh.h"
#include "rules/vec/scalar_loop.h"

#include <stdlib.h>
#include <string.h>

/* GCC can unpack neighbours that lie closer than this many elements. */
enum { FAR_ELEMENTS = 8 };

enum walk { WALK_FIXED, WALK_CONSECUTIVE, WALK_DESCRIBED, WALK_GAPS, WALK_FAR, WALK_IRREGULAR };

/* The stride of a descriptor's first dimension is nearly always 1, and GCC tests for that. */
static bool is_leading_stride(const struct symbol *symbol)
{
    struct value *value = symbol->is_stride ? value_plain(symbol->value) : NULL;
    int64_t dimension = 0;
    if (value && value->op == OP_LOAD && value->operands[0]->operands[0]->op == OP_ELEMENT)
        value_is_constant(value->operands[0]->operands[0]->operands[1], &dimension);
    return value && (value->op == OP_PHI || (value->op == OP_LOAD && dimension == 0));
}

/* The step along a loop while the index of the access's own loop stays where it is. */
static const struct poly *step_along(struct nest *nest, const struct access *access,
                                     const struct poly *offset, struct loop *loop)
{
    struct loop *own = access->value->block->loop;
    const struct poly *step = nest_step(nest, offset, loop),
                      *index = own != loop ? nest_rising_index(nest, own) : NULL;
    int64_t own_step;
    if (!index || !poly_is_constant(nest_step(nest, index, own), &own_step))
        return step;
    const struct poly *shift =
        poly_mul(nest->arena, nest_step(nest, offset, own), nest_step(nest, index, loop));
    return poly_sub(nest->arena, step, poly_divide_exactly(nest->arena, shift, own_step));
}

static enum walk walk_of(struct nest *nest, const struct access *access, struct loop *loop,
                         const struct poly **step)
{
    *step = NULL;
    if (access->value->op == OP_CALL || !access->offset || access_irregular_symbol(access))
        return WALK_IRREGULAR;
    if (access->object->fresh)
        return WALK_FIXED;
    for (const struct object *row = access->object; row->holder && row->base->varies;
         row = row->holder) {
        const struct poly *moves = step_along(nest, access, row->holder_offset, loop);
        if (!moves || moves->count)
            return WALK_FAR;
    }
    int64_t bytes, size = access->value->type->size;
    *step = step_along(nest, access, access->offset, loop);
    if (poly_is_constant(*step, &bytes))
        return !bytes                               ? WALK_FIXED
               : llabs(bytes) <= size               ? WALK_CONSECUTIVE
               : llabs(bytes) < FAR_ELEMENTS * size ? WALK_GAPS
                                                    : WALK_FAR;
    if (!*step)
        return WALK_IRREGULAR;
    for_each_symbol (symbol, *step)
        if (!is_leading_stride(symbol))
            return WALK_FAR;
    return WALK_DESCRIBED;
}

static int count_far(struct nest *nest, struct loop *inner, struct loop *along, int store_weight)
{
    int count = 0;
    const struct poly *step;
    list_each (access, nest->accesses)
        if (loop_defines(inner, (*access)->value) && (*access)->value->type->kind != TYPE_POINTER &&
            walk_of(nest, *access, along, &step) >= WALK_FAR)
            count += (*access)->writes ? store_weight : 1;
    return count;
}

static bool carries_only_counters(struct nest *nest)
{
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->kind != SCALAR_INDUCTION)
            return false;
    return true;
}

/* The loop around this one, if memory would be walked better with that one innermost. */
static struct nest *better_outer_loop(struct scalar_loop *loop)
{
    struct loop *outer = loop->loop->parent;
    if (!outer->source || outer->source->implicit || loop->source->implicit ||
        !nest_bound(loop->nest, loop->loop))
        return NULL;
    struct nest *nest = nest_of(loop->unit, outer);
    return nest_bound(nest, outer) && count_far(nest, loop->loop, outer, 2) <
                                          count_far(nest, loop->loop, loop->loop, 2)
               ? nest
               : NULL;
}

static enum answer interchange_is_legal(struct scalar_loop *loop, struct nest *outer)
{
    if (outer->loop->exits.count > 1 || loop->loop->exits.count > 1 ||
        outer->loop->children.count > 1 || !carries_only_counters(outer) ||
        !carries_only_counters(loop->nest))
        return ANSWER_UNKNOWN;
    return nest_can_interchange(outer, loop->loop);
}

/* A transposition jumps in either order. */
static bool interchange_cures(struct scalar_loop *loop, struct nest *outer, enum answer legal)
{
    return legal == ANSWER_YES && count_far(outer, loop->loop, outer->loop, 1) <
                                      count_far(outer, loop->loop, loop->loop, 1);
}

static void advise_interchange(struct scalar_loop *loop, struct finding *finding,
                               struct nest *outer, enum answer legal)
{
    struct place place = outer->loop->source->place;
    if (legal == ANSWER_NO) {
        finding_note(loop->arena, finding, place,
                     "this loop walks memory more nearly in order, but a dependence forbids "
                     "interchanging the two; "
                     "transpose the array instead");
    } else if (legal == ANSWER_UNKNOWN) {
        finding_note(
            loop->arena, finding, place,
            "this loop would walk memory more nearly in order as the inner one; that the two "
            "may be interchanged could not be proved");
    } else {
        list_each (dependence, nest_dependences(outer)->list)
            if (dependence->certainty == DEPENDENCE_ASSUMED)
                dependence_oblige(outer, dependence, &finding->obligations);
        finding_note(loop->arena, finding, place,
                     "interchange it with this loop, which walks memory in order; the interchange "
                     "is legal%s",
                     finding->obligations.count ? " under the stated assumptions" : "");
    }
}

static const char *jump_text(struct scalar_loop *loop, const struct access *access,
                             const struct poly *step)
{
    int64_t bytes, size = access->value->type->size;
    if (!step)
        return "to another row";
    if (poly_is_constant(step, &bytes))
        return size && bytes % size == 0
                   ? arena_format(loop->arena, "%lld elements", llabs(bytes / size))
                   : arena_format(loop->arena, "%lld bytes", llabs(bytes));
    const char *elements = spell_poly(
        loop->unit,
        poly_divide_exactly(loop->arena, step,
                            step->terms[step->count - 1].coefficient < 0 ? -size : size));
    bool is_fortrans = false;
    for_each_symbol (symbol, step)
        is_fortrans |= symbol->is_stride;
    return is_fortrans                    ? "a whole column"
           : !spelling_is_whole(elements) ? "far"
                                          : arena_format(loop->arena, "'%s' elements", elements);
}

static void report(struct scalar_loop *loop, const struct access *access, enum walk walk,
                   const struct poly *step)
{
    if (walk == WALK_DESCRIBED) {
        const char *array = spell_object(loop->unit, access->object);
        finding_note(loop->arena,
                     add_blocker(loop, "vec-stride", WEIGHT_GATHER, REMEDY_KNOWN,
                                 "the elements of '%s' might not be side by side", array),
                     access->value->place, "if they always are, declare '%s' 'contiguous'", array);
        return;
    }
    struct nest *outer = walk == WALK_FAR ? better_outer_loop(loop) : NULL;
    enum answer legal = outer ? interchange_is_legal(loop, outer) : ANSWER_NO;
    enum weight weight = legal == ANSWER_YES ? WEIGHT_INTERCHANGE
                         : walk == WALK_FAR  ? WEIGHT_STRIDE
                                             : WEIGHT_GATHER;
    struct finding *finding =
        add_blocker(loop, "vec-stride", weight, outer && interchange_cures(loop, outer, legal),
                    "'%s' jumps %s in each iteration", spell_access(loop->unit, access),
                    jump_text(loop, access, step));
    finding_note(loop->arena, finding, access->value->place,
                 "a vector would be %s one element at a time%s",
                 access->writes ? "stored" : "loaded",
                 loop->unit->language == LANGUAGE_FORTRAN && access->pointer->op == OP_ELEMENT
                     ? "; in Fortran the first subscript is the consecutive one"
                     : "");
    if (outer)
        advise_interchange(loop, finding, outer, legal);
    else if (access->pointer->op == OP_FIELD)
        finding_note(loop->arena, finding, access->value->place,
                     "an array for each member, instead of an array of records, would put them "
                     "side by side");
    else
        finding_note(loop->arena, finding, access->value->place,
                     "only a layout that puts these elements side by side helps");
}

static void check(struct scalar_loop *loop)
{
    const struct access *worst = NULL;
    const struct poly *worst_step = NULL;
    enum walk worst_walk = WALK_CONSECUTIVE;
    list_each (access, loop->nest->accesses) {
        const struct poly *step;
        enum walk walk = walk_of(loop->nest, *access, loop->loop, &step);
        if (walk != WALK_IRREGULAR &&
            (walk > worst_walk ||
             (worst && walk == worst_walk && (*access)->writes && !worst->writes))) {
            worst = *access;
            worst_walk = walk;
            worst_step = step;
        }
    }
    if (worst && (worst_walk == WALK_FAR ||
                  gcc_shows(loop, GROUPED_ACCESS | STRIDED_ACCESS | NOT_PROFITABLE)))
        report(loop, worst, worst_walk, worst_step);
}

/* The remedy makes another loop the inner one, so the length of this one says nothing. */
const struct rule rule_vec_stride = {.id = "vec-stride",
                                     .summary = "accesses far apart keep a loop scalar",
                                     .check_scalar_loop = check,
                                     .weigh = weigh_loop_body};
