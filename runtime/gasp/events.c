/* The runtime's side of the GASP adapter: a UPC thread is a rank, and an event from its start to
   its end is an exchange. Exchanges do not nest, so one that starts inside another, as a barrier
   may inside a collective, ends the outer one early. */
#include "runtime/probe/span.h"
#include "runtime/ranks/ranks.h"

#include <errno.h>
#include <sched.h>
#include <stdlib.h>

#pragma GCC visibility push(default)
#include "runtime/gasp/upc/paradvise_gasp.h"
#pragma GCC visibility pop

enum { CALLS = 128 };
enum meeting { BARRIERS, COLLECTIVES, MEETINGS };

struct paradvise_gasp_thread {
    const struct paradvise_upc *upc;
    struct clock_link link; /* without `send` unless all threads are recorded */
    int64_t sent[CLOCK_ROUNDS], received[CLOCK_ROUNDS];
    uint32_t meetings[MEETINGS];

    struct exchange exchange;
    int open;            /* the call of that exchange, or -1 */
    bool started[CALLS]; /* and not yet ended */
};

static void send_value(void *context, int peer, int round, int64_t value)
{
    (void)peer;
    struct paradvise_gasp_thread *self = context;
    self->upc->post(round, ++self->sent[round], value);
}

static int64_t receive_value(void *context, int peer, int round)
{
    struct paradvise_gasp_thread *self = context;
    int64_t value, number = ++self->received[round];
    while (!self->upc->read(peer, round, number, &value))
        sched_yield();
    return value;
}

static void read_clock(struct paradvise_gasp_thread *self)
{
    if (!self->link.send)
        return;
    self->upc->barrier();
    ranks_read_clock(&self->link);
    self->upc->barrier();
}

void paradvise_gasp_announce(void)
{
    if (ranks_recording())
        ranks_sign_roll();
}

struct paradvise_gasp_thread *paradvise_gasp_join(const struct paradvise_upc *upc)
{
    struct paradvise_gasp_thread *self = ranks_recording() ? calloc(1, sizeof *self) : NULL;
    if (!self)
        return NULL;
    self->upc = upc;
    self->open = -1;
    if (ranks_all_signed(upc->threads))
        self->link = (struct clock_link){.rank = upc->thread,
                                         .size = upc->threads,
                                         .context = self,
                                         .send = send_value,
                                         .receive = receive_value};
    read_clock(self);
    ranks_join(upc->thread, upc->threads);
    return self;
}

/* Bad events are listed among the calls. */
static const struct call unknown = {"[GASP: unknown tag]", RUNNING, true},
                         without_file = {"[GASP: no file name]", RUNNING, true},
                         unbalanced = {"[GASP: unbalanced event]", RUNNING, true};

static void count_oddity(const struct call *call, const struct paradvise_gasp_event *event)
{
    struct thread *thread = thread_self();
    if (thread && event->wanted)
        tally_of(thread, call, event->caller)->counts.count++;
}

static enum activity cause_of(int kind)
{
    switch (kind) {
    case PARADVISE_GASP_LOCAL:
    case PARADVISE_GASP_ABORT:
        return RUNNING;
    case PARADVISE_GASP_WAIT:
    case PARADVISE_GASP_BARRIER:
    case PARADVISE_GASP_COLLECTIVE:
    case PARADVISE_GASP_EXIT:
        return WAIT_BARRIER;
    default:
        return WAIT_MESSAGE;
    }
}

/* A call is known by the address of its name. */
static struct call calls[CALLS];

static int call_number(const struct paradvise_gasp_event *event)
{
    for (int step = 0; step < CALLS; step++) {
        struct call *call = &calls[((uintptr_t)event->name + step) % CALLS];
        const char *found = __atomic_load_n(&call->name, __ATOMIC_RELAXED);
        if (found ? found != event->name
                  : !__atomic_compare_exchange_n(&call->name, &found, event->name, false,
                                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED) &&
                        found != event->name)
            continue;
        call->cause = cause_of(event->kind);
        call->listed = true;
        return (int)(call - calls);
    }
    return -1;
}

static void mark_meeting(struct paradvise_gasp_thread *self, enum role role, enum meeting meeting,
                         uint64_t bytes)
{
    self->meetings[meeting] += role == ROLE_ARRIVE;
    exchange_mark(&self->exchange, &(struct rank_mark){.role = role,
                                                       .peer = NO_PEER,
                                                       .context = 1 + meeting,
                                                       .order = self->meetings[meeting],
                                                       .bytes = role == ROLE_ARRIVE ? bytes : 0});
}

