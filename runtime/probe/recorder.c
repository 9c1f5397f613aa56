/* The slow path of the probes: recorders for threads, and cells in the tables that the launcher
   saves. It takes no lock and does not use the program's heap. */
#include "runtime/probe/recorder.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

_Thread_local struct recorder *this_recorder;
atomic_bool probes_paused;

static pthread_key_t end_key;
static atomic_bool has_end_key;
static _Atomic uint32_t id_count;

/* What a forked child starts afresh. */
static struct {
    struct recorder *_Atomic recorders;
    _Atomic uint32_t table_count;
    atomic_bool calibrated, full;
    _Atomic uint64_t described[MAX_PROBES / 64];
} process;

static void release_recorder(void *unused)
{
    (void)unused;
    struct recorder *recorder = this_recorder;
    if (!recorder)
        return;
    frames_close(recorder, 1);
    this_recorder = NULL;
    recorder->taken = false;
}

static void restart_in_child(void)
{
    if (process.recorders)
        memset(&process, 0, sizeof process);
    this_recorder = NULL;
}

__attribute__((constructor)) static void start_probes(void)
{
    has_end_key = pthread_key_create(&end_key, release_recorder) == 0;
    pthread_atfork(NULL, NULL, restart_in_child);
}

/* The calls that led to exit() end here. */
__attribute__((destructor)) static void end_probes(void)
{
    release_recorder(NULL);
}

static struct recorder *find_recorder(void)
{
    for (struct recorder *known = process.recorders; known; known = known->next)
        if (!known->taken && !atomic_exchange(&known->taken, true))
            return known;
    struct recorder *recorder = mmap(NULL, sizeof *recorder, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (recorder == MAP_FAILED)
        return NULL;
    madvise(recorder, sizeof *recorder, MADV_NOHUGEPAGE);
    recorder->taken = true;
    recorder->spare.head.throttled = true;
    recorder->next = process.recorders;
    while (!atomic_compare_exchange_weak(&process.recorders, &recorder->next, recorder)) {
    }
    return recorder;
}

static void note_loss(void)
{
    if (!atomic_exchange(&process.full, true))
        process_detail(PROBES_LOST_DETAIL, "yes");
}

/* Room for an entry, which counts once it has a tag; or null. */
static struct cell *take_cells(struct recorder *recorder, size_t count)
{
    if ((size_t)(recorder->table_end - recorder->free_cell) < count) {
        if (process.full)
            return NULL;
        char name[32];
        snprintf(name, sizeof name, PROBE_TABLE_NAME, process.table_count++);
        struct cell *table = process_table(name, PROBE_TABLE_CELLS * sizeof *table);
        if (!table)
            return NULL;
        recorder->free_cell = table;
        recorder->table_end = table + PROBE_TABLE_CELLS;
    }
    struct cell *cell = recorder->free_cell;
    recorder->free_cell += count;
    cell->head.cells = count;
    return cell;
}

static void add_entry(struct recorder *recorder, enum cell_tag tag, uint32_t id, const void *bytes,
                      size_t size)
{
    size_t start = offsetof(struct cell, probe);
    struct cell *cell = take_cells(recorder, (start + size - 1) / sizeof *cell + 1);
    if (!cell) {
        note_loss();
        return;
    }
    memcpy((char *)cell + start, bytes, size);
    cell->head.id = id;
    cell->head.tag = tag;
}

/* 0 once the ids have run out. */
static uint32_t id_of(struct probe *probe)
{
    uint32_t id = __atomic_load_n(&probe->id, __ATOMIC_RELAXED);
    uint32_t fresh = id || id_count >= MAX_PROBES ? MAX_PROBES : ++id_count;
    if (fresh < MAX_PROBES && __atomic_compare_exchange_n(&probe->id, &id, fresh, false,
                                                          __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        return fresh;
    return id;
}

static struct cell *new_cell(struct recorder *recorder, struct probe *probe)
{
    if (!process.calibrated && !atomic_exchange(&process.calibrated, true)) {
        uint64_t programs = floating_point_hold();
        struct probe_clock clock = probes_calibrate(recorder);
        floating_point_restore(programs);
        add_entry(recorder, CELL_CLOCK, 0, &clock, sizeof clock);
    }
    uint32_t id = id_of(probe);
    if (id && recorder->cells[id])
        return recorder->cells[id];
    uint64_t bit = 1ULL << id % 64;
    if (id && !(atomic_fetch_or(&process.described[id / 64], bit) & bit))
        add_entry(recorder, CELL_PROBE, id, probe, probe->size);
    struct cell *cell = id ? take_cells(recorder, 1) : NULL;
    if (cell) {
        cell->head.id = id;
        cell->head.tag = CELL_COUNTS;
    } else {
        note_loss();
        cell = &recorder->spare;
    }
    if (id)
        recorder->cells[id] = cell;
    return cell;
}

struct cell *cell_add(struct probe *probe)
{
    int saved_errno = errno;
    if (!this_recorder) {
        this_recorder = find_recorder();
        if (has_end_key)
            pthread_setspecific(end_key, this_recorder);
    }
    struct recorder *recorder = this_recorder;
    struct cell *cell = recorder ? &recorder->spare : NULL;
    if (recorder && !recorder->busy) {
        recorder->busy = true;
        cell = new_cell(recorder, probe);
        recorder->busy = false;
    }
    errno = saved_errno;
    return cell;
}
