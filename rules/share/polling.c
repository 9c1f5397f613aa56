#include "rules/share/polling.h"

#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"
#include "analysis/threads/threads.h"

enum { MAX_BLOCKS = 24, MAX_DEPTH = 10 };

static bool depends_on_last_round(const struct loop *loop, struct value *value, int depth)
{
    if (!loop_defines(loop, value))
        return false;
    if (depth > MAX_DEPTH || (value->op == OP_PHI && value->block == loop->header))
        return true;
    for (int i = 0; i < value->operand_count; i++)
        if (depends_on_last_round(loop, value->operands[i], depth + 1))
            return true;
    return false;
}

/* A count of the rounds that decides nothing in the loop. */
static bool only_counts(const struct loop *loop, struct value *phi, struct value *next)
{
    struct value *sum = value_unconverted(next);
    int64_t step;
    if (sum->op != OP_ADD || !type_is_integer(phi->type) ||
        value_unconverted(sum->operands[0]) != phi || !value_is_constant(sum->operands[1], &step))
        return false;
    for_each_value (value, loop->blocks)
        for (int i = 0; i < value->operand_count; i++) {
            struct value *operand = value_unconverted(value->operands[i]);
            if ((operand == phi || operand == sum) && value != phi && value != sum &&
                value_unconverted(value) != operand)
                return false;
        }
    return true;
}

static bool is_temporary(struct value *address)
{
    const struct variable *variable = pointer_of(address).exact ? pointer_variable(address) : NULL;
    return variable && variable->storage == STORAGE_LOCAL && !variable->is_volatile;
}

/* Reading one place twice in a round is a check for a consistent snapshot, not a wait. */
static bool add_poll(struct polling *polling, struct value *poll)
{
    if (polling->poll && !polling->acquires &&
        values_match(polling->poll->operands[0], poll->operands[0]))
        return false;
    polling->poll = polling->poll ? polling->poll : poll;
    return value_unconverted(poll->operands[0])->op !=
           OP_CONSTANT; /* that is a device's register */
}

static bool call_only_waits(struct polling *polling, struct value *call)
{
    enum call_role role = call_role(call);
    int64_t desired;
    switch (role) {
    case ROLE_ATOMIC_COMPARE:
        if (call->operand_count < 3 ||
            !value_is_constant(value_unconverted(call->operands[2]), &desired))
            return false;
        /* fall through */
    case ROLE_ATOMIC_SWAP:
    case ROLE_TRY_LOCK:
        polling->acquires = true;
        /* fall through */
    case ROLE_ATOMIC_LOAD:
        return add_poll(polling, call);
    case ROLE_LOCK:
    case ROLE_LOCK_SHARED:
    case ROLE_UNLOCK:
    case ROLE_FENCE:
        polling->synchronizes = true;
        return true;
    case ROLE_SLEEP:
        polling->sleep = call;
        return true;
    default:
        return call->function && library_is(call->function, "__errno_location");
    }
}

static bool only_waits(struct polling *polling, struct value *value)
{
    const struct loop *loop = polling->loop;
    switch (value->op) {
    case OP_PHI: {
        struct value *next = value->block == loop->header ? loop_next_value(loop, value) : NULL;
        return value->block != loop->header ||
               (next && (!depends_on_last_round(loop, next, 0) || only_counts(loop, value, next)));
    }
    case OP_LOAD:
        if (value->is_atomic || value->is_volatile)
            return add_poll(polling, value);
        polling->plain =
            polling->plain && value->type->kind == TYPE_POINTER ? polling->plain : value;
        return true;
    case OP_STORE: {
        struct value *stored = value_unconverted(value->operands[1]);
        return is_temporary(value->operands[0]) && !value->is_atomic &&
               (!op_is_pure(stored->op) || op_is_comparison(stored->op));
    }
    case OP_CALL:
        return call_only_waits(polling, value);
    case OP_CONSTRUCT:
        polling->synchronizes = true;
        return value->block->construct->kind == CONSTRUCT_ATOMIC ||
               value->block->construct->kind == CONSTRUCT_CRITICAL;
    default:
        return op_is_pure(value->op) || value->op == OP_BRANCH || value->op == OP_SWITCH;
    }
}

/* std::this_thread::sleep_for has a loop of its own, to sleep on after a signal. */
static bool has_inner_loop_of_users(const struct loop *loop)
{
    list_each (child, loop->children)
        if (!(*child)->source || !(*child)->source->implicit)
            return true;
    return false;
}

bool loop_polls(struct unit_check *check, const struct loop *loop, struct polling *polling)
{
    *polling = (struct polling){.loop = loop};
    if (!loop || has_inner_loop_of_users(loop) || !loop->exits.count ||
        loop->blocks.count > MAX_BLOCKS)
        return false;
    for_each_value (value, loop->blocks)
        if (!only_waits(polling, value))
            return false;
    struct value *poll = polling->poll           ? polling->poll
                         : polling->synchronizes ? polling->plain
                                                 : NULL;
    polling->poll = poll;
    /* Without threads, a volatile flag belongs to a signal handler or a device. */
    return poll && (polling->sleep || !loop->children.count) &&
           (poll->op != OP_LOAD || poll->is_atomic || polling->synchronizes ||
            threads_of(check)->starts_any);
}

const char *polling_remedy(const struct unit *unit, const struct polling *polling)
{
    if (polling->acquires)
        return "take a mutex with a call that blocks";
    if (unit->language == LANGUAGE_FORTRAN || polling->loop->header->construct)
        return "order the work with a barrier, or with tasks and 'depend'";
    return unit->language == LANGUAGE_CXX
               ? "wait on a 'std::condition_variable', or call C++20's 'wait' on the atomic"
               : "wait on a condition variable or a semaphore";
}
