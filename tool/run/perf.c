/* An event that children inherit needs one ring for each CPU. It counts the task's own clock, so it
   needs no hardware counter and never wakes a thread. */
#include "tool/run/perf.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_PAGES = 128, FEWEST_PAGES = 16 };

/* The kernel gives registers in the order of its own numbers. */
static const struct {
    int perf, dwarf;
} registers[REGISTERS] = {{PERF_REG_X86_AX, 0},   {PERF_REG_X86_BX, 3},   {PERF_REG_X86_CX, 2},
                          {PERF_REG_X86_DX, 1},   {PERF_REG_X86_SI, 4},   {PERF_REG_X86_DI, 5},
                          {PERF_REG_X86_BP, 6},   {PERF_REG_X86_SP, 7},   {PERF_REG_X86_IP, 16},
                          {PERF_REG_X86_R8, 8},   {PERF_REG_X86_R9, 9},   {PERF_REG_X86_R10, 10},
                          {PERF_REG_X86_R11, 11}, {PERF_REG_X86_R12, 12}, {PERF_REG_X86_R13, 13},
                          {PERF_REG_X86_R14, 14}, {PERF_REG_X86_R15, 15}};

struct ring {
    int file;
    struct perf_event_mmap_page *control;
    size_t size; /* of the data, which follows the control page */
};

struct perf {
    LIST(struct ring) rings;
    int anchor;
};

static bool map_ring(struct ring *ring)
{
    for (int pages = MOST_PAGES; pages >= FEWEST_PAGES; pages /= 2) {
        ring->size = (size_t)pages * PAGE;
        ring->control =
            mmap(NULL, ring->size + PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, ring->file, 0);
        if (ring->control != MAP_FAILED)
            return true;
    }
    return false;
}

static int open_event(struct perf_event_attr *event, pid_t pid, int cpu)
{
    int file = (int)syscall(SYS_perf_event_open, event, pid, cpu, -1, PERF_FLAG_FD_CLOEXEC);
    if (file >= 0 || event->exclude_kernel || errno == ENODEV)
        return file;
    event->exclude_kernel = true; /* as an ordinary user must */
    return open_event(event, pid, cpu);
}

struct perf *perf_open(struct arena *arena, pid_t pid)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = SAMPLE_PERIOD_NS,
                                    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                   PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
                                    .sample_stack_user = STACK_BYTES,
                                    .disabled = true,
                                    .enable_on_exec = true,
                                    .inherit = true,
                                    .exclude_hv = true,
                                    .use_clockid = true,
                                    .clockid = CLOCK_MONOTONIC};
    for (int i = 0; i < REGISTERS; i++)
        event.sample_regs_user |= 1ULL << registers[i].perf;

    struct perf *perf = arena_new(arena, struct perf);
    /* The kernel swaps the events of tasks whose events are all inherited, so a short thread would
       take its creator's half-spent period to the grave. One that is not inherited prevents it. */
    perf->anchor = open_event(&(struct perf_event_attr){.size = sizeof event,
                                                        .type = PERF_TYPE_SOFTWARE,
                                                        .config = PERF_COUNT_SW_DUMMY,
                                                        .exclude_kernel = true,
                                                        .exclude_hv = true},
                              pid, -1);
    for (int cpu = 0, cpus = (int)sysconf(_SC_NPROCESSORS_CONF); cpu < cpus; cpu++) {
        struct ring ring = {.file = open_event(&event, pid, cpu)};
        if (ring.file < 0 && errno == ENODEV) /* the CPU is offline */
            continue;
        if (ring.file < 0 || !map_ring(&ring)) {
            close(ring.file);
            perf_close(perf);
            return NULL;
        }
        list_push(arena, perf->rings, ring);
    }
    if (perf->rings.count)
        return perf;
    perf_close(perf);
    return NULL;
}

void perf_close(struct perf *perf)
{
    close(perf->anchor);
    list_each (ring, perf->rings) {
        munmap(ring->control, ring->size + PAGE);
        close(ring->file);
    }
}

static void ring_read(const struct ring *ring, uint64_t at, void *to, size_t size)
{
    const char *data = (const char *)ring->control + PAGE;
    size_t start = at % ring->size, first = MIN(size, ring->size - start);
    memcpy(to, data + start, first);
    memcpy((char *)to + first, data, size - first);
}

static void read_sample(const struct ring *ring, uint64_t at, struct recording *recording)
{
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        uint64_t time, abi, registers[REGISTERS], stack_room;
    } record;
    ring_read(ring, at, &record, sizeof record);
    if (record.abi != PERF_SAMPLE_REGS_ABI_64 || record.stack_room > STACK_BYTES)
        return;
    static struct sample sample;
    sample.pid = (int32_t)record.pid;
    sample.tid = (int32_t)record.tid;
    sample.moment = record.time;
    sample.ns = SAMPLE_PERIOD_NS;
    sample.in_kernel =
        (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    for (int i = 0; i < REGISTERS; i++)
        sample.registers[registers[i].dwarf] = record.registers[i];
    uint64_t filled = 0;
    if (record.stack_room)
        ring_read(ring, at + sizeof record + record.stack_room, &filled, sizeof filled);
    sample.stack_size = MIN(filled, record.stack_room);
    ring_read(ring, at + sizeof record, sample.stack, sample.stack_size);
    collect_sample(recording, &sample);
}

void perf_drain(struct perf *perf, struct recording *recording)
{
    list_each (ring, perf->rings) {
        uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
        for (uint64_t at = ring->control->data_tail; at < head;) {
            struct {
                struct perf_event_header header;
                uint64_t id, lost;
            } record;
            ring_read(ring, at, &record, sizeof record);
            if (record.header.type == PERF_RECORD_SAMPLE)
                read_sample(ring, at, recording);
            else if (record.header.type == PERF_RECORD_LOST)
                recording->shared->lost[LOST_SAMPLES] += record.lost;
            at += record.header.size;
        }
        __atomic_store_n(&ring->control->data_tail, head, __ATOMIC_RELEASE);
    }
}
