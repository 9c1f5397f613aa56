#include "analysis/program/summarize.h"

#include "analysis/dependence/reuse.h"
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/program/flows.h"
#include "analysis/program/frequency.h"
#include "analysis/symbolic/errors.h"
#include "analysis/symbolic/footprint.h"
#include "analysis/threads/wrappers.h"

#include <string.h>

/* A thread's stack must hold a callee's frame. */
enum { MOST_TOUCHES = 128, LARGEST_FRAME = 512 << 10, MOST_VALUES = 20000 };

struct summarizer {
    struct unit_check *check;
    struct arena *arena;
    LIST(struct function *) queue;
    struct map queued;
};

void summarize_name_functions(struct unit *unit)
{
    struct map taken = {0};
    list_each (slot, unit->functions) {
        struct function *function = *slot;
        if ((function->external && function->symbol) || library_find(function))
            continue;
        const char *name = function->symbol ? function->symbol : function->name;
        uintptr_t *count = (uintptr_t *)map_at_text(unit->arena, &taken, name);
        /* Other units name a system header's function by a symbol that is not known here. */
        bool is_own = function->symbol && !*count;
        function->symbol = is_own ? name : arena_format(unit->arena, "%s.%d", name, (int)*count);
        function->external = false;
        ++*count;
    }
}

static void enqueue(struct summarizer *summarizer, struct function *function)
{
    if (!function || (!function->blocks.count && !function->too_large) || library_find(function))
        return;
    void **queued = map_at(summarizer->arena, &summarizer->queued, (uintptr_t)function);
    if (!*queued)
        list_push(summarizer->arena, summarizer->queue, function);
    *queued = function;
}

/* By block: whether the function can still return from there. */
static bool *find_returning(struct arena *arena, const struct function *function)
{
    bool *returning = arena_array(arena, bool, function->blocks.count);
    block_list found = {0};
    list_each (block, function->blocks) {
        const struct value *last = block_terminator(*block);
        if (last && last->op == OP_RETURN) {
            returning[(*block)->id] = true;
            list_push(arena, found, *block);
        }
    }
    while (found.count) {
        const struct block *block = found.items[--found.count];
        list_each (from, block->predecessors)
            if (!returning[(*from)->id]) {
                returning[(*from)->id] = true;
                list_push(arena, found, *from);
            }
    }
    return returning;
}

static void note_hazard(struct function_summary *summary, enum hazard hazard, const char *cause)
{
    if (hazard <= summary->hazard)
        return;
    summary->hazard = hazard;
    summary->cause = cause;
}

static enum hazard library_hazard(const struct library_function *row)
{
    switch (row->kind) {
    case LIBRARY_IO:
        return HAZARD_IO;
    case LIBRARY_STATE:
        return HAZARD_STATE;
    case LIBRARY_SYNCHRONIZE:
        return HAZARD_THREADS;
    default:
        return HAZARD_NONE;
    }
}

/* What shows without a nest. */
static void find_hazards(const struct function *function, const bool *returning,
                         struct function_summary *summary)
{
    int64_t frame = 0;
    list_each (local, function->locals)
        frame += (*local)->promoted ? 0 : (*local)->type->size;
    if (function->irregular || frame > LARGEST_FRAME || function->value_count > MOST_VALUES)
        note_hazard(summary, HAZARD_OPAQUE, NULL);
    list_each (construct, function->constructs)
        if ((*construct)->kind != CONSTRUCT_SIMD)
            note_hazard(summary, HAZARD_THREADS, NULL);
    for_each_value (value, function->blocks) {
        const struct function *callee = value->op == OP_CALL ? value->function : NULL;
        const struct library_function *row = library_row(callee);
        bool is_last = !value->block->successors.count && value == list_last(value->block->values);
        if (!returning[value->block->id]) {
            if (is_last && value->op == OP_CALL &&
                block_error(value->block).ending != ENDING_FAILURE)
                note_hazard(summary, HAZARD_STOPS, callee ? callee->name : NULL);
            continue;
        }
        if (value->op == OP_ASM || value->is_volatile || value->is_atomic)
            note_hazard(summary, value->is_atomic ? HAZARD_THREADS : HAZARD_OPAQUE, NULL);
        bool complains = row && call_complains(value, function->root);
        if (row && (complains || call_ending(value) > ENDING_FAILURE))
            note_hazard(summary, HAZARD_STOPS, callee->name);
        if (row && !complains)
            note_hazard(summary, library_hazard(row), callee->name);
    }
}

