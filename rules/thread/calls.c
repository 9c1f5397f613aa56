#include "rules/thread/calls.h"

const struct library_function *thread_call_find(const struct value *call)
{
    const struct library_function *row = call->op == OP_CALL ? library_row(call->function) : NULL;
    return row && row->action && (call->operand_count || row->action == ACTION_SELF) ? row : NULL;
}

enum event_kind thread_call_event(const struct library_function *row)
{
    static const enum event_kind events[] = {
        [ACTION_INIT] = EVENT_INIT,     [ACTION_DESTROY] = EVENT_DESTROY,
        [ACTION_SET] = EVENT_SET,       [ACTION_GET] = EVENT_READ,
        [ACTION_JOIN] = EVENT_JOIN,     [ACTION_TRY_JOIN] = EVENT_TRY_JOIN,
        [ACTION_DETACH] = EVENT_DETACH, [ACTION_DROP] = EVENT_DROP,
        [ACTION_PIN] = EVENT_PIN,       [ACTION_SCHEDULE] = EVENT_SCHEDULE,
        [ACTION_ASK] = EVENT_ASK,       [ACTION_SELF] = EVENT_SELF,
    };
    return events[row->action];
}

const char *attribute_name(enum attribute attribute)
{
    static const char *const names[] = {
        [ATTRIBUTE_DETACH] = "detach state",      [ATTRIBUTE_INHERIT] = "source of the scheduling",
        [ATTRIBUTE_POLICY] = "scheduling policy", [ATTRIBUTE_PRIORITY] = "priority",
        [ATTRIBUTE_SCOPE] = "contention scope",   [ATTRIBUTE_STACK] = "stack size",
        [ATTRIBUTE_GUARD] = "guard size",         [ATTRIBUTE_AFFINITY] = "CPU affinity",
        [ATTRIBUTE_SIGNALS] = "signal mask",
    };
    return names[attribute];
}

bool call_synchronizes(const struct value *call)
{
    return library_has(call->function, TRAIT_SYNCHRONIZES);
}
