/* Moves locals from memory into SSA values. A local qualifies if it is only loaded and stored, at
   fixed offsets; each offset is a slot. Phis go on the iterated dominance frontier of a slot's
   stores, and one walk of the dominator tree renames. The start of a variable's scope makes it
   undefined, so a variable declared in a loop carries nothing round it. */
#include "analysis/ir/passes.h"
#include "base/map.h"

#include <string.h>

enum { MOST_SLOTS = 48 };

struct slot {
    struct variable *variable;
    int64_t offset;
    const struct type *type;
    const char *member;
    bool in_frame; /* a variable that GCC moved into a record, for nested procedures to reach */
    block_list definitions;
    bool crosses_blocks; /* some load is not preceded by a store in its own block */
    struct value *current;
};

struct local {
    bool stays;
    LIST(struct slot *) slots;
};

/* Where a pointer leads, if into a local. */
struct target {
    struct variable *variable;
    int64_t offset;
    bool exact;
};

struct block_state {
    block_list frontier;
    LIST(struct slot *) born;   /* whose scope starts here */
    LIST(struct slot *) merged; /* one for each of `phis` */
    value_list phis;
    const struct slot *last_merged;
};

struct shadowed {
    struct slot *slot;
    struct value *value;
    const struct block *by;
};

struct promotion {
    struct arena *arena, *scratch;
    struct function *function;
    struct map locals;
    struct target *targets; /* by value id */
    struct slot **slots;    /* of loads and stores, by value id */
    struct block_state *blocks;
    LIST(struct shadowed) shadowed;
};

static struct local *local_of(struct promotion *promotion, const struct variable *variable)
{
    void **local = map_at(promotion->scratch, &promotion->locals, (uintptr_t)variable);
    return *local = *local ? *local : arena_new(promotion->scratch, struct local);
}

static struct target target_of(const struct promotion *promotion, const struct value *value)
{
    if (value->block)
        return promotion->targets[value->id];
    bool is_local = value->op == OP_ADDRESS && value->variable->storage == STORAGE_LOCAL;
    return (struct target){is_local && !value->variable->promoted ? value->variable : NULL, 0,
                           true};
}

/* Follows address arithmetic on the first operand. */
static struct target derive(const struct promotion *promotion, struct value *value)
{
    bool derives = value->op == OP_FIELD || value->op == OP_ELEMENT || value->op == OP_ADD ||
                   value->op == OP_ASSIGN || value->op == OP_CONVERT;
    if (!derives || value->type->kind != TYPE_POINTER)
        return (struct target){0};
    struct target target = target_of(promotion, value->operands[0]);
    int64_t index = value->op == OP_FIELD ? value->number : 0, size = 1;
    if (value->op == OP_ADD || value->op == OP_ELEMENT)
        target.exact &= value_is_constant(value->operands[1], &index);
    if (value->op == OP_ELEMENT)
        target.exact &= value_is_constant(value->operands[2], &size);
    target.offset = (int64_t)((uint64_t)target.offset + (uint64_t)index * (uint64_t)size);
    return target;
}

static bool shared_by_threads(const struct construct *construct, const struct variable *variable)
{
    for (; construct; construct = construct->parent) {
        bool shared = false;
        list_each (clause, construct->clauses) {
            if (clause->variable != variable)
                continue;
            if (clause->kind != CLAUSE_SHARED)
                return false;
            shared = true;
        }
        if (shared)
            return true;
    }
    return false;
}

/* Null if the access does not line up with the others. */
static struct slot *slot_for(struct promotion *promotion, struct target target,
                             const struct value *access)
{
    struct local *local = local_of(promotion, target.variable);
    const struct type *type = access->type;
    list_each (known, local->slots) {
        struct slot *slot = *known;
        if (slot->offset == target.offset && slot->type->size == type->size &&
            type_is_floating(slot->type) == type_is_floating(type) &&
            (slot->type->kind == TYPE_POINTER) == (type->kind == TYPE_POINTER))
            return slot;
        if (slot->offset < target.offset + type->size &&
            target.offset < slot->offset + slot->type->size)
            return NULL;
    }
    if (local->slots.count == MOST_SLOTS)
        return NULL;
    struct slot *slot = arena_new(promotion->scratch, struct slot);
    *slot = (struct slot){.variable = target.variable, .offset = target.offset, .type = type};
    slot->member = access->operands[0]->op == OP_FIELD ? access->operands[0]->name : NULL;
    slot->in_frame = slot->member && !strchr(slot->member, '.') && target.variable->name &&
                     strncmp(target.variable->name, "FRAME.", 6) == 0 &&
                     value_unconverted(access->operands[0]->operands[0])->op == OP_ADDRESS;
    list_push(promotion->scratch, local->slots, slot);
    return slot;
}

