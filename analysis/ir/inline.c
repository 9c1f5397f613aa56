/* Replaces calls by copies of their callees, which are prepared first. */
#include "analysis/ir/budget.h"
#include "analysis/ir/passes.h"
#include "analysis/library/library.h"
#include "base/map.h"

#include <string.h>

/* In values. A tiny callee costs no more than its call, so the caller's limit does not stop it. */
enum { TINY_CALLEE = 24, LARGEST_CALLEE = 600, LARGEST_GROWTH = 6000, DEEPEST_INLINING = 40 };

/* In levels of loops. The cost of a nest grows with a high power of its depth. */
enum { DEEPEST_CALLEE = 8 };

struct copier {
    struct arena *arena, *scratch;
    struct function *caller, *callee;
    struct value *call;
    struct value **values;
    struct block **blocks;
    struct map variables, trails;
};

static bool arguments_fit(const struct function *callee, const struct value *call)
{
    int count = 0;
    list_each (slot, callee->blocks.items[0]->values) {
        const struct value *parameter = *slot;
        if (parameter->op != OP_PARAMETER)
            continue;
        if (count >= call->operand_count ||
            parameter->type->size != call->operands[count]->type->size ||
            type_is_floating(parameter->type) != type_is_floating(call->operands[count]->type))
            return false;
        count++;
    }
    return count == call->operand_count;
}

static bool is_shallow(const struct function *callee)
{
    list_each (loop, callee->loops)
        if ((*loop)->depth > DEEPEST_CALLEE)
            return false;
    return true;
}

/* Code in a loop is also described by polynomials and accesses, which outweigh the copy itself. */
static int cost_of_copy(const struct function *caller, const struct function *callee)
{
    return callee->value_count * (caller->source_loops.count ? 3 : 1);
}

static bool can_inline(struct unit *unit, const struct function *caller, const struct value *call,
                       int growth)
{
    struct function *callee = call->function;
    if (!callee || !callee->blocks.count || callee->irregular || callee->replaceable ||
        callee->is_noreturn || callee->constructs.count || library_find(callee))
        return false;
    if (callee->state == BODY_RAW && body_size(callee) > 4 * LARGEST_CALLEE)
        return false;
    return body_prepare(unit, callee) && arguments_fit(callee, call) &&
           callee->inlined_depth < DEEPEST_INLINING && is_shallow(callee) &&
           callee->value_count <= (growth < LARGEST_GROWTH ? LARGEST_CALLEE : TINY_CALLEE) &&
           (callee->value_count <= TINY_CALLEE ||
            budget_spend(unit, caller, EXPENSE_INLINING, cost_of_copy(caller, callee)));
}

static struct variable *copy_variable(struct copier *copier, struct variable *variable)
{
    if (!variable || variable->storage != STORAGE_LOCAL)
        return variable;
    void **slot = map_at(copier->scratch, &copier->variables, (uintptr_t)variable);
    if (!*slot) {
        struct variable *copy = *slot = arena_new(copier->arena, struct variable);
        *copy = *variable;
        copy->scope =
            copier->blocks[variable->scope && variable->scope->id > 0 ? variable->scope->id : 0];
        copy->artificial |= copier->callee->system;
        list_push(copier->arena, copier->caller->locals, copy);
    }
    return *slot;
}

/* The way to code that came through `inner` within the callee. */
static const struct inlining *trail_to(struct copier *copier, const struct inlining *inner)
{
    void **slot = map_at(copier->scratch, &copier->trails, (uintptr_t)inner);
    if (!*slot) {
        struct inlining *trail = *slot = arena_new(copier->arena, struct inlining);
        *trail = (struct inlining){copier->callee, copier->call->place, inner};
    }
    return *slot;
}

static struct value *copy_of(struct copier *copier, struct value *value)
{
    if (value->block)
        return copier->values[value->id];
    if (value->op != OP_ADDRESS || value->variable->storage != STORAGE_LOCAL)
        return value;
    struct value *address = value_add(copier->arena, NULL, OP_ADDRESS, value->type, 0);
    address->variable = copy_variable(copier, value->variable);
    return address;
}

/* Its operands are still the callee's. */
static struct value *copy_value(struct copier *copier, const struct value *value,
                                struct block *block)
{
    struct value *copy =
        value_add(copier->arena, block, value->op, value->type, value->operand_count);
    struct value **operands = copy->operands;
    *copy = *value;
    copy->block = block;
    copy->operands = memcpy(operands, value->operands, value->operand_count * sizeof *operands);
    copy->variable = copy_variable(copier, value->variable);
    copy->inlined = trail_to(copier, value->inlined);
    memset(&copy->users, 0, sizeof copy->users);
    if (!copy->place.file)
        copy->place = copier->call->place;
    return copy;
}

/* The argument that the value receives or gives its first name to; else null. The caller's name for
   it is the better one, and in layers of small functions such values would be most of the copy. */
static struct value *argument_behind(const struct copier *copier, const struct value *value)
{
    if (value->op == OP_ASSIGN && value->variable == value->operands[0]->variable)
        value = value->operands[0];
    return value->op == OP_PARAMETER ? copier->call->operands[value->number] : NULL;
}

