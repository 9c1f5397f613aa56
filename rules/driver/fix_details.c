/* Adds no analysis of its own: it lists the answers of dependence.h and scalars.h. */
#include "rules/driver/fix_details.h"

#include "analysis/dependence/dependence.h"
#include "analysis/dependence/scalars.h"
#include "rules/check.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_ACCESSES = 128 };

struct exporter {
    struct nest *nest;
    detail_list *details;
    text_list assumptions;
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
            variable->type->kind == TYPE_ARRAY) &&
           !(value->inlined && variable->is_parameter);
}

static const char *why_opaque(struct nest *nest)
{
    const struct loop *loop = nest->loop;
    if (nest->opaque.count)
        return "it makes a call whose effects are unknown";
    if (loop->exits.count != 1)
        return "it has more than one exit";
    if (nest->accesses.count > MAX_ACCESSES)
        return "it has too many memory accesses";
    for_each_value (value, loop->blocks) {
        if (value->is_volatile || value->is_atomic || value->op == OP_CONSTRUCT)
            return "it has volatile, atomic or OpenMP operations";
        if (changes_unseen(loop, value))
            return arena_format(nest->arena, "'%s' may change under another name",
                                value->variable->name);
    }
    list_each (access, nest->accesses) {
        struct place place = value_outer_place((*access)->value);
        if ((*access)->object->fresh)
            return "each iteration has memory of its own";
        if (!place.file || !place.column || strcmp(place.file, loop->source->place.file) != 0)
            return "GCC does not say where one of its accesses is";
    }
    return loop->irreducible || loop->function->irregular ? "its control flow is irregular" : NULL;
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

/* Notes the assumptions among them. True if there is nothing else. */
static bool note_assumptions(struct exporter *exporter, struct dependences dependences)
{
    struct nest *nest = exporter->nest;
    bool only = true;
    list_each (dependence, dependences.list) {
        only &= dependence->certainty == DEPENDENCE_ASSUMED;
        obligation_list obligations = {0};
        if (dependence->certainty == DEPENDENCE_ASSUMED)
            dependence_oblige(nest, dependence, &obligations);
        list_each (obligation, obligations)
            text_list_add(nest->arena, &exporter->assumptions,
                          arena_format(nest->arena, "%d %d %s",
                                       object_number(nest, dependence->source->object),
                                       object_number(nest, dependence->sink->object),
                                       obligation_text(nest->arena, obligation)));
    }
    return only;
}

static void export_pair(struct exporter *exporter, struct access *a, struct access *b)
{
    struct nest *nest = exporter->nest;
    struct dependences dependences = accesses_dependences(nest, a, b);
    note_assumptions(exporter, dependences);
    list_each (dependence, dependences.list)
        if (dependence->certainty != DEPENDENCE_ASSUMED)
            detail_add(nest->arena, exporter->details, "dependence", "%d %d %d",
                       access_number(nest, dependence->source),
                       access_number(nest, dependence->sink), dependence->carried);
}

static void export_memory(struct exporter *exporter)
{
    struct nest *nest = exporter->nest;
    list_each (slot, nest->accesses) {
        const struct access *access = *slot;
        struct place place = value_outer_place(access->value);
        detail_add(nest->arena, exporter->details, "access", "%d %d %d %d %d", place.line,
                   place.column, access->writes, object_number(nest, access->object),
                   access->offset && !access_irregular_symbol(access) &&
                       stays_within(nest_step(nest, access->offset, nest->loop), NULL));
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

static void export_loop(struct unit *unit, struct source_loop *source)
{
    struct nest *nest = nest_of(unit, source->loop);
    struct exporter exporter = {.nest = nest, .details = &source->entry.details};
    const char *opaque = why_opaque(nest);
    if (opaque) {
        detail_add(nest->arena, exporter.details, "opaque", "%s", opaque);
        return;
    }
    export_memory(&exporter);
    list_each (scalar, nest_scalars(nest)->list) {
        bool vectorizable =
            scalar->kind == SCALAR_INDUCTION || scalar->kind == SCALAR_LAST_VALUE ||
            (scalar->kind == SCALAR_REDUCTION && type_is_integer(scalar->phi->type));
        const struct variable *variable = scalar->phi->variable;
        detail_add(nest->arena, exporter.details, "scalar", "%d %s", vectorizable,
                   variable && variable->name ? variable->name : "-");
    }
    list_each (inner, source->loop->children) {
        const struct source_loop *text = (*inner)->inlined ? NULL : (*inner)->source;
        if (text && !(*inner)->children.count && gains_by_interchange(nest, *inner) &&
            can_interchange(&exporter, *inner))
            detail_add(nest->arena, exporter.details, "interchange", "%d %d", text->place.line,
                       text->place.column);
    }
    list_each (assumption, exporter.assumptions)
        detail_add(nest->arena, exporter.details, "assumption", "%s", *assumption);
}

void fix_details_add(struct unit_check *check)
{
    struct map advised = {0};
    list_each (finding, check->record->findings)
        *map_at(check->arena, &advised, (*finding)->place.line) = *finding;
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
