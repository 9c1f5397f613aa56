#include "analysis/ir/callers.h"

enum { MOST_CALLS_FOLLOWED = 64 };

struct uses {
    value_list calls;
    bool inlined, called_by_library;
};

struct callers {
    struct map uses, copies;
    bool incomplete; /* some function is too large to look at */
};

static struct uses *uses_of(struct arena *arena, struct callers *callers,
                            const struct function *function)
{
    void **slot = map_at(arena, &callers->uses, (uintptr_t)function);
    if (!*slot)
        *slot = arena_new(arena, struct uses);
    return *slot;
}

static void index_function(struct arena *arena, struct callers *callers, struct function *function)
{
    list_each (loop, function->loops) {
        if (!(*loop)->inlined || !(*loop)->source)
            continue;
        void **slot = map_at(arena, &callers->copies, (uintptr_t)(*loop)->source);
        loop_list *copies = *slot = *slot ? *slot : arena_new(arena, loop_list);
        list_push(arena, *copies, *loop);
    }
    const struct inlining *seen = NULL;
    for_each_value (value, function->blocks) {
        if (value->op == OP_CALL && value->function) {
            struct uses *uses = uses_of(arena, callers, value->function);
            list_push(arena, uses->calls, value);
        }
        if (value->inlined == seen)
            continue;
        seen = value->inlined;
        for (const struct inlining *call = seen; call; call = call->inner)
            uses_of(arena, callers, call->callee)->inlined = true;
    }
}

static void *build(struct unit_check *check)
{
    struct arena *arena = check->arena;
    struct callers *callers = arena_new(arena, struct callers);
    struct map own = {0};
    list_each (function, check->functions) {
        *map_at(arena, &own, (uintptr_t)*function) = *function;
        index_function(arena, callers, *function);
    }
    list_each (function, check->unit->functions) {
        callers->incomplete |= (*function)->too_large;
        if (map_get(&own, (uintptr_t)*function))
            continue;
        for_each_value (value, (*function)->blocks) {
            const struct function *callee = value->op == OP_CALL ? value->function : NULL;
            if (map_get(&own, (uintptr_t)callee))
                uses_of(arena, callers, callee)->called_by_library = true;
            for (const struct inlining *call = value->inlined; call; call = call->inner)
                if (map_get(&own, (uintptr_t)call->callee))
                    uses_of(arena, callers, call->callee)->called_by_library = true;
        }
    }
    return callers;
}

const loop_list *callers_copies(struct unit_check *check, const struct source_loop *loop)
{
    static const loop_list none;
    const struct callers *callers = check_shared(check, build);
    const loop_list *copies = map_get(&callers->copies, (uintptr_t)loop);
    return copies ? copies : &none;
}

const value_list *callers_calls(struct unit_check *check, const struct function *function)
{
    return &uses_of(check->arena, check_shared(check, build), function)->calls;
}

struct function *callers_host(const struct value *value)
{
    return value->block->loop->function;
}

bool callers_hidden(struct unit_check *check, const struct function *function)
{
    struct callers *callers = check_shared(check, build);
    const struct uses *uses = uses_of(check->arena, callers, function);
    return function->external || function->address_taken || callers->incomplete ||
           uses->called_by_library || (!uses->inlined && uses->calls.count == 0);
}

bool callers_all_inlined(struct unit_check *check, const struct function *function)
{
    return !callers_hidden(check, function) && callers_calls(check, function)->count == 0;
}

static bool is_repeated(struct unit_check *check, const struct function *function, int *budget)
{
    list_each (call, *callers_calls(check, function))
        if ((*call)->block->loop->parent ||
            (--*budget > 0 && is_repeated(check, callers_host(*call), budget)))
            return true;
    return false;
}

bool callers_repeat(struct unit_check *check, const struct function *function)
{
    return is_repeated(check, function, &(int){MOST_CALLS_FOLLOWED});
}

bool callers_inline(struct unit_check *check, const struct function *function)
{
    return uses_of(check->arena, check_shared(check, build), function)->inlined;
}
