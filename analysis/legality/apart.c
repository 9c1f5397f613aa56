/* Two pointers are followed backwards as a pair, through merges, to the callers' arguments and to
   whatever the unit stores where they were loaded from, until they reach two distinct objects or
   the same one. Following them together keeps `step(a, b); step(b, a)` and swapped buffers apart.
   Memory is treated without regard to order, so it can raise a doubt but never settle one. */
#include "analysis/legality/apart.h"

#include "analysis/ir/callers.h"
#include "analysis/symbolic/range.h"

#include <stdlib.h>
#include <string.h>

enum { STEP_BUDGET = 4000, NEAR_BYTES = 64 };

struct search {
    struct unit_check *check;
    struct arena *scratch; /* for one question, with those that it leads to */
    struct map visited;
    int steps;
    bool may_coincide;
    bool merged;                 /* on the way here, so one value may stand for two of its runs */
    const struct value *through; /* the store that is being followed, or null */
};

static const struct ruling HOLDS = {STANDING_HOLDS, {0}}, OPEN = {STANDING_OPEN, {0}};

static bool is_whole_object(const struct value *base)
{
    return base->op == OP_ADDRESS || value_is_allocation(base);
}

/* Whether the store is one step of exchanging pointers, which makes no two of them equal. */
static bool exchanges(struct value *store)
{
    if (value_unconverted(store->operands[1])->op != OP_LOAD)
        return false;
    list_each (other, store->block->values) {
        if ((*other)->op != OP_STORE || *other == store)
            continue;
        struct value *moved = value_unconverted((*other)->operands[1]);
        if (moved->op == OP_LOAD && moved->id < store->id &&
            values_match(moved->operands[0], store->operands[0]))
            return true;
    }
    return false;
}

/* The kind of place that a pointer is kept in: a member or variable of some name, or an element. */
static const char *slot_of(struct arena *arena, const struct value *access)
{
    const struct value *address = value_unconverted(access->operands[0]);
    const char *name = address->op == OP_FIELD     ? address->name
                       : address->op == OP_ADDRESS ? address->variable->name
                                                   : NULL;
    const struct type *target = access->type->target;
    return name ? name
                : arena_format(arena, "[%d %d]", target ? (int)target->kind : 0,
                               target ? (int)target->size : 0);
}

/* Whether a class hands on its own member, as a smart pointer's copy does. That shows what the
   class allows, and not what the program does with any two of its objects. */
static bool copies_member(struct arena *arena, struct value *store)
{
    struct value *moved = value_unconverted(store->operands[1]);
    const struct function *function = callers_host(store);
    for (const struct inlining *call = store->inlined; call; call = call->inner)
        function = call->callee;
    return function->owner && moved->op == OP_LOAD &&
           strcmp(slot_of(arena, moved), slot_of(arena, store)) == 0;
}

struct pointer_store {
    struct value *store;
    struct value *holder; /* the base of its address */
};
typedef LIST(struct pointer_store) pointer_store_list;

/* By slot. What containers do with their own buffers is left out. */
static void *index_pointer_stores(struct unit_check *check)
{
    struct map *stores = arena_new(check->arena, struct map);
    list_each (function, check->functions) {
        if (callers_all_inlined(check, *function))
            continue;
        for_each_value (value, (*function)->blocks) {
            if (value->op != OP_STORE || value->type->kind != TYPE_POINTER ||
                pointer_is_null(pointer_of(value->operands[1]).base))
                continue;
            const char *slot = slot_of(check->arena, value);
            if (strncmp(slot, "_M_", 3) == 0 || exchanges(value) ||
                copies_member(check->arena, value))
                continue;
            void **at = map_at_text(check->arena, stores, slot);
            pointer_store_list *list = *at =
                *at ? *at : arena_new(check->arena, pointer_store_list);
            list_push(check->arena, *list,
                      (struct pointer_store){value, pointer_of(value->operands[0]).base});
        }
    }
    return stores;
}

static struct ruling relate(struct search *search, struct pointer a, struct pointer b);

