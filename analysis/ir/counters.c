/* A global, module or COMMON integer that counts a loop, or that a loop works out a subscript in,
   lives in a local while that loop runs, if nothing else in the loop can reach it. The local starts
   as the variable, and is stored back on each way out. */
#include "analysis/ir/passes.h"
#include "analysis/library/library.h"
#include "analysis/source/loop_text.h"

#include <string.h>

enum { MOST_TRIED = 32 };

struct region {
    struct unit *unit;
    struct function *function;
    const struct source_loop *source;
    struct block *header;
    block_list blocks;
    bool *holds; /* by block id */
};

struct value *local_in_place_of(struct arena *arena, struct function *function,
                                const struct variable *variable, const struct type *pointer)
{
    struct value *address = value_add(arena, NULL, OP_ADDRESS, pointer, 0);
    address->variable = arena_new(arena, struct variable);
    *address->variable = (struct variable){.name = variable->name,
                                           .type = variable->type,
                                           .place = variable->place,
                                           .align = variable->align,
                                           .address_taken = variable->address_taken};
    list_push(arena, function->locals, address->variable);
    return address;
}

bool variable_is_declared_in_a_loop(const struct function *function,
                                    const struct variable *variable)
{
    struct place at = variable->place;
    list_each (loop, function->source_loops)
        if (at.file && (*loop)->place.file && strcmp(at.file, (*loop)->place.file) == 0 &&
            at.line >= (*loop)->place.line && at.line <= (*loop)->last_line)
            return true;
    return false;
}

bool call_may_run_user_code(const struct value *value)
{
    if (value->op != OP_CALL)
        return false;
    const struct library_function *known = library_find(value->function);
    return known ? known->kind >= LIBRARY_SYNCHRONIZE || library_argument(known, 'c') >= 0
                 : !value->function || !value->function->is_const;
}

/* The variable or the COMMON block, if the address is that of a whole variable or member. */
static struct variable *home_of(const struct unit *unit, const struct value *address)
{
    bool is_member = unit->language == LANGUAGE_FORTRAN && address->op == OP_FIELD && address->name;
    const struct value *whole = is_member ? address->operands[0] : address;
    struct variable *variable = whole->op == OP_ADDRESS ? whole->variable : NULL;
    bool is_shared =
        variable && (variable->storage == STORAGE_STATIC || variable->storage == STORAGE_GLOBAL);
    return is_shared && variable->artificial == is_member &&
                   (is_member || type_is_integer(variable->type))
               ? variable
               : NULL;
}

static bool is_at(const struct unit *unit, const struct value *access, const struct value *like)
{
    if (access->op != OP_LOAD && access->op != OP_STORE)
        return false;
    const struct value *address = access->operands[0], *other = like->operands[0];
    return home_of(unit, address) == home_of(unit, other) && address->number == other->number &&
           (address->op != OP_FIELD || strcmp(address->name, other->name) == 0) &&
           access->type->size == like->type->size && access->type->kind == like->type->kind &&
           !access->inlined && !access->is_volatile && !access->is_atomic && !access->any_type;
}

/* Whether an access of the type, which may be null for any, can reach what `like` stores to. */
static bool may_reach(const struct unit *unit, const struct value *pointer, const struct type *type,
                      const struct value *like)
{
    const struct value *address = like->operands[0], *member = NULL;
    const struct variable *home = home_of(unit, address);
    while (pointer->op >= OP_ASSIGN && pointer->op <= OP_ELEMENT &&
           pointer->operands[0]->type->kind == TYPE_POINTER) {
        member = pointer;
        pointer = pointer->operands[0];
    }
    if (pointer->op == OP_ADDRESS)
        return pointer->variable == home &&
               !(member && member->op == OP_FIELD && address->op == OP_FIELD && type &&
                 (member->number >= address->number + like->type->size ||
                  (member->type->target->size &&
                   member->number + member->type->target->size <= address->number)));
    if (pointer->type->is_restrict || (home->storage == STORAGE_STATIC && !home->address_taken))
        return false;
    return !type || !unit->strict_aliasing || type->size == 1 || type->kind == TYPE_VECTOR ||
           (type_is_integer(type) && type->size == like->type->size);
}

/* Whether the value may read or write the variable in any way but a plain one. */
static bool disturbs(const struct unit *unit, const struct value *value, const struct value *like)
{
    if (value->op == OP_ASM || value->op == OP_CONSTRUCT || call_may_run_user_code(value))
        return true;
    if (value->op < OP_LOAD || value->op > OP_CALL || is_at(unit, value, like))
        return false;
    bool is_typed = value->op <= OP_STORE && !value->any_type;
    for (int i = 0; i < (value->op <= OP_STORE ? 1 : value->operand_count); i++)
        if (value->operands[i]->type->kind == TYPE_POINTER &&
            may_reach(unit, value->operands[i], is_typed ? value->type : NULL, like))
            return true;
    return false;
}

static const char *name_of(const struct unit *unit, const struct value *store)
{
    const struct value *address = store->operands[0];
    return address->op == OP_FIELD ? address->name : home_of(unit, address)->name;
}

static bool is_header(const struct block *block)
{
    list_each (from, block->predecessors)
        if (block_dominates(block, *from))
            return true;
    return false;
}

