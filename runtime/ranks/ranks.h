/* What the adapters of models with many ranks share. An adapter brackets each call as an exchange,
   and says in marks what it did; counts, idle time, the traffic matrix and the path across ranks
   all follow from those:

       static const struct call barrier = {"shmem_barrier_all", WAIT_BARRIER, .listed = true};
       struct exchange exchange;
       exchange_begin(&exchange, &barrier, CALLER);
       ...
       exchange_meet(&exchange, (struct rank_mark){.peer = NO_PEER, .order = barriers++});
       exchange_end(&exchange);

   A call that never waits has the cause RUNNING. A put is {ROLE_PUT, peer, .bytes}; a wait for one
   is {ROLE_AWAIT_SIGNAL, own rank}; a lock is {ROLE_AWAIT_SIGNAL, NO_PEER, .context = its number},
   and its release the same with ROLE_SIGNAL. */
#ifndef PARADVISE_RANKS_H
#define PARADVISE_RANKS_H

#include "runtime/abi/clock.h"
#include "runtime/abi/role.h"
#include "runtime/core/core.h"

/* The job. */

bool ranks_recording(void) CORE(ranks_recording);

/* Only some ranks of a job may be recorded, and the others would never answer us. So a rank signs
   a roll before the model starts up, and asks afterwards whether all have. Only then may it talk.
 */
void ranks_sign_roll(void) CORE(ranks_sign_roll);
bool ranks_all_signed(int size) CORE(ranks_all_signed);

/* Says which rank this is. It takes the name off the roll, so all must have asked by now. */
void ranks_join(int rank, int size) CORE(ranks_join);

/* Reads rank 0's clock, with all other ranks: once at the start, and once at the end. */
void ranks_read_clock(const struct clock_link *link) CORE(ranks_read_clock);

/* The rank has ended in good order. */
void ranks_leave(void) CORE(ranks_leave);

/* The job is about to be killed, launchers and all: waits briefly for the profile to be saved. */
void ranks_abort(void) CORE(ranks_abort);

/* While paused, calls are not listed. */
void ranks_pause(bool paused) CORE(ranks_pause);

/* Calls. */

struct exchange {
    struct thread *thread; /* null if this call is not recorded */
    const struct call *call;
    const void *caller;
    uint16_t site;
    bool in_vain;    /* set it if the call only polled, and found nothing */
    int32_t awaited; /* a packed role and peer */
    uint64_t start, traced_start;
    uint64_t moved; /* bytes */
};

/* Set on the way into a language binding, to the user's call. It stands for the next `caller`. */
extern _Thread_local const void *binding_caller CORE(binding_caller);

/* False, and the rest does nothing, if not recording or inside another exchange. */
bool exchange_begin(struct exchange *exchange, const struct call *call, const void *caller)
    CORE(exchange_begin);
void exchange_end(struct exchange *exchange) CORE(exchange_end);

void exchange_mark(struct exchange *exchange, const struct rank_mark *mark) CORE(exchange_mark);

/* The same, but an action counts for an earlier call: the one that asked for it. */
void exchange_mark_for(struct exchange *exchange, const struct rank_mark *mark,
                       const struct call *call, const void *caller) CORE(exchange_mark_for);

/* Ends a call that will not return, and then does ranks_abort(). */
static inline void exchange_abort(struct exchange *exchange)
{
    exchange_end(exchange);
    exchange->thread = NULL;
    ranks_abort();
}

/* The call waited for something that a trace need not hold. */
void exchange_await(struct exchange *exchange, enum role role, int peer) CORE(exchange_await);

/* A blocking collective call: ROLE_ARRIVE and ROLE_AWAIT_GROUP at once. */
static inline void exchange_meet(struct exchange *exchange, struct rank_mark mark)
{
    mark.role = ROLE_ARRIVE;
    exchange_mark(exchange, &mark);
    mark.role = ROLE_AWAIT_GROUP;
    exchange_mark(exchange, &mark);
}

/* Numbers sends and receives as they are posted, which is the order in which they match. */
uint32_t exchange_order(void) CORE(exchange_order);

#endif
