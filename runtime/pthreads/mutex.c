/* The adapter for the mutexes of pthreads and C11, which in glibc are one structure. Its own word
   tells whether it has waiters, so nothing else is shared. A mutex is tried first, so that one that
   is free costs a count and no reading of the clock. */
#include "runtime/pthreads/mutex.h"

#include "runtime/core/brisk.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/single_threaded.h>
#include <threads.h>

typedef int mutex_function(void *);
#define REAL_OF_MUTEX(name) ((mutex_function *)REAL(name))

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
    int word = mutex_word(mutex);
    return word == 2 || word & FUTEX_WAITERS;
}

uint16_t release_mutex(struct thread *thread, const void *mutex)
{
    uint16_t site = lock_dropped(thread, mutex);
    if (has_waiters(mutex) && !brisk_just_gave(mutex, site))
        handover_give(handover_for(mutex), thread, mutex, site);
    return site;
}

static int mutex_waited_for(struct wait *wait, void *mutex, int result)
{
    wait_end(wait, handover_for(mutex), mutex);
    if (this_thread && (result == 0 || result == EOWNERDEAD))
        lock_taken(this_thread, mutex, wait->site);
    return result;
}

/* With a tally, the call is counted and the mutex is noted as held. */
__attribute__((noinline)) static int lock_waiting(void *mutex, const void *caller,
                                                  struct tally *tally, const struct call *call,
                                                  mutex_function *lock)
{
    uint64_t start = tally ? brisk_now() : 0;
    if (tally && is_plain(mutex) && brisk_site(tally, start)) {
        int result = lock(mutex);
        brisk_waited(call, caller, mutex, start, 1);
        return result;
    }
    if (tally) {
        tally->counts.count--;
        this_thread->held_count--;
    }
    struct wait wait;
    wait_begin(&wait, call, caller);
    return mutex_waited_for(&wait, mutex, lock(mutex));
}

__attribute__((noinline)) static int unlock_with_care(void *mutex, mutex_function *unlock)
{
    release_mutex(this_thread, mutex);
    return unlock(mutex);
}

/* Without optimization, every std::mutex is locked from one small function of libstdc++'s headers,
   which like its callers keeps a frame pointer. Counting comes before locking, since whatever is
   done while holding a lock makes it more contended. glibc's lock is not atomic while there is one
   thread, but its trylock always is. */
#define MUTEX(family, type, lock, trylock, unlock)                                                 \
    NEXT_##family(lock);                                                                           \
    NEXT_##family(trylock);                                                                        \
    NEXT_##family(unlock);                                                                         \
    EXPORT_##family(lock) int lock(type *mutex)                                                    \
    {                                                                                              \
        static const struct call call = {#lock, WAIT_LOCK, false};                                 \
        struct thread *thread = this_thread;                                                       \
        const void *caller = CALLER;                                                               \
        if (!thread)                                                                               \
            return lock_waiting(mutex, caller, NULL, &call, REAL_OF_MUTEX(lock));                  \
        if (is_unoptimized_shim(caller))                                                           \
            caller = chain_by_frame_pointers(__builtin_frame_address(0));                          \
        struct tally *tally = tally_of(thread, &call, caller);                                     \
        tally->counts.count++;                                                                     \
        lock_taken(thread, mutex, tally->site);                                                    \
        bool tries = !__libc_single_threaded && is_plain((void *)mutex);                           \
        if (tries && REAL(trylock)(mutex) == 0)                                                    \
            return 0;                                                                              \
        if (!tries && !mutex_word((void *)mutex))                                                  \
            return REAL(lock)(mutex);                                                              \
        return lock_waiting(mutex, caller, tally, &call, REAL_OF_MUTEX(lock));                     \
    }                                                                                              \
    EXPORT_##family(trylock) int trylock(type *mutex)                                              \
    {                                                                                              \
        static const struct call call = {#trylock, WAIT_LOCK, false};                              \
        int result = REAL(trylock)(mutex);                                                         \
        if (result == 0 && this_thread)                                                            \
            lock_taken(this_thread, mutex, call_counted(this_thread, &call, CALLER));              \
        return result;                                                                             \
    }                                                                                              \
    EXPORT_##family(unlock) int unlock(type *mutex)                                                \
    {                                                                                              \
        struct thread *thread = this_thread;                                                       \
        if (thread && (has_waiters((void *)mutex) || !lock_dropped_in_order(thread, mutex)))       \
            return unlock_with_care(mutex, REAL_OF_MUTEX(unlock));                                 \
        return REAL(unlock)(mutex);                                                                \
    }

MUTEX(POSIX, pthread_mutex_t, pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_unlock)
MUTEX(C11, mtx_t, mtx_lock, mtx_trylock, mtx_unlock)

/* These are not tried first, since they may refuse their time limit even if the mutex is free. */
#define TIMED_LOCK(family, name, parameters, arguments)                                            \
    NEXT_##family(name);                                                                           \
    EXPORT_##family(name) int name parameters                                                      \
    {                                                                                              \
        static const struct call call = {#name, WAIT_LOCK, false};                                 \
        struct wait wait;                                                                          \
        wait_begin(&wait, &call, CALLER);                                                          \
        return mutex_waited_for(&wait, mutex, REAL(name) arguments);                               \
    }

TIMED_LOCK(POSIX, pthread_mutex_timedlock, (pthread_mutex_t * mutex, const struct timespec *until),
           (mutex, until))
TIMED_LOCK(POSIX, pthread_mutex_clocklock,
           (pthread_mutex_t * mutex, clockid_t clock, const struct timespec *until),
           (mutex, clock, until))
TIMED_LOCK(C11, mtx_timedlock, (mtx_t * mutex, const struct timespec *until), (mutex, until))
