/* A section is found by walking the graph forward from the lock until each path releases it. */
#include "analysis/threads/locks.h"

#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"

#include <stdlib.h>
#include <string.h>

/* A function with more is left with these, which bounds the time of the walks. */
enum { MAX_SECTIONS = 256, MAX_WRAPPERS_TRIED = 32 };

typedef LIST(struct section *) section_list;

static bool is_critical(const struct value *value)
{
    return value->op == OP_CONSTRUCT && value->block->construct->kind == CONSTRUCT_CRITICAL;
}

static bool takes_lock(const struct value *value)
{
    enum call_role role = call_role(value);
    return role == ROLE_LOCK || role == ROLE_LOCK_SHARED || is_critical(value);
}

/* A wrapper is given nothing, or the structure that is or has the lock. */
static bool may_wrap_lock(const struct value *call)
{
    if (!call_is_opaque(call) || !call->function || !call->function->symbol ||
        call->function->is_noreturn || call->operand_count > 1)
        return false;
    const struct type *target = call->operand_count ? call->operands[0]->type->target : NULL;
    return !call->operand_count ||
           (target && (target->kind == TYPE_RECORD || target->kind == TYPE_VOID));
}

static bool is_given_the_same(const struct value *call, const struct value *take)
{
    return may_wrap_lock(call) && call->operand_count == take->operand_count &&
           (!call->operand_count || values_match(call->operands[0], take->operands[0]));
}

/* The last other function that is given the same, in the same iteration; or null. */
static const struct function *likely_unlocker(const struct value *take)
{
    const struct function *found = NULL;
    for_each_value (call, take->block->loop->blocks)
        if (call->id > take->id && call->block->loop == take->block->loop &&
            is_given_the_same(call, take) && call->function != take->function &&
            block_dominates(take->block, call->block))
            found = call->function;
    return found;
}

static bool releases(const struct section *section, const struct value *value)
{
    if (section->unlocker)
        return is_given_the_same(value, section->take) && value->function == section->unlocker;
    return call_role(value) == ROLE_UNLOCK && section->lock &&
           values_match(value->operands[0], section->lock);
}

/* Adds the block's values, or those `after` one. Returns whether the lock is still held at its end.
 */
static bool add_values(struct arena *arena, struct section *section, const struct block *block,
                       const struct value *after)
{
    if (!section->lock) {
        const struct construct *around = block->construct;
        while (around && around != section->take->block->construct)
            around = around->parent;
        if (!around)
            return false;
    }
    list_each (slot, block->values) {
        struct value *value = *slot;
        if (after && value->id <= after->id)
            continue;
        if (value == section->take ||
            (value->op == OP_CALL && value->function && value->function->is_noreturn))
            return false;
        enum call_role role = call_role(value);
        if (releases(section, value)) {
            if (!section->release || value->id > section->release->id)
                section->release = value;
            return false;
        }
        section->waits |= role == ROLE_WAIT && strstr(value->function->name, "wait");
        section->unreleased |= value->op == OP_RETURN;
        list_push(arena, section->values, value);
    }
    return true;
}

/* std::unique_lock tests its pointer to the mutex before it unlocks. */
static bool lock_is_null_at(const struct section *section, const struct block *from,
                            const struct block *to)
{
    struct value *branch = block_terminator(from);
    if (!section->lock || !branch || branch->op != OP_BRANCH || to != from->successors.items[1])
        return false;
    struct value *test = value_unconverted(branch->operands[0]);
    return test->op == OP_NE && pointer_is_null(value_unconverted(test->operands[1])) &&
           pointer_is_member_of(section->lock, test->operands[0]);
}

static int by_id(const void *a, const void *b)
{
    return (*(struct value *const *)a)->id - (*(struct value *const *)b)->id;
}

static struct section *trace_section(struct arena *arena, const struct function *function,
                                     struct value *take, const struct function *unlocker)
{
    struct section *section = arena_new(arena, struct section);
    section->take = take;
    section->unlocker = unlocker;
    section->lock = take->op == OP_CALL && take->operand_count ? take->operands[0] : NULL;
    if (unlocker && !section->lock) { /* the wrapper stands for the lock that it hides */
        section->lock = arena_new(arena, struct value);
        *section->lock =
            (struct value){.op = OP_FUNCTION, .type = take->type, .function = take->function};
    }
    section->for_reading = call_role(take) == ROLE_LOCK_SHARED;

    bool *seen = arena_array(arena, bool, function->blocks.count);
    block_list held = {0};
    if (add_values(arena, section, take->block, take))
        list_push(arena, held, take->block);
    for (int i = 0; i < held.count; i++) {
        list_each (next, held.items[i]->successors) {
            if (lock_is_null_at(section, held.items[i], *next))
                continue;
            if (!seen[(*next)->id] && add_values(arena, section, *next, NULL))
                list_push(arena, held, *next);
            seen[(*next)->id] = true;
        }
    }
    section->unreleased |= section->lock && !section->release;
    list_sort(section->values, by_id);
    return section;
}

static const section_list *sections_of(struct threads *threads, const struct function *function)
{
    struct arena *arena = threads->check->arena;
    void **slot = map_at(arena, &threads->sections, (uintptr_t)function);
    if (*slot)
        return *slot;
    section_list *sections = *slot = arena_new(arena, section_list);
    for_each_value (value, function->blocks)
        if (sections->count < MAX_SECTIONS && takes_lock(value))
            list_push(arena, *sections, trace_section(arena, function, value, NULL));
    int tried = 0;
    for_each_value (value, function->blocks) {
        const struct function *unlocker =
            may_wrap_lock(value) && tried++ < MAX_WRAPPERS_TRIED ? likely_unlocker(value) : NULL;
        if (unlocker)
            list_push(arena, *sections, trace_section(arena, function, value, unlocker));
    }
    return sections;
}

struct section *section_opened_by(struct threads *threads, struct value *value)
{
    if (!takes_lock(value) && !may_wrap_lock(value))
        return NULL;
    list_each (section, *sections_of(threads, value->block->loop->function))
        if ((*section)->take == value)
            return *section;
    return NULL;
}

void section_suppose(struct arena *arena, const struct section *section, detail_list *details)
{
    int object = section->take->operand_count - 1;
    if (!section->unlocker)
        return;
    wrapping_add(arena, details,
                 (struct wrapping){WRAPS_LOCK, section->take->function->symbol, -1, -1, object});
    wrapping_add(arena, details,
                 (struct wrapping){WRAPS_UNLOCK, section->unlocker->symbol, -1, -1, object});
}

bool section_holds(const struct section *section, const struct value *value)
{
    return section->values.count && bsearch(&value, section->values.items, section->values.count,
                                            sizeof *section->values.items, by_id);
}

bool runs_under_lock(const struct frame *frame, const struct value *value)
{
    for (; frame; value = frame->call, frame = frame->caller)
        list_each (section, *sections_of(frame->start->threads, frame->function))
            if (!(*section)->for_reading && !(*section)->unlocker &&
                frame_runs(frame, (*section)->take->block) && section_holds(*section, value))
                return true;
    return false;
}

struct place section_place(const struct section *section)
{
    if (!section->lock)
        return section->take->block->construct->place;
    const struct inlining *take = section->take->inlined;
    const struct inlining *release = section->release ? section->release->inlined : NULL;
    while (take && release && take->callee == release->callee &&
           take->place.line == release->place.line && take->place.column == release->place.column) {
        take = take->inner;
        release = release->inner;
    }
    return take && section->release ? take->place : section->take->place;
}
