/* A static variable that every function sets before it reads it carries nothing from call to call.
   Old Fortran is full of them, through SAVE or -fno-automatic. Each function gets a local in its
   place, and one store to the real variable remains, since two threads would still meet in it. */
#include "analysis/ir/passes.h"
#include "analysis/library/library.h"
#include "analysis/source/locate.h"
#include "analysis/source/loop_text.h"
#include "base/map.h"

#include <string.h>

enum { BATCH = 64, MOST_PER_FUNCTION = 16 * BATCH };

typedef LIST(struct variable *) variable_list;

/* Up to BATCH variables of one function, each as a bit. */
struct batch {
    struct unit *unit;
    struct function *function;
    struct variable **variables;
    int count;
    struct map bits;
};

static bool is_candidate(const struct unit *unit, const struct variable *variable)
{
    return variable->storage == STORAGE_STATIC && variable->name && !variable->artificial &&
           !variable->is_volatile && !variable->read_only && !variable->lasts &&
           (type_is_integer(variable->type) || type_is_floating(variable->type)) &&
           (unit->language == LANGUAGE_FORTRAN || !variable->address_taken);
}

static uint64_t bit_of(const struct batch *batch, const struct value *address)
{
    return address->op == OP_ADDRESS
               ? (uintptr_t)map_get(&batch->bits, (uintptr_t)address->variable)
               : 0;
}

/* Nothing may change the variable of a DO loop while that runs. */
static uint64_t counting_at(const struct batch *batch, struct place place)
{
    uint64_t bits = 0;
    list_each (loop, batch->function->source_loops) {
        bool encloses = batch->unit->language == LANGUAGE_FORTRAN && !(*loop)->implicit &&
                        place.line > (*loop)->place.line && place.line <= (*loop)->last_line;
        const char *counter = encloses ? loop_text_header(batch->unit, *loop).counter : NULL;
        for (int i = 0; counter && i < batch->count; i++)
            bits |= (uint64_t)(strcmp(batch->variables[i]->name, counter) == 0) << i;
    }
    return bits;
}

/* Takes the variables that the function has surely set through the block. Adds to *exposed those
   that it reads otherwise, or whose address it keeps. */
static uint64_t pass_through(const struct batch *batch, const struct block *block, uint64_t set,
                             uint64_t *exposed)
{
    list_each (at, block->values) {
        const struct value *value = *at;
        for (int i = 0; i < value->operand_count; i++) {
            uint64_t bit = bit_of(batch, value->operands[i]);
            bool is_whole = bit && i == 0 && !value->is_atomic &&
                            value->type->size == value->operands[0]->variable->type->size;
            if (is_whole && value->op == OP_STORE)
                set |= bit;
            else
                *exposed |=
                    (is_whole && value->op == OP_LOAD) || value->op == OP_CALL ? bit & ~set : bit;
        }
        if (set && call_may_run_user_code(value))
            set &= counting_at(batch, value->place);
    }
    return set;
}

/* The graph is still raw, so blocks are found by their successors alone. */
static void mark_exposed(struct batch *batch, struct arena *scratch)
{
    struct arrival {
        uint64_t set;
        bool is_pending;
    };
    struct map arrivals = {0};
    block_list pending = {0};
    uint64_t exposed = 0;
    list_push(scratch, pending, batch->function->blocks.items[0]);
    *map_at(scratch, &arrivals, (uintptr_t)pending.items[0]) = arena_new(scratch, struct arrival);
    for (int next = 0; next < pending.count; next++) {
        struct block *block = pending.items[next];
        struct arrival *own = map_get(&arrivals, (uintptr_t)block);
        own->is_pending = false;
        uint64_t set = pass_through(batch, block, own->set, &exposed);
        list_each (to, block->successors) {
            struct arrival **arrival = (void *)map_at(scratch, &arrivals, (uintptr_t)*to);
            if (*arrival && !((*arrival)->set & ~set))
                continue;
            if (!*arrival) {
                *arrival = arena_new(scratch, struct arrival);
                (*arrival)->set = set;
            }
            (*arrival)->set &= set;
            if (!(*arrival)->is_pending)
                list_push(scratch, pending, *to);
            (*arrival)->is_pending = true;
        }
    }
    for (int i = 0; i < batch->count; i++)
        batch->variables[i]->lasts |= exposed >> i & 1;
}

static variable_list candidates_in(struct arena *arena, const struct unit *unit,
                                   const struct function *function)
{
    variable_list found = {0};
    struct map seen = {0};
    for_each_value (value, function->blocks)
        for (int i = 0; i < value->operand_count; i++) {
            struct variable *variable = value->operands[i]->variable;
            if (value->operands[i]->op != OP_ADDRESS || !is_candidate(unit, variable) ||
                map_get(&seen, (uintptr_t)variable))
                continue;
            *map_at(arena, &seen, (uintptr_t)variable) = variable;
            list_push(arena, found, variable);
        }
    return found;
}

static void survey_function(struct unit *unit, struct function *function, struct arena *scratch)
{
    variable_list variables = candidates_in(scratch, unit, function);
    bool is_plain =
        !function->irregular && !function->constructs.count && variables.count <= MOST_PER_FUNCTION;
    if (variables.count)
        source_locate_loops(unit, function);
    list_each (variable, variables)
        (*variable)->lasts |= !is_plain || variable_is_declared_in_a_loop(function, *variable);
    for (int first = 0; is_plain && first < variables.count; first += BATCH) {
        int left = variables.count - first;
        struct batch batch = {unit, function, variables.items + first,
                              .count = left < BATCH ? left : BATCH};
        for (int i = 0; i < batch.count; i++)
            *map_at(scratch, &batch.bits, (uintptr_t)batch.variables[i]) =
                (void *)((uintptr_t)1 << i);
        mark_exposed(&batch, scratch);
    }
}

void transients_find(struct unit *unit)
{
    if (unit->transients != TRANSIENTS_UNSOUGHT)
        return;
    unit->transients = TRANSIENTS_KNOWN;
    struct arena *scratch = arena_create();
    list_each (function, unit->functions) {
        if ((*function)->blocks.count)
            survey_function(unit, *function, scratch);
        else
            unit->transients = TRANSIENTS_HIDDEN;
    }
    arena_destroy(scratch);
}

void transients_localize(struct unit *unit, struct function *function)
{
    struct arena *arena = unit->arena;
    struct map locals = {0};
    value_list marks = {0};
    for_each_value (value, function->blocks)
        for (int i = 0; unit->transients == TRANSIENTS_KNOWN && i < value->operand_count; i++) {
            struct value *address = value->operands[i];
            if (address->op != OP_ADDRESS || !is_candidate(unit, address->variable))
                continue;
            void **local = map_at(arena, &locals, (uintptr_t)address->variable);
            if (!*local) {
                *local = local_in_place_of(arena, function, address->variable, address->type);
                struct value *mark = value_add(arena, NULL, OP_STORE, address->variable->type, 2);
                mark->operands[0] = address;
                mark->operands[1] = value_add(arena, NULL, OP_UNDEFINED, mark->type, 0);
                mark->place = value->place;
                mark->block = function->blocks.items[0];
                list_push(arena, marks, mark);
            }
            value->operands[i] = *local;
        }
    if (!marks.count)
        return;
    list_append(arena, marks, function->blocks.items[0]->values);
    function->blocks.items[0]->values = marks;
}
