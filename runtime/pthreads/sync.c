/* The adapter for pthreads' locks, conditions, barriers and semaphores, which C++ uses too, and for
   the futex calls behind its futures and latches. A lock is tried first, so that one that is free
   costs a count and no reading of the clock. */
#include "runtime/core/internal.h"

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/single_threaded.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Mutexes. glibc's own word tells whether one has waiters, so nothing else is shared. */

NEXT(pthread_mutex_trylock);
NEXT(pthread_mutex_unlock);

static int mutex_word(const pthread_mutex_t *mutex)
{
    return __atomic_load_n(&mutex->__data.__lock, __ATOMIC_RELAXED);
}

/* A robust or priority mutex holds its owner's id, and is not safe to try first. */
static bool is_plain(const pthread_mutex_t *mutex)
{
    enum { ROBUST = 16, INHERITS_PRIORITY = 32, PROTECTS_PRIORITY = 64 };
    return !(mutex->__data.__kind & (ROBUST | INHERITS_PRIORITY | PROTECTS_PRIORITY));
}

static bool has_waiters(const pthread_mutex_t *mutex)
{
    return mutex_word(mutex) == 2 || mutex_word(mutex) & FUTEX_WAITERS;
}

static uint16_t release_mutex(struct thread *thread, const pthread_mutex_t *mutex)
{
    uint16_t site = lock_dropped(thread, mutex);
    if (has_waiters(mutex))
        handover_give(handover_for(mutex), thread, mutex, site);
    return site;
}

NEXT(pthread_mutex_lock);

static const struct call lock_call = {"pthread_mutex_lock", WAIT_LOCK, false};

static int mutex_waited_for(struct wait *wait, pthread_mutex_t *mutex, int result)
{
    wait_end(wait, handover_for(mutex), mutex);
    if (this_thread && (result == 0 || result == EOWNERDEAD))
        lock_taken(this_thread, mutex, wait->site);
    return result;
}

__attribute__((noinline)) static int lock_waiting(pthread_mutex_t *mutex, const void *caller)
{
    struct wait wait;
    wait_begin(&wait, &lock_call, caller);
    return mutex_waited_for(&wait, mutex, REAL(pthread_mutex_lock)(mutex));
}

EXPORT int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    struct thread *thread = this_thread;
    const void *caller = CALLER;
    if (!thread)
        return lock_waiting(mutex, caller);
    /* Without optimization, every std::mutex is locked from one small function of libstdc++'s
       headers, which like its callers keeps a frame pointer. */
    if (is_unoptimized_shim(caller))
        caller = chain_by_frame_pointers(__builtin_frame_address(0));
    /* Counting comes first, since whatever is done while holding a lock makes it more contended. */
    struct tally *tally = tally_of(thread, &lock_call, caller);
    tally->counts.count++;
    lock_taken(thread, mutex, tally->site);
    /* glibc's lock is not atomic while there is one thread, but its trylock always is. */
    bool tries = !__libc_single_threaded && is_plain(mutex);
    if (tries && REAL(pthread_mutex_trylock)(mutex) == 0)
        return 0;
    if (!tries && !mutex_word(mutex))
        return REAL(pthread_mutex_lock)(mutex);
    tally->counts.count--;
    thread->held_count--;
    return lock_waiting(mutex, caller);
}

/* These are not tried first, since they may refuse their time limit even if the mutex is free. */
#define TIMED_MUTEX_LOCK(name, parameters, arguments)                                              \
    NEXT(name);                                                                                    \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        static const struct call call = {#name, WAIT_LOCK, false};                                 \
        struct wait wait;                                                                          \
        wait_begin(&wait, &call, CALLER);                                                          \
        return mutex_waited_for(&wait, mutex, REAL(name) arguments);                               \
    }

TIMED_MUTEX_LOCK(pthread_mutex_timedlock, (pthread_mutex_t * mutex, const struct timespec *until),
                 (mutex, until))
TIMED_MUTEX_LOCK(pthread_mutex_clocklock,
                 (pthread_mutex_t * mutex, clockid_t clock, const struct timespec *until),
                 (mutex, clock, until))

