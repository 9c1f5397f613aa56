#include "rules/gpu/clauses.h"

#include "analysis/legality/naming.h"
#include "analysis/source/loop_text.h"
#include "analysis/symbolic/spelling.h"

#include <stdlib.h>
#include <string.h>

bool clauses_in_openacc(const struct unit *unit)
{
    return unit->gpu.openacc || (unit->openacc && !unit->openmp);
}

static bool is_fortran(const struct unit *unit)
{
    return unit->language == LANGUAGE_FORTRAN;
}

/* Whether the parameter keeps its value, and its name, all through the function. */
static bool is_constant_parameter(const struct function *function, const struct variable *parameter)
{
    if (!parameter || !parameter->name || !parameter->promoted)
        return false;
    int assignments = 0;
    for_each_value (value, function->blocks)
        assignments += value->op == OP_ASSIGN && !value->inlined && value->variable->name &&
                       strcmp(value->variable->name, parameter->name) == 0;
    return assignments == 1;
}

static const char *name_symbol(const struct parallel_loop *scope, struct symbol *symbol)
{
    struct nest *nest = scope->nest;
    struct unit *unit = nest->unit;
    const struct source_loop *source = nest->loop->source;
    const struct poly *poly = poly_symbol(nest->arena, symbol);
    const char *name = name_poly(scope, poly);
    if (name || !symbol->value)
        return name;
    if (symbol->value->op == OP_PARAMETER)
        return is_constant_parameter(nest->loop->function, symbol->value->variable)
                   ? symbol->value->variable->name
                   : NULL;
    /* Fortran reads the limits of a loop before it. */
    struct span limits = loop_text_header(unit, source).whole;
    name = spell_value(unit, symbol->value);
    return is_fortran(unit) && name_is_plain(name) && span_uses_name(limits, name) ? name : NULL;
}

/* The terms that have that sign, without it and joined by `between`; null if one has no name. */
static const char *terms_text(struct nest *nest, const struct poly *poly, int sign,
                              const char *between)
{
    struct arena *arena = nest->arena;
    const struct parallel_loop scope = {nest->unit, nest->loop->source, .nest = nest};
    text_list terms = {0};
    for (const struct term *term = poly->terms + poly->count; term-- > poly->terms;) {
        if ((term->coefficient > 0) != (sign > 0))
            continue;
        list_push(arena, terms, name_term(&scope, term, name_symbol));
        if (!list_last(terms))
            return NULL;
    }
    return text_list_join(arena, &terms, between);
}

static const char *poly_text(struct nest *nest, const struct poly *poly)
{
    const char *added = poly ? terms_text(nest, poly, 1, " + ") : NULL;
    const char *taken = added ? terms_text(nest, poly, -1, " - ") : NULL;
    if (!taken)
        return name_poly(&(struct parallel_loop){nest->unit, nest->loop->source, .nest = nest},
                         poly);
    if (!*taken)
        return *added ? added : "0";
    return arena_format(nest->arena, *added ? "%s - %s" : "%s-%s", added, taken);
}

static const char *item_text(struct nest *nest, const struct array *array)
{
    struct range section = array->section;
    if (!section.first)
        return array->name;
    bool fortran = is_fortran(nest->unit);
    const char *first = poly_text(nest, section.first);
    const char *rest = poly_text(nest, fortran ? section.last : range_length(nest->arena, section));
    if (!first || !rest)
        return NULL;
    if (!fortran)
        return arena_format(nest->arena, "%s[%s:%s]", array->name, first, rest);
    const char *faster = "";
    for (int i = 1; i < array->type->shape->rank; i++)
        faster = arena_format(nest->arena, "%s:, ", faster);
    return arena_format(nest->arena, "%s(%s%s:%s)", array->name, faster, first, rest);
}

const char *clauses_join(struct arena *arena, const char *first, const char *second)
{
    return arena_format(arena, "%s%s%s", first, *first && *second ? " " : "", second);
}

