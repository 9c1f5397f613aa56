/* A thread's life: create, end and join. The creator claims the new thread's slot and leaves its
   own history there, so that nothing is allocated and the program's heap keeps its layout. */
#include "runtime/abi/kernel.h"
#include "runtime/core/internal.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <threads.h>

_Thread_local struct thread *this_thread;
static _Thread_local bool unrecorded; /* it has ended, or found no slot */
static pthread_key_t end_key;
static atomic_bool may_adopt;

enum { SHARED_LANES = 32 };
static _Atomic uint32_t thread_count;
static _Atomic uint16_t shared_lanes[SHARED_LANES]; /* plus one */

static uint32_t new_lane(void)
{
    return shared->lane_count < MAX_LANES ? shared->lane_count++ : MAX_LANES;
}

static uint32_t lane_for(const void *routine)
{
    if (thread_count < OWN_LANES) {
        thread_count++;
        return new_lane();
    }
    _Atomic uint16_t *lane = &shared_lanes[((uintptr_t)routine >> 4) % SHARED_LANES];
    if (!*lane)
        *lane = new_lane() + 1;
    return *lane - 1;
}

static _Atomic uint8_t *life_of(const struct thread *thread)
{
    return &shared->thread_lives[thread - shared->threads];
}

static struct thread *claim(const void *routine)
{
    uint32_t lane = lane_for(routine);
    int slot = lane < MAX_LANES ? slot_claim(shared->thread_lives, MAX_THREADS) : -1;
    if (slot < 0) {
        shared->lost[LOST_THREADS]++;
        return NULL;
    }
    struct thread *thread = &shared->threads[slot];
    memset(thread, 0, offsetof(struct thread, history.stretches));
    thread->process = this_process;
    thread->lane = lane;
    thread->shares_lane = routine && thread_count >= OWN_LANES;
    if (thread->shares_lane)
        timer_install();
    thread->started = moment_now();
    return thread;
}

static void read_identity(struct thread *thread)
{
    kernel_call(SYS_prctl, PR_GET_NAME, (long)thread->name, 0, 0);
    kernel_call(SYS_sched_getaffinity, 0, sizeof thread->mask, (long)&thread->mask, 0);
}

static void begin(struct thread *thread, bool find_stack)
{
    int saved_errno = errno;
    unrecorded = true; /* while the calls below may come back to us */
    uint64_t now = moment_now();
    thread->tid = kernel_call(SYS_gettid, 0, 0, 0, 0);
    read_identity(thread);
    thread->since = now;
    thread->ns[QUEUED] = now - thread->started;
    thread_read_counters(thread, now);
    thread->first_cpu_ns = thread->cpu_ns;
    if (!thread->routine) /* it has a past of its own */
        kernel_schedstat("/proc/thread-self/schedstat", &(uint64_t){0}, &thread->queued_ns);
    thread->first_queued_ns = thread->queued_ns;
    thread_enter(thread, now, RUNNING, thread->created);
    pthread_setspecific(end_key, thread);
    timer_start(thread, find_stack);
    *life_of(thread) = LIFE_LIVE;
    this_thread = thread;
    unrecorded = false;
    errno = saved_errno;
}

/* Runs however the thread ends: by returning, by pthread_exit or by cancellation. */
static void end(void *unused)
{
    (void)unused;
    struct thread *thread = this_thread;
    unrecorded = true;
    if (!thread)
        return;
    timer_stop(thread);
    this_thread = NULL;
    uint64_t now = moment_now();
    thread_enter(thread, now, thread->activity, thread->site);
    thread_read_counters(thread, now);
    read_identity(thread);
    const void *id = (const void *)pthread_self();
    struct handover *handover = handover_for(id);
    POKE(handover->meeting, false); /* forget an earlier thread that had this id */
    handover_offer(handover, thread, id, thread->created, thread->site);
    *life_of(thread) = LIFE_ENDED;
}

static struct thread *adopt(bool find_stack)
{
    struct thread *thread = claim(NULL);
    unrecorded = !thread;
    if (thread)
        begin(thread, find_stack);
    return thread;
}

/* For threads that did not come through pthread_create, such as a timer's. This may be inside the
   allocator's own lock, so it must not ask for the bounds of the stack, which allocates. */
