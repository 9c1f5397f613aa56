/* A section is found by walking the graph forward from the lock until each path releases it. */
#include "analysis/threads/locks.h"

#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"

#include <stdlib.h>
#include <string.h>

/* A function with more is left with these, which bounds the time of the walks. */
enum { MAX_SECTIONS = 256 };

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
        if (role == ROLE_UNLOCK && section->lock &&
            values_match(value->operands[0], section->lock)) {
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
                                     struct value *take)
{
    struct section *section = arena_new(arena, struct section);
    section->take = take;
    section->lock = take->op == OP_CALL ? take->operands[0] : NULL;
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
            list_push(arena, *sections, trace_section(arena, function, value));
    return sections;
}

struct section *section_opened_by(struct threads *threads, struct value *value)
{
    if (!takes_lock(value))
        return NULL;
    list_each (section, *sections_of(threads, value->block->loop->function))
        if ((*section)->take == value)
            return *section;
    return NULL;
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
            if (!(*section)->for_reading && frame_runs(frame, (*section)->take->block) &&
                section_holds(*section, value))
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
