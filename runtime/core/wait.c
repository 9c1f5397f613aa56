/* Waits and hand-overs. A hand-over is a sequence lock that nobody waits on for long: a writer who
   finds it busy gives up, and so does a reader, which costs a little precision and never a hang. */
#include "runtime/core/brisk.h"

enum {
    HANDOVERS = 1024,
    ATTEMPTS = 2000,
    WAKE_UP_NS = 50000 /* any longer, and the thread was queued for a CPU */
};

struct handover *handover_for(const void *object)
{
    static struct handover handovers[HANDOVERS];
    return &handovers[((uintptr_t)object * 0x9e3779b97f4a7c15 >> 40) % HANDOVERS];
}

static bool begin_writing(struct handover *handover, int attempts)
{
    while (attempts--) {
        uint32_t version = atomic_load_explicit(&handover->version, memory_order_relaxed);
        if (!(version & 1) &&
            atomic_compare_exchange_weak(&handover->version, &version, version + 1)) {
            atomic_thread_fence(memory_order_release);
            return true;
        }
        spin_pause();
    }
    return false;
}

static void end_writing(struct handover *handover)
{
    uint32_t version = atomic_load_explicit(&handover->version, memory_order_relaxed);
    atomic_store_explicit(&handover->version, version + 1, memory_order_release);
}

void handover_give(struct handover *handover, struct thread *thread, const void *object,
                   uint16_t site)
{
    uint64_t now = moment_now();
    bool stale =
        PEEK(handover->object) != object || now - PEEK(handover->history.ended) > COPY_INTERVAL_NS;
    /* Writing what is there already would only take the cache line from the waiters. */
    if ((!stale && PEEK(handover->site) == site) || !begin_writing(handover, 1))
        return;
    if (stale && thread->activity == RUNNING) {
        thread_enter(thread, now, RUNNING, site);
        history_copy(&handover->history, &thread->history);
    } else if (stale) {
        POKE(handover->history.ended, 0);
    }
    POKE(handover->object, object);
    POKE(handover->site, site);
    POKE(handover->meeting, false);
    POKE(handover->moment, now);
    end_writing(handover);
}

void handover_offer(struct handover *handover, const struct thread *thread, const void *object,
                    uint16_t site, uint16_t after)
{
    if (!begin_writing(handover, ATTEMPTS))
        return;
    if (PEEK(handover->object) != object || !PEEK(handover->meeting) ||
        history_longer(&thread->history, &handover->history)) {
        history_copy(&handover->history, &thread->history);
        POKE(handover->object, object);
        POKE(handover->site, site);
        POKE(handover->after, after);
        POKE(handover->meeting, true);
    }
    if (PEEK(handover->moment) < thread->history.ended)
        POKE(handover->moment, thread->history.ended);
    end_writing(handover);
}

/* What a waiter learns from a hand-over. */
struct release {
    bool happened;
    uint16_t site, after;
    uint64_t moment;
    uint64_t explained; /* the moment up to which a history accounts for the wait */
};

static struct release receive(struct handover *handover, const void *object, struct thread *thread,
                              uint64_t start)
{
    for (int attempt = 0; handover && attempt < ATTEMPTS; attempt++) {
        uint32_t version = atomic_load_explicit(&handover->version, memory_order_acquire);
        if (version & 1) {
            spin_pause();
            continue;
        }
        if (PEEK(handover->object) != object)
            break;
        bool meeting = PEEK(handover->meeting);
        uint64_t moment = PEEK(handover->moment);
        bool recent = meeting || moment + COPY_INTERVAL_NS >= start;
        struct release release = {.happened = meeting || moment >= start,
                                  .site = recent ? PEEK(handover->site) : 0,
                                  .after = PEEK(handover->after),
                                  .moment = moment,
                                  .explained =
                                      meeting ? UINT64_MAX : PEEK(handover->history.ended)};
        bool longer =
            release.explained >= start && history_longer(&handover->history, &thread->history);
        if (longer)
            history_copy(&thread->received, &handover->history);
        atomic_thread_fence(memory_order_acquire);
        if (atomic_load_explicit(&handover->version, memory_order_relaxed) != version)
            continue;
        if (longer)
            history_copy(&thread->history, &thread->received);
        return release;
    }
    return (struct release){0};
}

void handover_take(struct handover *handover, const void *object, struct thread *thread)
{
    receive(handover, object, thread, 0);
}

