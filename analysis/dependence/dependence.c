#include "analysis/dependence/overlap.h"
#include "analysis/symbolic/oblige.h"
#include "analysis/symbolic/spelling.h"

#include <stdlib.h>
#include <string.h>

/* LONG_LOOP is what "long enough" means. A loop with inner loops keeps only the first few
   dependences of an object that is already known to carry some, beyond those at one place. Once the
   solver has found many on an object, further pairs are taken to depend. */
enum {
    MOST_ACCESSES = 1500,
    MOST_EXACT_TESTS = 3000,
    LONG_LOOP = 64,
    ENOUGH_PER_OBJECT = 4,
    MOST_SOLVED_PER_OBJECT = 12,
    NARROWEST_ROW = 16
};

struct analysis {
    struct nest *nest;
    struct arena *arena;
    struct dependences *result;
    struct map seen, counts, solved;
    int exact_tests;
};

static const struct poly *iterations_apart(struct nest *nest)
{
    const struct poly *counter = poly_symbol(nest->arena, nest_counter(nest, nest->loop));
    return poly_sub(nest->arena, second_run(nest, counter), counter);
}

static const struct formula *both(struct arena *arena, const struct overlap *overlap)
{
    return formula_and(arena, overlap->domain.formula, overlap->meets);
}

static bool has_extents(const struct access *access)
{
    const struct value *part = access->offset ? value_plain(access->pointer) : NULL;
    for (; part && (part->op == OP_ELEMENT || part->op == OP_FIELD); part = part->operands[0])
        if (part->op == OP_ELEMENT &&
            (part->operand_count == 4 || (part->array->shape && part->array->shape->strides[1])))
            return true;
    return false;
}

/* Declared lengths are brought in only where the answer might depend on them. */
static enum answer may_meet(struct nest *nest, const struct access *a, const struct access *b,
                            const struct formula *order, struct overlap *overlap)
{
    *overlap = overlap_of(nest, a, b, order, false);
    enum answer answer = solver_satisfiable(nest->unit, both(nest->arena, overlap));
    bool might_help = overlap->assumptions.count ||
                      (answer != ANSWER_NO &&
                       (overlap->parametric || overlap->approximate || overlap->irregular));
    if (!might_help || !(has_extents(a) || has_extents(b)))
        return answer;
    *overlap = overlap_of(nest, a, b, order, true);
    return solver_satisfiable(nest->unit, both(nest->arena, overlap));
}

static struct dependence between(struct access *source, struct access *sink,
                                 enum certainty certainty)
{
    enum dependence_kind kind = !source->writes ? DEPENDENCE_ANTI
                                : sink->writes  ? DEPENDENCE_OUTPUT
                                                : DEPENDENCE_FLOW;
    return (struct dependence){
        .source = source, .sink = sink, .kind = kind, .certainty = certainty, .carried = true};
}

/* The array of pointers that must lead to separate memory. */
static const struct object *holder_of_rows(const struct object *object)
{
    while (object->holder->holder && poly_is_constant(object->holder_offset, NULL))
        object = object->holder;
    while (object->holder->holder && object->holder->base->varies)
        object = object->holder;
    return object->holder;
}

void dependence_oblige(struct nest *nest, const struct dependence *dependence,
                       obligation_list *list)
{
    const struct assumption *assumption = &dependence->assumption;
    const struct object *object = dependence->source->object;
    if (assumption->kind == ASSUME_NO_OVERLAP)
        oblige_apart(nest, list, object, dependence->sink->object);
    else if (assumption->kind == ASSUME_DISTINCT_ROWS)
        oblige(nest, list, OBLIGATION_DISTINCT_ROWS,
               OPERANDS(operand_of_object(nest, holder_of_rows(object))));
    else
        oblige_inequality(nest, list, assumption->condition, assumption->nonzero);
}

static bool assumptions_equal(const struct assumption *a, const struct assumption *b)
{
    return a->kind == b->kind && a->nonzero == b->nonzero &&
           (!a->condition || poly_equal(a->condition, b->condition));
}

