/* Links the ranks' traces. Messages between two ranks with one context and tag do not overtake each
   other, so the n-th send belongs to the n-th receive that was posted. Everything is done by
   sorting, and so grows as n log n. */
#include "tool/run/ranks/merge.h"

#include <stdlib.h>
#include <string.h>

static bool is_mark(const struct run_event *event)
{
    return event->start_s == event->end_s && mark_unpack(event->values).role != NO_ROLE;
}

static int by_thread(const void *left, const void *right)
{
    const struct run_event *a = left, *b = right;
    int order = COMPARE((uintptr_t)a->thread, (uintptr_t)b->thread);
    order = order ? order : COMPARE(a->start_s, b->start_s);
    order = order ? order : COMPARE(b->end_s, a->end_s);
    return order ? order : memcmp(a->values, b->values, sizeof a->values);
}

static void add_step(struct merge *merge, const struct run_event *event)
{
    struct track *track =
        ENTRY(merge, &merge->track_of_thread, struct track, (uintptr_t)event->thread);
    struct step *step = &merge->steps[merge->step_count];
    *step = (struct step){.event = &merge->run->events.items[merge->step_count++], .track = track};
    *step->event = *event;
    track->thread = event->thread;
    track->steps = track->count++ ? track->steps : step;
}

/* A mark whose call the trace lacks is dropped. */
static void add_mark(struct merge *merge, const struct run_event *event)
{
    struct step *step = merge->step_count ? &merge->steps[merge->step_count - 1] : NULL;
    struct run_event *call = step ? step->event : NULL;
    if (!call || call->thread != event->thread || call->start_s != event->start_s)
        return;
    struct rank_mark is = mark_unpack(event->values);
    if (is.role == ROLE_ACCOUNT) {
        step->accounted = true;
        step->ran_s = (double)is.bytes / 1e9;
        step->slept_s = is.order / 1e6;
        return;
    }
    struct run_mark *mark = &merge->marks.items[merge->marks.count++];
    *mark = (struct run_mark){is,          call->thread, call->start_s,
                              call->end_s, NULL,         merge->step_count - 1};
    call->marks = call->mark_count++ ? call->marks : mark;
}

/* Marks that concern each other, next to each other once sorted. */
struct entry {
    uint64_t key; /* what they share */
    double place; /* among those */
    struct run_mark *mark;
};

struct entries {
    struct entry *items;
    int count;
};

static int by_key(const void *left, const void *right)
{
    const struct entry *a = left, *b = right;
    int order = COMPARE(a->key, b->key);
    order = order ? order : COMPARE(a->place, b->place);
    return order ? order : COMPARE(a->mark->is.order, b->mark->is.order);
}

static uint64_t key_of(const struct run_mark *mark)
{
    const struct rank_mark *is = &mark->is;
    int rank = mark->thread->process->rank;
    uint32_t key[5] = {mark->thread->process->job, is->context};
    if (is->role == ROLE_ARRIVE || is->role == ROLE_AWAIT_GROUP) {
        key[2] = is->order;
    } else if (is->role == ROLE_PUT || is->role == ROLE_SIGNAL || is->role == ROLE_AWAIT_SIGNAL) {
        key[2] = is->peer;
    } else {
        bool sends = is->role == ROLE_SEND || is->role == ROLE_AWAIT_RECEIVER;
        key[2] = sends ? rank : is->peer;
        key[3] = sends ? is->peer : rank;
        key[4] = is->tag;
    }
    return hash_bytes(key, sizeof key);
}

enum sorting { BY_START, BY_ORDER };

/* The marks whose roles are in a set of bits. */
static struct entries gather(struct merge *merge, unsigned roles, enum sorting sorting)
{
    LIST(struct entry) entries = {0};
    list_each (mark, merge->marks)
        if (mark->is.role < ROLES && roles >> mark->is.role & 1)
            list_push(merge->scratch, entries,
                      (struct entry){key_of(mark),
                                     sorting == BY_START ? mark->start_s : mark->is.order, mark});
    list_sort(entries, by_key);
    return (struct entries){entries.items, entries.count};
}

