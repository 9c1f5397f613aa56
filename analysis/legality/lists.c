/* Every store in the unit that is seen to reach the list is asked what it puts there. One that
   stores the same number in all places speaks against the list only if no other store follows it,
   since that is also how a list is cleared. */
#include "analysis/legality/lists.h"

#include "analysis/symbolic/origin.h"

enum { MOST_STORES = 400, DEEPEST_VALUE = 8 };

enum filling { FILLS_WELL, FILLS_ALIKE, FILLS_BADLY };

static void *index_integer_stores(struct unit_check *check)
{
    value_list *stores = arena_new(check->arena, value_list);
    list_each (function, check->functions)
        for_each_value (value, (*function)->blocks)
            if (value->op == OP_STORE && type_is_integer(value->type) &&
                value->block->loop->parent && !pointer_of(value->operands[0]).exact)
                list_push(check->arena, *stores, value);
    return stores;
}

/* Whether an operation that takes many numbers to one lies behind the value. */
static bool folds(struct nest *nest, const struct poly *poly, struct loop *loop, bool rising,
                  int depth)
{
    for_each_symbol (symbol, poly) {
        if (symbol->kind != SYMBOL_VALUE ||
            !nest_varies_in(nest, poly_symbol(nest->arena, symbol), loop))
            continue;
        enum op op = symbol->value->op;
        if (op == OP_MOD || op == OP_AND || op == OP_ABS)
            return true;
        bool keeps_order = op == OP_DIV || op == OP_SHR || op == OP_MIN || op == OP_MAX ||
                           (op == OP_CONVERT && type_is_floating(symbol->value->operands[0]->type));
        if (keeps_order && (!rising || (depth < DEEPEST_VALUE && symbol->operands[0] &&
                                        folds(nest, symbol->operands[0], loop, rising, depth + 1))))
            return true;
    }
    return false;
}

static enum filling filling_of(struct nest *root, struct value *store, bool rising)
{
    const struct poly *value = nest_poly_at(root, store->operands[1], store->block),
                      *place = nest_poly_at(root, store->operands[0], store->block);
    enum filling filling = FILLS_WELL;
    for (struct loop *loop = store->block->loop; loop->parent; loop = loop->parent) {
        int64_t gain, stride;
        if (!nest_varies_in(root, place, loop))
            continue;
        if (folds(root, value, loop, rising, 0) ||
            (rising && poly_is_constant(nest_step(root, value, loop), &gain) &&
             poly_is_constant(nest_step(root, place, loop), &stride) && gain && stride &&
             (gain > 0) != (stride > 0)))
            return FILLS_BADLY;
        if (!rising && !nest_varies_in(root, value, loop))
            filling = poly_varies(value) ? FILLS_BADLY : filling ? filling : FILLS_ALIKE;
    }
    return filling;
}

/* Unless the program changes it, the list is what its initializer says. */
static bool starts_badly(const struct variable *variable, bool rising)
{
    const int64_t *numbers = variable->numbers.items;
    for (int i = 1; i < variable->numbers.count; i++)
        for (int j = rising ? i - 1 : 0; j < i; j++)
            if (rising ? numbers[j] > numbers[i] : numbers[j] == numbers[i])
                return true;
    return false;
}

struct ruling list_is_as_assumed(struct unit_check *check, struct nest *nest,
                                 const struct assumption *assumption)
{
    bool rising = assumption->kind == ASSUME_RISING, refilled = false;
    struct value *load = poly_as_symbol(assumption->condition)->value;
    const struct object *list = nest_address(nest, load->operands[0], load->block).object;
    struct ruling ruling = {STANDING_OPEN, {0}};
    if (list->kind == OBJECT_VARIABLE && starts_badly(list->variable, rising))
        return (struct ruling){STANDING_DOUBTED, list->variable->place};
    int asked = 0;
    list_each (at, *(const value_list *)check_shared(check, index_integer_stores)) {
        struct value *store = *at;
        if (store->type->size != load->type->size || ++asked > MOST_STORES)
            continue;
        struct nest *root = nest_of(check->unit, store->block->loop->function->root);
        const struct object *target = nest_address(root, store->operands[0], store->block).object;
        if (objects_are_apart(check, list, target, false).standing <= STANDING_OPEN)
            continue;
        enum filling filling = filling_of(root, store, rising);
        refilled |= filling == FILLS_WELL;
        if (filling != FILLS_WELL)
            ruling = (struct ruling){STANDING_DOUBTED, value_outer_place(store)};
        if (filling == FILLS_BADLY)
            return ruling;
    }
    return refilled ? (struct ruling){STANDING_OPEN, {0}} : ruling;
}
