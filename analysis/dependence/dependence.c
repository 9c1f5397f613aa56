#include "analysis/dependence/clusters.h"
#include "analysis/dependence/overlap.h"
#include "analysis/ir/budget.h"
#include "analysis/symbolic/oblige.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"
#include "analysis/symbolic/wrap.h"

#include <stdlib.h>
#include <string.h>

/* LONG_LOOP is what "long enough" means. A loop with inner loops keeps only the first few
   dependences of an object that is already known to carry some, beyond those at one place. Once the
   solver has found many on an object, or costly ones in callees, as where a vector grows, further
   pairs are taken to depend. */
enum {
    MOST_ACCESSES = 20000,
    MOST_CLUSTERS = 2500,
    MOST_PAIRS = 1000000,
    MOST_EXACT_TESTS = 3000,
    LONG_LOOP = 64,
    ENOUGH_PER_OBJECT = 4,
    MOST_SOLVED_PER_OBJECT = 12,
    MOST_SPENT_ON_CALLEES = 500000,
    NARROWEST_ROW = 16
};

struct analysis {
    struct nest *nest;
    struct arena *arena;
    struct dependences *result;
    struct map seen, counts, solved;
    int exact_tests, pairs;
    int64_t spent_on_callees; /* on exact tests of their accesses that did not part them */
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
    *overlap = overlap_of(nest, a, b, order, 0);
    enum answer answer = solver_satisfiable(nest->unit, both(nest->arena, overlap));
    bool might_help = overlap->assumptions.count ||
                      (answer != ANSWER_NO &&
                       (overlap->parametric || overlap->approximate || overlap->irregular));
    if (!might_help || !(has_extents(a) || has_extents(b)))
        return answer;
    *overlap = overlap_of(nest, a, b, order, HELP_EXTENTS);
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

/* Whether they are fixed rows of one moving plane, as `box[p][0]` and `box[p][1]` are. */
static bool are_fellow_rows(const struct object *a, const struct object *b)
{
    return a->holder && a->holder == b->holder && a->holder->holder && a->holder->base->varies &&
           value_plain(a->pointer->operands[0])->op != OP_FIELD &&
           value_plain(b->pointer->operands[0])->op != OP_FIELD;
}

void dependence_oblige(struct nest *nest, const struct dependence *dependence,
                       obligation_list *list)
{
    const struct assumption *assumption = &dependence->assumption;
    const struct object *object = dependence->source->object;
    if (assumption->kind == ASSUME_NO_OVERLAP && !are_fellow_rows(object, dependence->sink->object))
        oblige_apart(nest, list, object, dependence->sink->object);
    else if (assumption->kind == ASSUME_NO_OVERLAP || assumption->kind == ASSUME_DISTINCT_ROWS)
        oblige(nest, list, OBLIGATION_DISTINCT_ROWS,
               OPERANDS(operand_of_object(nest, holder_of_rows(object))));
    else if (assumption->kind == ASSUME_STRIDE)
        oblige_inequality(nest, list, assumption->condition, assumption->nonzero);
    else if (assumption->kind == ASSUME_WITHIN_ROW)
        oblige(nest, list, OBLIGATION_WITHIN_ROW,
               OPERANDS(operand_of_poly(nest, assumption->condition),
                        operand_of_poly(nest, assumption->limit)));
    else
        oblige(nest, list,
               assumption->kind == ASSUME_RISING ? OBLIGATION_RISING : OBLIGATION_NO_REPEATS,
               OPERANDS(operand_of_value(nest, poly_as_symbol(assumption->condition)->value)));
}

static bool assumptions_equal(const struct assumption *a, const struct assumption *b)
{
    return a->kind == b->kind && a->nonzero == b->nonzero &&
           (!a->condition || poly_equal(a->condition, b->condition)) &&
           (!a->limit || poly_equal(a->limit, b->limit));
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

static void add_all_assumed(struct analysis *analysis, struct access *a, struct access *b,
                            const struct overlap *overlap)
{
    list_each (assumption, overlap->assumptions)
        add_assumed(analysis, a, b, *assumption);
}

static void add_relied_on(struct analysis *analysis, struct access *a, struct access *b,
                          const struct ranging *ranging)
{
    list_each (poly, ranging->positive)
        add_assumed(analysis, a, b,
                    (struct assumption){.kind = ASSUME_STRIDE,
                                        .condition = poly_offset(analysis->arena, *poly, -1)});
}

/* Whether an element is read and then written, as a tally or a bucket is. Its subscripts are then
   meant to repeat. */
static bool updates(const struct nest *nest, const struct access *access)
{
    bool is_read = false;
    list_each (other, nest->accesses) {
        if ((*other)->object != access->object || !poly_equal((*other)->offset, access->offset))
            continue;
        if ((*other)->writes)
            return is_read;
        is_read = true;
    }
    return false;
}

/* Tries the assumptions about data, the mildest first. */
static bool apart_by_data(struct analysis *analysis, struct access *source, struct access *sink,
                          const struct formula *order)
{
    static const unsigned helps[] = {HELP_EXTENTS, HELP_RISING, HELP_SHORT_ROWS, HELP_NO_REPEATS,
                                     HELP_SHORT_ROWS | HELP_NO_REPEATS};
    struct nest *nest = analysis->nest;
    bool has_rows =
        source->value->block->loop != nest->loop || sink->value->block->loop != nest->loop;
    if (!source->offset || !sink->offset)
        return false;
    for (int i = 0; i < COUNT_OF(helps); i++) {
        if ((helps[i] != HELP_NO_REPEATS && !has_rows) ||
            (helps[i] == HELP_EXTENTS && !has_extents(source)) ||
            (helps[i] & HELP_NO_REPEATS &&
             (!access_irregular_symbol(source) || updates(nest, source) || updates(nest, sink))))
            continue;
        struct overlap overlap = overlap_of(nest, source, sink, order, helps[i] | HELP_EXTENTS);
        if ((overlap.assumptions.count || helps[i] == HELP_EXTENTS) &&
            solver_satisfiable(nest->unit, both(nest->arena, &overlap)) == ANSWER_NO) {
            add_all_assumed(analysis, source, sink, &overlap);
            return true;
        }
    }
    return false;
}

/* Iterations that are far apart may meet only if a subscript has left its declared bounds. Old
   programs do that on purpose, so the sizes that would prevent it are stated if they can be. */
static bool apart_by_extents(struct analysis *analysis, struct access *source, struct access *sink,
                             const struct formula *order, const struct overlap *plain)
{
    struct nest *nest = analysis->nest;
    if (!has_extents(source) && !has_extents(sink))
        return false;
    struct overlap overlap = overlap_of(nest, source, sink, order, HELP_EXTENTS);
    struct assumption assumption = {.kind = ASSUME_STRIDE};
    if (solver_satisfiable(nest->unit, both(nest->arena, &overlap)) != ANSWER_NO ||
        solver_avoidable(nest->unit, plain->domain.formula, plain->meets, &assumption.condition) !=
            ANSWER_YES)
        return false;
    add_all_assumed(analysis, source, sink, &overlap);
    if (assumption.condition)
        add_assumed(analysis, source, sink, assumption);
    return true;
}

static const struct formula *sink_is_later(struct nest *nest)
{
    return formula_above(nest->arena, iterations_apart(nest), poly_constant(nest->arena, 0));
}

static void test_exactly(struct analysis *analysis, struct access *source, struct access *sink)
{
    struct nest *nest = analysis->nest;
    struct arena *arena = analysis->arena;
    const struct formula *order = sink_is_later(nest);
    const struct poly *condition = NULL;
    struct ranging ranging = {.nest = nest};
    struct overlap overlap;
    analysis->exact_tests++;
    enum answer answer = may_meet(nest, source, sink, order, &overlap);
    if (answer == ANSWER_NO) {
        add_all_assumed(analysis, source, sink, &overlap);
        return;
    }
    if (domain_rests_on_data(&overlap.domain) && apart_by_data(analysis, source, sink, order))
        return;
    struct dependence dependence = between(source, sink, DEPENDENCE_POSSIBLE);
    dependence.on_sizes = !overlap.irregular && source->offset && sink->offset;
    bool is_exact = answer == ANSWER_YES && !overlap.irregular && !overlap.approximate;
    if (is_exact && (!overlap.parametric || meets_for_all_parameters(nest, &overlap, &condition)) &&
        measure(nest, both(arena, &overlap), &dependence)) {
        if (dependence.distance > 1 && !overlap.parametric &&
            apart_by_extents(analysis, source, sink, order, &overlap))
            return;
        dependence.certainty = DEPENDENCE_PROVED;
    } else if (!overlap.assumptions.count &&
               limits_a_row(condition, nest_bound(nest, nest->loop))) {
        add_assumed(analysis, source, sink,
                    (struct assumption){.kind = ASSUME_STRIDE, .condition = condition});
        return;
    } else if (accesses_share_strides(nest, source, sink) &&
               rows_keep_apart(&ranging, source, sink)) {
        add_relied_on(analysis, source, sink, &ranging);
        return;
    } else {
        dependence.doubt = answer == ANSWER_UNKNOWN
                               ? "the subscripts are too complex to compare"
                               : doubt_about(nest->unit, source, sink, &overlap);
    }
    count_for(analysis->arena, &analysis->solved, source->object);
    add_found(analysis, dependence);
}

/* Whether the two name different rows of a declared array. */
static bool crosses_rows(struct nest *nest, const struct access *a, const struct access *b)
{
    if (!has_extents(a) || !has_extents(b))
        return false;
    struct value *left = value_plain(a->pointer), *right = value_plain(b->pointer);
    return left->op == OP_ELEMENT && right->op == OP_ELEMENT &&
           !poly_equal(nest_poly(nest, left->operands[0]), nest_poly(nest, right->operands[0]));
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
            : llabs(distance) >= NARROWEST_ROW / 2 ||
                  (llabs(distance) > 1 && crosses_rows(nest, a, b)))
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

static int64_t solving_left(struct nest *nest)
{
    return budget_left(nest->unit, nest->loop->function, EXPENSE_SOLVING);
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
    bool in_callees = a->value->inlined && b->value->inlined;
    if ((uintptr_t)map_get(&analysis->solved, (uintptr_t)a->object) >= MOST_SOLVED_PER_OBJECT ||
        (in_callees && analysis->spent_on_callees > MOST_SPENT_ON_CALLEES)) {
        add_untested(analysis, a, b);
        if (a != b)
            add_untested(analysis, b, a);
        return;
    }
    if (analysis->exact_tests > MOST_EXACT_TESTS) {
        analysis->result->incomplete = "it has too many subscripts to compare";
        return;
    }
    int found = analysis->result->list.count;
    int64_t left = solving_left(nest);
    test_exactly(analysis, a, b);
    if (a != b)
        test_exactly(analysis, b, a);
    if (in_callees && analysis->result->list.count > found &&
        list_last(analysis->result->list).certainty != DEPENDENCE_ASSUMED)
        analysis->spent_on_callees += left - solving_left(nest);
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

static bool clusters_are_apart(struct analysis *analysis, struct cluster *a, struct cluster *b)
{
    struct nest *nest = analysis->nest;
    struct overlap overlaps[2] = {0};
    if (analysis->exact_tests > MOST_EXACT_TESTS)
        return false;
    for (int turn = 0; turn < (a == b ? 1 : 2); turn++) {
        analysis->exact_tests++;
        if (may_meet(nest, turn ? &b->whole : &a->whole, turn ? &a->whole : &b->whole,
                     sink_is_later(nest), &overlaps[turn]) != ANSWER_NO)
            return false;
    }
    for (int turn = 0; turn < 2; turn++)
        add_all_assumed(analysis, a->members.items[0], b->members.items[0], &overlaps[turn]);
    return true;
}

static void test_clusters(struct analysis *analysis, struct cluster *a, struct cluster *b)
{
    if (!objects_are_kin(a->whole.object, b->whole.object)) {
        test_different_objects(analysis, a->members.items[0], b->members.items[0]);
        return;
    }
    bool in_callees = a->whole.value->inlined && b->whole.value->inlined;
    int64_t left = solving_left(analysis->nest);
    if (a->members.count + b->members.count > 2 &&
        !(in_callees && analysis->spent_on_callees > MOST_SPENT_ON_CALLEES) &&
        clusters_are_apart(analysis, a, b))
        return;
    analysis->spent_on_callees += in_callees ? left - solving_left(analysis->nest) : 0;
    analysis->pairs += a->members.count * b->members.count;
    if (analysis->pairs > MOST_PAIRS)
        analysis->result->incomplete = "it has too many subscripts to compare";
    for (int i = 0; i < a->members.count && !analysis->result->incomplete; i++)
        for (int j = a == b ? i : 0; j < b->members.count; j++)
            test_pair(analysis, a->members.items[i], b->members.items[j]);
}

/* The tests above take offsets for what their polynomials say. A fixed part that wraps does no harm
   if it is `shared` by all accesses to the object. */
static void test_wrapping(struct analysis *analysis, struct access *access, bool shared)
{
    struct nest *nest = analysis->nest;
    struct ranging ranging = {.nest = nest};
    if (range_excludes_wrapping(&ranging, access, shared)) {
        add_relied_on(analysis, access, access, &ranging);
    } else if (!access_irregular_symbol(access)) {
        struct dependence dependence = between(access, access, DEPENDENCE_POSSIBLE);
        dependence.doubt = "the subscript may wrap round";
        add_found(analysis, dependence);
    }
}

static void test_all_wrapping(struct analysis *analysis, const access_list *accesses)
{
    struct map mixed = {0};
    list_each (access, *accesses) {
        const struct object *object = (*access)->object;
        if (object->writes.count &&
            !wrap_is_alike(analysis->nest, (*access)->offset, object->writes.items[0]->offset))
            *map_at(analysis->arena, &mixed, (uintptr_t)object) = *access;
    }
    list_each (access, *accesses) {
        uintptr_t object = (uintptr_t)(*access)->object;
        if ((*access)->object->writes.count && !map_get(&analysis->counts, object))
            test_wrapping(analysis, *access, !map_get(&mixed, object));
    }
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
    access_list shared = {0};
    for (int i = 0; i < nest->accesses.count; i++)
        if (!nest->accesses.items[i]->object->fresh && !repeats_a_read(nest, i))
            list_push(nest->arena, shared, nest->accesses.items[i]);
    cluster_list clusters = clusters_of(nest, &shared);
    if (clusters.count > MOST_CLUSTERS)
        result->incomplete = "it has too many memory accesses to compare";
    for (int i = 0; i < clusters.count && !result->incomplete; i++)
        for (int j = i; j < clusters.count; j++)
            if (clusters.items[i]->whole.writes || clusters.items[j]->whole.writes)
                test_clusters(&analysis, clusters.items[i], clusters.items[j]);
    test_all_wrapping(&analysis, &shared);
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
        add_all_assumed(analysis, a, b, &overlap);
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
    if (a->object == b->object && !result.list.count) {
        test_wrapping(&analysis, a, wrap_is_alike(nest, a->offset, b->offset));
        test_wrapping(&analysis, b, wrap_is_alike(nest, a->offset, b->offset));
    }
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

struct dependences accesses_in_order(struct nest *nest, struct access *a, struct access *b,
                                     const struct formula *order)
{
    struct dependences result = {0};
    struct analysis analysis = {.nest = nest, .arena = nest->arena, .result = &result};
    if (objects_are_kin(a->object, b->object))
        test_in_order(&analysis, a, b, order, true);
    else
        test_different_objects(&analysis, a, b);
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