static void add_assumed(struct analysis *analysis, struct access *a, struct access *b,
                        struct assumption assumption)
{
    list_each (known, analysis->result->list)
        if (known->certainty == DEPENDENCE_ASSUMED && known->source->object == a->object &&
            assumptions_equal(&known->assumption, &assumption))
            return;
    struct dependence dependence = between(a, b, DEPENDENCE_ASSUMED);
    dependence.assumption = assumption;
    list_push(analysis->arena, analysis->result->list, dependence);
}

bool dependence_is_at_one_place(const struct dependence *dependence)
{
    const struct access *a = dependence->source, *b = dependence->sink;
    return a->object == b->object && !a->object->base->varies && a->offset &&
           !poly_varies(a->offset) && !poly_varies(a->size) && poly_equal(a->offset, b->offset) &&
           poly_equal(a->size, b->size);
}

static void count_for(struct arena *arena, struct map *counts, const struct object *object)
{
    void **count = map_at(arena, counts, (uintptr_t)object);
    *count = (void *)((uintptr_t)*count + 1);
}

static void add_found(struct analysis *analysis, struct dependence dependence)
{
    if (!dependence_is_at_one_place(&dependence))
        count_for(analysis->arena, &analysis->counts, dependence.source->object);
    list_push(analysis->arena, analysis->result->list, dependence);
}

static const char *doubt_about(struct unit *unit, const struct access *a, const struct access *b,
                               const struct overlap *overlap)
{
    const struct access *vague = !a->offset ? a : !b->offset ? b : NULL;
    if (vague)
        return arena_format(unit->arena, "%s may touch any part of '%s'",
                            vague->value->op == OP_CALL ? "a call" : "an access",
                            spell_object(unit, vague->object));
    if (overlap->irregular && overlap->irregular->value)
        return arena_format(unit->arena, "the address depends on '%s', whose values are not known",
                            spell_value(unit, overlap->irregular->value));
    return overlap->approximate ? "the subscripts are not linear"
                                : "it depends on values that are not known here";
}

/* Sets a condition under which they never meet, if they do only for some parameters. */
static bool meets_for_all_parameters(struct nest *nest, const struct overlap *overlap,
                                     const struct poly **condition)
{
    struct arena *arena = nest->arena;
    const struct bound *bound = nest_bound(nest, nest->loop);
    const struct formula *context = overlap->domain.formula;
    if (bound && !poly_is_constant(bound->span, NULL))
        context = formula_and(
            arena, context,
            formula_above(arena, bound->span, poly_scale(arena, bound->step, LONG_LOOP)));
    return solver_avoidable(nest->unit, context, overlap->meets, condition) == ANSWER_NO;
}

/* Rows of a constant length that a variable bound must not exceed, as in a[i * 1024 + j]. */
static bool limits_a_row(const struct poly *condition, const struct bound *bound)
{
    return condition && condition->count == 2 && poly_constant_term(condition) >= NARROWEST_ROW &&
           !(bound && poly_has(bound->span, condition->terms[1].factors[0]));
}

/* Most dependences are between neighbours, which takes no search. */
static bool measure(struct nest *nest, const struct formula *meets, struct dependence *dependence)
{
    struct arena *arena = nest->arena;
    const struct poly *apart = iterations_apart(nest), *one = poly_constant(arena, 1);
    if (solver_satisfiable(
            nest->unit, formula_and(arena, meets, formula_equal(arena, apart, one))) != ANSWER_YES)
        return solver_minimum(nest->unit, meets, apart, &dependence->distance,
                              &dependence->uniform) == ANSWER_YES;
    dependence->distance = 1;
    dependence->uniform =
        solver_satisfiable(
            nest->unit, formula_and(arena, meets, formula_above(arena, apart, one))) == ANSWER_NO;
    return true;
}

