/* The adapter for OpenMP's critical sections and locks. They cannot be tried first, so a flag
   beside each says whether it is held. It is only a hint: a wait that it misses counts as work.
   Where a thread takes one briskly, the flag would cost as much as the lock: it is then left set,
   and a sample of the calls is timed. */
#include "runtime/core/brisk.h"
#include "runtime/openmp/gomp.h"

typedef void lock_function(void *);

enum { BRIEF_HOLD_NS = 20000, TIMED_ONE_IN = 61 };

static _Thread_local uint16_t brisk_at; /* the site that was last found so, or 0 */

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

__attribute__((noinline)) static void acquire_with_care(lock_function *real, void *argument,
                                                        const void *lock, const struct call *call,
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
    if (tally->counts.count % TIMED_ONE_IN == 0) {
        uint64_t start = brisk_now();
        bool was_brisk = brisk_at && brisk_at == tally->site;
        brisk_at = brisk_site(tally, start) ? tally->site : was_brisk ? 0 : brisk_at;
        if (was_brisk) {
            tally->counts.count++;
            lock_taken(thread, lock, tally->site);
            real(argument);
            brisk_waited(call, caller, lock, start, TIMED_ONE_IN);
            if (!atomic_load_explicit(&handover->held, memory_order_relaxed))
                atomic_store_explicit(&handover->held, true, memory_order_relaxed);
            return;
        }
    }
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

static inline void acquire(lock_function *real, void *argument, const void *lock,
                           const struct call *call, const void *caller)
{
    struct thread *thread = this_thread;
    struct tally *tally = thread && brisk_at ? tally_of(thread, call, caller) : NULL;
    if (!tally || tally->site != brisk_at || tally->counts.count % TIMED_ONE_IN == 0) {
        acquire_with_care(real, argument, lock, call, caller);
        return;
    }
    tally->counts.count++;
    lock_taken(thread, lock, tally->site);
    real(argument);
}

static inline void release(lock_function *real, void *argument, const void *lock)
{
    struct thread *thread = this_thread;
    bool is_brisk = thread && brisk_at &&
                    thread->held[(thread->held_count - 1) % HELD_LOCKS].site == brisk_at &&
                    lock_dropped_in_order(thread, lock);
    if (!is_brisk) {
        release_lock(lock);
        atomic_store_explicit(&handover_for(lock)->held, false, memory_order_relaxed);
    }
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

#define TEST_LOCK(function)                                                                        \
    EXPORT_FOR(function, "OMP_3.0") int function(void *lock)                                       \
    {                                                                                              \
        static const struct call call = {"omp_test_lock", WAIT_LOCK, false};                       \
        int taken = GOMP(function, CALLER)(lock);                                                  \
        if (taken && this_thread) {                                                                \
            atomic_store_explicit(&handover_for(lock)->held, true, memory_order_relaxed);          \
            lock_taken(this_thread, lock, call_counted(this_thread, &call, CALLER));               \
        }                                                                                          \
        return taken;                                                                              \
    }

TEST_LOCK(omp_test_lock)
TEST_LOCK(omp_test_lock_)
TEST_LOCK(omp_test_nest_lock)
TEST_LOCK(omp_test_nest_lock_)

static const struct call ordered_call = {"omp ordered", WAIT_CONDITION, false};

/* A thread that passes the ordered part by still waits for its turn, as it asks for more. */
#define NEXT_CHUNK(function, version)                                                              \
    EXPORT_FOR(function, version) bool function(void *start, void *end)                            \
    {                                                                                              \
        struct wait wait;                                                                          \
        wait_begin(&wait, &ordered_call, CALLER);                                                  \
        bool more = GOMP(function, CALLER)(start, end);                                            \
        wait_end(&wait, NULL, NULL);                                                               \
        return more;                                                                               \
    }
#define SIGNED_CHUNK(function) NEXT_CHUNK(function, "GOMP_1.0")
#define UNSIGNED_CHUNK(function) NEXT_CHUNK(function, "GOMP_2.0")

ORDERED_NEXT(SIGNED_CHUNK, ordered)
ORDERED_NEXT(UNSIGNED_CHUNK, ull_ordered)

EXPORT_FOR(GOMP_ordered_start, "GOMP_1.0")
void GOMP_ordered_start(void)
{
    struct wait wait;
    wait_begin(&wait, &ordered_call, CALLER);
    GOMP(GOMP_ordered_start, CALLER)();
    wait_end(&wait, NULL, NULL);
}
