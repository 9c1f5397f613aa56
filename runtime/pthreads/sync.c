/* The adapter for pthreads' other locks, conditions, barriers and semaphores, which C++ uses too,
   and for the futex calls behind its futures and latches. A lock is tried first, so that one that
   is free costs a count and no reading of the clock. */
#include "runtime/pthreads/mutex.h"

#include <linux/futex.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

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

#define NEXT_CONDITION(name) NEXT_VERSION(name, CONDITION_VERSION)
#define EXPORT_CONDITION(name) EXPORT

#define CONDITION_WAIT(family, name, parameters, arguments)                                        \
    NEXT_##family(name);                                                                           \
    EXPORT_##family(name) int name parameters                                                      \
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

CONDITION_WAIT(CONDITION, pthread_cond_wait, (pthread_cond_t * condition, pthread_mutex_t *mutex),
               (condition, mutex))
CONDITION_WAIT(CONDITION, pthread_cond_timedwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, const struct timespec *until),
               (condition, mutex, until))
CONDITION_WAIT(POSIX, pthread_cond_clockwait,
               (pthread_cond_t * condition, pthread_mutex_t *mutex, clockid_t clock,
                const struct timespec *until),
               (condition, mutex, clock, until))
CONDITION_WAIT(C11, cnd_wait, (cnd_t * condition, mtx_t *mutex), (condition, mutex))
CONDITION_WAIT(C11, cnd_timedwait, (cnd_t * condition, mtx_t *mutex, const struct timespec *until),
               (condition, mutex, until))

#define SIGNAL(family, function, type)                                                             \
    NEXT_##family(function);                                                                       \
    EXPORT_##family(function) int function(type *object)                                           \
    {                                                                                              \
        static const struct call call = {.name = #function};                                       \
        release_signal(&call, CALLER, object);                                                     \
        return REAL(function)(object);                                                             \
    }

SIGNAL(CONDITION, pthread_cond_signal, pthread_cond_t)
SIGNAL(CONDITION, pthread_cond_broadcast, pthread_cond_t)
SIGNAL(C11, cnd_signal, cnd_t)
SIGNAL(C11, cnd_broadcast, cnd_t)
SIGNAL(POSIX, sem_post, sem_t)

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

NEXT_C11(thrd_yield);

EXPORT_C11(thrd_yield) void thrd_yield(void)
{
    static const struct call call = {"thrd_yield", WAIT_SPIN, false};
    struct wait wait;
    wait_begin(&wait, &call, CALLER);
    REAL(thrd_yield)();
    wait_end(&wait, NULL, NULL);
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