static void test_exactly(struct analysis *analysis, struct access *source, struct access *sink)
{
    struct nest *nest = analysis->nest;
    struct arena *arena = analysis->arena;
    const struct poly *apart = iterations_apart(nest), *condition = NULL;
    struct overlap overlap;
    analysis->exact_tests++;
    enum answer answer = may_meet(nest, source, sink,
                                  formula_above(arena, apart, poly_constant(arena, 0)), &overlap);
    if (answer == ANSWER_NO) {
        list_each (assumption, overlap.assumptions)
            add_assumed(analysis, source, sink, *assumption);
        return;
    }
    struct dependence dependence = between(source, sink, DEPENDENCE_POSSIBLE);
    dependence.on_sizes = !overlap.irregular && source->offset && sink->offset;
    bool is_exact = answer == ANSWER_YES && !overlap.irregular && !overlap.approximate;
    if (is_exact && (!overlap.parametric || meets_for_all_parameters(nest, &overlap, &condition)) &&
        measure(nest, both(arena, &overlap), &dependence)) {
        dependence.certainty = DEPENDENCE_PROVED;
    } else if (!overlap.assumptions.count &&
               limits_a_row(condition, nest_bound(nest, nest->loop))) {
        add_assumed(analysis, source, sink,
                    (struct assumption){.kind = ASSUME_STRIDE, .condition = condition});
        return;
    } else {
        dependence.doubt = answer == ANSWER_UNKNOWN
                               ? "the subscripts are too complex to compare"
                               : doubt_about(nest->unit, source, sink, &overlap);
    }
    count_for(analysis->arena, &analysis->solved, source->object);
    add_found(analysis, dependence);
}

/* Settles two accesses that move together, by a constant step, with this loop alone. */
static bool test_in_step(struct analysis *analysis, struct access *a, struct access *b)
{
    struct nest *nest = analysis->nest;
    struct arena *arena = analysis->arena;
    struct symbol *counter = nest_counter(nest, nest->loop);
    int64_t step, gap, size, trips = INT64_MAX;
    if (a->object != b->object || a->object->base->varies ||
        !poly_is_constant(poly_sub(arena, a->offset, b->offset), &gap) ||
        !poly_is_constant(poly_coefficient(arena, a->offset, counter), &step) ||
        poly_varies(poly_without(arena, a->offset, counter)) || !poly_equal(a->size, b->size) ||
        !poly_is_constant(a->size, &size) || size <= 0 || step % size || gap % size)
        return false;
    if (step ? !gap || gap % step : gap)
        return true;
    if (!loop_always_runs(nest->loop, a->value->block) ||
        !loop_always_runs(nest->loop, b->value->block))
        return false;
    const struct bound *bound = nest_bound(nest, nest->loop);
    int64_t distance = step ? gap / step : 1;
    /* Over a long distance, the bounds or the declared lengths may well keep them apart. */
    if (bound && poly_is_constant(bound->span, NULL)
            ? !poly_is_constant(bound->trips, &trips) || trips <= llabs(distance)
            : llabs(distance) >= NARROWEST_ROW / 2)
        return false;
    for (int turn = 0; turn < (step || a == b ? 1 : 2); turn++) {
        bool forward = (distance > 0) != turn;
        struct dependence dependence = between(forward ? a : b, forward ? b : a, DEPENDENCE_PROVED);
        dependence.distance = llabs(distance);
        dependence.uniform = step;
        add_found(analysis, dependence);
    }
    return true;
}

static void test_different_objects(struct analysis *analysis, struct access *a, struct access *b)
{
    struct unit *unit = analysis->nest->unit;
    bool in_order = a->object->base->id < b->object->base->id;
    const struct object *key[] = {in_order ? a->object : b->object,
                                  in_order ? b->object : a->object};
    if (map_get_bytes(&analysis->seen, key, sizeof key) ||
        !accesses_may_alias(analysis->nest, a, b))
        return;
    *map_at_bytes(analysis->arena, &analysis->seen, key, sizeof key) = a;
    struct dependence dependence =
        between(a->writes ? a : b, a->writes ? b : a, DEPENDENCE_ASSUMED);
    bool is_merge = (a->object->kind == OBJECT_UNKNOWN && a->object->base->varies) ||
                    (b->object->kind == OBJECT_UNKNOWN && b->object->base->varies);
    if (is_merge || values_match(a->object->pointer, b->object->pointer)) {
        dependence.certainty = DEPENDENCE_POSSIBLE;
        dependence.doubt = arena_format(analysis->arena, "'%s' and '%s' may be the same memory",
                                        spell_object(unit, dependence.source->object),
                                        spell_object(unit, dependence.sink->object));
    }
    list_push(analysis->arena, analysis->result->list, dependence);
}