static bool is_functions_own(const struct object *object)
{
    return object->kind == OBJECT_HEAP ||
           (object->kind == OBJECT_VARIABLE && object->variable->storage == STORAGE_LOCAL &&
            !object->variable->captured);
}

static struct value *only_return(const struct function *function)
{
    struct value *found = NULL;
    list_each (block, function->blocks) {
        struct value *last = block_terminator(*block);
        if (last && last->op == OP_RETURN && found)
            return NULL;
        found = last && last->op == OP_RETURN ? last : found;
    }
    return found;
}

/* Whether a read of all the bytes that are written, made on return, would find them all set. */
static bool surely_fills(struct nest *nest, access_list accesses,
                         const struct memory_extent *written)
{
    int64_t first, end;
    struct value *last = only_return(nest->loop->function);
    if (!last || !quantity_is_constant(written->first, &first) ||
        !quantity_is_constant(written->end, &end))
        return false;
    struct access read = {.value = last,
                          .object = accesses.items[0]->object,
                          .offset = poly_constant(nest->arena, first),
                          .size = poly_constant(nest->arena, end - first)};
    list_push(nest->arena, accesses, &read);
    return accesses_reuse(nest, &accesses) == REUSE_OWN;
}

/* The accesses are all that the function makes to one object. */
static void add_touches(struct nest *nest, const access_list *accesses, touch_list *touches)
{
    const struct access *first = accesses->items[0];
    /* The exact test is costly, and a system header's classes are no scratch storage. */
    bool is_direct = !nest->loop->function->system && (first->object->kind == OBJECT_PARAMETER ||
                                                       first->object->kind == OBJECT_VARIABLE);
    bool reads = false;
    list_each (access, *accesses)
        reads |= !(*access)->writes;
    bool sets_first =
        is_direct && first->writes && (!reads || accesses_reuse(nest, accesses) == REUSE_OWN);
    int start = touches->count;
    list_each (access, *accesses)
        if ((*access)->writes || !sets_first) {
            touch_add(nest, touches, *access)->read_back = sets_first && reads;
        } else {
            /* Another thread must not write there either. */
            struct access covered = **access;
            covered.writes = true;
            if (!covered.offset || !covered.type)
                touch_add(nest, touches, &covered)->read_back = true;
        }
    if (sets_first && first->object->kind == OBJECT_PARAMETER && touches->count == start + 1)
        touches->items[start].fills = surely_fills(nest, *accesses, &touches->items[start].extent);
}

static void find_touches(struct nest *nest, const bool *returning, struct function_summary *summary)
{
    LIST(access_list *) groups = {0};
    struct map by_object = {0};
    list_each (value, nest->opaque)
        if (returning[(*value)->block->id] && !call_needs_summary(*value) &&
            !((*value)->op == OP_CALL && call_complains(*value, nest->loop)))
            note_hazard(summary, HAZARD_OPAQUE,
                        (*value)->op == OP_CALL ? (*value)->function->name : NULL);
    list_each (at, nest->accesses) {
        struct access *access = *at;
        const struct variable *variable =
            access->object->kind == OBJECT_VARIABLE ? access->object->variable : NULL;
        if (variable && variable->storage == STORAGE_THREAD)
            note_hazard(summary, HAZARD_OPAQUE, NULL);
        if (!returning[access->value->block->id] || is_functions_own(access->object) ||
            (variable && variable->read_only))
            continue;
        void **group = map_at(nest->arena, &by_object, (uintptr_t)access->object);
        if (!*group)
            list_push(nest->arena, groups, *group = arena_new(nest->arena, access_list));
        list_push(nest->arena, *(access_list *)*group, access);
    }
    if (groups.count > MOST_TOUCHES)
        note_hazard(summary, HAZARD_OPAQUE, NULL);
    if (summary->hazard < HAZARD_OPAQUE)
        list_each (group, groups)
            add_touches(nest, *group, &summary->touches);
}

