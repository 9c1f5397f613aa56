/* Fortran passes scalars by address, which would keep every loop index that is ever passed or
   printed in memory. A callee may not keep that address, so the call gets a copy instead, which is
   copied back unless the callee only reads it. */
#include "analysis/ir/passes.h"
#include "analysis/library/library.h"

#include <string.h>

static bool is_scalar_variable(struct value *argument)
{
    const struct variable *variable = argument->variable;
    return argument->op == OP_ADDRESS && variable->storage == STORAGE_LOCAL &&
           !variable->artificial && !variable->is_volatile &&
           (type_is_integer(variable->type) || type_is_floating(variable->type));
}

static bool only_reads(const struct function *callee, int index)
{
    const char *use = callee ? callee->argument_use : NULL;
    return use && index < (int)strlen(use) && use[index] == 'r';
}

static void add_copy(struct arena *arena, const struct value *call, struct value *to,
                     struct value *from)
{
    struct value *load = value_add(arena, call->block, OP_LOAD, from->variable->type, 1);
    struct value *store = value_add(arena, call->block, OP_STORE, load->type, 2);
    load->operands[0] = from;
    store->operands[0] = to;
    store->operands[1] = load;
    load->place = store->place = call->place;
}

static void isolate(struct arena *arena, struct function *function, struct value *call)
{
    struct value **originals = arena_array(arena, struct value *, call->operand_count);
    for (int i = 0; i < call->operand_count; i++) {
        if (!is_scalar_variable(call->operands[i]))
            continue;
        originals[i] = call->operands[i];
        struct value *copy = call->operands[i] =
            value_add(arena, NULL, OP_ADDRESS, originals[i]->type, 0);
        copy->variable = arena_new(arena, struct variable);
        *copy->variable = (struct variable){
            .type = originals[i]->variable->type, .artificial = true, .scope = call->block};
        list_push(arena, function->locals, copy->variable);
        add_copy(arena, call, copy, originals[i]);
    }
    list_push(arena, call->block->values, call);
    for (int i = 0; i < call->operand_count; i++)
        if (originals[i] && !only_reads(call->function, i))
            add_copy(arena, call, originals[i], call->operands[i]);
}

void isolate_scalar_arguments(struct arena *arena, struct function *function)
{
    list_each (block, function->blocks) {
        value_list values = (*block)->values;
        memset(&(*block)->values, 0, sizeof values);
        list_each (value, values) {
            const struct library_function *known =
                (*value)->op == OP_CALL ? library_find((*value)->function) : NULL;
            /* A lock is known by its address. */
            if ((*value)->op == OP_CALL && !(known && known->kind == LIBRARY_SYNCHRONIZE))
                isolate(arena, function, *value);
            else
                list_push(arena, (*block)->values, *value);
        }
    }
}
