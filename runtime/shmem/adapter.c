/* The OpenSHMEM adapter; its wrappers are generated from calls.table. The clocks are read through
   one-sided reads alone: a rank sends by writing to a mailbox of its own, which its peer polls. The
   mailboxes are ours, so they cannot end a wait of the user's. */
#include "runtime/front/wrapper.h"

#include <pshmem.h>
#include <sched.h>

/* A read may overlap a write, so a letter is sealed with its value and its number. */
struct letter {
    int64_t value;
    uint64_t seal;
};

static struct {
    bool started;
    struct clock_link link;
    struct letter *mailboxes; /* symmetric; null if not all ranks are recorded */
    uint64_t sent[CLOCK_ROUNDS], received[CLOCK_ROUNDS];
} job;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static void send_value(void *context, int peer, int round, int64_t value)
{
    (void)context, (void)peer;
    volatile struct letter *mailbox = &job.mailboxes[round];
    mailbox->value = value;
    mailbox->seal = mix(mix(0, value), job.sent[round]++);
}

static int64_t receive_value(void *context, int peer, int round)
{
    (void)context;
    for (struct letter letter;; sched_yield()) {
        pshmem_getmem(&letter, &job.mailboxes[round], sizeof letter, peer);
        if (letter.seal == mix(mix(0, letter.value), job.received[round])) {
            job.received[round]++;
            return letter.value;
        }
        pshmem_quiet(); /* where reads need the target's help, this lets the library serve them */
    }
}

static void read_clock(void)
{
    pshmem_barrier_all();
    ranks_read_clock(&job.link);
    pshmem_barrier_all();
}

/* The ranks first, first + 2^log_stride, and so on. */
struct set {
    int first, log_stride, members;
};
#define SET ((struct set){first, log_stride, members})

/* Collective calls are numbered in each set; sets past the table's size go without. */
static uint32_t next_meeting(uint32_t context)
{
    enum { SETS = 1024 };
    static struct {
        _Atomic uint32_t context, meetings;
    } sets[SETS];
    for (uint32_t i = 0; tracing() && i < SETS; i++) {
        uint32_t at = (context + i) % SETS, found = 0;
        if (atomic_compare_exchange_strong(&sets[at].context, &found, context) || found == context)
            return sets[at].meetings++;
    }
    return 0;
}

static void met(struct exchange *x, struct set set, int root, uint64_t size)
{
    uint32_t context = mix(mix(mix(0, set.first), set.log_stride), set.members) | 1;
    exchange_meet(x, (struct rank_mark){.peer = root,
                                        .tag = (int)(context % PEER_MASK),
                                        .context = context,
                                        .order = next_meeting(context),
                                        .bytes = size});
}

static void met_all(struct exchange *x)
{
    met(x, (struct set){0, 0, job.link.size}, NO_PEER, 0);
}

static void job_start(void)
{
    if (job.started)
        return;
    job.link = (struct clock_link){.rank = pshmem_my_pe(),
                                   .size = pshmem_n_pes(),
                                   .send = send_value,
                                   .receive = receive_value};
    if (ranks_all_signed(job.link.size))
        job.mailboxes = pshmem_calloc(CLOCK_ROUNDS, sizeof *job.mailboxes);
    if (job.mailboxes)
        read_clock();
    ranks_join(job.link.rank, job.link.size);
    job.started = true;
}

static void job_finish(struct exchange *x)
{
    if (!job.started)
        return;
    met_all(x);
    if (job.mailboxes)
        read_clock();
    ranks_leave();
    job.started = false;
}

static void put(struct exchange *x, int pe, uint64_t size)
{
    exchange_mark(x, &(struct rank_mark){.role = ROLE_PUT, .peer = pe, .bytes = size});
}

static void got(struct exchange *x, int pe, uint64_t size)
{
    exchange_mark(x, &(struct rank_mark){.role = ROLE_GET, .peer = pe, .bytes = size});
}

static void awaited(struct exchange *x, bool done)
{
    x->in_vain = !done;
    if (done)
        exchange_mark(x, &(struct rank_mark){.role = ROLE_AWAIT_SIGNAL, .peer = job.link.rank});
}

/* Ranks have a lock at different addresses, but at the same place in its page. */
static void lock_mark(struct exchange *x, enum role role, volatile long *lock)
{
    exchange_mark(
        x, &(struct rank_mark){.role = role, .peer = NO_PEER, .context = (uintptr_t)lock % 4096});
}

#include "shmem_wrappers.def"
