/* Call sites, and trace events. A thread counts in its own small cache of tallies, and adds to the
   shared site only when one is evicted. Nothing locks: a race at worst makes two sites for one
   place, which the report adds up. */
#include "runtime/core/internal.h"

enum { INDEX_SIZE = 1 << 17, NAMES = 1024, EVENT_BATCH = 32 };

place_function *_Atomic site_place_of;

static _Atomic uint16_t site_index[INDEX_SIZE];

static uint32_t name_of(const struct call *call)
{
    static _Atomic uint64_t names[NAMES]; /* the low half of a call's address, and its text */
    _Atomic uint64_t *entry = &names[(uintptr_t)call / sizeof *call % NAMES];
    uint64_t known = *entry;
    if (known >> 32 != (uint32_t)(uintptr_t)call)
        *entry = known = (uint64_t)(uintptr_t)call << 32 | text_add(call->name);
    return (uint32_t)known;
}

static uint16_t create_site(const struct tally *key)
{
    uint32_t id = shared->site_count < MAX_SITES ? shared->site_count++ : MAX_SITES;
    if (id >= MAX_SITES) {
        shared->lost[LOST_SITES]++;
        return 0;
    }
    const struct call *call = key->call;
    struct site *site = &shared->sites[id];
    site->name = name_of(call);
    site->cause = call->cause;
    site->listed = call->listed;
    site->blamed = key->blamed;
    site->peer = key->peer;
    site->caller = key->address;
    const char *file = site_place_of ? site_place_of(key->address, &site->line) : NULL;
    if (file)
        site->file = text_add(file);
    else
        chain_expand(key->address, site->addresses);
    site->created = moment_now();
    site->call = call;
    site->process = this_process;
    return id;
}

/* Entries that a forked child inherits count as empty. */
static uint16_t find_site(const struct tally *key)
{
    uint64_t hash = (uintptr_t)key->address * 31 + (uintptr_t)key->call;
    hash = ((hash * 8191 + key->blamed) * 8191 + key->peer) * 0x9e3779b97f4a7c15 >> 32;
    for (;; hash++) {
        _Atomic uint16_t *entry = &site_index[hash % INDEX_SIZE];
        uint16_t id = *entry;
        const struct site *site = &shared->sites[id];
        if (site->process != this_process) {
            id = create_site(key);
            *entry = id;
            return id;
        }
        if (site->caller == key->address && site->call == key->call && site->peer == key->peer &&
            site->blamed == key->blamed)
            return id;
    }
}

static void add_shared(uint64_t *sum, uint64_t value)
{
    if (value)
        __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
}

struct tally *tally_fill(struct tally *tally, struct tally key)
{
    if (!shared)
        return tally;
    struct counts *counts = &shared->sites[tally->site % MAX_SITES].counts;
    add_shared(&counts->count, tally->counts.count);
    add_shared(&counts->bytes, tally->counts.bytes);
    add_shared(&counts->total_ns, tally->counts.total_ns);
    add_shared(&counts->wait_ns, tally->counts.wait_ns);
    key.site = find_site(&key);
    *tally = key;
    return tally;
}

void site_add_uneven(uint16_t site, uint64_t ns)
{
    if (shared)
        add_shared(&shared->sites[site % MAX_SITES].uneven_ns, ns);
}

bool tracing(void)
{
    return shared && shared->tracing;
}

void trace_event(struct thread *thread, uint16_t site, uint64_t start, uint64_t end,
                 const uint64_t values[3])
{
    if (!tracing())
        return;
    if (!thread->events_left && shared->event_count < MAX_EVENTS) {
        thread->next_event = atomic_fetch_add(&shared->event_count, EVENT_BATCH);
        thread->events_left = EVENT_BATCH;
    }
    uint32_t index = thread->next_event;
    if (!thread->events_left || index >= MAX_EVENTS) {
        shared->lost[LOST_EVENTS]++;
        return;
    }
    thread->next_event++;
    thread->events_left--;
    struct event *event = &shared->events[index];
    *event = (struct event){.start = start, .end = end, .lane = thread->lane};
    for (int i = 0; values && i < 3; i++)
        event->values[i] = values[i];
    __atomic_store_n(&event->site, site, __ATOMIC_RELEASE);
}