struct thread *thread_adopt(void)
{
    return shared && may_adopt && !unrecorded ? adopt(false) : NULL;
}

void threads_start(void)
{
    if (pthread_key_create(&end_key, end) != 0) {
        shared = NULL;
        return;
    }
    adopt(true);
    may_adopt = true;
}

void threads_restart_in_child(void)
{
    thread_count = 0;
    memset((void *)shared_lanes, 0, sizeof shared_lanes);
    adopt(false);
}

static void *run_thread(void *slot)
{
    struct thread *thread = slot;
    begin(thread, true);
    return thread->routine(thread->argument);
}

/* Our thread-local variables and our wrappers' frames come out of a thread's stack, so a small one
   is given more, unless the program supplies its memory. The copy must not be destroyed. */
static const pthread_attr_t *with_room_for_us(const pthread_attr_t *attributes,
                                              pthread_attr_t *copy)
{
    enum { SMALL_STACK = 128 << 10, ROOM = 16 << 10 };
    void *low;
    size_t size;
    if (!attributes || pthread_attr_getstack(attributes, &low, &size) != 0 ||
        (uintptr_t)low + size != 0 || !size || size > SMALL_STACK)
        return attributes;
    *copy = *attributes;
    return pthread_attr_setstacksize(copy, size + ROOM) == 0 ? copy : attributes;
}

/* The slot for a thread that is about to start, or null. */
static struct thread *prepare(const struct call *call, const void *caller, void *routine,
                              void *argument)
{
    process_start();
    struct thread *creator = thread_self(), *thread = creator ? claim(routine) : NULL;
    if (!thread)
        return NULL;
    uint16_t site = call_counted(creator, call, chain_by_unwinding(caller));
    if (creator->activity == RUNNING)
        thread_enter(creator, thread->started, RUNNING, site);
    history_copy(&thread->history, &creator->history);
    thread->created = site;
    thread->routine = routine;
    thread->argument = argument;
    return thread;
}

NEXT(pthread_create);

EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                          void *argument)
{
    static const struct call call = {.name = "pthread_create"};
    struct thread *thread = prepare(&call, CALLER, routine, argument);
    pthread_attr_t roomier;
    attributes = with_room_for_us(attributes, &roomier);
    if (!thread)
        return REAL(pthread_create)(id, attributes, routine, argument);
    int result = REAL(pthread_create)(id, attributes, run_thread, thread);
    if (result != 0)
        *life_of(thread) = LIFE_FREE;
    return result;
}

static int run_c11_thread(void *slot)
{
    struct thread *thread = slot;
    begin(thread, true);
    return ((thrd_start_t)(void *)thread->routine)(thread->argument);
}

NEXT_C11(thrd_create);

EXPORT_C11(thrd_create) int thrd_create(thrd_t *id, thrd_start_t routine, void *argument)
{
    static const struct call call = {.name = "thrd_create"};
    struct thread *thread = prepare(&call, CALLER, routine, argument);
    if (!thread)
        return REAL(thrd_create)(id, routine, argument);
    int result = REAL(thrd_create)(id, run_c11_thread, thread);
    if (result != thrd_success)
        *life_of(thread) = LIFE_FREE;
    return result;
}

#define JOIN(family, name, parameters, arguments)                                                  \
    NEXT_##family(name);                                                                           \
    EXPORT_##family(name) int name parameters                                                      \
    {                                                                                              \
        static const struct call call = {#name, WAIT_JOIN, false};                                 \
        struct wait wait;                                                                          \
        wait_begin(&wait, &call, chain_by_unwinding(CALLER));                                      \
        int result = CANCELLABLE(&wait, REAL(name) arguments);                                     \
        wait_end(&wait, result == 0 ? handover_for((void *)id) : NULL, (void *)id);                \
        return result;                                                                             \
    }

JOIN(POSIX, pthread_join, (pthread_t id, void **value), (id, value))
JOIN(POSIX, pthread_timedjoin_np, (pthread_t id, void **value, const struct timespec *until),
     (id, value, until))
JOIN(POSIX, pthread_clockjoin_np,
     (pthread_t id, void **value, clockid_t clock, const struct timespec *until),
     (id, value, clock, until))
JOIN(C11, thrd_join, (thrd_t id, int *value), (id, value))