EXPORT int pthread_mutex_trylock(pthread_mutex_t *mutex)
{
    static const struct call call = {"pthread_mutex_trylock", WAIT_LOCK, false};
    int result = REAL(pthread_mutex_trylock)(mutex);
    if (result == 0 && this_thread)
        lock_taken(this_thread, mutex, call_counted(this_thread, &call, CALLER));
    return result;
}

__attribute__((noinline)) static int unlock_with_care(pthread_mutex_t *mutex)
{
    release_mutex(this_thread, mutex);
    return REAL(pthread_mutex_unlock)(mutex);
}

EXPORT int pthread_mutex_unlock(pthread_mutex_t *mutex)
{
    struct thread *thread = this_thread;
    if (thread && (has_waiters(mutex) || !lock_dropped_in_order(thread, mutex)))
        return unlock_with_care(mutex);
    return REAL(pthread_mutex_unlock)(mutex);
}

/* Read-write locks and spin locks. Those with a time limit check it first, so are not tried. */

NEXT(pthread_rwlock_tryrdlock);
NEXT(pthread_rwlock_trywrlock);
NEXT(pthread_spin_trylock);

#define LOCK(name, taken, parameters, arguments)                                                   \
    NEXT(name);                                                                                    \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        static const struct call call = {#name, WAIT_LOCK, false};                                 \
        const void *object = (const void *)lock;                                                   \
        struct thread *thread = thread_self();                                                     \
        if (thread && (taken)) {                                                                   \
            lock_taken(thread, object, call_counted(thread, &call, CALLER));                       \
            return 0;                                                                              \
        }                                                                                          \
        struct wait wait;                                                                          \
        wait_begin_on(&wait, &call, CALLER, object);                                               \
        int result = REAL(name) arguments;                                                         \
        wait_end_on(&wait, object);                                                                \
        if (thread && result == 0)                                                                 \
            lock_taken(thread, object, wait.site);                                                 \
        return result;                                                                             \
    }

LOCK(pthread_rwlock_rdlock, REAL(pthread_rwlock_tryrdlock)(lock) == 0, (pthread_rwlock_t * lock),
     (lock))
LOCK(pthread_rwlock_wrlock, REAL(pthread_rwlock_trywrlock)(lock) == 0, (pthread_rwlock_t * lock),
     (lock))
LOCK(pthread_spin_lock, REAL(pthread_spin_trylock)(lock) == 0, (pthread_spinlock_t * lock), (lock))
LOCK(pthread_rwlock_timedrdlock, false, (pthread_rwlock_t * lock, const struct timespec *until),
     (lock, until))
LOCK(pthread_rwlock_timedwrlock, false, (pthread_rwlock_t * lock, const struct timespec *until),
     (lock, until))
LOCK(pthread_rwlock_clockrdlock, false,
     (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *until), (lock, clock, until))
LOCK(pthread_rwlock_clockwrlock, false,
     (pthread_rwlock_t * lock, clockid_t clock, const struct timespec *until), (lock, clock, until))

#define UNLOCK(name, type)                                                                         \
    NEXT(name);                                                                                    \
    EXPORT int name(type *lock)                                                                    \
    {                                                                                              \
        release_lock((const void *)lock);                                                          \
        return REAL(name)(lock);                                                                   \
    }

UNLOCK(pthread_rwlock_unlock, pthread_rwlock_t)
UNLOCK(pthread_spin_unlock, pthread_spinlock_t)

/* Conditions. The default symbol of an old glibc is one for an older pthread_cond_t. */

#define CONDITION_WAIT(name, version, parameters, arguments)                                       \
    NEXT_VERSION(name, version);                                                                   \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        static const struct call call = {#name, WAIT_CONDITION, false};                            \
        uint16_t taken_at = this_thread ? release_mutex(this_thread, mutex) : 0;                   \
        struct wait wait;                                                                          \
        wait_begin_on(&wait, &call, CALLER, condition);                                            \
        int result = CANCELLABLE(&wait, REAL(name) arguments);                                     \
        wait_end_on(&wait, condition);                                                             \
        if (this_thread)                                                                           \
            lock_taken(this_thread, mutex, taken_at);                                              \
        return result;                                                                             \
    }

CONDITION_WAIT(pthread_cond_wait, CONDITION_VERSION,
               (pthread_cond_t * condition, pthread_mutex_t *mutex), (condition, mutex))