/* Whether the unit shows that the two may be the same memory, asked as a question of its own. */
static struct ruling relate_afresh(struct search *search, struct value *a, struct value *b)
{
    struct search nested = {search->check, search->scratch,
                            .steps = search->steps + STEP_BUDGET / 8};
    struct ruling ruling = relate(&nested, pointer_of(a), pointer_of(b));
    search->steps = nested.steps - STEP_BUDGET / 8;
    return ruling;
}

/* The stores that may have put there what the load finds. */
static value_list stores_before(struct search *search, struct value *load)
{
    struct arena *arena = search->scratch;
    const pointer_store_list *all =
        map_get_text(check_shared(search->check, index_pointer_stores), slot_of(arena, load));
    value_list stores = {0};
    struct value *from = load->operands[0], *loaded_from = pointer_of(from).base;
    for (int i = 0; all && i < all->count; i++) {
        struct value *store = all->items[i].store, *to = store->operands[0],
                     *holder = all->items[i].holder;
        bool definite = is_whole_object(holder) || is_whole_object(loaded_from);
        bool through_memory = holder->op == OP_LOAD || loaded_from->op == OP_LOAD;
        if (store != search->through && (!definite || through_memory ||
                                         relate_afresh(search, to, from).standing > STANDING_OPEN))
            list_push(arena, stores, store);
    }
    return stores;
}

static struct ruling doubted(struct ruling ruling, const struct value *witness)
{
    if (ruling.standing <= STANDING_OPEN)
        return ruling;
    return (struct ruling){STANDING_DOUBTED,
                           ruling.witness.file ? ruling.witness : value_outer_place(witness)};
}

/* The variable that the pointer is loaded from, or null. */
static const struct variable *home_of(struct value *base)
{
    const struct value *holder = base->op == OP_LOAD ? pointer_of(base->operands[0]).base : NULL;
    return holder && holder->op == OP_ADDRESS ? holder->variable : NULL;
}

/* Whether static initializers lead both into one variable. */
static bool start_together(struct value *load, struct value *other)
{
    const struct variable *home = home_of(load), *second = home_of(other);
    const char *direct = other->op == OP_ADDRESS ? other->variable->name : NULL;
    for (int i = 0; home && i < home->targets.count; i++) {
        const char *target = home->targets.items[i];
        text_list earlier = {home->targets.items, i, i};
        if (second ? text_list_has(second == home ? &earlier : &second->targets, target)
                   : direct && strcmp(direct, target) == 0)
            return true;
    }
    return false;
}

static struct ruling relate_loaded(struct search *search, struct pointer a, struct pointer b)
{
    struct arena *arena = search->scratch;
    if (b.base->op == OP_LOAD && strcmp(slot_of(arena, a.base), slot_of(arena, b.base)) == 0) {
        struct value *from = a.base->operands[0], *other = b.base->operands[0];
        struct pointer first = pointer_of(from), second = pointer_of(other);
        bool are_neighbours = first.exact && second.exact && first.offset != second.offset &&
                              values_match(first.base, second.base);
        struct ruling holders = are_neighbours              ? OPEN
                                : first.base != second.base ? relate_afresh(search, from, other)
                                : values_match(from, other) ? (struct ruling){STANDING_DOUBTED, {0}}
                                                            : OPEN;
        if (holders.standing > STANDING_OPEN)
            return doubted(holders, a.base);
    }
    if (start_together(a.base, b.base))
        return (struct ruling){STANDING_DOUBTED, home_of(a.base)->place};
    struct ruling ruling = OPEN;
    value_list stores = stores_before(search, a.base);
    const struct value *before = search->through;
    list_each (store, stores) {
        /* Nothing found through memory is worse than a doubt. */
        if (ruling.standing == STANDING_DOUBTED)
            break;
        search->through = *store;
        struct ruling found = relate(search, pointer_rebased(a, (*store)->operands[1]), b);
        ruling = ruling_worse(ruling, doubted(found, *store));
    }
    search->through = before;
    return ruling;
}

