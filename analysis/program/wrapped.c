#include "analysis/program/wrapped.h"

#include <string.h>

enum { DEEPEST_WRAPPING = 8 };

/* The caller's parameter that it passes at that position, or -1. A lock may be a member of it. */
static int passed_at(const struct summary_call *call, int position, bool whole)
{
    struct path path =
        path_at_call(&(struct path){.root = ROOT_PARAMETER, .number = position}, call);
    return path.root == ROOT_PARAMETER && !path.loads &&
                   (whole ? !path_offset(&path) : path_offset(&path) != ANY_OFFSET)
               ? path.number
               : -1;
}

/* Any other call, or anything that deals with threads, might join or unlock. */
static const struct summary_call *only_call(const struct function_summary *summary)
{
    const struct summary_call *found = NULL;
    list_each (call, summary->calls) {
        if (call->doomed || call->system)
            continue;
        if (found || call->frequency > 1 || call->callee.root != ROOT_FUNCTION)
            return NULL;
        found = call;
    }
    return summary->hazard < HAZARD_THREADS ? found : NULL;
}

static bool find(struct program *program, const struct record *record, const char *symbol,
                 enum wrapped kind, struct wrapping *wrapping, int depth)
{
    const struct routine *routine = program_routine(program, record, symbol);
    if (!routine || routine->disputed || depth > DEEPEST_WRAPPING)
        return false;
    const struct definition *definition = routine->definitions.items[0];
    list_each (item, definition->summary->items) {
        wrapping_list own = strcmp(item->kind, WRAPPING_ITEM) == 0
                                ? wrappings_in(program->arena, &item->details)
                                : (wrapping_list){0};
        if (own.count && own.items[0].symbol && own.items[0].kind == kind) {
            *wrapping = own.items[0];
            return true;
        }
    }
    const struct summary_call *call = only_call(definition->summary);
    if (!call || !find(program, definition->record, call->callee.symbol, kind, wrapping, depth + 1))
        return false;
    if (kind >= WRAPS_LOCK)
        return wrapping->object < 0 ||
               (wrapping->object = passed_at(call, wrapping->object, false)) >= 0;
    wrapping->routine = passed_at(call, wrapping->routine, true);
    wrapping->argument = passed_at(call, wrapping->argument, true);
    wrapping->object = passed_at(call, wrapping->object, true);
    return wrapping->routine >= 0;
}

bool program_wrapping(struct program *program, const struct record *record, const char *symbol,
                      enum wrapped kind, struct wrapping *wrapping)
{
    return find(program, record, symbol, kind, wrapping, 0);
}

bool program_bears_out(struct program *program, const struct record *record,
                       const detail_list *details)
{
    wrapping_list all = wrappings_in(program->arena, details);
    list_each (supposed, all) {
        struct wrapping real;
        if (!program_wrapping(program, record, supposed->symbol, supposed->kind, &real) ||
            real.routine != supposed->routine || real.argument != supposed->argument ||
            (real.object != supposed->object &&
             (supposed->kind != WRAPS_START || supposed->object >= 0)))
            return false;
    }
    return true;
}