CONDITION_WAIT(pthread_cond_timedwait, CONDITION_VERSION,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *until),
               (condition, mutex, until))
CONDITION_WAIT(pthread_cond_clockwait, NULL,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
                const struct timespec *until),
               (condition, mutex, clock, until))

#define SIGNAL(function, version, type)                                                            \
    NEXT_VERSION(function, version);                                                               \
    EXPORT int function(type *object)                                                              \
    {                                                                                              \
        static const struct call call = {.name = #function};                                       \
        release_signal(&call, CALLER, object);                                                     \
        return REAL(function)(object);                                                             \
    }

SIGNAL(pthread_cond_signal, CONDITION_VERSION, pthread_cond_t)
SIGNAL(pthread_cond_broadcast, CONDITION_VERSION, pthread_cond_t)
SIGNAL(sem_post, NULL, sem_t)

/* Semaphores. Trying one first would skip its cancellation point. */

#define SEMAPHORE_WAIT(name, parameters, arguments)                                                \
    NEXT(name);                                                                                    \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        static const struct call call = {#name, WAIT_CONDITION, false};                            \
        int value = 0;                                                                             \
        if (sem_getvalue(semaphore, &value) == 0 && value > 0)                                     \
            return REAL(name) arguments;                                                           \
        struct wait wait;                                                                          \
        wait_begin_on(&wait, &call, CALLER, semaphore);                                            \
        int result = CANCELLABLE(&wait, REAL(name) arguments);                                     \
        wait_end_on(&wait, semaphore);                                                             \
        return result;                                                                             \
    }

SEMAPHORE_WAIT(sem_wait, (sem_t * semaphore), (semaphore))
SEMAPHORE_WAIT(sem_timedwait, (sem_t * semaphore, const struct timespec *until), (semaphore, until))
SEMAPHORE_WAIT(sem_clockwait, (sem_t * semaphore, clockid_t clock, const struct timespec *until),
               (semaphore, clock, until))

NEXT(pthread_barrier_wait);

/* Rounds meet in two places by turns, since a quick thread may arrive for the next round before a
   slow one has left the last. */
EXPORT int pthread_barrier_wait(pthread_barrier_t *barrier)
{
    static const struct call call = {"pthread_barrier_wait", WAIT_BARRIER, false};
    const volatile struct {
        unsigned arrivals, round_start, parties;
    } *inside = (const void *)barrier;
    unsigned parties = inside->parties;
    const char *round = (const char *)barrier + (parties ? inside->arrivals / parties % 2 : 0);
    struct wait wait;
    wait_begin(&wait, &call, CALLER);
    wait.parties = parties;
    if (wait.thread)
        handover_offer(handover_for(round), wait.thread, round, wait.site, wait.after);
    int result = REAL(pthread_barrier_wait)(barrier);
    wait_end(&wait, handover_for(round), round);
    return result;
}

NEXT(sched_yield);

EXPORT int sched_yield(void)
{
    static const struct call call = {"sched_yield", WAIT_SPIN, false};
    struct wait wait;
    wait_begin(&wait, &call, CALLER);
    int result = REAL(sched_yield)();
    wait_end(&wait, NULL, NULL);
    return result;
}

NEXT(syscall);

/* Like libc's own, it passes six arguments on, however many there are. */
EXPORT long syscall(long number, ...)
{
    static const struct call wait_call = {"futex wait", WAIT_CONDITION, false};
    static const struct call wake_call = {.name = "futex wake"};
    long a[6];
    va_list list;
    va_start(list, number);
    for (int i = 0; i < 6; i++)
        a[i] = va_arg(list, long);
    va_end(list);

    if (number == SYS_sigaltstack)
        return sigaltstack((const stack_t *)a[0], (stack_t *)a[1]);
    int operation = number == SYS_futex && this_thread ? (int)a[1] & FUTEX_CMD_MASK : -1;
    struct wait wait = {0};
    if (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)
        wait_begin_on(&wait, &wait_call, CALLER, (void *)a[0]);
    else if (operation == FUTEX_WAKE || operation == FUTEX_WAKE_BITSET)
        release_signal(&wake_call, CALLER, (void *)a[0]);
    long result = REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    wait_end_on(&wait, (void *)a[0]);
    return result;
}
