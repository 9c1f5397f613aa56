/* What the core shares with the adapters inside libparadvise.so, and does not export. */
#ifndef PARADVISE_INTERNAL_H
#define PARADVISE_INTERNAL_H

#include "runtime/core/core.h"

#include <pthread.h>

enum {
    COPY_INTERVAL_NS = 20000, /* a busy lock passes a whole history no more often than this */
    SHORTEST_TRACED_NS = 1000
};

/* glibc's C11 functions pass no wrapper of pthreads'. Some libraries have their own under the same
   names, so only references to glibc's versions get ours. */
#define NEXT_C11(name) NEXT_VERSION(name, "GLIBC_2.28")
#define EXPORT_C11(name) EXPORT_FOR(name, "GLIBC_2.28") EXPORT_FOR(name, "GLIBC_2.34")
#define NEXT_POSIX(name) NEXT(name)
#define EXPORT_POSIX(name) EXPORT

/* Null and 0 while this process is not recorded. */
extern struct shared *shared;
extern uint32_t this_process;

/* Attaches to the launcher, once. Other libraries' constructors may need us before ours has run. */
void process_start(void);

/* An index into shared->texts, or 0. */
uint32_t text_add(const char *text);

/* The first free one of `count` slots, now claimed, or -1. */
int slot_claim(_Atomic uint8_t *lives, int count);

void objects_record(void);
void next_resolve_all(void);

/* Counts each dlclose, after which an address may hold other code. */
extern _Atomic uint32_t unload_count;

void threads_start(void);
void threads_restart_in_child(void);

/* Ends the wait at `released`; from then until `now` the thread was only queued. */
void thread_wake(struct thread *thread, uint64_t released, uint64_t now, uint16_t site);
void thread_read_counters(struct thread *thread, uint64_t now);

/* Takes the history if it is longer. */
void handover_take(struct handover *handover, const void *object, struct thread *thread);
void site_add_uneven(uint16_t site, uint64_t ns);

void timer_install(void);
void timer_start(struct thread *thread, bool find_stack);
void timer_stop(struct thread *thread);

/* Around a change of the thread's alternate stack. The time is that until the next sample. */
long timer_pause(struct thread *thread);
void timer_resume(struct thread *thread, long ns);

/* Gives this thread, whose own stack has those bounds, an alternate stack unless it has one. */
enum signal_stack { SIGNAL_STACK_UNFIT, SIGNAL_STACK_OURS, SIGNAL_STACK_PROGRAMS };
enum signal_stack signal_stack_provide(uintptr_t low, uintptr_t high);
void signal_stack_release(void);

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* a - b, or 0. */
static inline uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

/* Set by an adapter that knows sites by their lines, and so passes stand-ins for callers. It gives
   the file and line of a stand-in, and null for any other caller. */
typedef const char *place_function(const void *caller, int32_t *line);
extern place_function *_Atomic site_place_of;

/* Callers with more than one frame. Unwinding takes a microsecond or two, and works only in a
   process that has libgcc_s, as any in C++ has. */
const void *chain_by_unwinding(const void *caller);
const void *chain_by_frame_pointers(void *const *frame);
void chain_expand(const void *caller, uint64_t addresses[SITE_FRAMES]);

/* Locks: each thread remembers where it took those that it holds. */

static inline void lock_taken(struct thread *thread, const void *lock, uint16_t site)
{
    uint32_t top = thread->held_count++ % HELD_LOCKS;
    thread->held[top].lock = lock;
    thread->held[top].site = site;
}

/* Where the lock was taken, or 0. */
uint16_t lock_dropped(struct thread *thread, const void *lock);

/* Does nothing, and returns false, unless the lock is the last that the thread took. */
static inline bool lock_dropped_in_order(struct thread *thread, const void *lock)
{
    if (thread->held[(thread->held_count - 1) % HELD_LOCKS].lock != lock)
        return false;
    thread->held_count--;
    return true;
}

/* Counts a call that needed no wait, and returns its site. */
static inline uint16_t call_counted(struct thread *thread, const struct call *call,
                                    const void *caller)
{
    struct tally *tally = tally_of(thread, call, caller);
    tally->counts.count++;
    return tally->site;
}

/* Waits that the releasing side learns of through the hand-over's count of waiters. */
void wait_begin_on(struct wait *wait, const struct call *call, const void *caller,
                   const void *object);
void wait_end_on(struct wait *wait, const void *object);

/* Records a wait for the object that has just ended, of a call that is counted already. */
void wait_was(const struct call *call, const void *caller, const void *object, uint64_t start);

/* Gives the result of a call that is a cancellation point, and ends the wait if it never returns.
   glibc's old kind of handler needs no unwinder of ours, and a longjmp takes it off the list. */
void _pthread_cleanup_push(struct _pthread_cleanup_buffer *buffer, void (*run)(void *), void *data);
void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *buffer, int runs);
void wait_abandon(void *wait);
#define CANCELLABLE(wait, call)                                                                    \
    __extension__({                                                                                \
        struct _pthread_cleanup_buffer handler;                                                    \
        _pthread_cleanup_push(&handler, wait_abandon, wait);                                       \
        int outcome = call;                                                                        \
        _pthread_cleanup_pop(&handler, false);                                                     \
        outcome;                                                                                   \
    })

void release_lock(const void *lock);
void release_signal(const struct call *call, const void *caller, const void *object);

#endif
