#include "analysis/dependence/band.h"

#include "analysis/dependence/scalars.h"
#include "analysis/library/library.h"
#include "analysis/symbolic/domain.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/wrap.h"

enum { MOST_ACCESSES = 160 };

static bool is_counted(struct unit *unit, struct loop *loop)
{
    if (!loop->source || !loop->source->place.file || loop->exits.count != 1 || loop->irreducible)
        return false;
    struct nest *nest = nest_of(unit, loop);
    const struct bound *bound = nest_bound(nest, loop);
    return bound && bound->tests_first && nest_rising_index(nest, loop);
}

struct band band_ending_in(struct unit *unit, struct loop *loop)
{
    struct band band = {0};
    for (struct loop *outer = loop; band.count < DEEPEST_BAND && outer->parent &&
                                    outer->inlined == loop->inlined && is_counted(unit, outer);
         outer = outer->parent)
        band.count++;
    for (int i = band.count - 1; i >= 0; i--, loop = loop->parent)
        band.loops[i] = loop;
    return band;
}

struct band band_from(const struct band *band, int first)
{
    struct band rest = {band->count - first, {0}};
    for (int i = 0; i < rest.count; i++)
        rest.loops[i] = band->loops[first + i];
    return rest;
}

static struct value *counter_phi(struct unit *unit, struct loop *loop)
{
    struct nest *nest = nest_of(unit, loop);
    const struct bound *bound = nest_bound(nest, loop);
    list_each (scalar, nest_scalars(nest)->list)
        if (bound && scalar->kind == SCALAR_INDUCTION &&
            value_depends_on(nest, bound->test, scalar->phi))
            return scalar->phi;
    return NULL;
}

const struct variable *loop_index(struct unit *unit, struct loop *loop)
{
    const struct value *phi = counter_phi(unit, loop);
    return phi && phi->variable && phi->variable->name && !phi->variable->artificial ? phi->variable
                                                                                     : NULL;
}

/* The position of the innermost loop of the band around the block. */
static int level_of(const struct band *band, const struct block *block)
{
    int level = band->count - 1;
    while (level >= 0 && !loop_contains(band->loops[level], block))
        level--;
    return level;
}

/* The parts are numbered in the order of the text, with 0 for the last loop's body. */
static int part_of(const struct band *band, const struct block *block)
{
    int level = level_of(band, block), distance = band->count - 1 - level;
    return distance && block->id < band->loops[level + 1]->header->id ? -distance : distance;
}

static int position_in(const struct band *order, const struct loop *loop)
{
    int position = 0;
    while (order->loops[position] != loop)
        position++;
    return position;
}

static bool is_plain_code(struct nest *nest)
{
    if (nest->opaque.count || nest->accesses.count > MOST_ACCESSES ||
        nest->loop->function->irregular)
        return false;
    for_each_value (value, nest->loop->blocks)
        if (value->is_volatile || value->is_atomic ||
            (value->op == OP_CONSTRUCT && value->block->construct->kind != CONSTRUCT_SIMD))
            return false;
    return true;
}

/* False if there is a dependence that no assumption removes. */
static bool only_assumes(struct motion *motion, struct dependences dependences)
{
    list_each (dependence, dependences.list) {
        if (dependence->certainty != DEPENDENCE_ASSUMED)
            return false;
        list_push(motion->nest->arena, motion->assumed, *dependence);
    }
    return !dependences.incomplete;
}

/* The two runs share the iterations of the loops outside that level, and the second is later there.
 */
static const struct formula *carried_at(struct nest *nest, const struct band *band, int level)
{
    struct arena *arena = nest->arena;
    const struct formula *formula = NULL;
    for (int i = 0; i <= level; i++) {
        const struct poly *counter = poly_symbol(arena, nest_counter(nest, band->loops[i])),
                          *later = second_run(nest, counter);
        formula = formula_and(arena, formula,
                              i < level ? formula_equal(arena, later, counter)
                                        : formula_above(arena, later, counter));
    }
    return formula;
}

/* Whether `a` stays before `b` wherever it runs first and they touch the same bytes. */
static bool keeps_order(struct motion *motion, const struct band *band, const struct band *order,
                        struct access *a, struct access *b)
{
    struct nest *nest = motion->nest;
    const struct block *from = a->value->block, *to = b->value->block;
    if (!objects_are_kin(a->object, b->object))
        return only_assumes(motion, accesses_in_order(nest, a, b, NULL));
    if (part_of(band, from) > part_of(band, to)) {
        for (int level = 0; level <= level_of(band, from) && level <= level_of(band, to); level++)
            if (!only_assumes(motion, accesses_in_order(nest, a, b, carried_at(nest, band, level))))
                return false;
        return true;
    }
    for (int outer = 0; !part_of(band, from) && !part_of(band, to) && outer < band->count; outer++)
        for (int inner = outer + 1; inner < band->count; inner++) {
            if (order &&
                position_in(order, band->loops[outer]) < position_in(order, band->loops[inner]))
                continue;
            const struct poly *index = nest_rising_index(nest, band->loops[inner]);
            if (!index)
                return false;
            const struct formula *reversed =
                formula_and(nest->arena, carried_at(nest, band, outer),
                            formula_above(nest->arena, index, second_run(nest, index)));
            if (!only_assumes(motion, accesses_in_order(nest, a, b, reversed)))
                return false;
        }
    return true;
}

