#include "analysis/program/program.h"

#include <string.h>

static uint64_t key_of(const struct record *record, const char *symbol)
{
    return hash_bytes(symbol, strlen(symbol)) ^ (uintptr_t)record * UINT64_C(0x9e3779b97f4a7c15);
}

struct definition *program_definition(const struct program *program, const struct record *record,
                                      const char *symbol)
{
    return symbol ? map_get(&program->by_symbol, key_of(record, symbol)) : NULL;
}

struct routine *program_routine(const struct program *program, const struct record *record,
                                const char *symbol)
{
    const struct definition *own = program_definition(program, record, symbol);
    return own ? own->routine : symbol ? map_get_text(&program->externals, symbol) : NULL;
}

static void define(struct program *program, struct record *record, struct function_summary *summary)
{
    struct arena *arena = program->arena;
    void *alone = NULL, **slot = summary->external
                                     ? map_at_text(arena, &program->externals, summary->symbol)
                                     : &alone;
    struct routine *routine = *slot = *slot ? *slot : arena_new(arena, struct routine);
    struct definition *definition = arena_new(arena, struct definition);
    *definition = (struct definition){record, summary, routine, {0}};
    routine->disputed |= summary->replaceable || record->stale ||
                         (routine->definitions.count && !summary->repeatable);
    list_push(arena, routine->definitions, definition);
    list_push(arena, program->definitions, definition);
    *map_at(arena, &program->by_symbol, key_of(record, summary->symbol)) = definition;
}

static void define_aliases(struct program *program, const struct record *record)
{
    list_each (alias, record->aliases) {
        struct routine *routine = program_routine(program, record, alias->target);
        void **slot = map_at_text(program->arena, &program->externals, alias->symbol);
        if (*slot && *slot != routine)
            ((struct routine *)*slot)->disputed = true;
        else
            *slot = routine;
    }
}

static bool loads_code(const struct summary_call *call)
{
    return strcmp(call->callee.symbol, "dlopen") == 0 || strcmp(call->callee.symbol, "dlsym") == 0;
}

/* Code without a record gets to run if code with one calls it. */
static void link_calls(struct program *program, struct definition *caller)
{
    list_each (call, caller->summary->calls) {
        if (call->callee.root != ROOT_FUNCTION)
            continue;
        struct routine *callee = program_routine(program, caller->record, call->callee.symbol);
        if (callee)
            list_push(program->arena, callee->callers, (struct call_site){caller, call});
        program->closed &= callee ? !callee->disputed : call->system && !loads_code(call);
    }
}

static struct program *index_records(struct arena *arena, const record_list *records, bool whole,
                                     bool all)
{
    struct program *program = arena_new(arena, struct program);
    *program = (struct program){.arena = arena, .records = records, .closed = whole};
    list_each (slot, *records) {
        struct record *record = *slot;
        program->closed &= record->link_time || (record->summarized && !record->stale);
        program->closed &= !record->unrecorded.count;
        if (record->summarized || all)
            list_each (summary, record->functions)
                define(program, record, summary);
    }
    list_each (record, *records)
        define_aliases(program, *record);
    list_each (definition, program->definitions)
        link_calls(program, *definition);
    program->closed &= map_get_text(&program->externals, "main") != NULL;
    return program;
}

struct program *program_index(struct arena *arena, const record_list *records, bool whole)
{
    return index_records(arena, records, whole, false);
}

struct program *program_index_all(struct arena *arena, const record_list *records)
{
    return index_records(arena, records, false, true);
}

const struct summary_argument *call_argument(const struct summary_call *call, int position)
{
    list_each (argument, call->arguments)
        if (argument->position == position)
            return argument;
    return NULL;
}

struct path path_at_call(const struct path *path, const struct summary_call *call)
{
    if (path->root != ROOT_PARAMETER)
        return *path;
    const struct summary_argument *argument = call_argument(call, path->number);
    if (!argument)
        return (struct path){.root = ROOT_UNKNOWN};
    int64_t least, greatest;
    bool is_fixed = quantity_is_constant(argument->extent.first, &least) &&
                    quantity_is_constant(argument->extent.end, &greatest) && least == greatest;
    struct path result = path_shifted(argument->extent.path, is_fixed ? least : ANY_OFFSET);
    for (int i = 0; i <= path->loads; i++) {
        if (i && !path_load(&result))
            return (struct path){.root = ROOT_UNKNOWN};
        result = path_shifted(result, path->offsets[i]);
    }
    return result;
}
