/* Consecutive iterations that touch memory far apart, and whether the other loop order cures it. */
#include "analysis/ir/evidence.h"
#include "analysis/legality/reorder.h"
#include "analysis/profile/weigh.h"
#include "rules/vec/scalar_loop.h"

static int count_far(struct nest *nest, struct loop *inner, struct loop *along, int store_weight)
{
    int count = 0;
    const struct poly *step;
    list_each (access, nest->accesses)
        if (loop_defines(inner, (*access)->value) && (*access)->value->type->kind != TYPE_POINTER &&
            access_walk(nest, *access, along, &step) >= WALK_FAR)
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
    const struct reordering *better = loop_reordering(loop->check, loop->loop);
    loop->may_not_pay |= better != NULL; /* mem-order gives that advice */
    enum weight weight = legal == ANSWER_YES ? WEIGHT_INTERCHANGE
                         : walk == WALK_FAR  ? WEIGHT_STRIDE
                                             : WEIGHT_GATHER;
    struct finding *finding =
        add_blocker(loop, "vec-stride", weight, outer && interchange_cures(loop, outer, legal),
                    "'%s' jumps %s in each iteration", spell_access(loop->unit, access),
                    step_text(loop->unit, access, step));
    finding_note(loop->arena, finding, access->value->place,
                 "a vector would be %s one element at a time%s",
                 access->writes ? "stored" : "loaded",
                 loop->unit->language == LANGUAGE_FORTRAN && access->pointer->op == OP_ELEMENT
                     ? "; in Fortran the first subscript is the consecutive one"
                     : "");
    if (better && legal != ANSWER_YES)
        finding_note(loop->arena, finding, band_last(&better->order)->source->place,
                     "swap the loops so that this one is innermost: see mem-order");
    else if (outer)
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
        enum walk walk = access_walk(loop->nest, *access, loop->loop, &step);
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

const struct rule rule_vec_stride = {.id = "vec-stride",
                                     .summary = "accesses far apart keep a loop scalar",
                                     .check_scalar_loop = check,
                                     .weigh = weigh_loop_order};
