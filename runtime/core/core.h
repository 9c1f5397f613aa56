/* The core of the runtime, on which each programming model has an adapter. An adapter wraps the
   calls in which a thread may wait, and tells the core where, why, and who ended the wait:

       static const struct call receive = {"MPI_Recv", WAIT_MESSAGE, .listed = true};
       struct wait wait;
       wait_begin(&wait, &receive, CALLER);
       int result = REAL(PMPI_Recv)(...);
       wait_end(&wait, NULL, NULL);

   Nothing here allocates, changes errno or blocks. When the process is not being recorded,
   thread_self() is null, and the waits do nothing. The functions are exported with the prefix
   "paradvise_", so an adapter may be a library of its own; see runtime/build.mk. */
#ifndef PARADVISE_CORE_H
#define PARADVISE_CORE_H

#include "runtime/abi/shared.h"

#define EXPORT __attribute__((visibility("default")))
/* For the wrapper of a library that a program may lack. Only code that was linked with that library
   asks for the version, so a weak reference or dlsym() never finds the wrapper in its place. The
   version must be in runtime/versions.map. */
#define EXPORT_FOR(name, version) EXPORT __attribute__((symver(#name "@" version)))
#define CORE(name) __asm__("paradvise_" #name) EXPORT
#define CALLER __builtin_return_address(0)

/* The wrapped functions. */

struct next {
    const char *name, *version;
    void *function;
};

/* Declares the function that a wrapper hides, which REAL(name) then calls. It must be in the
   process's global scope. The core's are looked up at its start, and an adapter's on first use. */
#define NEXT_VERSION(function, symbol_version)                                                     \
    static struct next next_##function                                                             \
        __attribute__((section("paradvise_next"), used, aligned(8))) = {.name = #function,         \
                                                                        .version = symbol_version}
#define NEXT(function) NEXT_VERSION(function, NULL)
#define REAL(name)                                                                                 \
    ((__typeof__(&name))(next_##name.function ? next_##name.function : next_resolve(&next_##name)))
void *next_resolve(struct next *next) CORE(next_resolve);

/* The definition that the code at `caller` would be bound to without us, even if it came in through
   dlopen with RTLD_LOCAL; null if there is none. It takes the loader's lock. */
void *next_for_caller(const char *name, const void *caller) CORE(next_for_caller);

/* The same for any loaded object, since a tail call hides its caller. */
void *next_anywhere(const char *name) CORE(next_anywhere);

/* The process. */

/* The present moment, on the clock of runtime/abi/shared.h. */
uint64_t moment_now(void) CORE(moment_now);

void process_set_rank(int rank) CORE(process_set_rank);

/* Ends up in `settings` of struct run_process. */
void process_detail(const char *key, const char *value) CORE(process_detail);

/* Zeroed memory that the launcher saves, even after a crash, for profile_table() to read. A forked
   child must ask for its own. Null when not recording, or past TABLE_BYTES for the whole run. */
void *process_table(const char *name, size_t size) CORE(process_table);

/* Threads. */

extern _Thread_local struct thread *this_thread CORE(this_thread);
struct thread *thread_adopt(void) CORE(thread_adopt);

static inline struct thread *thread_self(void)
{
    return this_thread ? this_thread : thread_adopt();
}

/* Brings the thread's times and history up to `now`, from which on it is in `activity`, and its
   samples count as "after `site`". */
void thread_enter(struct thread *thread, uint64_t now, enum activity activity, uint16_t site)
    CORE(thread_enter);

/* Sites. */

/* A wrapped function. Sites know it by its address, so it must be static. */
struct call {
    const char *name;
    enum activity cause; /* of its waits */
    bool listed;         /* in the report's table of calls */
};

struct tally *tally_fill(struct tally *tally, struct tally key) CORE(tally_fill);

static inline struct tally *tally_find(struct thread *thread, const struct call *call,
                                       const void *caller, int peer, uint16_t blamed)
{
    uint64_t key =
        (uintptr_t)caller + ((uintptr_t)call << 7) + (uint32_t)peer + blamed * 0x10001ULL;
    struct tally *tally = &thread->tallies[(key * 0x9e3779b97f4a7c15 >> 32) % THREAD_TALLIES];
    if (tally->address == caller && tally->call == call && tally->peer == peer &&
        tally->blamed == blamed)
        return tally;
    return tally_fill(
        tally, (struct tally){.address = caller, .call = call, .peer = peer, .blamed = blamed});
}

/* The counts of a call from one place, to add to; tally_find() also tells peers apart. The pointer
   holds until the thread's next use of the core. Its `site` is 0 once the sites have run out. */
static inline struct tally *tally_of(struct thread *thread, const struct call *call,
                                     const void *caller)
{
    return tally_find(thread, call, caller, -1, 0);
}

/* Hand-overs: how a thread that ends a wait passes its history to the waiter. */

struct handover {
    _Atomic uint32_t version; /* odd while it is written */
    _Atomic uint32_t waiters; /* kept by adapters, to spare a hand-over that nobody waits for */
    _Atomic bool held;        /* likewise, for locks that cannot be tried */
    const void *object;
    uint16_t site;  /* of the release */
    uint16_t after; /* what the work before the release came after */
    bool meeting;   /* its history always counts, not only if it was given during the wait */
    uint64_t moment;
    struct history history;
};

/* A place for any object's hand-overs. Objects may share one, and then lose some. */
struct handover *handover_for(const void *object) CORE(handover_for);

/* The thread releases `object` at `site`: it unlocks, signals or posts. */
void handover_give(struct handover *handover, struct thread *thread, const void *object,
                   uint16_t site) CORE(handover_give);

/* The thread, whose history is up to date, arrives at a meeting, which keeps the longest. */
void handover_offer(struct handover *handover, const struct thread *thread, const void *object,
                    uint16_t site, uint16_t after) CORE(handover_offer);

/* Waits. One inside another, as of a lock inside MPI, is part of the outer one. */

struct wait {
    struct thread *thread; /* null if this wait is not recorded */
    const struct call *call;
    const void *caller;
    struct handover *counted_in; /* as a waiter */
    uint16_t site, after;
    uint32_t parties; /* set it at a barrier, to measure how uneven the work was */
    uint64_t start, waited_before;
};

/* Counts the call, and marks the thread as waiting. */
void wait_begin(struct wait *wait, const struct call *call, const void *caller) CORE(wait_begin);

/* If `object` was handed over, the wait is charged to the site that did so, and the longer history
   wins. Otherwise, as with a null `handover`, the wait itself joins the thread's history. */
void wait_end(struct wait *wait, struct handover *handover, const void *object) CORE(wait_end);

/* Traces. With --trace the core records the waits of calls that are not `listed`. */

bool tracing(void) CORE(tracing);
void trace_event(struct thread *thread, uint16_t site, uint64_t start, uint64_t end,
                 const uint64_t values[3]) CORE(trace_event);

#endif