static struct ruling relate_merged(struct search *search, struct pointer a, struct pointer b)
{
    struct value *merge = a.base, *other = b.base;
    bool selects = merge->op == OP_SELECT;
    bool together =
        other->op == merge->op && (selects ? values_match(merge->operands[0], other->operands[0])
                                           : other->block == merge->block);
    struct ruling ruling = HOLDS;
    search->merged = true;
    for (int i = selects; i < merge->operand_count; i++) {
        struct pointer second = together ? pointer_rebased(b, other->operands[i]) : b;
        ruling =
            ruling_worse(ruling, relate(search, pointer_rebased(a, merge->operands[i]), second));
    }
    return doubted(ruling, merge);
}

static struct ruling relate_passed(struct search *search, struct pointer a, struct pointer b)
{
    struct function *function = callers_host(a.base);
    bool together = b.base->op == OP_PARAMETER && callers_host(b.base) == function;
    struct ruling ruling = callers_hidden(search->check, function) ? OPEN : HOLDS;
    list_each (at, *callers_calls(search->check, function)) {
        struct value *call = *at;
        if (callers_all_inlined(search->check, callers_host(call)))
            continue;
        if (a.base->number >= call->operand_count ||
            (together && b.base->number >= call->operand_count))
            return OPEN;
        struct ruling found =
            relate(search, pointer_rebased(a, call->operands[a.base->number]),
                   together ? pointer_rebased(b, call->operands[b.base->number]) : b);
        if (!found.witness.file)
            found.witness = value_outer_place(call);
        ruling = ruling_worse(ruling, found);
    }
    return ruling;
}

/* Which of two bases to follow first: the one that leads back to the other, if either does. */
static int urgency(const struct value *base)
{
    switch (base->op) {
    case OP_PHI:
    case OP_SELECT:
        return 3 + base->id;
    case OP_LOAD:
        return 2;
    default:
        return base->op == OP_PARAMETER;
    }
}

static struct ruling relate(struct search *search, struct pointer a, struct pointer b)
{
    if (pointer_is_null(a.base) || pointer_is_null(b.base))
        return HOLDS;
    if (a.base == b.base || (a.base->op == OP_ADDRESS && b.base->op == OP_ADDRESS &&
                             a.base->variable == b.base->variable)) {
        if (search->may_coincide && !search->through && a.exact && b.exact &&
            a.offset == b.offset && (!a.base->block || !search->merged))
            return HOLDS;
        bool shifted = a.exact && b.exact && a.offset != b.offset &&
                       (uint64_t)a.offset - (uint64_t)b.offset + NEAR_BYTES <= 2 * NEAR_BYTES;
        return (struct ruling){shifted ? STANDING_BROKEN : STANDING_DOUBTED, {0}};
    }
    if (is_whole_object(a.base) && is_whole_object(b.base))
        return HOLDS;
    if (urgency(b.base) > urgency(a.base))
        return relate(search, b, a);
    if (++search->steps > STEP_BUDGET)
        return (struct ruling){STANDING_DOUBTED, {0}};
    const uint64_t key[] = {(uintptr_t)a.base, (uintptr_t)b.base,
                            search->may_coincide && a.exact && b.exact && a.offset == b.offset};
    void **visited = map_at_bytes(search->scratch, &search->visited, key, sizeof key);
    if (*visited)
        return HOLDS;
    *visited = search;
    switch (urgency(a.base)) {
    case 0:
        return OPEN;
    case 1:
        return relate_passed(search, a, b);
    case 2:
        return relate_loaded(search, a, b);
    default:
        return relate_merged(search, a, b);
    }
}

static struct value *object_base(struct arena *arena, const struct object *object)
{
    if (object->kind != OBJECT_VARIABLE)
        return object->pointer;
    struct value *address = value_add(arena, NULL, OP_ADDRESS, object->variable->type, 0);
    address->variable = object->variable;
    return address;
}

struct ruling objects_are_apart(struct unit_check *check, const struct object *a,
                                const struct object *b, bool may_coincide)
{
    struct search search = {
        .check = check, .may_coincide = may_coincide, .scratch = arena_create()};
    struct ruling ruling = relate(&search, pointer_of(object_base(search.scratch, a)),
                                  pointer_of(object_base(search.scratch, b)));
    arena_destroy(search.scratch);
    return ruling;
}

