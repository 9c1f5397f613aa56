#include "analysis/symbolic/errors.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/origin.h"

#include <string.h>

enum { MOST_BLOCKS = 48, LONGEST_MESSAGE = 32, SURE_ALLOCATION = 1 << 30 };

static bool is_named(const struct function *function, const char *prefix)
{
    return library_row(function) && strncmp(function->name, prefix, strlen(prefix)) == 0;
}

/* A search may end with exit(0) when it has found what it wanted. */
static bool reports_success(const struct value *call)
{
    int64_t status;
    return strcasestr(call->function->name, "exit") && call->operand_count == 1 &&
           value_is_constant(call->operands[0], &status) && status == 0;
}

enum ending call_ending(const struct value *call)
{
    const struct function *callee = call->op == OP_CALL ? call->function : NULL;
    int64_t size;
    if (!callee)
        return ENDING_NONE;
    if (is_named(callee, "operator new"))
        return value_is_constant(call->operands[0], &size) && (uint64_t)size < SURE_ALLOCATION
                   ? ENDING_NONE
                   : ENDING_REFUSAL;
    if (library_reports_failure(callee) && !is_named(callee, "_gfortran_error_stop"))
        return library_has(callee, TRAIT_THROWS) || is_named(callee, "__cxa_throw")
                   ? ENDING_REFUSAL
                   : ENDING_FAILURE;
    if (library_has(callee, TRAIT_STOPS))
        return reports_success(call) ? ENDING_NONE : ENDING_STOP;
    if (!callee->is_noreturn)
        return ENDING_NONE;
    return library_has(callee, TRAIT_THROWS) ? ENDING_THROW
           : library_row(callee)             ? ENDING_NONE
                                             : ENDING_STOP;
}

struct walk {
    const struct block *seen[MOST_BLOCKS];
    int count;
    struct error error;
};

static bool only_ends(struct walk *walk, const struct block *block)
{
    for (int i = 0; i < walk->count; i++)
        if (walk->seen[i] == block)
            return true;
    if (walk->count == MOST_BLOCKS)
        return false;
    walk->seen[walk->count++] = block;
    list_each (next, block->successors)
        if (!only_ends(walk, *next))
            return false;
    if (block->successors.count)
        return true;
    const struct value *last = block->values.count ? list_last(block->values) : NULL;
    enum ending ending = last ? call_ending(last) : ENDING_NONE;
    if (ending > walk->error.ending)
        walk->error = (struct error){ending, last};
    return ending != ENDING_NONE;
}

struct error block_error(const struct block *block)
{
    struct walk walk = {0};
    return only_ends(&walk, block) ? walk.error : (struct error){0};
}

static bool is_symbol(const struct value *address, const char *symbol)
{
    return address->op == OP_ADDRESS && address->variable->symbol &&
           strcmp(address->variable->symbol, symbol) == 0;
}

/* gfortran describes a statement in a record, whose member "unit" is 0 for standard error. */
static bool describes_error_unit(const struct value *record, const struct loop *loop)
{
    int64_t unit;
    for_each_value (store, loop->blocks) {
        struct value *member = store->op == OP_STORE ? store->operands[0] : NULL;
        if (member && member->op == OP_FIELD && member->name && strcmp(member->name, "unit") == 0 &&
            pointer_of(member).base->variable == record->variable)
            return value_is_constant(store->operands[1], &unit) && unit == 0;
    }
    return false;
}

static bool is_error_stream(struct value *argument, const struct loop *loop)
{
    struct value *stream = pointer_of(argument).base;
    /* Each << returns its stream. */
    for (int i = 0; i < LONGEST_MESSAGE && stream->op == OP_CALL && stream->operand_count; i++)
        stream = pointer_of(stream->operands[0]).base;
    if (stream->op == OP_LOAD)
        return is_symbol(stream->operands[0], "stderr");
    return is_symbol(stream, "_ZSt4cerr") || is_symbol(stream, "_ZSt4clog") ||
           (stream->op == OP_ADDRESS && stream->variable->artificial &&
            stream->variable->storage == STORAGE_LOCAL && describes_error_unit(stream, loop));
}

/* Whether each pass of the loops around the block, out to that one, or each call of the function,
   comes through it. */
static bool is_routine(const struct block *block, const struct loop *loop)
{
    for (; block->loop != loop; block = block->loop->header->dominator)
        if (!loop_always_runs(block->loop, block))
            return false;
    if (loop->parent)
        return loop_always_runs(loop, block);
    list_each (end, loop->blocks) {
        const struct value *last = block_terminator(*end);
        if (last && last->op == OP_RETURN && !block_dominates(block, *end))
            return false;
    }
    return true;
}

bool call_complains(const struct value *call, const struct loop *loop)
{
    const struct library_function *row = call->op == OP_CALL ? library_find(call->function) : NULL;
    /* The inlined parts of << also call the stream's base class. */
    bool writes = row ? row->kind == LIBRARY_IO
                      : call->op == OP_CALL && call->function && call->function->system &&
                            strcmp(call->function->scope, "std::basic_ios") == 0;
    if (!writes || is_routine(call->block, loop))
        return false;
    for (int i = 0; i < call->operand_count; i++)
        if (call->operands[i]->type->kind == TYPE_POINTER &&
            is_error_stream(call->operands[i], loop))
            return true;
    return library_is(call->function, "perror");
}