static void add_untested(struct analysis *analysis, struct access *source, struct access *sink)
{
    struct dependence dependence = between(source, sink, DEPENDENCE_POSSIBLE);
    dependence.doubt = "it has too many dependences to tell them all";
    add_found(analysis, dependence);
}

static void test_pair(struct analysis *analysis, struct access *a, struct access *b)
{
    struct nest *nest = analysis->nest;
    if (!objects_are_kin(a->object, b->object)) {
        test_different_objects(analysis, a, b);
        return;
    }
    bool has_enough =
        nest->loop->children.count && a->object == b->object &&
        (uintptr_t)map_get(&analysis->counts, (uintptr_t)a->object) >= ENOUGH_PER_OBJECT;
    if (has_enough || (a->object == b->object && accesses_plainly_apart(nest, a, b)) ||
        test_in_step(analysis, a, b))
        return;
    if ((uintptr_t)map_get(&analysis->solved, (uintptr_t)a->object) >= MOST_SOLVED_PER_OBJECT) {
        add_untested(analysis, a, b);
        if (a != b)
            add_untested(analysis, b, a);
        return;
    }
    if (analysis->exact_tests > MOST_EXACT_TESTS) {
        analysis->result->incomplete = "it has too many subscripts to compare";
        return;
    }
    test_exactly(analysis, a, b);
    if (a != b)
        test_exactly(analysis, b, a);
}

/* A read that repeats an earlier one in its block, with no write between, adds nothing. */
static bool repeats_a_read(const struct nest *nest, int index)
{
    const struct access *read = nest->accesses.items[index];
    while (!read->writes && index-- > 0) {
        const struct access *earlier = nest->accesses.items[index];
        if (earlier->writes || earlier->value->block != read->value->block)
            break;
        if (earlier->object == read->object && earlier->type == read->type &&
            poly_equal(earlier->offset, read->offset))
            return true;
    }
    return false;
}

const struct dependences *nest_dependences(struct nest *nest)
{
    if (nest->dependences)
        return nest->dependences;
    struct dependences *result = nest->dependences = arena_new(nest->arena, struct dependences);
    if (nest->loop->irreducible || nest->loop->function->irregular)
        result->incomplete = "its control flow is irreducible";
    else if (nest->accesses.count > MOST_ACCESSES)
        result->incomplete = "it has too many memory accesses to compare";
    if (result->incomplete)
        return result;

    struct analysis analysis = {.nest = nest, .arena = nest->arena, .result = result};
    LIST(struct access *) shared = {0};
    for (int i = 0; i < nest->accesses.count; i++)
        if (!nest->accesses.items[i]->object->fresh && !repeats_a_read(nest, i))
            list_push(nest->arena, shared, nest->accesses.items[i]);
    for (int i = 0; i < shared.count; i++)
        for (int j = i; j < shared.count; j++)
            if (shared.items[i]->writes || shared.items[j]->writes)
                test_pair(&analysis, shared.items[i], shared.items[j]);
    return result;
}

static enum answer meet_in_order(struct nest *nest, struct access *a, struct access *b,
                                 const struct formula *order)
{
    if (a->object == b->object && accesses_plainly_apart(nest, a, b))
        return ANSWER_NO;
    struct overlap overlap;
    enum answer answer = may_meet(nest, a, b, order, &overlap);
    return answer == ANSWER_YES && (overlap.irregular || overlap.approximate) ? ANSWER_UNKNOWN
                                                                              : answer;
}

enum answer accesses_meet_in_iteration(struct nest *nest, struct access *a, struct access *b)
{
    struct arena *arena = nest->arena;
    if (!objects_are_kin(a->object, b->object))
        return accesses_may_alias(nest, a, b) ? ANSWER_UNKNOWN : ANSWER_NO;
    int64_t gap, size;
    bool directly_inside =
        a->value->block->loop == nest->loop && b->value->block->loop == nest->loop;
    if (directly_inside && a->object == b->object &&
        poly_is_constant(poly_sub(arena, a->offset, b->offset), &gap) &&
        poly_equal(a->size, b->size) && poly_is_constant(a->size, &size))
        return llabs(gap) < size ? ANSWER_YES : ANSWER_NO;
    return meet_in_order(nest, a, b,
                         formula_equal(arena, iterations_apart(nest), poly_constant(arena, 0)));
}

