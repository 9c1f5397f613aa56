/* A burst is a group of perf events on one thread. Its leader is the thread's clock, which each hit
   reads, so time without a CPU does not count. The kernel ends each breakpoint after a set number
   of hits. What a hit itself costs is found on calls of our own.

   Code that shares a cache line with a breakpoint runs several times slower, so none is set near a
   hot loop. For an outermost loop, the call of its function is timed. For an inner one, it is the
   time from one pass on its way in to the next. */
#include "tool/run/timing.h"

#include "tool/run/loops.h"

#include <errno.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <math.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    DEBUG_REGISTERS = 4,
    BURSTS = DEBUG_REGISTERS / 2,
    FURTHEST_GATE = 8, /* blocks */
    PAGE = 4096,
    FIRST_HITS = 2,
    MOST_HITS = 6,
    FEWEST_SAMPLES = 2,
    FEW_COUNTS = 8,
    MOST_REFUSALS = 8
};
static const double BUDGET = 0.005, HIT_VARIATION = 0.2;
static const double PATIENCE_NS = 50e6, LONGEST_ENTRY_NS = 250e6, SHORT_ENTRY_NS = 1e6;

/* A time runs from a hit of the first to the next hit of the last. */
struct gates {
    uint64_t addresses[2];
    int count;
};

struct burst {
    struct watched_loop *loop; /* null if it is free */
    const struct watched_call *call;
    struct gates gates;
    int clock, files[2], hits;
    struct perf_event_mmap_page *ring;
    uint64_t started;
};

struct timing {
    struct burst bursts[BURSTS];
    double hit_ns, spent_ns;
    int refusals;
};

struct entries {
    double ns[2 * MOST_HITS];
    int count, hits;
    bool open;
};

static int open_event(struct perf_event_attr event, pid_t tid, int leader)
{
    event.size = sizeof event;
    event.disabled = event.exclude_kernel = event.exclude_hv = true;
    return (int)syscall(SYS_perf_event_open, &event, tid, -1, leader, PERF_FLAG_FD_CLOEXEC);
}

static void burst_end(struct burst *burst)
{
    if (burst->ring != MAP_FAILED)
        munmap(burst->ring, 2 * PAGE);
    for (int i = 0; i < burst->gates.count; i++)
        close(burst->files[i]);
    close(burst->clock);
    *burst = (struct burst){0};
}

static bool burst_start(struct burst *burst, pid_t tid)
{
    burst->clock = open_event(
        (struct perf_event_attr){.type = PERF_TYPE_SOFTWARE, .config = PERF_COUNT_SW_TASK_CLOCK},
        tid, -1);
    burst->ring = mmap(NULL, 2 * PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, burst->clock, 0);
    bool armed = burst->ring != MAP_FAILED;
    for (int i = 0; i < burst->gates.count; i++) {
        const struct perf_event_attr event = {.type = PERF_TYPE_BREAKPOINT,
                                              .bp_type = HW_BREAKPOINT_X,
                                              .bp_addr = burst->gates.addresses[i],
                                              .bp_len = sizeof(long),
                                              .sample_period = 1,
                                              .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_READ,
                                              .read_format = PERF_FORMAT_GROUP};
        int file = burst->files[i] = armed ? open_event(event, tid, burst->clock) : -1;
        /* The first hit of the last gate ends a time that has no start. */
        armed =
            file >= 0 && ioctl(file, PERF_EVENT_IOC_SET_OUTPUT, burst->clock) == 0 &&
            ioctl(file, PERF_EVENT_IOC_REFRESH, burst->hits + (i == burst->gates.count - 1)) == 0;
    }
    return armed && ioctl(burst->clock, PERF_EVENT_IOC_ENABLE, 0) == 0;
}