static void mark(struct paradvise_gasp_thread *self, const struct paradvise_gasp_event *event)
{
    static const struct {
        enum role role;
        bool arrives, awaits;
        enum meeting meeting;
    } meanings[PARADVISE_GASP_REGION] = {
        [PARADVISE_GASP_GET] = {.role = ROLE_GET},
        [PARADVISE_GASP_PUT] = {.role = ROLE_PUT},
        [PARADVISE_GASP_LOCK] = {.role = ROLE_AWAIT_SIGNAL},
        [PARADVISE_GASP_UNLOCK] = {.role = ROLE_SIGNAL},
        [PARADVISE_GASP_NOTIFY] = {.arrives = true},
        [PARADVISE_GASP_WAIT] = {.awaits = true},
        [PARADVISE_GASP_BARRIER] = {.arrives = true, .awaits = true},
        [PARADVISE_GASP_COLLECTIVE] = {.arrives = true, .awaits = true, .meeting = COLLECTIVES},
        [PARADVISE_GASP_EXIT] = {.arrives = true, .awaits = true, .meeting = COLLECTIVES}};
    const __typeof__(*meanings) *meaning = &meanings[event->kind];
    if (meaning->role)
        exchange_mark(&self->exchange,
                      &(struct rank_mark){.role = meaning->role,
                                          .peer = event->peer,
                                          .context = event->lock ^ event->lock >> 32,
                                          .bytes = event->bytes});
    if (meaning->arrives)
        mark_meeting(self, ROLE_ARRIVE, meaning->meeting, event->bytes);
    if (meaning->awaits)
        mark_meeting(self, ROLE_AWAIT_GROUP, meaning->meeting, 0);
}

static void close_exchange(struct paradvise_gasp_thread *self)
{
    if (self->open >= 0)
        exchange_end(&self->exchange);
    self->open = -1;
}

/* An unwanted event is not listed, but is still a wait, and still has its number among meetings. */
static void begin_call(struct paradvise_gasp_thread *self, int number,
                       const struct paradvise_gasp_event *event)
{
    static const struct call unwanted = {"[paused]", WAIT_MESSAGE, false};
    if (self->started[number])
        count_oddity(&unbalanced, event);
    close_exchange(self);
    self->started[number] = true;
    self->open = number;
    const void *place = event->file ? span_as_place(event->file, event->line) : NULL;
    exchange_begin(&self->exchange, event->wanted ? &calls[number] : &unwanted,
                   place ? place : event->caller);
    mark(self, event);
}

static void end_call(struct paradvise_gasp_thread *self, int number,
                     const struct paradvise_gasp_event *event)
{
    if (!self->started[number])
        count_oddity(&unbalanced, event);
    self->started[number] = false;
    if (event->kind == PARADVISE_GASP_EXIT) {
        read_clock(self);
        self->link.send = NULL;
        ranks_leave();
    }
    if (self->open == number)
        close_exchange(self);
    if (event->kind == PARADVISE_GASP_ABORT)
        ranks_abort();
}

static void notify_span(const struct paradvise_gasp_event *event)
{
    bool is_function = event->kind == PARADVISE_GASP_FUNCTION;
    struct span *span = span_named(is_function ? PROBED_REPORTED_FUNCTION : PROBED_REGION,
                                   event->name, event->file, event->line);
    if (event->begins)
        span_begin(span, event->wanted);
    if (event->ends)
        span_end(span, event->caller);
}

void paradvise_gasp_notify(struct paradvise_gasp_thread *self,
                           const struct paradvise_gasp_event *event)
{
    int saved_errno = errno;
    if (!event->file && event->begins)
        count_oddity(&without_file, event);
    bool is_call = event->kind > PARADVISE_GASP_UNKNOWN && event->kind < PARADVISE_GASP_FUNCTION;
    int number = is_call ? call_number(event) : -1;
    if (number >= 0 && event->begins)
        begin_call(self, number, event);
    if (number >= 0 && event->ends)
        end_call(self, number, event);
    if (event->kind == PARADVISE_GASP_FUNCTION || event->kind == PARADVISE_GASP_REGION)
        notify_span(event);
    else if (number < 0)
        count_oddity(&unknown, event);
    errno = saved_errno;
}