enum answer nest_can_interchange(struct nest *nest, struct loop *inner)
{
    struct arena *arena = nest->arena;
    const struct dependences *dependences = nest_dependences(nest);
    const struct poly *index = nest_rising_index(nest, inner);
    if (!index || dependences->incomplete || nest->opaque.count)
        return ANSWER_UNKNOWN;
    list_each (access, nest->accesses)
        if ((*access)->writes &&
            ((*access)->object->fresh || !loop_contains(inner, (*access)->value->block)))
            return ANSWER_UNKNOWN;
    const struct formula *reversed =
        formula_and(arena, formula_above(arena, iterations_apart(nest), poly_constant(arena, 0)),
                    formula_above(arena, index, second_run(nest, index)));
    list_each (a, nest->accesses) {
        list_each (b, nest->accesses) {
            if ((!(*a)->writes && !(*b)->writes) || !objects_are_kin((*a)->object, (*b)->object))
                continue;
            bool inside = loop_contains(inner, (*a)->value->block) &&
                          loop_contains(inner, (*b)->value->block);
            enum answer meet = meet_in_order(nest, *a, *b, inside ? reversed : NULL);
            if (meet != ANSWER_NO)
                return meet == ANSWER_YES && inside ? ANSWER_NO : ANSWER_UNKNOWN;
        }
    }
    list_each (dependence, dependences->list)
        if (dependence->certainty == DEPENDENCE_POSSIBLE &&
            !objects_are_kin(dependence->source->object, dependence->sink->object))
            return ANSWER_UNKNOWN;
    return ANSWER_YES;
}

static void test_in_order(struct analysis *analysis, struct access *a, struct access *b,
                          const struct formula *order, bool carried)
{
    struct overlap overlap = {0};
    bool apart = a->object == b->object && accesses_plainly_apart(analysis->nest, a, b);
    if (apart || may_meet(analysis->nest, a, b, order, &overlap) == ANSWER_NO) {
        list_each (assumption, overlap.assumptions)
            add_assumed(analysis, a, b, *assumption);
        return;
    }
    struct dependence dependence = between(a, b, DEPENDENCE_POSSIBLE);
    dependence.carried = carried;
    add_found(analysis, dependence);
}

struct dependences accesses_dependences(struct nest *nest, struct access *a, struct access *b)
{
    struct arena *arena = nest->arena;
    struct dependences result = {0};
    struct analysis analysis = {.nest = nest, .arena = arena, .result = &result};
    test_pair(&analysis, a, b);
    struct dependence within = between(a, b, DEPENDENCE_POSSIBLE);
    within.carried = false;
    if (!objects_are_kin(a->object, b->object)) {
        if (result.list.count && result.list.items[0].certainty == DEPENDENCE_POSSIBLE) {
            result.list.items[0] = within;
            add_found(&analysis, between(a, b, DEPENDENCE_POSSIBLE));
            add_found(&analysis, between(b, a, DEPENDENCE_POSSIBLE));
        }
    } else if (a->object != b->object || nest->loop->children.count ||
               !poly_is_constant(poly_sub(arena, a->offset, b->offset), NULL)) {
        if (a != b)
            test_in_order(&analysis, a, b,
                          formula_equal(arena, iterations_apart(nest), poly_constant(arena, 0)),
                          false);
    } else if (a != b && accesses_meet_in_iteration(nest, a, b) != ANSWER_NO) {
        add_found(&analysis, within);
    }
    return result;
}

struct dependences accesses_reversed(struct nest *nest, struct loop *inner, struct access *a,
                                     struct access *b)
{
    struct arena *arena = nest->arena;
    struct dependences result = {0};
    struct analysis analysis = {.nest = nest, .arena = arena, .result = &result};
    const struct poly *index = nest_rising_index(nest, inner);
    if (!objects_are_kin(a->object, b->object))
        test_different_objects(&analysis, a, b);
    else if (!index)
        add_found(&analysis, between(a, b, DEPENDENCE_POSSIBLE));
    else
        test_in_order(
            &analysis, a, b,
            formula_and(arena,
                        formula_above(arena, iterations_apart(nest), poly_constant(arena, 0)),
                        formula_above(arena, index, second_run(nest, index))),
            true);
    return result;
}
