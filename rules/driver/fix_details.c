/* Lists the answers of dependence.h and scalars.h, for a loop whose every call and exit is of a
   kind that they cover in full. */
#include "rules/driver/fix_details.h"

#include "analysis/dependence/dependence.h"
#include "analysis/dependence/scalars.h"
#include "analysis/library/library.h"
#include "rules/check.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ACCESSES = 128 };

struct exporter {
    struct nest *nest;
    struct loop_evidence *evidence;
};

static int access_number(const struct nest *nest, const struct access *access)
{
    int number = 0;
    while (nest->accesses.items[number] != access)
        number++;
    return number;
}

/* That of its first access. */
static int object_number(const struct nest *nest, const struct object *object)
{
    int number = 0;
    while (nest->accesses.items[number]->object != object)
        number++;
    return number;
}

/* A patch follows variables by their names in the text, so each must be changed by name only. */
static bool changes_unseen(const struct loop *loop, const struct value *value)
{
    const struct variable *variable = value->variable;
    return value->op == OP_ASSIGN && !variable->artificial && !loop_declares(loop, variable) &&
           (variable->address_taken || variable->type->kind == TYPE_RECORD ||
            variable->type->kind == TYPE_ARRAY);
}

static unsigned state_used(const struct value *value)
{
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return row ? row->state : 0;
}

/* The accesses of a function that was not inlined do not say whether it stops, or sets errno. */
static bool is_known_call(const struct value *call)
{
    const struct library_function *row = library_find(call->function);
    if (!row)
        return call->function && call->function->is_const;
    return (row->kind == LIBRARY_MATH || row->kind == LIBRARY_MEMORY) &&
           !(row->traits & (TRAIT_FAILS | TRAIT_STOPS | TRAIT_THROWS)) &&
           !(row->state & ~(USE_SETS_ERRNO | USE_READS_LOCALE | USE_READS_CTYPE));
}

static enum opacity opacity_of(struct nest *nest, const char **variable)
{
    const struct loop *loop = nest->loop;
    if (nest->opaque.count)
        return OPACITY_CALL;
    if (loop->exits.count != 1)
        return OPACITY_EXITS;
    if (nest->accesses.count > MAX_ACCESSES)
        return OPACITY_SIZE;
    for_each_value (value, loop->blocks) {
        if (value->is_volatile || value->is_atomic || value->op == OP_CONSTRUCT)
            return OPACITY_ORDERED;
        if (value->op == OP_CALL && !is_known_call(value))
            return OPACITY_CALL;
        if (changes_unseen(loop, value)) {
            *variable = value->variable->name;
            return OPACITY_ALIASED;
        }
    }
    list_each (access, nest->accesses) {
        struct place place = value_outer_place((*access)->value);
        if ((*access)->object->fresh)
            return OPACITY_FRESH;
        if (!place.file || !place.column || strcmp(place.file, loop->source->place.file) != 0)
            return OPACITY_UNPLACED;
    }
    return loop->irreducible || loop->function->irregular ? OPACITY_IRREGULAR : OPACITY_NONE;
}

static bool stays_within(const struct poly *pace, const struct poly *size)
{
    int64_t step, bytes = 0;
    return poly_is_constant(pace, &step) && (!size || poly_is_constant(size, &bytes)) &&
           llabs(step) <= bytes;
}

/* Whether fewer accesses would jump through memory with the nest's loop innermost. In a triangle
   the inner index moves with the outer one, which it then no longer does. */
