#include "analysis/symbolic/oblige.h"

#include "analysis/symbolic/spelling.h"

#include <inttypes.h>
#include <stdlib.h>

struct operand operand_of_object(struct nest *nest, const struct object *object)
{
    struct function *function = nest->loop->function;
    return (struct operand){.path = object->kind == OBJECT_VARIABLE
                                        ? path_of_variable(function, object->variable)
                                        : path_of(function, object->pointer),
                            .name = spell_object(nest->unit, object)};
}

struct operand operand_of_value(struct nest *nest, struct value *value)
{
    return (struct operand){.path = path_of(nest->loop->function, value),
                            .name = spell_value(nest->unit, value)};
}

struct operand operand_of_variable(struct nest *nest, struct variable *variable)
{
    return (struct operand){.path = path_of_variable(nest->loop->function, variable),
                            .name = variable->name ? variable->name : "..."};
}

const struct quantity *quantity_of(struct nest *nest, const struct poly *poly)
{
    if (!poly)
        return NULL;
    struct quantity *quantity = arena_new(nest->arena, struct quantity);
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        struct quantity_term product = {.coefficient = term->coefficient};
        for (int i = 0; i < term_degree(term); i++) {
            const struct symbol *symbol = term->factors[i];
            if (symbol->kind != SYMBOL_VALUE || !symbol->value)
                return NULL;
            list_push(nest->arena, product.factors, path_of(nest->loop->function, symbol->value));
        }
        list_push(nest->arena, quantity->terms, product);
    }
    return quantity;
}

struct obligation obligation_of(struct nest *nest, enum obligation_kind kind,
                                struct operands operands)
{
    struct obligation obligation = {.kind = kind, .function = nest->loop->function->symbol};
    for (int i = 0; i < operands.count; i++)
        list_push(nest->arena, obligation.operands, operands.items[i]);
    return obligation;
}

void oblige(struct nest *nest, obligation_list *list, enum obligation_kind kind,
            struct operands operands)
{
    obligation_add(nest->arena, list, obligation_of(nest, kind, operands));
}

struct operand operand_of_poly(struct nest *nest, const struct poly *poly)
{
    struct operand operand = operand_named(spell_poly(nest->unit, poly));
    for_each_symbol (symbol, poly)
        if (symbol->value)
            operand.path = path_of(nest->loop->function, symbol->value);
    return operand;
}

static struct obligation inequality(struct nest *nest, const struct poly *condition, bool nonzero)
{
    struct arena *arena = nest->arena;
    if (nonzero)
        return obligation_of(nest, OBLIGATION_NONZERO, OPERANDS(operand_of_poly(nest, condition)));
    const struct poly *large = poly_constant(arena, 0);
    for (int i = 0; i < condition->count; i++)
        if (condition->terms[i].factors[0] && condition->terms[i].coefficient > 0)
            large = poly_add(arena, large, poly_term(arena, &condition->terms[i]));
    if (large->count)
        return obligation_of(nest, OBLIGATION_AT_LEAST,
                             OPERANDS(operand_of_poly(nest, large),
                                      operand_of_poly(nest, poly_sub(arena, large, condition))));
    int64_t most = poly_constant_term(condition);
    const struct poly *small = poly_offset(arena, poly_scale(arena, condition, -1), most);
    return obligation_of(nest, OBLIGATION_AT_MOST,
                         OPERANDS(operand_of_poly(nest, small),
                                  operand_named(arena_format(arena, "%" PRId64, most))));
}

/* A variable in memory that is read twice is two symbols with one path. This makes them one. */
static const struct poly *with_loads_unchanged(struct nest *nest, const struct poly *condition,
                                               obligation_list *unchanged)
{
    const struct poly *merged = condition;
    for_each_symbol (first, condition) {
        for_each_symbol (second, condition) {
            if (!first->value || !second->value || first->value->op != OP_LOAD ||
                second->value->op != OP_LOAD || first->value->id >= second->value->id ||
                !values_match(first->value, second->value))
                continue;
            merged = poly_substitute(nest->arena, merged, second, poly_symbol(nest->arena, first));
            struct obligation obligation = obligation_of(
                nest, OBLIGATION_UNCHANGED, OPERANDS(operand_of_value(nest, first->value)));
            obligation.place = value_outer_place(first->value);
            obligation_add(nest->arena, unchanged, obligation);
        }
    }
    return merged;
}

void oblige_inequality(struct nest *nest, obligation_list *list, const struct poly *condition,
                       bool nonzero)
{
    obligation_list unchanged = {0};
    const struct poly *merged = with_loads_unchanged(nest, condition, &unchanged);
    int64_t number;
    bool is_fixed = poly_is_constant(merged, &number);
    if (unchanged.count && merged && (!is_fixed || (nonzero ? number != 0 : number >= 0))) {
        obligations_add(nest->arena, list, &unchanged);
        if (is_fixed)
            return;
        condition = merged;
    }
    struct obligation obligation = inequality(nest, condition, nonzero);
    obligation.condition = quantity_of(nest, condition);
    obligation_add(nest->arena, list, obligation);
}

/* A pointer that changes from one iteration to the next is named by the array that holds it. */
static struct operand operand_of_rows(struct nest *nest, const struct object *object)
{
    const struct object *rows = object;
    while (rows->holder && rows->base->varies)
        rows = rows->holder;
    struct operand operand = operand_of_object(nest, object);
    operand.name = spell_object(nest->unit, rows);
    operand.rows = rows != object;
    return operand;
}

bool objects_may_coincide(struct nest *nest, const struct object *a, const struct object *b)
{
    const struct access *first = NULL;
    if (!nest->loop->parent || a->base->varies || b->base->varies)
        return false;
    list_each (at, nest->accesses) {
        if ((*at)->object != a && (*at)->object != b)
            continue;
        first = first ? first : *at;
        if (!first->offset || !poly_equal(first->offset, (*at)->offset) ||
            !poly_equal(first->size, (*at)->size))
            return false;
    }
    int64_t step, size;
    struct symbol *counter = nest_counter(nest, nest->loop);
    return first && !poly_varies(poly_without(nest->arena, first->offset, counter)) &&
           poly_is_constant(poly_coefficient(nest->arena, first->offset, counter), &step) &&
           poly_is_constant(first->size, &size) && llabs(step) >= size;
}

void oblige_apart(struct nest *nest, obligation_list *list, const struct object *written,
                  const struct object *other)
{
    struct obligation obligation =
        obligation_of(nest, OBLIGATION_APART,
                      OPERANDS(operand_of_rows(nest, written), operand_of_rows(nest, other)));
    obligation.may_coincide = objects_may_coincide(nest, written, other);
    obligation_add(nest->arena, list, obligation);
}

void oblige_unjudged_copies(struct arena *arena, obligation_list *list)
{
    obligation_add(arena, list,
                   (struct obligation){.kind = OBLIGATION_STATED,
                                       .of_copy = true,
                                       .text = "the same holds where the function is inlined"});
}
