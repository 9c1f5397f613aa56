/* Spans, and what stands behind paradvise.h. A name is known by its hash, in a table that threads
   fill without a lock. */
#include "runtime/probe/span.h"

#include "runtime/core/internal.h"
#include "runtime/probe/recorder.h"
#include "runtime/ranks/ranks.h"

#include <sched.h>
#include <string.h>

enum { SPANS = 16384, LONGEST_SEARCH = 256, LONGEST_NAME = 255 };

struct span {
    _Atomic uint64_t hash;
    atomic_bool ready;
    struct call call; /* for the timeline */
    struct probe probe;
    char texts[2 * LONGEST_NAME + PROBE_TEXTS];
};

static struct span spans[SPANS];

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (int i = 0; i < LONGEST_NAME && text[i]; i++)
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001b3;
    return hash;
}

static char *append_text(char *to, const char *text)
{
    return (char *)mempcpy(to, text, strnlen(text, LONGEST_NAME)) + 1;
}

static void describe(struct span *span, enum probe_kind kind, const char *name, const char *file,
                     int line)
{
    char *end = append_text(append_text(span->texts, name), file) + PROBE_TEXTS - 2;
    span->probe = (struct probe){
        .size = end - (char *)&span->probe, .kind = kind, .traits = TRAIT_UNDECIDED, .line = line};
    span->call.name = span->texts;
    span->ready = true;
}

static struct span *find(uint64_t salt, enum probe_kind kind, const char *name, const char *file,
                         int line)
{
    uint64_t hash = hash_text((salt + 1) * 0x9e3779b97f4a7c15, name) | 1ULL << 63;
    for (int step = 0; step < LONGEST_SEARCH; step++) {
        struct span *span = &spans[(hash + step) % SPANS];
        uint64_t found = span->hash;
        if (!found && atomic_compare_exchange_strong(&span->hash, &found, hash)) {
            describe(span, kind, name, file ? file : "", line);
            return span;
        }
        if (found != hash)
            continue;
        while (!span->ready)
            sched_yield();
        return span;
    }
    static atomic_bool noted;
    if (!atomic_exchange(&noted, true))
        process_detail(PROBES_LOST_DETAIL, "yes");
    return NULL;
}

struct span *span_named(enum probe_kind kind, const char *name, const char *file, int line)
{
    return find(kind, kind, name ? name : "(unnamed)", file, line);
}

static const char *place_of(const void *caller, int32_t *line)
{
    const struct span *span = caller;
    if ((uintptr_t)caller - (uintptr_t)spans >= sizeof spans)
        return NULL;
    *line = span->probe.line;
    return span->texts;
}

const void *span_as_place(const char *file, int line)
{
    site_place_of = place_of;
    return find(1ULL << 32 | (uint32_t)line, PROBED_REGION, file, NULL, line);
}

void span_begin(struct span *span, bool wanted)
{
    struct cell *cell = span ? cell_of(&span->probe) : NULL;
    if (!cell)
        return;
    bool counted = wanted && !probes_paused;
    cell->count += counted;
    if (cell->calls.open++ == 0)
        cell->calls.opened = counted ? moment_now() : 0;
}

void span_end(struct span *span, const void *caller)
{
    struct cell *cell = span ? cell_of(&span->probe) : NULL;
    if (!cell)
        return;
    struct call_counts *calls = &cell->calls;
    if (!calls->open) {
        calls->strays++;
        return;
    }
    if (--calls->open || !calls->opened)
        return;
    uint64_t now = moment_now();
    calls->timed = cell->count;
    calls->total += now - calls->opened;
    struct thread *thread = tracing() ? thread_self() : NULL;
    if (thread)
        trace_event(thread, tally_of(thread, &span->call, caller)->site, calls->opened, now, NULL);
}

EXPORT void paradvise_runtime_begin(const char *name)
{
    span_begin(span_named(PROBED_REGION, name, NULL, 0), true);
}

EXPORT void paradvise_runtime_end(const char *name)
{
    span_end(span_named(PROBED_REGION, name, NULL, 0), CALLER);
}

EXPORT void paradvise_runtime_pause(int pause)
{
    probes_paused = pause;
    ranks_pause(pause);
    struct pauses *pauses = shared ? &shared->pauses[this_process] : NULL;
    uint32_t count = pauses ? pauses->count : 0;
    if (!pauses || count % 2 == !!pause)
        return;
    pauses->moments[count % PAUSE_SWITCHES] = moment_now();
    if (atomic_compare_exchange_strong(&pauses->count, &count, count + 1) && count == 0)
        process_detail(PROBES_PAUSED_DETAIL, "yes");
}
