/* The table behind thread_calls.h. Its rows are tried in order. */
#include "analysis/library/thread_calls.h"

#include <fnmatch.h>
#include <string.h>

/* A name is the family, followed by what the pattern `rest` matches. */
static const struct {
    const char *scope, *family, *rest;
    enum call_role role;
} roles[] = {
    {"", "pthread_", "@(mutex_lock|spin_lock|rwlock_wrlock)", ROLE_LOCK},
    {"", "pthread_", "rwlock_rdlock", ROLE_LOCK_SHARED},
    {"", "pthread_", "*_try*lock", ROLE_TRY_LOCK},
    {"", "pthread_", "*_unlock", ROLE_UNLOCK},
    {"", "pthread_", "@(cond|barrier)_*wait", ROLE_WAIT},
    {"", "pthread_", "*join*(_np)", ROLE_JOIN},
    {"", "pthread_", "yield", ROLE_PAUSE},
    {"", "mtx_", "lock", ROLE_LOCK},
    {"", "mtx_", "trylock", ROLE_TRY_LOCK},
    {"", "mtx_", "unlock", ROLE_UNLOCK},
    {"", "cnd_", "*wait", ROLE_WAIT},
    {"", "thrd_", "join", ROLE_JOIN},
    {"", "thrd_", "sleep", ROLE_SLEEP},
    {"", "thrd_", "yield", ROLE_PAUSE},
    {"", "sem_", "?(timed|clock)wait", ROLE_WAIT},
    {"", "flockfile", "", ROLE_LOCK},
    {"", "funlockfile", "", ROLE_UNLOCK},

    {"", "omp_", "set_?(nest_)lock", ROLE_LOCK},
    {"", "omp_", "test_?(nest_)lock", ROLE_TRY_LOCK},
    {"", "omp_", "unset_?(nest_)lock", ROLE_UNLOCK},
    {"", "omp_", "get_thread_num", ROLE_THREAD_NUMBER},
    {"", "GOMP_", "@(barrier*|taskwait*)", ROLE_WAIT},
    {"", "GOMP_", "taskyield", ROLE_PAUSE},

    {"", "__atomic_", "load*", ROLE_ATOMIC_LOAD},
    {"", "__atomic_", "@(store|clear)*", ROLE_ATOMIC_STORE},
    {"", "__atomic_", "*fetch*", ROLE_ATOMIC_UPDATE},
    {"", "__atomic_", "@(exchange|test_and_set)*", ROLE_ATOMIC_SWAP},
    {"", "__atomic_", "compare_exchange*", ROLE_ATOMIC_COMPARE},
    {"", "__atomic_", "@(*_fence|feraiseexcept)", ROLE_FENCE},
    {"", "__sync_", "*fetch*", ROLE_ATOMIC_UPDATE},
    {"", "__sync_", "lock_test_and_set*", ROLE_ATOMIC_SWAP},
    {"", "__sync_", "lock_release*", ROLE_ATOMIC_STORE},
    {"", "__sync_", "*compare_and_swap*", ROLE_ATOMIC_COMPARE},
    {"", "__sync_", "synchronize", ROLE_FENCE},

    {"", "sched_yield", "", ROLE_PAUSE},
    {"", "ia32_pause", "", ROLE_PAUSE},
    {"", "sleep", "", ROLE_SLEEP},
    {"", "usleep", "", ROLE_SLEEP},
    {"", "nanosleep", "", ROLE_SLEEP},
    {"", "clock_nanosleep", "", ROLE_SLEEP},
    {"", "_gfortran_sleep", "*", ROLE_SLEEP},
    {"", "read", "?(v)", ROLE_WAIT},
    {"", "write", "?(v)", ROLE_WAIT},
    {"", "recv", "?(from|msg)", ROLE_WAIT},
    {"", "send", "?(to|msg)", ROLE_WAIT},
    {"", "accept", "?(4)", ROLE_WAIT},
    {"", "poll", "", ROLE_WAIT},
    {"", "select", "", ROLE_WAIT},
    {"", "epoll_", "*wait", ROLE_WAIT},
    {"", "syscall", "", ROLE_WAIT},

    {"std::thread", "join", "", ROLE_JOIN},
    {"std::jthread", "", "@(join|~jthread)", ROLE_JOIN},
    {"std::future", "", "@(get|wait|~future)", ROLE_JOIN},
    {"std::shared_future", "", "@(get|wait)", ROLE_JOIN},
    {"std::__basic_future", "wait", "", ROLE_JOIN},
    {"std::__basic_future", "wait_", "*", ROLE_WAIT},
    {"std::condition_variable", "", "*wait*", ROLE_WAIT},
    {"std::condition_variable_any", "wait", "*", ROLE_WAIT},
    {"std::this_thread", "sleep_", "*", ROLE_SLEEP},
    {"std::this_thread", "yield", "", ROLE_PAUSE},
};

static enum call_role search(const struct function *callee)
{
    if (callee->blocks.count && !callee->system)
        return ROLE_NONE;
    for (int i = 0; i < COUNT_OF(roles); i++) {
        size_t length = strlen(roles[i].family);
        if (strncmp(callee->name, roles[i].family, length) == 0 &&
            strcmp(callee->scope, roles[i].scope) == 0 &&
            fnmatch(roles[i].rest, callee->name + length, FNM_EXTMATCH) == 0)
            return roles[i].role;
    }
    return ROLE_NONE;
}

enum call_role call_role(const struct value *value)
{
    if (value->op != OP_CALL || !value->function)
        return ROLE_NONE;
    if (!value->function->role_plus_one)
        value->function->role_plus_one = (int)search(value->function) + 1;
    enum call_role role = value->function->role_plus_one - 1;
    return role < ROLE_FENCE && !value->operand_count ? ROLE_NONE : role;
}

bool call_is_opaque(const struct value *value)
{
    if (value->op != OP_CALL)
        return false;
    const struct function *callee = value->function;
    return !callee || (!callee->system && !callee->artificial && !callee->blocks.count &&
                       call_role(value) == ROLE_NONE);
}

static bool match_within(struct value *a, struct value *b, int *budget)
{
    a = value_unconverted(a);
    b = value_unconverted(b);
    if (a == b)
        return true;
    if (a->op != b->op || a->operand_count != b->operand_count || --*budget < 0)
        return false;
    if (a->op == OP_ADDRESS)
        return a->variable == b->variable;
    if (a->op != OP_CONSTANT && a->op != OP_LOAD && !op_is_pure(a->op))
        return false;
    for (int i = 0; i < a->operand_count; i++)
        if (!match_within(a->operands[i], b->operands[i], budget))
            return false;
    return a->number == b->number;
}

bool values_match(struct value *a, struct value *b)
{
    int budget = 40;
    return match_within(a, b, &budget);
}

bool store_updates_in_place(struct value *store)
{
    struct value *result = value_unconverted(store->operands[1]);
    for (int i = 0; op_is_pure(result->op) && i < result->operand_count; i++) {
        struct value *old = value_unconverted(result->operands[i]);
        if (old->op == OP_LOAD && values_match(old->operands[0], store->operands[0]))
            return true;
    }
    return false;
}

bool value_is_from_library(const struct value *value)
{
    const struct inlining *step = value->inlined;
    while (step && !step->callee->system)
        step = step->inner;
    return step;
}