/* Whether all that the nest does to that place is to add to it, in one statement. */
static bool is_total(struct motion *motion, const struct access *access)
{
    struct nest *nest = motion->nest;
    const struct object *object = access->object;
    if (object->writes.count != 1 || object->base->varies)
        return false;
    const struct access *store = object->writes.items[0];
    enum op op;
    struct value *load =
        store->value->op == OP_STORE && store->offset && !poly_varies(store->offset)
            ? store_accumulates(nest, store->value, &op)
            : NULL;
    if (!load || (access != store && access->value != load))
        return false;
    motion->licences |= type_is_floating(load->type) ? LICENCE_REORDER : 0;
    return true;
}

/* Subscripts were taken for what their polynomials say. */
static bool excludes_wrapping(struct motion *motion, struct access *access)
{
    struct nest *nest = motion->nest;
    if (!access->object->writes.count || !access->offset)
        return true;
    bool shared = true;
    list_each (other, nest->accesses)
        if ((*other)->object == access->object)
            shared &= wrap_is_alike(nest, access->offset, (*other)->offset);
    struct ranging ranging = {.nest = nest};
    if (!range_excludes_wrapping(&ranging, access, shared))
        return false;
    list_each (poly, ranging.positive)
        list_push(
            nest->arena, motion->assumed,
            (struct dependence){.source = access,
                                .sink = access,
                                .certainty = DEPENDENCE_ASSUMED,
                                .assumption = {.kind = ASSUME_STRIDE,
                                               .condition = poly_offset(nest->arena, *poly, -1)}});
    return true;
}

static bool memory_allows(struct motion *motion, const struct band *band, const struct band *order)
{
    struct nest *nest = motion->nest;
    list_each (a, nest->accesses) {
        bool is_outside = part_of(band, (*a)->value->block);
        motion->splits |= is_outside && (*a)->writes;
        motion->tangled |= is_outside && (*a)->object->fresh;
        if ((*a)->object->fresh) {
            const struct variable *variable = (*a)->object->variable;
            motion->tangled |= !variable || !loop_declares(band_last(band), variable);
            continue;
        }
        if (!excludes_wrapping(motion, *a))
            return false;
        list_each (b, nest->accesses)
            if (((*a)->writes || (*b)->writes) && !(*b)->object->fresh &&
                !((*a)->object == (*b)->object && is_total(motion, *a) && is_total(motion, *b)) &&
                !keeps_order(motion, band, order, *a, *b))
                return false;
    }
    return true;
}

static bool is_carried_by(struct unit *unit, struct loop *loop, const struct variable *variable)
{
    list_each (scalar, nest_scalars(nest_of(unit, loop))->list)
        if (scalar->phi->variable == variable)
            return true;
    return false;
}

static bool is_index(struct unit *unit, const struct band *band, const struct variable *variable)
{
    for (int i = 0; i < band->count; i++)
        if (loop_index(unit, band->loops[i]) == variable)
            return true;
    return false;
}

static void expand(struct motion *motion, const struct band *band, const struct variable *variable)
{
    if (!variable || !variable->name || variable->artificial ||
        is_index(motion->nest->unit, band, variable))
        return;
    list_each (known, motion->expanded)
        if (*known == variable)
            return;
    list_push(motion->nest->arena, motion->expanded, variable);
}

/* What the outermost loop carries must not mind the order. The rest gets a copy for each of its
   iterations. */
static bool scalars_allow(struct motion *motion, const struct band *band)
{
    struct unit *unit = motion->nest->unit;
    for (int i = 0; i < band->count; i++)
        list_each (scalar, nest_scalars(nest_of(unit, band->loops[i]))->list) {
            const struct variable *variable = scalar->phi->variable;
            if (scalar->kind == SCALAR_INDUCTION)
                motion->tangled |= scalar->phi != counter_phi(unit, band->loops[i]);
            else if (i && !(variable && is_carried_by(unit, band->loops[0], variable)))
                expand(motion, band, variable);
            else if (scalar->kind == SCALAR_REDUCTION && !scalar_uses_functor(scalar))
                motion->licences |= type_is_floating(scalar->phi->type) ? LICENCE_REORDER : 0;
            else if (scalar->kind == SCALAR_LAST_VALUE && !scalar->conditional && !scalar->follows)
                motion->tangled = true;
            else
                return false;
        }
    return true;
}

/* Whether code after the nest reads it, other than as the result of a reduction. */
static bool is_left_over(struct unit *unit, const struct band *band, const struct value *value)
{
    list_each (scalar, nest_scalars(nest_of(unit, band->loops[0]))->list)
        if (scalar->phi == value && scalar->kind == SCALAR_REDUCTION)
            return false;
    list_each (user, value->users)
        if (!loop_defines(band->loops[0], *user))
            return true;
    return false;
}

