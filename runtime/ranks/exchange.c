/* Counts and times the calls between ranks. Nothing is added to the user's messages, so a rank
   alone cannot know how much of a call it spent waiting: here, idle time is what a generous
   allowance for the transfer leaves over. With a trace, the tool finds the exact time. */
#include "runtime/core/internal.h"
#include "runtime/core/stopwatch.h"
#include "runtime/ranks/ranks.h"

enum {
    LATENCY_NS = 2000,
    NS_PER_BYTE = 1,
    NOTABLE_NS = 20000, /* a stretch of work, or a wait, that can make another rank late */
    POLL_GAP_NS = 5000  /* with less work than this between them, polls are one wait */
};

_Thread_local const void *binding_caller;
static atomic_bool paused;

static _Thread_local struct {
    const struct exchange *inside;
    struct stopwatch watch;
    uint64_t ran, slept;    /* the thread's totals at its last call that could wait */
    uint64_t polling_since; /* 0 unless that call was in vain */
    uint64_t accounted_ran, accounted_slept;
    uint64_t in_quick_calls;
    struct lead lead; /* its last notable stretch, until a notable wait */
} own;

void ranks_pause(bool pause)
{
    paused = pause;
}

uint32_t exchange_order(void)
{
    static _Atomic uint32_t order;
    return ++order;
}

static void trace_mark(const struct exchange *exchange, const struct rank_mark *mark)
{
    uint64_t values[3];
    mark_pack(mark, values);
    trace_event(exchange->thread, exchange->site, exchange->traced_start, exchange->traced_start,
                values);
}

static bool lead_holds(uint64_t now)
{
    return now - own.lead.ended <= own.lead.ns;
}

static void close_stretch(struct exchange *exchange)
{
    struct thread *thread = exchange->thread;
    uint16_t after = thread->site;
    thread_enter(thread, exchange->start, exchange->call->cause, exchange->site);
    uint64_t worked = thread->ns[RUNNING] - own.ran + thread->ns[WAIT_SLEEP] - own.slept;
    own.ran = thread->ns[RUNNING];
    own.slept = thread->ns[WAIT_SLEEP];
    if (worked >= NOTABLE_NS && (worked >= own.lead.ns / 8 || !lead_holds(exchange->start)))
        own.lead = (struct lead){.ns = worked, .ended = exchange->start, .after = after};
    if (own.polling_since && worked < POLL_GAP_NS)
        exchange->traced_start = own.polling_since;
}

/* A call that cannot wait leaves the thread's stretch open, unless that is a notable one. */
static void begin_working(struct exchange *exchange)
{
    struct thread *thread = exchange->thread;
    if (exchange->start < thread->since + NOTABLE_NS)
        return;
    own.polling_since = 0;
    close_stretch(exchange);
}

bool exchange_begin(struct exchange *exchange, const struct call *call, const void *caller)
{
    static const struct call unlisted = {"[paused]", WAIT_MESSAGE, .listed = false};
    struct thread *thread = thread_self();
    caller = binding_caller ? binding_caller : caller;
    binding_caller = NULL;
    /* A call that lies no deeper in the stack than the last was left by an exception or a jump. */
    if (!thread || (own.inside && exchange < own.inside)) {
        exchange->thread = NULL;
        return false;
    }
    own.inside = exchange;
    call = atomic_load_explicit(&paused, memory_order_relaxed) ? &unlisted : call;
    uint64_t now = stopwatch_now(&own.watch);
    *exchange = (struct exchange){.thread = thread,
                                  .call = call,
                                  .caller = caller,
                                  .site = tally_of(thread, call, caller)->site,
                                  .awaited = NO_PEER,
                                  .start = now,
                                  .traced_start = now};
    if (call->cause == RUNNING)
        begin_working(exchange);
    else
        close_stretch(exchange);
    return true;
}

/* The site remembers how much work its calls came after, and by a weighted vote, after which site
   most of that work began. It tells who made others wait when there is no trace. */
static void credit_lead(uint16_t site, uint64_t now)
{
    struct site *entry = &shared->sites[site];
    struct lead *vote = &entry->vote;
    entry->last = now;
    if (!lead_holds(now) || vote->ended == own.lead.ended)
        return;
    entry->lead_ns += own.lead.ns;
    vote->ended = own.lead.ended;
    if (vote->after == own.lead.after)
        vote->ns += own.lead.ns;
    else if (vote->ns > own.lead.ns)
        vote->ns -= own.lead.ns;
    else
        *vote = (struct lead){own.lead.ns - vote->ns, own.lead.ended, own.lead.after};
}

