/* An event that children inherit needs one ring for each CPU. It counts the task's own clock, so it
   needs no hardware counter and never wakes a thread. */
#include "tool/run/perf.h"

#include <asm/perf_regs.h>
#include <errno.h>
#include <linux/perf_event.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { PAGE = 4096, MOST_PAGES = 128, FEWEST_PAGES = 16 };
enum { FAULTS_PER_SAMPLE = 1021, NOMINAL_FAULT_NS = 1000, SHIFT_NS = 15000000 };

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
    int file, faults; /* the second is -1 unless page faults are sampled apart */
    uint64_t faults_id;
    bool has_root;    /* it got a sample of the first thread since it was last drained */
    uint64_t owed_ns; /* to the next such sample */
    struct perf_event_mmap_page *control;
    size_t size; /* of the data, which follows the control page */
};

struct perf {
    LIST(struct ring) rings;
    int anchor;
    bool sees_kernel;
    uint64_t shifted_at;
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

/* An ordinary user gets no sample in the kernel, but may sample where page faults happen. */
static void sample_faults(struct ring *ring, struct perf_event_attr event, pid_t pid, int cpu)
{
    event.config = PERF_COUNT_SW_PAGE_FAULTS;
    event.sample_period = FAULTS_PER_SAMPLE;
    ring->faults = event.exclude_kernel ? open_event(&event, pid, cpu) : -1;
    if (ring->faults >= 0 && ioctl(ring->faults, PERF_EVENT_IOC_SET_OUTPUT, ring->file) == 0)
        ioctl(ring->faults, PERF_EVENT_IOC_ID, &ring->faults_id);
}

struct perf *perf_open(struct arena *arena, pid_t pid)
{
    struct perf_event_attr event = {.size = sizeof event,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_TASK_CLOCK,
                                    .sample_period = SAMPLE_PERIOD_NS,
                                    .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME |
                                                   PERF_SAMPLE_ID | PERF_SAMPLE_REGS_USER |
                                                   PERF_SAMPLE_STACK_USER,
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
        sample_faults(&ring, event, pid, cpu);
        list_push(arena, perf->rings, ring);
    }
    perf->sees_kernel = !event.exclude_kernel;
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
        close(ring->faults);
    }
}

bool perf_sees_kernel(const struct perf *perf)
{
    return perf->sees_kernel;
}

static void ring_read(const struct ring *ring, uint64_t at, void *to, size_t size)
{
    const char *data = (const char *)ring->control + PAGE;
    size_t start = at % ring->size, first = MIN(size, ring->size - start);
    memcpy(to, data + start, first);
    memcpy((char *)to + first, data, size - first);
}

static void read_sample(struct ring *ring, uint64_t at, struct recording *recording)
{
    struct {
        struct perf_event_header header;
        uint32_t pid, tid;
        uint64_t time, id, abi, registers[REGISTERS], stack_room;
    } record;
    ring_read(ring, at, &record, sizeof record);
    if (record.abi != PERF_SAMPLE_REGS_ABI_64 || record.stack_room > STACK_BYTES)
        return;
    static struct sample sample;
    sample.pid = (int32_t)record.pid;
    sample.tid = (int32_t)record.tid;
    sample.moment = record.time;
    bool faults = ring->faults >= 0 && record.id == ring->faults_id;
    sample.ns = faults ? FAULTS_PER_SAMPLE * NOMINAL_FAULT_NS : SAMPLE_PERIOD_NS;
    if (!faults && sample.tid == recording->root) {
        sample.ns += ring->owed_ns;
        ring->owed_ns = 0;
        ring->has_root = true;
    }
    sample.in_kernel =
        (record.header.misc & PERF_RECORD_MISC_CPUMODE_MASK) == PERF_RECORD_MISC_KERNEL;
    for (int i = 0; i < REGISTERS; i++)
        sample.registers[registers[i].dwarf] = record.registers[i];
    uint64_t filled = 0;
    if (record.stack_room)
        ring_read(ring, at + sizeof record + record.stack_room, &filled, sizeof filled);
    sample.stack_size = MIN(filled, record.stack_room);
    ring_read(ring, at + sizeof record, sample.stack, sample.stack_size);
    (faults ? collect_faults : collect_sample)(recording, &sample);
}

/* A program whose steps are in time with the samples would be caught at the same few places again
   and again. Setting the period starts it afresh, for the first thread only, and on average drops
   half of one. */
static void shift_phase(struct ring *ring)
{
    uint64_t period = SAMPLE_PERIOD_NS;
    if (ring->has_root && ioctl(ring->file, PERF_EVENT_IOC_PERIOD, &period) == 0)
        ring->owed_ns = SAMPLE_PERIOD_NS / 2;
    ring->has_root = false;
}

void perf_drain(struct perf *perf, struct recording *recording)
{
    bool shifts = recording->now - perf->shifted_at > SHIFT_NS + g_random_int() % SHIFT_NS &&
                  recording->now - recording->started > SHIFT_NS;
    perf->shifted_at = shifts ? recording->now : perf->shifted_at;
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
        if (shifts)
            shift_phase(ring);
    }
}
