#include "runtime/core/brisk.h"

#include "runtime/core/stopwatch.h"

enum {
    SITES = 4,
    WINDOW = 64,     /* calls, over which the pace is judged */
    PACE_NS = 4000,  /* from one call to the next, at most */
    FREE_NS = 50,    /* taking a lock that is free lasts no longer */
    BRIEF_NS = 50000 /* a longer wait is recorded whole */
};

struct pace {
    uint64_t moment;
    uint32_t count;
    uint16_t site;
    bool brisk;
};

struct sum {
    const struct call *call;
    const void *caller, *lock;
    uint64_t ns;
    uint32_t count;
};

static _Thread_local struct {
    struct stopwatch watch;
    const void *given;
    uint64_t given_at;
    uint16_t given_site;
    uint8_t sum_count;
    struct pace paces[SITES];
    struct sum sums[SITES];
} own;

_Thread_local uint64_t lock_asked_at;

uint64_t brisk_now(void)
{
    return stopwatch_now(&own.watch);
}

bool brisk_site(const struct tally *tally, uint64_t now)
{
    struct pace *pace = &own.paces[tally->site % SITES];
    uint32_t count = (uint32_t)tally->counts.count, calls = count - pace->count;
    if (pace->site != tally->site || count < pace->count)
        *pace = (struct pace){now, count, tally->site, false};
    else if (calls >= WINDOW)
        *pace =
            (struct pace){now, count, tally->site, now - pace->moment < (uint64_t)calls * PACE_NS};
    return pace->brisk;
}

void brisk_waited(const struct call *call, const void *caller, const void *lock, uint64_t start,
                  unsigned weight)
{
    uint64_t now = brisk_now(), ns = now - start;
    struct thread *thread = this_thread;
    if (ns <= FREE_NS || !thread || thread->activity != RUNNING)
        return;
    if (ns > BRIEF_NS) {
        wait_was(call, caller, lock, start);
        return;
    }
    unsigned at = 0;
    while (at < own.sum_count && own.sums[at].caller != caller)
        at++;
    if (at == SITES) {
        thread_enter(thread, now, RUNNING, thread->site);
        at = 0;
    }
    if (at >= own.sum_count) {
        own.sums[at] = (struct sum){.call = call, .caller = caller};
        own.sum_count = at + 1;
    }
    own.sums[at].lock = lock;
    own.sums[at].ns += ns * weight;
    own.sums[at].count += weight;
}

bool brisk_just_gave(const void *lock, uint16_t site)
{
    uint64_t now = brisk_now();
    if (own.given == lock && own.given_site == site && now - own.given_at < COPY_INTERVAL_NS)
        return true;
    own.given = lock;
    own.given_site = site;
    own.given_at = now;
    return false;
}

/* The last to hand a lock over stands for all who held it meanwhile. */
uint64_t brisk_close(struct thread *thread, uint64_t elapsed)
{
    uint64_t total = 0;
    unsigned count = own.sum_count;
    own.sum_count = 0;
    for (const struct sum *sum = own.sums; sum < own.sums + count; sum++) {
        const struct handover *handover = handover_for(sum->lock);
        uint64_t ns = least(sum->ns, elapsed - total);
        struct tally *tally = tally_of(thread, sum->call, sum->caller);
        uint16_t site = tally->site,
                 holder = PEEK(handover->object) == sum->lock ? PEEK(handover->site) : site;
        tally->counts.wait_ns += ns;
        tally->counts.total_ns += ns;
        tally = tally_find(thread, sum->call, sum->caller, -1, holder ? holder : site);
        tally->counts.count += sum->count;
        tally->counts.wait_ns += ns;
        history_add(&thread->history, (struct stretch){site, thread->lane, true, ns});
        total += ns;
    }
    thread->ns[WAIT_LOCK] += total;
    return total;
}