static void count_action(struct exchange *exchange, const struct rank_mark *mark,
                         const struct call *call, const void *caller)
{
    int peer = mark->role == ROLE_ARRIVE ? mark->tag : mark->peer;
    struct tally *tally =
        tally_find(exchange->thread, call, caller, role_pack(mark->role, peer), 0);
    tally->counts.count++;
    tally->counts.bytes += mark->bytes;
    exchange->moved += mark->bytes;
    credit_lead(tally->site, exchange->start);
}

/* Of several things awaited, senders count before receivers, and several peers become none. */
void exchange_await(struct exchange *exchange, enum role role, int peer)
{
    enum role before = packed_role(exchange->awaited);
    if (before == role && packed_peer(exchange->awaited) != peer)
        exchange->awaited = role_pack(role, NO_PEER);
    else if (!before || before == ROLE_AWAIT_RECEIVER)
        exchange->awaited = role_pack(role, peer);
}

void exchange_mark_for(struct exchange *exchange, const struct rank_mark *mark,
                       const struct call *call, const void *caller)
{
    if (!exchange->thread)
        return;
    if (role_is_action(mark->role))
        count_action(exchange, mark, call, caller);
    else
        exchange_await(exchange, mark->role,
                       mark->role == ROLE_AWAIT_GROUP ? mark->tag : mark->peer);
    if (mark->role == ROLE_RECEIVE)
        exchange_await(exchange, ROLE_AWAIT_SENDER, mark->peer);
    if (shared->tracing)
        trace_mark(exchange, mark);
}

void exchange_mark(struct exchange *exchange, const struct rank_mark *mark)
{
    if (exchange->thread)
        exchange_mark_for(exchange, mark, exchange->call, exchange->caller);
}

static void trace_call(const struct exchange *exchange, uint64_t end)
{
    uint64_t ran = own.ran - own.accounted_ran, slept = own.slept - own.accounted_slept;
    if (ran + slept >= NOTABLE_NS)
        trace_mark(exchange, &(struct rank_mark){ROLE_ACCOUNT, .bytes = ran,
                                                 .order = least(slept / 1000, UINT32_MAX)});
    own.accounted_ran = own.ran;
    own.accounted_slept = own.slept;
    trace_event(exchange->thread, exchange->site, exchange->traced_start, end, NULL);
}

/* Quick calls are gathered first, and count for the one that brings them to a notable time. */
static void add_to_history(const struct exchange *exchange, uint64_t elapsed, uint64_t now)
{
    struct thread *thread = exchange->thread;
    thread->history.ended = now;
    own.in_quick_calls += elapsed;
    if (own.in_quick_calls < NOTABLE_NS)
        return;
    history_add(&thread->history,
                (struct stretch){exchange->site, thread->lane, true, own.in_quick_calls});
    own.in_quick_calls = 0;
}

void exchange_end(struct exchange *exchange)
{
    struct thread *thread = exchange->thread;
    if (!thread || thread != this_thread)
        return;
    const struct call *call = exchange->call;
    uint64_t now = stopwatch_now(&own.watch), elapsed = excess(now, exchange->start), idle = 0;
    if (call->cause != RUNNING) {
        thread_wake(thread, now, now, exchange->site);
        add_to_history(exchange, elapsed, now);
        if (exchange->in_vain)
            idle = elapsed;
        else if (exchange->awaited != NO_PEER)
            idle = excess(elapsed, LATENCY_NS + exchange->moved * NS_PER_BYTE);
    }
    struct tally *tally = tally_find(thread, call, exchange->caller, exchange->awaited, 0);
    tally->counts.count++;
    tally->counts.total_ns += elapsed;
    tally->counts.wait_ns += idle;
    shared->sites[tally->site].last = now;

    own.polling_since = exchange->in_vain ? exchange->traced_start : 0;
    if (shared->tracing && !exchange->in_vain)
        trace_call(exchange, now);
    if (idle > own.lead.ns)
        own.lead.ns = 0;
    own.inside = NULL;
}
