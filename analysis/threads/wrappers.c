#include "analysis/threads/wrappers.h"

#include "analysis/cost/chance.h"
#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"
#include "analysis/threads/sharing.h"

static void record(struct unit_check *check, const struct function *function,
                   struct wrapping wrapping)
{
    struct summary_item item = {.kind = WRAPPING_ITEM, .place = function->place};
    wrapping.symbol = function->symbol;
    wrapping_add(check->arena, &item.details, wrapping);
    struct function_summary *summary = check_summary(check, function);
    list_push(check->arena, summary->items, item);
}

/* Which of the creator's parameters all the threads get, or -1. */
static int parameter_in(struct datum datum)
{
    return datum_is_fixed(datum) && !datum.offset && !datum.loose &&
                   datum.origin->kind == ORIGIN_OTHER && datum.origin->value->op == OP_PARAMETER
               ? (int)datum.origin->value->number
               : -1;
}

static int parameter_that_is(struct value *value)
{
    value = value_unconverted(value);
    return value->op == OP_PARAMETER ? (int)value->number : -1;
}

static bool only_feeds(const struct value *value, const struct value *call)
{
    list_each (user, value->users)
        if (*user != call && !(value_renamed(*user) && only_feeds(*user, call)))
            return false;
    return true;
}

/* The wrapper's own routine takes the caller's out of a context, and calls it. */
static void read_trampoline(struct thread_start *start, struct wrapping *wrapping)
{
    list_each (frame, start->frames)
        for_each_value (call, (*frame)->function->blocks) {
            if (call->op != OP_CALL || call->function || wrapping->routine >= 0)
                continue;
            wrapping->routine =
                parameter_in(datum_of(*frame, call->operands[call->operand_count - 1]));
            wrapping->argument =
                call->operand_count > 1 ? parameter_in(datum_of(*frame, call->operands[0])) : -1;
        }
}

static void record_start(struct unit_check *check, struct thread_start *start)
{
    if (start->wrapper || !start->creator->external || (!start->many && start->joins->count) ||
        (!start->many && !start_is_call(start)))
        return;
    struct wrapping wrapping = {start->many ? WRAPS_TEAM : WRAPS_START, NULL, -1, -1, -1};
    if (start->routine || start->kind > START_C11) {
        read_trampoline(start, &wrapping);
    } else {
        struct value *call = start->call;
        wrapping.routine = parameter_that_is(call->operands[call->operand_count - 2]);
        wrapping.argument = parameter_in(datum_of_argument(start, 0));
        if ((!start->attributes || pointer_is_null(value_unconverted(start->attributes))) &&
            only_feeds(value_unconverted(start->handle), call))
            wrapping.object = parameter_that_is(start->handle);
    }
    if (wrapping.routine >= 0)
        record(check, start->creator, wrapping);
}

/* It takes one lock, or releases one, and does nothing else with locks. */
static void record_locking(struct unit_check *check, struct function *function)
{
    struct value *found = NULL;
    int count = 0;
    for_each_value (value, function->blocks)
        if (call_role(value) >= ROLE_LOCK && call_role(value) <= ROLE_UNLOCK) {
            found = value;
            count++;
        }
    if (count != 1 || (call_role(found) != ROLE_LOCK && call_role(found) != ROLE_UNLOCK) ||
        block_chance(check, found->block, function->root) < CHANCE_SOMETIMES)
        return;
    struct path lock = path_of(function, found->operands[0]);
    const struct variable *variable = pointer_variable(found->operands[0]);
    bool is_global =
        variable && (variable->storage == STORAGE_STATIC || variable->storage == STORAGE_GLOBAL);
    for (int i = 0; i <= lock.loads; i++)
        if (lock.offsets[i] == ANY_OFFSET)
            return;
    if (is_global || lock.root == ROOT_PARAMETER)
        record(check, function,
               (struct wrapping){call_role(found) == ROLE_LOCK ? WRAPS_LOCK : WRAPS_UNLOCK, NULL,
                                 -1, -1, is_global ? -1 : lock.number});
}

void wrappers_record(struct unit_check *check)
{
    list_each (start, threads_of(check)->starts)
        record_start(check, *start);
    list_each (function, check->functions)
        if ((*function)->external && !(*function)->loops.count)
            record_locking(check, *function);
}
