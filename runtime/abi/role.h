/* What a call has to do with other ranks, in terms that fit any programming model. Profiles hold
   these numbers and the layout of a mark, so they may be added to but never changed. */
#ifndef PARADVISE_ROLE_H
#define PARADVISE_ROLE_H

#include <stdbool.h>
#include <stdint.h>

enum role {
    NO_ROLE,

    /* Things that a call does. A site with one of these roles counts them, and not calls. */
    ROLE_SEND,
    ROLE_RECEIVE,
    ROLE_PUT,    /* also an atomic update; it signals the peer */
    ROLE_GET,    /* the peer takes no part */
    ROLE_SIGNAL, /* releases a lock, or whatever else `peer` and `context` name */
    ROLE_ARRIVE, /* begins its part in a collective call */

    /* Things that a call waits for. */
    ROLE_AWAIT_SENDER,
    ROLE_AWAIT_RECEIVER,
    ROLE_AWAIT_SIGNAL,
    ROLE_AWAIT_GROUP,

    ROLE_ACCOUNT, /* in traces: `bytes` and `order` are the ns run and the µs slept before a call */
    ROLES
};

static inline bool role_is_action(enum role role)
{
    return role > NO_ROLE && role < ROLE_AWAIT_SENDER;
}

enum { NO_PEER = -1, PEER_BITS = 24, PEER_MASK = (1 << PEER_BITS) - 1 };

/* A tally's `peer` holds a role as well. */
static inline int32_t role_pack(enum role role, int peer)
{
    return role ? (int32_t)role << PEER_BITS | (peer & PEER_MASK) : peer;
}

static inline enum role packed_role(int32_t packed)
{
    return packed < 0 ? NO_ROLE : (enum role)(packed >> PEER_BITS);
}

static inline int packed_peer(int32_t packed)
{
    return (packed & PEER_MASK) == PEER_MASK ? NO_PEER : packed & PEER_MASK;
}

/* One thing that a call did or waited for. */
struct rank_mark {
    enum role role;
    int peer;         /* a rank of the whole job. In a collective: its root, or NO_PEER */
    int tag;          /* in a collective: a number for the set of ranks, below PEER_MASK */
    uint32_t context; /* the communicator, window or lock: the same number on every rank */
    uint32_t order;   /* from exchange_order(). In a collective: its number in the context */
    uint64_t bytes;
};

/* In a trace, a mark is an event without length at the start of its call. */
static inline void mark_pack(const struct rank_mark *mark, uint64_t values[3])
{
    values[0] = (uint64_t)(uint32_t)mark->tag << 32 | (uint32_t)role_pack(mark->role, mark->peer);
    values[1] = (uint64_t)mark->context << 32 | mark->order;
    values[2] = mark->bytes;
}

static inline struct rank_mark mark_unpack(const uint64_t values[3])
{
    return (struct rank_mark){.role = packed_role((int32_t)values[0]),
                              .peer = packed_peer((int32_t)values[0]),
                              .tag = (int32_t)(values[0] >> 32),
                              .context = (uint32_t)(values[1] >> 32),
                              .order = (uint32_t)values[1],
                              .bytes = values[2]};
}

#endif
