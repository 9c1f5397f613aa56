/* All devices and queues of a process share one timeline, on which time counts as busy once. */
#include "runtime/device/device.h"

#include "runtime/core/internal.h"

#include <time.h>

enum { FIRST_SLICE_NS = 100000 };

const struct call device_copy_to = {.name = DEVICE_COPY_TO};
const struct call device_copy_from = {.name = DEVICE_COPY_FROM};

void *driver_find(struct driver_function *cache, const char *name, const void *caller)
{
    if (!cache->address || cache->unloads != unload_count) {
        void *address = next_for_caller(name, caller);
        cache->address = address ? address : next_anywhere(name);
        cache->unloads = unload_count;
    }
    return cache->address;
}

void device_count(const struct call *work, const void *caller, uint64_t count, uint64_t bytes)
{
    struct thread *thread = thread_self();
    if (!thread)
        return;
    struct counts *counts = &tally_of(thread, work, caller)->counts;
    counts->count += count;
    counts->bytes += bytes;
}

/* In choosing the critical path, the wait weighs as much as work: the device was doing some. */
void device_wait_end(struct wait *wait)
{
    wait_end(wait, NULL, NULL);
    if (!wait->thread)
        return;
    uint64_t now = moment_now();
    struct history *history = &wait->thread->history;
    uint64_t waited = least(now - wait->start, history->blocked_ns);
    POKE(history->blocked_ns, history->blocked_ns - waited);
    POKE(history->running_ns, history->running_ns + waited);
    trace_event(wait->thread, wait->site, wait->start, now, NULL);
}

static void widen_slices(struct device_table *table)
{
    for (size_t i = 0; i < DEVICE_SLICES; i++)
        table->slices[i] =
            2 * i < DEVICE_SLICES ? table->slices[2 * i] + table->slices[2 * i + 1] : 0;
    table->slice_ns *= 2;
}

static void add_busy(struct device_table *table, uint64_t start, uint64_t end)
{
    table->first = table->busy_ns ? table->first : start;
    while (end / table->slice_ns >= DEVICE_SLICES)
        widen_slices(table);
    for (uint64_t at = start > table->last ? start : table->last; at < end; at = table->last) {
        table->last = least(end, (at / table->slice_ns + 1) * table->slice_ns);
        table->slices[at / table->slice_ns] += table->last - at;
        table->busy_ns += table->last - at;
    }
}

static struct device_table *open_table(uint64_t origin)
{
    struct device_table *table = process_table(DEVICE_TABLE, sizeof *table);
    struct timespec now;
    if (table && clock_gettime(CLOCK_MONOTONIC, &now) == 0) {
        table->origin = now.tv_sec * 1000000000ULL + now.tv_nsec - (moment_now() - origin);
        table->slice_ns = FIRST_SLICE_NS;
    }
    return table && table->slice_ns ? table : NULL;
}

void device_worked(const struct call *work, const void *caller, uint64_t start, uint64_t end)
{
    static atomic_flag taken;
    static struct device_table *table;
    static uint32_t owner;
    struct thread *thread = thread_self();
    if (!thread || end < start)
        return;
    tally_of(thread, work, caller)->counts.total_ns += end - start;
    if (atomic_flag_test_and_set(&taken)) /* a gap in the timeline is better than a wait */
        return;
    uint64_t origin = shared->processes[this_process].started;
    if (owner != this_process)
        table = open_table(origin);
    owner = this_process;
    if (table && start >= origin) {
        add_busy(table, start - origin, end - origin);
        if (tracing() && table->span_count < DEVICE_SPANS) {
            struct device_span *span = &table->spans[table->span_count++];
            *span = (struct device_span){.start = start - origin, .end = end - origin};
            memcpy(span->name, work->name, strnlen(work->name, sizeof span->name - 1));
        } else if (tracing()) {
            shared->lost[LOST_EVENTS]++;
        }
    }
    atomic_flag_clear(&taken);
}