static void note_access(struct promotion *promotion, struct target target, struct value *access)
{
    bool is_store = access->op == OP_STORE;
    bool is_plain = target.exact && !access->is_volatile && !access->is_atomic &&
                    !(is_store && shared_by_threads(access->block->construct, target.variable));
    struct slot *slot = is_plain ? slot_for(promotion, target, access) : NULL;
    if (!slot) {
        local_of(promotion, target.variable)->stays = true;
        return;
    }
    promotion->slots[access->id] = slot;
    bool stored_here = slot->definitions.count && list_last(slot->definitions) == access->block;
    if (is_store && !stored_here)
        list_push(promotion->scratch, slot->definitions, access->block);
    slot->crosses_blocks |= !is_store && !stored_here;
}

static void survey(struct promotion *promotion)
{
    list_each (variable, promotion->function->locals)
        (*variable)->escapes = false;
    for_each_value (value, promotion->function->blocks)
        promotion->targets[value->id] = derive(promotion, value);
    for_each_value (value, promotion->function->blocks) {
        for (int i = 0; i < value->operand_count; i++) {
            struct target target = target_of(promotion, value->operands[i]);
            if (!target.variable || (i == 0 && promotion->targets[value->id].variable))
                continue;
            if (i == 0 && (value->op == OP_LOAD || value->op == OP_STORE)) {
                note_access(promotion, target, value);
                continue;
            }
            local_of(promotion, target.variable)->stays = true;
            target.variable->escapes |=
                value->op != OP_COPY && value->op != OP_CLEAR && !op_is_comparison(value->op);
        }
    }
}

static void find_frontiers(struct promotion *promotion)
{
    list_each (slot, promotion->function->blocks) {
        struct block *join = *slot;
        list_each (from, join->predecessors) {
            for (struct block *at = *from; at != join->dominator; at = at->dominator) {
                block_list *frontier = &promotion->blocks[at->id].frontier;
                if (frontier->count && list_last(*frontier) == join)
                    break;
                list_push(promotion->scratch, *frontier, join);
            }
        }
    }
}

static void place_phis(struct promotion *promotion, struct slot *slot)
{
    struct block *scope = slot->variable->scope;
    if (slot->in_frame) {
        slot->variable = arena_new(promotion->arena, struct variable);
        *slot->variable = (struct variable){.name = slot->member,
                                            .type = slot->type,
                                            .scope = scope,
                                            .promoted = true,
                                            .captured = true};
    }
    if (scope && scope->id >= 0) {
        list_push(promotion->scratch, promotion->blocks[scope->id].born, slot);
        list_push(promotion->scratch, slot->definitions, scope);
    }
    for (int i = 0; slot->crosses_blocks && i < slot->definitions.count; i++) {
        list_each (join, promotion->blocks[slot->definitions.items[i]->id].frontier) {
            struct block_state *state = &promotion->blocks[(*join)->id];
            if (state->last_merged == slot)
                continue;
            state->last_merged = slot;
            struct value *phi =
                value_add(promotion->arena, NULL, OP_PHI, slot->type, (*join)->predecessors.count);
            phi->block = *join;
            phi->variable = slot->variable;
            phi->number = slot->offset;
            phi->name = slot->member;
            phi->place = slot->variable->place;
            list_push(promotion->arena, state->phis, phi);
            list_push(promotion->scratch, state->merged, slot);
            list_push(promotion->scratch, slot->definitions, *join);
        }
    }
}

static void define(struct promotion *promotion, struct slot *slot, struct value *value,
                   const struct block *block)
{
    list_push(promotion->scratch, promotion->shadowed,
              (struct shadowed){slot, slot->current, block});
    slot->current = value;
}