/* A `start` of 0 is now. */
static void begin_at(struct wait *wait, const struct call *call, const void *caller, uint64_t start)
{
    struct thread *thread = thread_self();
    *wait = (struct wait){.call = call, .caller = caller};
    if (!thread)
        return;
    wait->site = call_counted(thread, call, caller);
    /* A wait that lies no deeper in the stack than the last was left by an exception or a jump. */
    if (thread->activity != RUNNING && (!thread->wait || (const void *)wait < thread->wait))
        return;
    if (lock_asked_at && !start && (call->cause == WAIT_SPIN || call->cause == WAIT_CONDITION))
        return;
    wait->thread = thread;
    wait->after = thread->site;
    wait->start = start ? start : moment_now();
    thread_enter(thread, wait->start, call->cause, wait->site);
    wait->waited_before = thread->ns[call->cause];
    thread->wait = wait;
}

void wait_begin(struct wait *wait, const struct call *call, const void *caller)
{
    begin_at(wait, call, caller, 0);
}

void wait_was(const struct call *call, const void *caller, const void *object, uint64_t start)
{
    struct wait wait;
    tally_of(this_thread, call, caller)->counts.count--;
    begin_at(&wait, call, caller, start);
    wait_end(&wait, handover_for(object), object);
}

static void charge(const struct wait *wait, uint16_t blamed, uint64_t waited, uint64_t total)
{
    struct counts *own = &tally_of(wait->thread, wait->call, wait->caller)->counts;
    own->wait_ns += waited;
    own->total_ns += total;
    if (!blamed || !waited)
        return;
    struct counts *caused = &tally_find(wait->thread, wait->call, wait->caller, -1, blamed)->counts;
    caused->count++;
    caused->wait_ns += waited;
}

void wait_end(struct wait *wait, struct handover *handover, const void *object)
{
    struct thread *thread = wait->thread;
    if (!thread || thread != this_thread) /* or else this is a child, forked by a signal handler */
        return;
    uint64_t own_running = thread->history.running_ns, since = thread->since;
    struct release release = receive(handover, object, thread, since);
    uint64_t now = moment_now();
    uint64_t released = release.happened ? since + excess(least(release.moment, now), since) : now;
    thread_wake(thread, released, now, wait->site);
    thread->wait = NULL;

    uint64_t waited = thread->ns[wait->call->cause] - wait->waited_before;
    if (wait->parties)
        site_add_uneven(release.after,
                        least(waited, excess(thread->history.running_ns, own_running)) /
                            wait->parties);
    uint64_t unexplained = least(released - since, excess(released, release.explained)) +
                           least(now - released, WAKE_UP_NS);
    if (wait->call->cause == WAIT_SPIN) /* a yield that took longer was queued */
        unexplained = least(unexplained, WAKE_UP_NS);
    history_add(&thread->history, (struct stretch){wait->site, thread->lane, true, unexplained});
    thread->history.ended = now;

    charge(wait, release.site, waited, now - wait->start);
    if (!wait->call->listed && now - since >= SHORTEST_TRACED_NS)
        trace_event(thread, wait->site, since, now, NULL);
}

void wait_begin_on(struct wait *wait, const struct call *call, const void *caller,
                   const void *object)
{
    wait_begin(wait, call, caller);
    if (!wait->thread)
        return;
    wait->counted_in = handover_for(object);
    wait->counted_in->waiters++;
}

void wait_end_on(struct wait *wait, const void *object)
{
    if (!wait->thread)
        return;
    wait->counted_in->waiters--;
    wait_end(wait, wait->counted_in, object);
}

void wait_abandon(void *data)
{
    struct wait *wait = data;
    if (wait->counted_in)
        wait->counted_in->waiters--;
    wait_end(wait, NULL, NULL);
}

void release_lock(const void *lock)
{
    struct thread *thread = this_thread;
    if (!thread)
        return;
    uint16_t site = lock_dropped(thread, lock);
    struct handover *handover = handover_for(lock);
    if (handover->waiters && !brisk_just_gave(lock, site))
        handover_give(handover, thread, lock, site);
}

void release_signal(const struct call *call, const void *caller, const void *object)
{
    struct thread *thread = this_thread;
    struct handover *handover = handover_for(object);
    if (thread && handover->waiters)
        handover_give(handover, thread, object, call_counted(thread, call, caller));
}

uint16_t lock_dropped(struct thread *thread, const void *lock)
{
    uint32_t top = (thread->held_count - 1) % HELD_LOCKS;
    for (uint32_t depth = 1; depth <= HELD_LOCKS; depth++) {
        uint32_t at = (thread->held_count - depth) % HELD_LOCKS;
        if (thread->held[at].lock == lock) {
            uint16_t site = thread->held[at].site;
            thread->held[at] = thread->held[top];
            thread->held_count--;
            return site;
        }
    }
    return 0;
}