static bool gains_by_interchange(struct nest *nest, struct loop *inner)
{
    const struct bound *bound = nest_bound(nest, inner);
    const struct poly *index = bound ? nest_poly(nest, bound->test->operands[0]) : NULL;
    int64_t own_step, drift;
    if (!index || !poly_is_constant(nest_step(nest, index, inner), &own_step) || own_step == 0 ||
        !poly_is_constant(nest_step(nest, index, nest->loop), &drift))
        return false;
    int gain = 0;
    list_each (slot, nest->accesses) {
        const struct access *access = *slot;
        if (!access->offset || !loop_contains(inner, access->value->block))
            continue;
        const struct poly *along = nest_step(nest, access->offset, inner);
        const struct poly *across =
            poly_sub(nest->arena, nest_step(nest, access->offset, nest->loop),
                     poly_scale(nest->arena, along, drift / own_step));
        const struct poly *base = poly_symbol(nest->arena, access->object->base);
        bool changes_row = nest_varies_in(nest, base, inner);
        if (changes_row || !access->object->base->varies)
            gain += stays_within(across, access->size) -
                    (!changes_row && stays_within(along, access->size));
        else
            gain--;
    }
    return gain > 0;
}

static void add_proviso(struct exporter *exporter, const struct dependence *dependence)
{
    struct nest *nest = exporter->nest;
    struct evidence_proviso added = {.objects = {object_number(nest, dependence->source->object),
                                                 object_number(nest, dependence->sink->object)}};
    list_each (proviso, exporter->evidence->provisos)
        if (memcmp(proviso->objects, added.objects, sizeof added.objects) == 0) {
            dependence_oblige(nest, dependence, &proviso->obligations);
            return;
        }
    dependence_oblige(nest, dependence, &added.obligations);
    list_push(nest->arena, exporter->evidence->provisos, added);
}

/* Notes the assumptions among them. True if there is nothing else. */
static bool note_assumptions(struct exporter *exporter, struct dependences dependences)
{
    bool only = !dependences.incomplete;
    list_each (dependence, dependences.list) {
        only &= dependence->certainty == DEPENDENCE_ASSUMED;
        if (dependence->certainty == DEPENDENCE_ASSUMED)
            add_proviso(exporter, dependence);
    }
    return only;
}

static void export_pair(struct exporter *exporter, struct access *a, struct access *b)
{
    struct nest *nest = exporter->nest;
    struct dependences dependences = accesses_dependences(nest, a, b);
    note_assumptions(exporter, dependences);
    if (dependences.incomplete)
        exporter->evidence->opacity = OPACITY_SIZE;
    list_each (dependence, dependences.list)
        if (dependence->certainty != DEPENDENCE_ASSUMED)
            list_push(nest->arena, exporter->evidence->dependences,
                      (struct evidence_dependence){access_number(nest, dependence->source),
                                                   access_number(nest, dependence->sink),
                                                   dependence->carried});
}

static void export_memory(struct exporter *exporter)
{
    struct nest *nest = exporter->nest;
    list_each (slot, nest->accesses) {
        const struct access *access = *slot;
        list_push(nest->arena, exporter->evidence->accesses,
                  (struct evidence_access){
                      .place = value_outer_place(access->value),
                      .object = object_number(nest, access->object),
                      .writes = access->writes,
                      .fixed = access->offset && !access_irregular_symbol(access) &&
                               stays_within(nest_step(nest, access->offset, nest->loop), NULL),
                      .is_pointer = access->value->type->kind == TYPE_POINTER});
    }
    list_each (b, nest->accesses)
        for (struct access **a = nest->accesses.items; a <= b; a++)
            if ((*a)->writes || (*b)->writes)
                export_pair(exporter, *a, *b);
}

/* Only the inner loop's own accesses count: the patch distributes the others away first. */
static bool can_interchange(struct exporter *exporter, struct loop *inner)
{
    struct nest *nest = exporter->nest;
    list_each (a, nest->accesses)
        list_each (b, nest->accesses)
            if (((*a)->writes || (*b)->writes) && loop_contains(inner, (*a)->value->block) &&
                loop_contains(inner, (*b)->value->block) &&
                !note_assumptions(exporter, accesses_reversed(nest, inner, *a, *b)))
                return false;
    return true;
}

/* Positive if the value widens a real number, and negative if it narrows one. */
static int64_t widening(const struct value *value)
{
    bool converts = value->op == OP_CONVERT && type_is_floating(value->type) &&
                    type_is_floating(value->operands[0]->type);
    return converts ? value->type->size - value->operands[0]->type->size : 0;
}

