/* A loop does nothing but ask, again and again, whether another thread has changed something. A
   pause, a yield or a bound on the tries shows that the author chose to spin, and silences it. */
#include "analysis/library/thread_calls.h"
#include "analysis/profile/claim.h"
#include "analysis/threads/threads.h"
#include "rules/check.h"
#include "rules/rule.h"
#include "rules/share/slots.h"

enum { MAX_BLOCKS = 24, MAX_DEPTH = 10, WORK = 100000 };

struct spin {
    const struct loop *loop;
    struct value *poll;  /* the first load or call whose answer can change */
    struct value *plain; /* the first ordinary load */
    bool synchronizes;   /* a lock or a fence makes ordinary loads see other threads' stores */
    bool acquires;       /* it is trying to take a lock */
};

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
    address = value_unconverted(address);
    return address->op == OP_ADDRESS && address->variable->storage == STORAGE_LOCAL &&
           !address->variable->is_volatile;
}

/* Reading one place twice in a round is a check for a consistent snapshot, not a wait. */
static bool add_poll(struct spin *spin, struct value *poll)
{
    if (spin->poll && !spin->acquires && values_match(spin->poll->operands[0], poll->operands[0]))
        return false;
    spin->poll = spin->poll ? spin->poll : poll;
    return value_unconverted(poll->operands[0])->op !=
           OP_CONSTANT; /* that is a device's register */
}

static bool call_only_waits(struct spin *spin, struct value *call)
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
        spin->acquires = true;
        /* fall through */
    case ROLE_ATOMIC_LOAD:
        return add_poll(spin, call);
    case ROLE_LOCK:
    case ROLE_LOCK_SHARED:
    case ROLE_UNLOCK:
    case ROLE_FENCE:
        spin->synchronizes = true;
        return true;
    default:
        return false;
    }
}

static bool only_waits(struct spin *spin, struct value *value)
{
    const struct loop *loop = spin->loop;
    switch (value->op) {
    case OP_PHI: {
        struct value *next = value->block == loop->header ? loop_next_value(loop, value) : NULL;
        return value->block != loop->header ||
               (next && (!depends_on_last_round(loop, next, 0) || only_counts(loop, value, next)));
    }
    case OP_LOAD:
        if (value->is_atomic || value->is_volatile)
            return add_poll(spin, value);
        spin->plain = spin->plain && value->type->kind == TYPE_POINTER ? spin->plain : value;
        return true;
    case OP_STORE: {
        struct value *stored = value_unconverted(value->operands[1]);
        return is_temporary(value->operands[0]) && !value->is_atomic &&
               (!op_is_pure(stored->op) || op_is_comparison(stored->op));
    }
    case OP_CALL:
        return call_only_waits(spin, value);
    case OP_CONSTRUCT:
        spin->synchronizes = true;
        return value->block->construct->kind == CONSTRUCT_ATOMIC ||
               value->block->construct->kind == CONSTRUCT_CRITICAL;
    default:
        return op_is_pure(value->op) || value->op == OP_BRANCH || value->op == OP_SWITCH;
    }
}

static void check_loop(struct unit_check *check, const struct source_loop *source)
{
    const struct loop *loop = source->loop;
    if (!loop || loop->children.count || !loop->exits.count || loop->blocks.count > MAX_BLOCKS)
        return;
    struct spin spin = {.loop = loop};
    for_each_value (value, loop->blocks)
        if (!only_waits(&spin, value))
            return;
    struct value *poll = spin.poll ? spin.poll : spin.synchronizes ? spin.plain : NULL;
    /* Without threads, a volatile flag belongs to a signal handler or a device. */
    if (!poll || (poll->op == OP_LOAD && !poll->is_atomic && !spin.synchronizes &&
                  !threads_of(check)->starts_any))
        return;

    const char *name = spell_shared(check->unit, poll->operands[0]);
    struct finding *finding = check_report_loop(
        check, "share-spin-wait", source,
        "this loop spins on '%s' without a pause, and takes a whole core while it waits", name);
    const char *remedy = "wait on a condition variable or a semaphore";
    if (spin.acquires)
        remedy = "take a mutex with a call that blocks";
    else if (check->unit->language == LANGUAGE_FORTRAN || loop->header->construct)
        remedy = "order the work with a barrier, or with tasks and 'depend'";
    else if (check->unit->language == LANGUAGE_CXX)
        remedy = "wait on a 'std::condition_variable', or call C++20's 'wait' on the atomic";
    finding_note(check->arena, finding, source->place,
                 "%s; if the wait is always short, pause or yield in the loop", remedy);
    finding->work = WORK;
    finding->speedup = 1.5;
    finding->worthwhile = true;
}

static void check_loops(struct unit_check *check)
{
    list_each (loop, check->loops)
        check_loop(check, *loop);
}

/* Waiting in another way frees a CPU, but ends no sooner. */
static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits)
        claim_faster(claim, hit->sample, 1);
    claim->cost_s = claim->run_s;
    if (claim_confirm(claim))
        finding_note(claim->report->arena, claim->finding, claim->finding->place,
                     "it kept a CPU busy for %d%% of the run",
                     percent_of_run(claim->report->run, claim->cost_s));
}

const struct rule rule_share_spin_wait = {
    .id = "share-spin-wait",
    .summary = "a loop polls for another thread without pausing or sleeping",
    .check_unit = check_loops,
    .weigh = weigh,
};