static void find_shared_values(struct motion *motion, const struct band *band)
{
    const struct flags *flags = &band->loops[0]->function->flags;
    struct unit *unit = motion->nest->unit;
    for_each_value (value, band->loops[0]->blocks) {
        const struct library_function *row =
            value->op == OP_CALL ? library_find(value->function) : NULL;
        if (row && row->state & USE_SETS_ERRNO && flags->errno_math)
            motion->licences |= LICENCE_ERRNO;
        /* gfortran always offers the vector forms, and C with -ffast-math. */
        if (row && row->vector >= VECTOR_LIBMVEC &&
            (unit->language == LANGUAGE_FORTRAN || flags->associative_math))
            motion->licences |= LICENCE_LIBMVEC;
        /* For C, `paradvise fix` looks closer at which products are fused. */
        if (unit->language == LANGUAGE_FORTRAN && flags->has_fma && flags->contracts &&
            (value->op == OP_MUL || value->op == OP_CALL) && type_is_floating(value->type))
            motion->licences |= LICENCE_ROUNDING;
        motion->tangled |= is_left_over(unit, band, value);
        if ((value->op != OP_ASSIGN && value->op != OP_PHI) || !value->variable)
            continue;
        int part = part_of(band, value->block);
        bool is_carried = is_carried_by(unit, band->loops[0], value->variable);
        motion->splits |= part && value->op == OP_ASSIGN && value->variable->name &&
                          !value->variable->artificial && !is_index(unit, band, value->variable);
        list_each (user, value->users)
            if (!is_carried && loop_defines(band->loops[0], *user) &&
                part_of(band, (*user)->block) != part)
                expand(motion, band, value->variable);
    }
}

/* A bound that comes from data cannot be turned round. */
static bool bounds_allow(struct motion *motion, const struct band *band)
{
    struct nest *nest = motion->nest;
    for (int i = 1; i < band->count; i++) {
        struct loop *loop = band->loops[i];
        const struct bound *bound = nest_bound(nest, loop);
        const struct poly *index = nest_rising_index(nest, loop);
        if (!bound || !index || poly_varies(bound->step))
            return false;
        const struct poly *ends[] = {bound->span,
                                     poly_without(nest->arena, index, nest_counter(nest, loop))};
        for (int end = 0; end < COUNT_OF(ends); end++) {
            if (!ends[end])
                return false;
            for_each_symbol (symbol, ends[end])
                if (symbol->varies && symbol->kind != SYMBOL_COUNTER)
                    return false;
            motion->triangular |= poly_varies(ends[end]);
        }
        motion->guarded |= !loop_always_runs(band->loops[i - 1], loop->header);
    }
    return true;
}

struct motion band_motion(struct unit *unit, const struct band *band, const struct band *order)
{
    struct motion motion = {.nest = nest_of(unit, band->loops[0])};
    motion.legal = is_plain_code(motion.nest) && bounds_allow(&motion, band) &&
                   scalars_allow(&motion, band) && memory_allows(&motion, band, order);
    if (motion.legal)
        find_shared_values(&motion, band);
    return motion;
}

/* Whether the second loop needs nothing that the first has only once it ends. */
static bool takes_no_result(const struct loop *first, const struct loop *second)
{
    for_each_value (value, second->blocks)
        for (int i = 0; i < value->operand_count; i++) {
            struct value *operand = value->operands[i];
            if (operand->block && operand->id >= first->header->values.items[0]->id &&
                !loop_defines(second, operand) &&
                (loop_defines(first, operand) || type_is_floating(operand->type)) &&
                value_plain(operand)->op != OP_CONSTANT)
                return false;
        }
    return true;
}

struct motion fusion_motion(struct unit *unit, struct loop *first, struct loop *second)
{
    struct nest *nest = nest_of(unit, first->parent);
    struct arena *arena = nest->arena;
    struct motion motion = {.nest = nest};
    if (!is_plain_code(nest_of(unit, first)) || !is_plain_code(nest_of(unit, second)) ||
        !takes_no_result(first, second))
        return motion;
    const struct formula *overtakes =
        formula_above(arena, poly_symbol(arena, nest_counter(nest, first)),
                      second_run(nest, poly_symbol(arena, nest_counter(nest, second))));
    if (first->parent->parent) {
        const struct poly *outer = poly_symbol(arena, nest_counter(nest, first->parent));
        overtakes =
            formula_and(arena, overtakes, formula_equal(arena, outer, second_run(nest, outer)));
    }
    list_each (a, nest->accesses) {
        if (!loop_defines(first, (*a)->value))
            continue;
        list_each (b, nest->accesses)
            if (loop_defines(second, (*b)->value) && ((*a)->writes || (*b)->writes) &&
                !(excludes_wrapping(&motion, *a) && excludes_wrapping(&motion, *b) &&
                  only_assumes(&motion, accesses_in_order(nest, *a, *b, overtakes))))
                return motion;
    }
    motion.legal = true;
    return motion;
}