static void copy_block(struct copier *copier, const struct block *block)
{
    struct block *copy = copier->blocks[block->id];
    copy->construct = copier->call->block->construct;
    copy->opens = block->opens;
    copy->inlined = trail_to(copier, block->inlined);
    list_each (to, block->successors)
        list_push(copier->arena, copy->successors, copier->blocks[(*to)->id]);
    list_each (from, block->predecessors)
        list_push(copier->arena, copy->predecessors, copier->blocks[(*from)->id]);
    list_each (slot, block->values) {
        struct value *argument = argument_behind(copier, *slot);
        copier->values[(*slot)->id] = argument ? argument : copy_value(copier, *slot, copy);
    }
}

static struct value *undefined(struct arena *arena, const struct type *type)
{
    return value_add(arena, NULL, OP_UNDEFINED, type, 0);
}

/* Leads every return to `after`, where a phi takes the place of the call. */
static void join_returns(struct copier *copier, struct block *after)
{
    struct arena *arena = copier->arena;
    value_list results = {0};
    for (int i = 0; i < copier->callee->blocks.count; i++) {
        struct block *block = copier->blocks[i];
        struct value *last = block_terminator(block);
        if (!last || last->op != OP_RETURN)
            continue;
        block->values.count--;
        list_push(arena, block->successors, after);
        list_push(arena, after->predecessors, block);
        list_push(arena, results,
                  last->operand_count ? last->operands[0] : undefined(arena, copier->call->type));
    }
    struct value *phi = value_add(arena, after, OP_PHI, copier->call->type, 0);
    phi->operands = results.items;
    phi->operand_count = results.count;
    phi->place = copier->call->place;
    copier->call->replacement = phi;
}

/* Continues `block` with the callee, and returns the block in which the caller goes on. */
static struct block *splice(struct arena *arena, struct function *caller, struct block *block,
                            struct value *call)
{
    struct function *callee = call->function;
    if (callee->inlined_depth >= caller->inlined_depth)
        caller->inlined_depth = callee->inlined_depth + 1;
    struct copier copier = {.arena = arena,
                            .scratch = arena_create(),
                            .caller = caller,
                            .callee = callee,
                            .call = call};
    copier.values = arena_array(copier.scratch, struct value *, callee->value_count);
    copier.blocks = arena_array(copier.scratch, struct block *, callee->blocks.count);
    for (int i = 0; i < callee->blocks.count; i++)
        copier.blocks[i] = block_add(arena, caller);
    list_each (original, callee->blocks)
        copy_block(&copier, *original);
    for_each_value (original, callee->blocks)
        for (int i = 0; i < original->operand_count && !argument_behind(&copier, original); i++)
            copier.values[original->id]->operands[i] = copy_of(&copier, original->operands[i]);

    struct block *after = block_add(arena, caller);
    after->construct = block->construct;
    after->inlined = block->inlined;
    after->successors = block->successors;
    list_each (to, after->successors)
        list_each (from, (*to)->predecessors)
            *from = *from == block ? after : *from;
    memset(&block->successors, 0, sizeof block->successors);
    list_push(arena, block->successors, copier.blocks[0]);
    list_push(arena, copier.blocks[0]->predecessors, block);
    join_returns(&copier, after);
    arena_destroy(copier.scratch);
    return after;
}

static struct value *add_beside(struct arena *arena, const struct value *call, enum op op,
                                const struct type *type, struct value *first, struct value *second)
{
    struct value *value = value_add(arena, call->block, op, type, second ? 2 : 1);
    value->place = call->place;
    value->operands[0] = first;
    if (second)
        value->operands[1] = second;
    return value;
}

/* std::min and std::max return one of two addresses, which would keep both variables in memory.
   The address of a temporary that holds the result reads the same. */
static bool expand_min_max(struct arena *arena, struct function *caller, struct value *call)
{
    bool is_min = function_is(call->function, "std", "min");
    const struct type *type = call->type->target;
    if ((!is_min && !function_is(call->function, "std", "max")) || call->operand_count != 2 ||
        !type || !(type_is_integer(type) || type->kind == TYPE_REAL))
        return false;
    struct value *home = call->replacement = value_add(arena, NULL, OP_ADDRESS, call->type, 0);
    home->variable = arena_new(arena, struct variable);
    *home->variable = (struct variable){.type = type, .artificial = true, .scope = call->block};
    list_push(arena, caller->locals, home->variable);
    struct value *a = add_beside(arena, call, OP_LOAD, type, call->operands[0], NULL);
    struct value *b = add_beside(arena, call, OP_LOAD, type, call->operands[1], NULL);
    add_beside(arena, call, OP_STORE, type, home,
               add_beside(arena, call, is_min ? OP_MIN : OP_MAX, type, a, b));
    return true;
}

bool inline_calls(struct unit *unit, struct function *function)
{
    bool changed = false;
    int growth = 0;
    for (int i = 0, count = function->blocks.count; i < count; i++) {
        struct block *block = function->blocks.items[i];
        value_list values = block->values;
        bool has_call = false;
        list_each (value, values)
            has_call |= (*value)->op == OP_CALL;
        if (!has_call)
            continue;
        memset(&block->values, 0, sizeof block->values);
        list_each (slot, values) {
            struct value *value = *slot;
            value->block = block;
            bool is_own_call = value->op == OP_CALL && !value->inlined;
            if (is_own_call && expand_min_max(unit->arena, function, value)) {
                changed = true;
            } else if (is_own_call && can_inline(unit, function, value, growth)) {
                growth += value->function->value_count;
                block = splice(unit->arena, function, block, value);
                changed = true;
            } else {
                list_push(unit->arena, block->values, value);
            }
        }
    }
    return changed;
}