const char *clauses_maps(const struct arrays *arrays)
{
    static const char *const openings[2][DIRECTIONS] = {{"map(to: ", "map(from: ", "map(tofrom: "},
                                                        {"copyin(", "copyout(", "copy("}};
    struct nest *nest = arrays->ranging.nest;
    const char *clauses = "";
    for (enum direction direction = MAP_TO; direction < DIRECTIONS; direction++) {
        text_list items = {0};
        list_each (array, arrays->list) {
            if ((*array)->direction != direction)
                continue;
            list_push(nest->arena, items, item_text(nest, *array));
            if (!list_last(items))
                return NULL;
        }
        if (items.count)
            clauses = clauses_join(nest->arena, clauses,
                                   arena_format(nest->arena, "%s%s)",
                                                openings[clauses_in_openacc(nest->unit)][direction],
                                                text_list_join(nest->arena, &items, ", ")));
    }
    return clauses;
}

/* Whether the symbol is the length of a loop of the nest, which is then empty without it. */
static bool counts_a_loop(struct nest *nest, struct loop *loop, const struct poly *poly)
{
    bool found = poly_equal(range_trips(nest, loop), poly);
    list_each (child, loop->children)
        found = found || counts_a_loop(nest, *child, poly);
    return found;
}

/* A section such as `a[0:n * m]` is empty just when a loop is, and needs no test. */
static bool needs_condition(const struct arrays *arrays)
{
    struct nest *nest = arrays->ranging.nest;
    list_each (poly, arrays->ranging.positive)
        if (!poly_as_symbol(*poly) || !counts_a_loop(nest, nest->loop, *poly))
            return true;
    list_each (array, arrays->list) {
        const struct poly *length = range_length(nest->arena, (*array)->section);
        if (length && length->count > 1)
            return true;
    }
    return false;
}

static bool is_implied(const struct arrays *arrays, const struct poly *poly)
{
    int64_t margin;
    list_each (other, arrays->ranging.positive)
        if (poly_is_constant(poly_sub(arrays->ranging.nest->arena, poly, *other), &margin) &&
            margin > 0)
            return true;
    return false;
}

const char *clauses_condition(const struct arrays *arrays)
{
    struct nest *nest = arrays->ranging.nest;
    text_list tests = {0};
    if (!needs_condition(arrays))
        return "";
    list_each (poly, arrays->ranging.positive) {
        if (is_implied(arrays, *poly))
            continue;
        const char *left = terms_text(nest, *poly, 1, " + ");
        const char *right = left ? terms_text(nest, *poly, -1, " + ") : NULL;
        if (!right && !(left = poly_text(nest, *poly)))
            return NULL;
        list_push(nest->arena, tests,
                  arena_format(nest->arena, "%s > %s", *left ? left : "0",
                               right && *right ? right : "0"));
    }
    return text_list_join(nest->arena, &tests, is_fortran(nest->unit) ? " .and. " : " && ");
}

static const char *directive(struct unit *unit, const char *words, const char *clauses,
                             const char *modifier, const char *condition)
{
    struct arena *arena = unit->arena;
    const char *head = arena_format(arena, "%s%s %s", is_fortran(unit) ? "!$" : "#pragma ",
                                    clauses_in_openacc(unit) ? "acc" : "omp", words);
    const char *test = *condition ? arena_format(arena, "if(%s%s)", modifier, condition) : "";
    return clauses_join(arena, clauses_join(arena, head, clauses), test);
}

const char *clauses_kernel(struct unit *unit, const char *clauses, const char *condition)
{
    if (clauses_in_openacc(unit))
        return directive(unit, "parallel loop", clauses, "", condition);
    return directive(unit,
                     is_fortran(unit) ? "target teams distribute parallel do"
                                      : "target teams distribute parallel for",
                     clauses, "target: ", condition);
}

const char *clauses_data(struct unit *unit, const char *clauses, const char *condition)
{
    return directive(unit, clauses_in_openacc(unit) ? "data" : "target data", clauses, "",
                     condition);
}

const char *clauses_data_end(struct unit *unit)
{
    return directive(unit, clauses_in_openacc(unit) ? "end data" : "end target data", "", "", "");
}
