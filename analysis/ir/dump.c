/* A prepared function as text, for people who write rules. */
#include "analysis/ir/passes.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const op_names[] = {
    "constant", "undefined", "address", "function", "parameter", "phi",    "assign", "add",
    "sub",      "mul",       "div",     "mod",      "min",       "max",    "and",    "or",
    "xor",      "shl",       "shr",     "lt",       "le",        "gt",     "ge",     "eq",
    "ne",       "neg",       "not",     "abs",      "convert",   "select", "opaque", "field",
    "element",  "load",      "store",   "copy",     "clear",     "call",   "asm",    "construct",
    "branch",   "switch",    "return"};
_Static_assert(COUNT_OF(op_names) == OP_RETURN + 1, "every operation has a name");

static const char *variable_name(const struct variable *variable)
{
    return variable->name ? variable->name : "(temporary)";
}

static void dump_operand(const struct value *value)
{
    if (value->block)
        fprintf(stderr, " %%%d", value->id);
    else if (value->op == OP_ADDRESS)
        fprintf(stderr, " &%s", variable_name(value->variable));
    else if (value->op == OP_FUNCTION)
        fprintf(stderr, " &%s", value->function->title);
    else if (value->op == OP_UNDEFINED)
        fputs(" undefined", stderr);
    else if (value->type->kind == TYPE_REAL)
        fprintf(stderr, " %#g", value->real);
    else
        fprintf(stderr, " %" PRId64, value->number);
}

static void dump_value(const struct value *value)
{
    fprintf(stderr, "  %4d:%-3d %%%d = %s.%c%" PRId64, value->place.line, value->place.column,
            value->id, op_names[value->op], "vbsurcpxar"[value->type->kind], value -> type -> size);
    if (value->op == OP_CALL && value->function)
        fprintf(stderr, " %s::%s", value->function->scope, value->function->name);
    for (int i = 0; i < value->operand_count; i++)
        dump_operand(value->operands[i]);
    if (value->variable)
        fprintf(stderr, " '%s'", variable_name(value->variable));
    if (value->name)
        fprintf(stderr, " .%s", value->name);
    if (value->number)
        fprintf(stderr, " #%" PRId64, value->number);
    fprintf(stderr, "%s%s\n", value->is_volatile ? " volatile" : "",
            value->is_atomic ? " atomic" : "");
    if (value->op == OP_CONSTRUCT)
        list_each (clause, value->block->construct->clauses)
            fprintf(stderr, "             clause %d (%s) operand %d\n", clause->kind,
                    clause->variable ? variable_name(clause->variable) : "", clause->operand);
}

void dump_if_asked(const struct function *function)
{
    const char *wanted = getenv("PARADVISE_DUMP");
    if (!wanted || (strcmp(wanted, function->name) != 0 && strcmp(wanted, function->title) != 0))
        return;
    fprintf(stderr, "function %s::%s\n", function->scope, function->name);
    list_each (slot, function->blocks) {
        const struct block *block = *slot;
        fprintf(stderr, "block %d, depth %d, %s%sfrom", block->id, block->loop->depth,
                block->construct ? construct_name(block->construct->kind) : "",
                block->construct ? ", " : "");
        list_each (from, block->predecessors)
            fprintf(stderr, " %d", (*from)->id);
        fputs(", to", stderr);
        list_each (to, block->successors)
            fprintf(stderr, " %d", (*to)->id);
        if (block->opens)
            fprintf(stderr, ", heads the loop at line %d", block->opens->place.line);
        fputc('\n', stderr);
        list_each (value, block->values)
            dump_value(*value);
    }
}