/* A tally or a flag stays memory, where the rules about threads look for it. */
static bool can_move(const struct region *region, const struct value *store)
{
    const struct unit *unit = region->unit;
    const struct source_loop *source = region->source;
    bool is_tested = false, is_read = false, is_set_first = true;
    for_each_value (value, region->blocks) {
        if (value->block->construct || disturbs(unit, value, store))
            return false;
        if (value->op != OP_LOAD || !is_at(unit, value, store))
            continue;
        is_read = true;
        is_tested |= is_header(value->block);
        is_set_first &= value->id > store->id && block_dominates(store->block, value->block);
    }
    return is_read && (is_tested || is_set_first) && source->place.file &&
           !variable_is_declared_in_a_loop(region->function, home_of(unit, store->operands[0])) &&
           lines_use_name(region->unit, source->place.file, source->place.line, source->last_line,
                          name_of(unit, store));
}

static struct block *split_edge(const struct region *region, struct block *from, struct block *to)
{
    struct arena *arena = region->unit->arena;
    struct block *between = block_add(arena, region->function);
    between->construct = to->construct;
    list_push(arena, between->predecessors, from);
    list_push(arena, between->successors, to);
    list_each (next, from->successors)
        *next = *next == to ? between : *next;
    list_each (before, to->predecessors)
        *before = *before == from ? between : *before;
    return between;
}

static void add_copy(const struct region *region, struct block *block, const struct value *like,
                     struct value *local, bool back)
{
    struct arena *arena = region->unit->arena;
    struct value *home = like->operands[0];
    if (home->block) {
        struct value *member = value_add(arena, block, OP_FIELD, home->type, 1);
        member->operands[0] = home->operands[0];
        member->number = home->number;
        member->name = home->name;
        home = member;
    }
    struct value *load = value_add(arena, block, OP_LOAD, like->type, 1);
    struct value *store = value_add(arena, block, OP_STORE, like->type, 2);
    load->operands[0] = back ? local : home;
    store->operands[0] = back ? home : local;
    store->operands[1] = load;
    /* Just above the loop, so that neither seems part of its text. */
    load->place = store->place = region->source->place;
    load->place.column = store->place.column = 0;
}

/* The store that gives the variable its value for the loop, if the block ends with one. */
static struct value *starting_store(const struct unit *unit, const struct block *block,
                                    const struct value *like)
{
    for (int i = block->values.count - 1; i >= 0 && block->successors.count == 1; i--) {
        struct value *value = block->values.items[i];
        if (is_at(unit, value, like) || disturbs(unit, value, like))
            return value->op == OP_STORE && is_at(unit, value, like) ? value : NULL;
    }
    bool follows_one = block->successors.count == 1 && block->predecessors.count == 1;
    return follows_one ? starting_store(unit, block->predecessors.items[0], like) : NULL;
}

static void move(const struct region *region, struct value *store)
{
    struct unit *unit = region->unit;
    struct value *home = store->operands[0], like = *store;
    like.operands = &home;
    struct variable described = {
        .name = name_of(unit, store), .type = store->type, .place = home_of(unit, home)->place};
    struct value *local = local_in_place_of(unit->arena, region->function, &described, home->type);
    list_each (from, region->header->predecessors) {
        if (block_dominates(region->header, *from))
            continue;
        struct value *start = starting_store(unit, *from, &like);
        if (start)
            start->operands[0] = local;
        else
            add_copy(region, split_edge(region, *from, region->header), &like, local, false);
    }
    for_each_value (value, region->blocks)
        if (is_at(unit, value, &like))
            value->operands[0] = local;
    list_each (block, region->blocks)
        list_each (to, (*block)->successors)
            if (!region->holds[(*to)->id])
                add_copy(region, split_edge(region, *block, *to), &like, local, true);
}

/* The loop whose text begins in `first`. In C, its test comes before that. */
static struct region region_of(struct unit *unit, struct function *function, struct block *first,
                               struct arena *scratch)
{
    struct block *header = first;
    while (header->dominator && !is_header(header))
        header = header->dominator;
    struct region region = {unit, function, first->opens, header,
                            .holds = arena_array(scratch, bool, function->blocks.count)};
    block_list pending = {0};
    list_each (from, header->predecessors)
        if (block_dominates(header, *from))
            list_push(scratch, pending, *from);
    region.holds[header->id] = pending.count > 0;
    while (pending.count) {
        struct block *block = pending.items[--pending.count];
        if (!region.holds[block->id])
            list_append(scratch, pending, block->predecessors);
        region.holds[block->id] = true;
    }
    list_each (block, function->blocks)
        if (region.holds[first->id] && region.holds[(*block)->id])
            list_push(scratch, region.blocks, *block);
    return region;
}

static bool stores_shared_integer(const struct unit *unit, const struct value *value)
{
    return value->op == OP_STORE && type_is_integer(value->type) &&
           home_of(unit, value->operands[0]) && name_of(unit, value) && is_at(unit, value, value);
}

/* Moves one variable, which leaves the graph to be ordered again. */
static bool move_one(struct unit *unit, struct function *function, struct block *first, int *tried)
{
    struct arena *scratch = arena_create();
    struct region region = region_of(unit, function, first, scratch);
    struct value *chosen = NULL;
    for_each_value (value, region.blocks)
        if (!chosen && stores_shared_integer(unit, value) && ++*tried <= MOST_TRIED &&
            can_move(&region, value))
            chosen = value;
    if (chosen)
        move(&region, chosen);
    arena_destroy(scratch);
    return chosen;
}

bool counters_localize(struct unit *unit, struct function *function)
{
    bool any = false, moved = false;
    block_list firsts = {0};
    for_each_value (value, function->blocks)
        any = any || stores_shared_integer(unit, value);
    list_each (block, function->blocks)
        if (any && !function->irregular && (*block)->opens && (*block)->opens->function == function)
            list_push(unit->arena, firsts, *block);
    list_each (first, firsts)
        for (int tried = 0; move_one(unit, function, *first, &tried); moved = true)
            graph_order(function);
    return moved;
}
