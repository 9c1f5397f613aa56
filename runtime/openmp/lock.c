/* The adapter for OpenMP's critical sections and locks. They cannot be tried first, so a flag
   beside each says whether it is held. It is only a hint: a wait that it misses counts as work. */
#include "runtime/openmp/gomp.h"

typedef void lock_function(void *);

enum { BRIEF_HOLD_NS = 20000 };

/* Just after a release, a waiter may have the lock and not yet have set the flag. Where turns are
   brief, such a wait is too, and timing every one would slow the lock far more. */
static bool waiter_may_hold(const struct handover *handover)
{
    static _Thread_local uint64_t asked;
    if (!handover->waiters)
        return false;
    uint64_t before = asked;
    asked = moment_now();
    return asked - before > BRIEF_HOLD_NS;
}

static void acquire(lock_function *real, void *argument, const void *lock, const struct call *call,
                    const void *caller)
{
    struct thread *thread = thread_self();
    if (!thread) {
        real(argument);
        return;
    }
    struct handover *handover = handover_for(lock);
    struct tally *tally = tally_of(thread, call, caller); /* slow at first, so before the claim */
    struct wait wait = {.site = tally->site};
    /* Of threads that come together, only one may find it free. */
    if (waiter_may_hold(handover) || atomic_exchange(&handover->held, true))
        wait_begin_on(&wait, call, caller, lock);
    else
        tally->counts.count++;
    real(argument);
    atomic_store_explicit(&handover->held, true, memory_order_relaxed);
    wait_end_on(&wait, lock);
    lock_taken(thread, lock, wait.site);
}

static void release(lock_function *real, void *argument, const void *lock)
{
    release_lock(lock);
    atomic_store_explicit(&handover_for(lock)->held, false, memory_order_relaxed);
    real(argument);
}

#define REAL_LOCK(name) (gomp_for(INDEX_##name, CALLER)->functions[INDEX_##name])

#define LOCK_PAIR(take, drop, version, label, parameter, argument, lock)                           \
    static const struct call take##_call = {label, WAIT_LOCK, false};                              \
    EXPORT_FOR(take, version) void take(parameter)                                                 \
    {                                                                                              \
        acquire(REAL_LOCK(take), argument, lock, &take##_call, CALLER);                            \
    }                                                                                              \
    EXPORT_FOR(drop, version) void drop(parameter)                                                 \
    {                                                                                              \
        release(REAL_LOCK(drop), argument, lock);                                                  \
    }
#define HIDDEN_LOCK(take, drop, version, label)                                                    \
    LOCK_PAIR(take, drop, version, label, void, NULL, &take##_call)
#define NAMED_LOCK(take, drop, version, label)                                                     \
    LOCK_PAIR(take, drop, version, label, void *lock, lock, lock)

HIDDEN_LOCK(GOMP_critical_start, GOMP_critical_end, "GOMP_1.0", "omp critical")
HIDDEN_LOCK(GOMP_atomic_start, GOMP_atomic_end, "GOMP_1.0", "omp atomic")
NAMED_LOCK(GOMP_critical_name_start, GOMP_critical_name_end, "GOMP_1.0", "omp critical")
NAMED_LOCK(omp_set_lock, omp_unset_lock, "OMP_3.0", "omp_set_lock")
NAMED_LOCK(omp_set_lock_, omp_unset_lock_, "OMP_3.0", "omp_set_lock")
NAMED_LOCK(omp_set_nest_lock, omp_unset_nest_lock, "OMP_3.0", "omp_set_nest_lock")
NAMED_LOCK(omp_set_nest_lock_, omp_unset_nest_lock_, "OMP_3.0", "omp_set_nest_lock")

EXPORT_FOR(GOMP_ordered_start, "GOMP_1.0")
void GOMP_ordered_start(void)
{
    static const struct call call = {"omp ordered", WAIT_CONDITION, false};
    struct wait wait;
    wait_begin(&wait, &call, CALLER);
    GOMP(GOMP_ordered_start, CALLER)();
    wait_end(&wait, NULL, NULL);
}