/* Whether rows that start `step` bytes apart are too close for the access to stay within one. */
static bool rows_too_close(struct nest *root, const struct poly *step, const struct access *access)
{
    int64_t number;
    if (poly_is_constant(step, &number) && access->type && llabs(number) <= access->type->size)
        return true;
    struct nest *user = nest_of(root->unit, callers_host(access->value)->root);
    if (!access->pointer)
        return false;
    const struct poly *offset = nest_address(user, access->pointer, access->value->block).offset;
    const struct poly *last =
        range_limit(&(struct ranging){.nest = user}, offset, access->value->block, true);
    if (user != root && !poly_is_constant(last, &number))
        return false;
    return poly_is_constant(poly_sub(root->arena, step, last), &number) && number <= 0 &&
           !(poly_is_constant(step, &number) && number < 0);
}

/* Whether each pass of the loop around the store puts a row of its own there. */
static bool stores_new_rows(struct unit *unit, struct value *store, const struct access *access)
{
    struct loop *loop = store->block->loop;
    struct value *row = store->operands[1], *base = pointer_of(row).base;
    if (base->op == OP_CALL && loop_defines(loop, base))
        return true;
    struct nest *root = nest_of(unit, loop->function->root);
    struct address address = nest_address(root, row, store->block);
    const struct poly *step = nest_step(root, address.offset, loop);
    bool chosen = address.object->pointer && address.object->pointer->op != OP_LOAD &&
                  loop_defines(loop, address.object->pointer);
    return step && !chosen && !rows_too_close(root, step, access);
}

/* Whether the second store's row starts past all that the function touches in the first's. */
static bool is_a_row_later(struct unit *unit, struct value *first, struct value *second,
                           const struct access *access)
{
    struct function *function = callers_host(first);
    if (callers_host(access->value) != function || !access->pointer)
        return false;
    struct nest *root = nest_of(unit, function->root);
    const struct object *rows = nest_address(root, access->pointer, access->value->block).object;
    const struct poly *gap =
        poly_sub(root->arena, nest_poly_at(root, second->operands[1], second->block),
                 nest_poly_at(root, first->operands[1], first->block));
    list_each (other, root->accesses) {
        if (!objects_are_kin((*other)->object, rows))
            continue;
        const struct range bytes = range_of_access(&(struct ranging){.nest = root}, *other);
        if (!range_proves(root, gap, range_length(root->arena, bytes), (*other)->value->block) ||
            !range_proves(root, gap, poly_offset(root->arena, bytes.last, 1),
                          (*other)->value->block))
            return false;
    }
    return true;
}

static bool may_repeat_row(struct search *search, const value_list *stores, struct value *store,
                           const struct access *access)
{
    struct arena *arena = search->scratch;
    struct pointer row = pointer_of(store->operands[1]);
    if (row.base->op == OP_LOAD && strcmp(slot_of(arena, row.base), slot_of(arena, store)) == 0)
        return row.exact && llabs(row.offset) <= NEAR_BYTES;
    struct loop *loop = store->block->loop;
    if (loop->parent && !stores_new_rows(search->check->unit, store, access))
        return true;
    list_each (other, *stores) {
        struct pointer second = pointer_of((*other)->operands[1]);
        bool same_base = values_match(row.base, second.base);
        if (*other != store && same_base && callers_host(*other) == callers_host(store) &&
            row.exact &&
            (second.exact ? llabs(row.offset - second.offset) <= NEAR_BYTES
                          : !is_a_row_later(search->check->unit, store, *other, access)))
            return true;
    }
    return false;
}

struct ruling rows_are_distinct(struct unit_check *check, const struct access *access)
{
    struct value *load = pointer_of(access->object->pointer).base;
    if (load->op != OP_LOAD || start_together(load, load))
        return (struct ruling){STANDING_DOUBTED, {0}};
    struct search search = {.check = check, .scratch = arena_create()};
    value_list stores = stores_before(&search, load);
    struct ruling ruling = OPEN;
    list_each (store, stores)
        if (stores.count > STEP_BUDGET / 16 || may_repeat_row(&search, &stores, *store, access)) {
            ruling = (struct ruling){STANDING_DOUBTED, value_outer_place(*store)};
            break;
        }
    arena_destroy(search.scratch);
    return ruling;
}