/* So few hits never fill the ring. */
static struct entries burst_read(const struct burst *burst)
{
    struct hit {
        struct perf_event_header header;
        uint64_t address, count, clock_ns;
    };
    struct entries entries = {0};
    const char *data = (const char *)burst->ring + PAGE;
    uint64_t end = MIN(__atomic_load_n(&burst->ring->data_head, __ATOMIC_ACQUIRE), PAGE), since = 0;
    for (uint64_t at = 0; at + sizeof(struct hit) <= end;) {
        const struct hit *hit = (const void *)(data + at);
        at += MAX(hit->header.size, sizeof hit->header);
        if (hit->header.type != PERF_RECORD_SAMPLE)
            continue;
        bool ends = hit->address == burst->gates.addresses[burst->gates.count - 1];
        if (ends && entries.open && entries.count < COUNT_OF(entries.ns))
            entries.ns[entries.count++] = (double)(hit->clock_ns - since);
        entries.hits++;
        entries.open = hit->address == burst->gates.addresses[0];
        since = hit->clock_ns;
    }
    return entries;
}

static int by_length(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

__attribute__((noipa)) static void way_in(void)
{
    __asm__ volatile("");
}

__attribute__((noipa)) static void way_out(void)
{
    __asm__ volatile("");
}

/* 0 if the kernel or the processor has no breakpoints to give. */
static double time_a_hit(void)
{
    struct burst burst = {.gates = {{(uintptr_t)way_in, (uintptr_t)way_out}, 2},
                          .hits = 2 * MOST_HITS};
    struct entries entries = {0};
    if (burst_start(&burst, 0)) {
        for (int i = 0; i < burst.hits; i++) {
            way_in();
            way_out();
        }
        entries = burst_read(&burst);
    }
    burst_end(&burst);
    qsort(entries.ns, entries.count, sizeof *entries.ns, by_length);
    return entries.count ? entries.ns[entries.count / 2] : 0;
}

/* Whether no hot loop has code in the address's cache line, but one that holds the address. */
static bool is_clear(const struct recording *recording, const struct image *image,
                     const struct code_block *block, uint64_t address)
{
    uint64_t line = address - address % CACHE_LINE;
    list_each (loop, recording->loops) {
        const struct flow_loop *flow = (*loop)->flow;
        if (flow->image == image && flow->innermost && flow != block->loop)
            list_each (other, flow->blocks)
                if ((*other)->start < line + CACHE_LINE && (*other)->end > line)
                    return false;
    }
    return true;
}

static struct gates gates_around(const struct recording *recording, const struct watched_call *call)
{
    const struct image *image = call->code.image;
    for_each_instruction(at, image, call->block)
    {
        uint64_t after = at.address + at.code.length;
        if (after == call->code.address + 1 &&
            is_clear(recording, image, call->block, at.address) &&
            is_clear(recording, image, call->block, after))
            return (struct gates){{call->bias + at.address, call->bias + after}, 2};
    }
    return (struct gates){0};
}

static struct gates gate_before(const struct recording *recording, const struct watched_loop *loop)
{
    const struct flow_loop *flow = loop->flow;
    const struct code_block *block = flow->blocks.items[0]->dominator;
    for (int i = 0; i < FURTHEST_GATE && block && flow_contains(flow->parent, block);
         i++, block = block->dominator) {
        const uint64_t choices[] = {block->last, block->start};
        for (int j = 0; j < COUNT_OF(choices) && block->loop == flow->parent; j++)
            if (is_clear(recording, flow->image, block, choices[j]))
                return (struct gates){{loop->bias + choices[j]}, 1};
    }
    return (struct gates){0};
}

static void keep_entries(struct timing *timing, struct watched_loop *loop, struct entries entries)
{
    for (int i = 0; i < entries.count; i++)
        loop->timed_ns[loop->timed++ % TIMED_ENTRIES] = entries.ns[i] - timing->hit_ns;
    loop->timing_error_ns = HIT_VARIATION * timing->hit_ns;
}

static void poll_burst(struct timing *timing, const struct recording *recording,
                       struct burst *burst)
{
    struct entries entries = burst_read(burst);
    double age_ns = (double)(recording->now - burst->started);
    uint64_t ran_ns = 0;
    if (read(burst->clock, &ran_ns, sizeof ran_ns) < 0)
        ran_ns = 0;
    double patience_ns = entries.open ? LONGEST_ENTRY_NS : entries.count ? 0 : PATIENCE_NS;
    if (entries.count < burst->hits && (double)ran_ns < patience_ns && age_ns < 4 * patience_ns &&
        !recording->finished)
        return;
    timing->spent_ns += entries.hits * timing->hit_ns;
    if (burst->call == burst->loop->call)
        keep_entries(timing, burst->loop, entries);
    burst_end(burst);
}

/* With few iterations, the time from one to the next is too often that between two entries. */
static bool can_be_timed(const struct watched_loop *loop)
{
    const struct watched_loop *around = loop->parent;
    float most_left = 0;
    for (int i = 0; around && i < MIN(around->counts, FEW_COUNTS); i++)
        most_left = fmaxf(most_left, around->left[i]);
    return loop->tid && watched_visits(loop) != 1 &&
           (around ? !around->counts || most_left >= 4 * MOST_HITS : loop->call != NULL);
}

/* Each loop gets another burst when its samples have doubled. One whose entries follow from the
   count of the loop around it comes last. */
static struct watched_loop *neediest(const struct timing *timing, const struct recording *recording)
{
    struct watched_loop *best = NULL;
    double most = 0;
    list_each (slot, recording->loops) {
        struct watched_loop *loop = *slot;
        const struct watched_loop *around = loop->parent ? loop->parent : watched_caller(loop);
        int rounds = loop->bursts + (around && around->counts ? 2 : 0);
        double need = ldexp(loop->samples, -4 * rounds);
        bool taken = false;
        for (int i = 0; i < BURSTS; i++)
            taken |= timing->bursts[i].loop == loop;
        if (need > most && !taken && recording->polls - loop->seen_at < 16 &&
            loop->samples >= ldexp(FEWEST_SAMPLES, rounds) && can_be_timed(loop)) {
            best = loop;
            most = need;
        }
    }
    return best;
}

static void start_next(struct timing *timing, const struct recording *recording,
                       struct burst *burst)
{
    struct watched_loop *loop = neediest(timing, recording);
    if (!loop)
        return;
    if (timing->hit_ns == 0 && (timing->hit_ns = time_a_hit()) == 0) {
        timing->refusals = MOST_REFUSALS;
        return;
    }
    struct gates gates =
        loop->parent ? gate_before(recording, loop) : gates_around(recording, loop->call);
    loop->bursts++;
    if (!gates.count)
        return;
    bool is_short = loop->timed && loop->timed_ns[0] < SHORT_ENTRY_NS;
    *burst = (struct burst){loop, loop->call, gates, .hits = is_short ? MOST_HITS : FIRST_HITS,
                            .started = recording->now};
    if (!burst_start(burst, loop->tid)) {
        timing->refusals += errno != ESRCH && errno != EBADF;
        burst_end(burst);
    }
}

struct timing *timing_create(struct arena *arena)
{
    return arena_new(arena, struct timing);
}

void timing_poll(struct timing *timing, struct recording *recording)
{
    for (struct burst *burst = timing->bursts; burst < timing->bursts + BURSTS; burst++)
        if (burst->loop)
            poll_burst(timing, recording, burst);
    double allowed_ns = BUDGET * (double)(recording->now - recording->started);
    for (struct burst *burst = timing->bursts; burst < timing->bursts + BURSTS; burst++)
        if (!burst->loop && !recording->finished && timing->spent_ns < allowed_ns &&
            timing->refusals < MOST_REFUSALS)
            start_next(timing, recording, burst);
}

void timing_destroy(struct timing *timing)
{
    for (struct burst *burst = timing->bursts; burst < timing->bursts + BURSTS; burst++)
        if (burst->loop)
            burst_end(burst);
}