/* A function that sets a fixed member through a pointer which it loads keeps state there. No loop's
   iterations could share it, and such functions are most of some programs. */
static bool keeps_state(const struct function *function)
{
    for_each_value (value, function->blocks) {
        struct pointer pointer =
            value->op == OP_STORE ? pointer_of(value->operands[0]) : (struct pointer){0};
        if (pointer.exact && pointer.base->op == OP_LOAD && value->operands[0]->op == OP_FIELD)
            return true;
    }
    return false;
}

static void summarize(struct summarizer *summarizer, struct function *function)
{
    struct unit_check *check = summarizer->check;
    struct arena *arena = summarizer->arena;
    bool is_ready = body_prepare(check->unit, function);
    struct function_summary *summary = check_summary(check, function);
    summary->replaceable = function->replaceable;
    summary->inlined = callers_inline(check, function);
    summary->repeatable = function->is_repeatable;
    check->record->summarized &= is_ready;
    if (!is_ready) {
        note_hazard(summary, HAZARD_OPAQUE, NULL);
        return;
    }
    const bool *returning = find_returning(arena, function);
    find_hazards(function, returning, summary);
    if (summary->hazard < HAZARD_OPAQUE && keeps_state(function))
        note_hazard(summary, HAZARD_OPAQUE, NULL);
    struct nest *nest =
        summary->hazard < HAZARD_OPAQUE ? nest_without_calls(check->unit, function->root) : NULL;
    if (nest)
        find_touches(nest, returning, summary);
    summary->flows = flows_of_function(arena, function);
    for_each_value (value, function->blocks) {
        summary->parameters += value->op == OP_PARAMETER;
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == OP_FUNCTION)
                enqueue(summarizer, value->operands[i]->function);
        if (value->op != OP_CALL || library_find(value->function))
            continue;
        enqueue(summarizer, value->function);
        struct summary_call call = call_of(arena, function, nest, value);
        call.arguments.count = call_is_contained(value) ? 0 : call.arguments.count;
        call.doomed = !returning[value->block->id];
        list_push(arena, summary->calls, call);
    }
    frequency_summarize(check, function, summary);
}

/* What static initializers put into variables before the program starts. */
static void summarize_initializers(struct summarizer *summarizer)
{
    struct unit_check *check = summarizer->check;
    list_each (initial, check->unit->initial_pointers) {
        enqueue(summarizer, initial->function);
        struct path target = initial->function ? path_of_function(initial->function)
                                               : path_of_variable(NULL, initial->variable);
        list_push(check->arena, check->record->flows,
                  (struct flow_step){
                      FLOW_STORE, path_shifted(path_of_variable(NULL, initial->holder), ANY_OFFSET),
                      initial->function ? target : path_shifted(target, ANY_OFFSET), 0});
    }
    check->record->variables = check->unit->exported_variables;
    list_each (alias, check->unit->aliases) {
        enqueue(summarizer, alias->function);
        list_push(check->arena, check->record->aliases,
                  (struct symbol_alias){alias->symbol, alias->function->symbol});
    }
}

void summarize_unit(struct unit_check *check)
{
    struct summarizer summarizer = {.check = check, .arena = check->arena};
    check->record->summarized = true;
    list_each (slot, check->unit->functions) {
        struct function *function = *slot;
        bool is_users = !function->system && !function->artificial;
        if (is_users ? !callers_all_inlined(check, function) || function->source_loops.count
                     : !function->system)
            enqueue(&summarizer, function);
    }
    summarize_initializers(&summarizer);
    wrappers_record(check);
    for (int i = 0; i < summarizer.queue.count; i++)
        summarize(&summarizer, summarizer.queue.items[i]);
}