/* The index of the first entry that comes after that key and place. */
static int search(struct entries entries, uint64_t key, double place)
{
    int low = 0, high = entries.count;
    while (low < high) {
        const struct entry *middle = &entries.items[low + (high - low) / 2];
        if (middle->key < key || (middle->key == key && middle->place <= place))
            low = (int)(middle - entries.items) + 1;
        else
            high = (int)(middle - entries.items);
    }
    return low;
}

static struct run_mark *mark_at(struct entries entries, int index, uint64_t key)
{
    bool found = index >= 0 && index < entries.count && entries.items[index].key == key;
    return found ? entries.items[index].mark : NULL;
}

static void pair_messages(struct merge *merge)
{
    struct entries sends = gather(merge, 1 << ROLE_SEND, BY_START);
    struct entries receives = gather(merge, 1 << ROLE_RECEIVE, BY_ORDER);
    for (int s = 0, r = 0; s < sends.count && r < receives.count;) {
        const struct entry *send = &sends.items[s], *receive = &receives.items[r];
        if (send->key == receive->key) {
            send->mark->partner = receive->mark;
            receive->mark->partner = send->mark;
        }
        s += send->key <= receive->key;
        r += receive->key <= send->key;
    }
}

void trace_link(struct merge *merge)
{
    struct run *run = merge->run;
    int marks = 0;
    list_sort(run->events, by_thread);
    list_each (event, run->events)
        marks += is_mark(event);
    merge->marks.items = arena_array(merge->arena, struct run_mark, marks + 1);
    merge->steps = arena_array(merge->scratch, struct step, run->events.count - marks + 1);
    list_each (event, run->events)
        (is_mark(event) ? add_mark : add_step)(merge, event);
    run->events.count = merge->step_count;
    pair_messages(merge);
}

struct indexes {
    struct entries sends, receives, signals, arrivals;
};

/* The last of the entries that began while the mark's call could still have been waiting. */
static const struct run_mark *latest(const struct merge *merge, struct entries entries,
                                     const struct run_mark *mark)
{
    uint64_t key = key_of(mark);
    int index = search(entries, key, mark->end_s + merge->tolerance_s) - 1;
    const struct run_mark *found = mark_at(entries, index, key);
    return found && found->step == mark->step ? mark_at(entries, index - 1, key) : found;
}

static const struct run_mark *awaited_by(const struct merge *merge, const struct indexes *indexes,
                                         const struct run_mark *mark)
{
    uint64_t key = key_of(mark);
    const struct run_mark *own;
    switch (mark->is.role) {
    case ROLE_RECEIVE:
        return mark->partner;
    case ROLE_AWAIT_SENDER: /* a probe: the message is the next one to be received */
        own = mark_at(indexes->receives, search(indexes->receives, key, mark->is.order), key);
        return own ? own->partner : NULL;
    case ROLE_AWAIT_RECEIVER:
        own = mark_at(indexes->sends, search(indexes->sends, key, mark->is.order) - 1, key);
        return own ? own->partner : NULL;
    case ROLE_AWAIT_SIGNAL:
        return latest(merge, indexes->signals, mark);
    case ROLE_AWAIT_GROUP:
        return latest(merge, indexes->arrivals, mark);
    default:
        return NULL;
    }
}

void trace_find_waits(struct merge *merge)
{
    struct indexes indexes = {gather(merge, 1 << ROLE_SEND, BY_ORDER),
                              gather(merge, 1 << ROLE_RECEIVE, BY_ORDER),
                              gather(merge, 1 << ROLE_PUT | 1 << ROLE_SIGNAL, BY_START),
                              gather(merge, 1 << ROLE_ARRIVE, BY_START)};
    list_each (mark, merge->marks) {
        struct step *step = &merge->steps[mark->step];
        const struct run_mark *other = awaited_by(merge, &indexes, mark);
        double since_s = (step->awaited ? step->awaited : step)->event->start_s;
        if (!other || other->thread == mark->thread || other->start_s <= since_s ||
            other->start_s > mark->end_s + merge->tolerance_s)
            continue;
        step->awaited = &merge->steps[other->step];
        step->role = mark->is.role == ROLE_RECEIVE ? ROLE_AWAIT_SENDER : mark->is.role;
    }
}