/* Whether it may be a narrowed number that the loop only handed on. */
static bool may_be_narrowed(const struct exporter *exporter, struct value *value)
{
    const struct nest *nest = exporter->nest;
    value = value_plain(value);
    if (!loop_defines(nest->loop, value) || (value->op >= OP_ADD && value->op <= OP_DIV))
        return false;
    if (value->op != OP_LOAD || exporter->evidence->opacity)
        return true;
    list_each (dependence, exporter->evidence->dependences)
        if (nest->accesses.items[dependence->sink]->value == value)
            return true;
    return false;
}

/* In vector code, GCC 12 drops a narrowing that is followed by a widening. */
static void export_licences(const struct exporter *exporter)
{
    struct loop_evidence *evidence = exporter->evidence;
    const struct flags *flags = &exporter->nest->loop->function->flags;
    bool narrows = false, widens_again = false;
    for_each_value (value, exporter->nest->loop->blocks) {
        narrows |= widening(value) < 0;
        widens_again |= widening(value) > 0 && may_be_narrowed(exporter, value->operands[0]);
        if (flags->errno_math && state_used(value) & USE_SETS_ERRNO)
            evidence->licences |= LICENCE_ERRNO;
        if (value->op == OP_CALL || (op_is_pure(value->op) && value->op != OP_ASSIGN))
            for (int i = 0; i < value->operand_count; i++)
                evidence->computes_reals |= type_is_floating(value->operands[i]->type);
    }
    if ((narrows && widens_again) ||
        (evidence->computes_reals && (flags->associative_math || flags->finite_math)))
        evidence->licences |= LICENCE_ROUNDING;
}

static void export_movable(struct exporter *exporter)
{
    struct nest *nest = exporter->nest;
    export_memory(exporter);
    list_each (scalar, nest_scalars(nest)->list) {
        bool vectorizable =
            scalar->kind == SCALAR_INDUCTION || scalar->kind == SCALAR_LAST_VALUE ||
            (scalar->kind == SCALAR_REDUCTION && type_is_integer(scalar->phi->type));
        const struct variable *variable = scalar->phi->variable;
        if (!vectorizable && variable && variable->name)
            list_push(nest->arena, exporter->evidence->recurrences, variable->name);
    }
    list_each (inner, nest->loop->children) {
        const struct source_loop *text = (*inner)->inlined ? NULL : (*inner)->source;
        if (text && !(*inner)->children.count && gains_by_interchange(nest, *inner) &&
            can_interchange(exporter, *inner))
            list_push(nest->arena, exporter->evidence->interchangeable,
                      (struct evidence_inner_loop){text->place});
    }
}

static void export_loop(struct unit *unit, struct source_loop *source)
{
    struct loop_evidence evidence = {0};
    struct exporter exporter = {nest_of(unit, source->loop), &evidence};
    evidence.opacity = opacity_of(exporter.nest, &evidence.variable);
    if (evidence.opacity == OPACITY_NONE)
        export_movable(&exporter);
    export_licences(&exporter);
    list_push(unit->arena, source->entry.evidence, evidence);
}

void fix_details_add(struct unit_check *check)
{
    struct map advised = {0};
    list_each (finding, check->record->findings) {
        *map_at(check->arena, &advised, (*finding)->place.line) = *finding;
        *map_at(check->arena, &advised, (*finding)->first_line) = *finding;
        list_each (detail, (*finding)->details)
            if (strcmp(detail->key, "loop") == 0)
                *map_at(check->arena, &advised, strtol(detail->value, NULL, 10)) = *finding;
    }
    list_each (slot, check->loops) {
        struct source_loop *source = *slot;
        bool wanted = source->loop && map_get(&advised, source->place.line);
        if (source->loop)
            list_each (inner, source->loop->children)
                wanted |= (*inner)->source && map_get(&advised, (*inner)->source->place.line);
        if (wanted)
            export_loop(check->unit, source);
    }
}