static struct value *current(struct promotion *promotion, const struct slot *slot)
{
    return slot->current ? slot->current
                         : value_add(promotion->arena, NULL, OP_UNDEFINED, slot->type, 0);
}

/* The compiler's own variables keep an assignment only where the name tells something: gfortran
   calls the strides and the offset of an array so. */
static bool keeps_assignments(const struct function *function, const struct variable *variable)
{
    if (!variable->artificial)
        return !function->system;
    return variable->name && (strncmp(variable->name, "stride.", 7) == 0 ||
                              strncmp(variable->name, "offset.", 7) == 0);
}

static void rename_block(struct promotion *promotion, struct block *block)
{
    struct block_state *state = &promotion->blocks[block->id];
    /* Without phis to put first, the list only shrinks, and so stays where it is. */
    value_list kept = state->phis.count
                          ? state->phis
                          : (value_list){block->values.items, 0, block->values.capacity};
    for (int i = 0; i < state->merged.count; i++)
        define(promotion, state->merged.items[i], state->phis.items[i], block);
    list_each (slot, state->born)
        define(promotion, *slot, NULL, block);
    list_each (at, block->values) {
        struct value *value = *at;
        struct slot *slot = promotion->slots[value->id];
        if (slot && slot->variable->captured && value->inlined)
            list_push(promotion->arena, slot->variable->callee_uses, value_outer_place(value));
        if (!slot || !slot->variable->promoted) {
            list_push(promotion->arena, kept, value);
        } else if (value->op == OP_LOAD) {
            value->replacement = current(promotion, slot);
        } else if (keeps_assignments(promotion->function, slot->variable)) {
            value->op = OP_ASSIGN;
            value->operands++;
            value->operand_count = 1;
            value->variable = slot->variable;
            value->number = slot->offset;
            value->name = slot->member;
            define(promotion, slot, value, block);
            list_push(promotion->arena, kept, value);
        } else {
            define(promotion, slot, value->operands[1], block);
        }
    }
    block->values = kept;
    list_each (to, block->successors) {
        const struct block_state *next = &promotion->blocks[(*to)->id];
        for (int edge = 0; next->merged.count && edge < (*to)->predecessors.count; edge++)
            for (int i = 0; (*to)->predecessors.items[edge] == block && i < next->merged.count; i++)
                next->phis.items[i]->operands[edge] = current(promotion, next->merged.items[i]);
    }
}

static void rename_all(struct promotion *promotion)
{
    block_list blocks = promotion->function->blocks;
    struct block **preorder = arena_array(promotion->scratch, struct block *, blocks.count);
    list_each (block, blocks)
        preorder[(*block)->enter] = *block;
    for (int i = 0; i < blocks.count; i++) {
        while (promotion->shadowed.count &&
               !block_dominates(list_last(promotion->shadowed).by, preorder[i])) {
            struct shadowed undone = promotion->shadowed.items[--promotion->shadowed.count];
            undone.slot->current = undone.value;
        }
        rename_block(promotion, preorder[i]);
    }
}

/* gfortran's union of variables that share storage. In SSA values they would lose their names. */
static bool is_equivalence(const struct variable *variable)
{
    return variable->name && strncmp(variable->name, "equiv.", 6) == 0;
}

bool promote_locals(struct arena *arena, struct function *function)
{
    struct arena *scratch = arena_create();
    struct promotion promotion = {
        .arena = arena,
        .scratch = scratch,
        .function = function,
        .targets = arena_array(scratch, struct target, function->value_count),
        .slots = arena_array(scratch, struct slot *, function->value_count)};
    survey(&promotion);
    list_each (variable, function->locals) {
        struct local *local = map_get(&promotion.locals, (uintptr_t)*variable);
        if (!local || local->stays || is_equivalence(*variable))
            continue;
        if (!promotion.blocks) {
            promotion.blocks = arena_array(scratch, struct block_state, function->blocks.count);
            find_frontiers(&promotion);
        }
        (*variable)->promoted = true;
        list_each (slot, local->slots)
            place_phis(&promotion, *slot);
    }
    bool changed = promotion.blocks;
    if (changed)
        rename_all(&promotion);
    arena_destroy(scratch);
    return changed;
}
