/* Follows the threads. The runtime accounts for a thread's time up to its last synchronization;
   the kernel's counters give the rest, so a thread that never synchronizes, is killed, or has no
   runtime is measured as well. What each poll adds is spread over the timeline. */
#include "runtime/abi/kernel.h"
#include "tool/run/perf.h"
#include "tool/run/recording.h"
#include "tool/run/timing.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum {
    TICK_NS = 4000000,       /* the kernel's counters for a running thread may be this old */
    READINGS_PER_POLL = 128, /* with more threads than this, they take turns */
    STRAYS_TO_ADOPT = 3      /* fewer samples may come from a known thread's start or end */
};

uint64_t recording_clock(const struct recording *recording)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ULL + now.tv_nsec - recording->clock_offset;
}

static uint64_t excess(uint64_t a, uint64_t b)
{
    return a > b ? a - b : 0;
}

static void watch(struct recording *recording, struct thread *slot, struct watched_process *process,
                  bool foreign)
{
    struct lane **lane = &recording->lane_at[slot->lane % MAX_LANES];
    uint64_t started = CLAMP(slot->started, recording->started, recording_clock(recording));
    if (!*lane) {
        *lane = arena_new(recording->arena, struct lane);
        **lane = (struct lane){.number = recording->lanes.count,
                               .process = process,
                               .tid = slot->tid,
                               .created = slot->created,
                               .started = started};
        list_push(recording->arena, recording->lanes, *lane);
    }
    (*lane)->count++;
    (*lane)->mask = slot->mask;
    memcpy((*lane)->name, slot->name, sizeof slot->name - 1);
    process->live_threads++;

    struct watched_thread *thread = g_new(struct watched_thread, 1);
    *thread = (struct watched_thread){.slot = slot,
                                      .foreign = foreign,
                                      .process = process,
                                      .lane = *lane,
                                      .tid = slot->tid,
                                      .measured_at = started,
                                      .read_at = started,
                                      .advancing = true};
    struct watched_thread *before =
        g_hash_table_lookup(recording->thread_of_tid, GINT_TO_POINTER(thread->tid));
    if (before && !before->ended && !foreign) { /* the same task, before an exec or an adoption */
        before->ended = before->read_at = started;
        before->cpu_ns = slot->first_cpu_ns;
        before->queued_ns = slot->first_queued_ns;
    }
    g_hash_table_insert(recording->thread_of_tid, GINT_TO_POINTER(thread->tid), thread);
    list_push(recording->arena, recording->threads, thread);
    if (!foreign)
        recording->thread_at[slot - recording->shared->threads] = thread;
}

static int by_start(const void *a, const void *b)
{
    return COMPARE((*(struct thread *const *)a)->started, (*(struct thread *const *)b)->started);
}

/* Oldest first, since a task's thread after an exec ends the one before it, whatever its slot. */
static void find_new_threads(struct recording *recording)
{
    struct shared *shared = recording->shared;
    struct thread *found[MAX_THREADS];
    int count = 0;
    processes_update(recording);
    for (int i = 0; i < MAX_THREADS; i++)
        if (shared->thread_lives[i] >= LIFE_LIVE && !recording->thread_at[i])
            found[count++] = &shared->threads[i];
    qsort(found, count, sizeof *found, by_start);
    for (int i = 0; i < count; i++) {
        struct watched_process *process = recording->process_at[found[i]->process % MAX_PROCESSES];
        if (process)
            watch(recording, found[i], process, false);
    }
}

static bool read_counters(pid_t pid, pid_t tid, uint64_t *cpu_ns, uint64_t *queued_ns)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/schedstat", pid, tid);
    return kernel_schedstat(path, cpu_ns, queued_ns);
}

/* A thread that the runtime does not know. Its start is put where its counters suggest. */
static void watch_foreign(struct recording *recording, struct watched_process *process, pid_t tid)
{
    uint64_t cpu_ns = 0, queued_ns = 0;
    if (!read_counters(process->pid, tid, &cpu_ns, &queued_ns))
        return;
    uint32_t lane = recording->shared->lane_count++;
    if (lane >= MAX_LANES)
        return;
    struct thread *slot = g_aligned_alloc0(1, sizeof *slot, _Alignof(struct thread));
    slot->tid = tid;
    slot->lane = lane;
    slot->started = slot->since = tid == process->pid
                                      ? process->started
                                      : MAX(process->started, recording->now - cpu_ns - queued_ns);
    if (process->earlier && tid == process->pid) { /* the counters began before the exec */
        slot->cpu_ns = slot->first_cpu_ns = cpu_ns;
        slot->queued_ns = queued_ns;
    }
    watch(recording, slot, process, true);
}

static struct watched_thread *thread_with_id(const struct recording *recording, pid_t tid)
{
    struct watched_thread *thread =
        g_hash_table_lookup(recording->thread_of_tid, GINT_TO_POINTER(tid));
    return thread && !thread->process->replaced ? thread : NULL;
}

static void find_foreign_threads(struct recording *recording, struct watched_process *process)
{
    g_autofree char *folder = g_strdup_printf("/proc/%d/task", process->pid);
    g_autoptr(GDir) tasks = g_dir_open(folder, 0, NULL);
    for (const char *name; tasks && (name = g_dir_read_name(tasks));) {
        pid_t tid = (pid_t)strtol(name, NULL, 10);
        if (!thread_with_id(recording, tid))
            watch_foreign(recording, process, tid);
    }
}

struct watched_thread *thread_of_sample(struct recording *recording, const struct sample *sample)
{
    struct watched_thread *thread = thread_with_id(recording, sample->tid);
    if (!thread) {
        find_new_threads(recording);
        thread = thread_with_id(recording, sample->tid);
    }
    if (thread)
        return sample->moment >= thread->process->started ? thread : NULL;
    uintptr_t *strays =
        (uintptr_t *)map_at(recording->arena, &recording->stray_samples, sample->tid);
    if (++*strays != STRAYS_TO_ADOPT)
        return NULL;
    struct watched_process *process = map_get(&recording->process_of_pid, sample->pid);
    process = process ? process : process_adopt(recording, sample->pid);
    if (process && (sample->tid != sample->pid || !process->shared))
        watch_foreign(recording, process, sample->tid);
    return thread_with_id(recording, sample->tid);
}

/* The kernel adds a spell in the queue to its counter only when the spell is over. */
static bool is_ready(pid_t pid, pid_t tid)
{
    char path[64], text[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/stat", pid, tid);
    const char *name_end = kernel_read(path, text, sizeof text) ? strrchr(text, ')') : NULL;
    return name_end && g_str_has_prefix(name_end, ") R");
}

static void ask_kernel(struct recording *recording, struct watched_thread *thread)
{
    pid_t pid = thread->process->pid;
    uint64_t cpu_before = thread->cpu_ns, queued_before = thread->queued_ns;
    if (!read_counters(pid, thread->tid, &thread->cpu_ns, &thread->queued_ns)) {
        if (tgkill(pid, thread->tid, 0) != 0 && errno == ESRCH)
            thread->ended =
                recording->finished ? recording->now : (thread->read_at + recording->now) / 2;
        return;
    }
    thread->advancing = thread->cpu_ns > cpu_before;
    uint64_t seen = thread->cpu_ns - cpu_before + thread->queued_ns - queued_before;
    uint64_t unseen = excess(recording->now - thread->read_at, seen);
    bool queued =
        unseen > TICK_NS && thread->slot->activity == RUNNING && is_ready(pid, thread->tid);
    thread->queueing_ns = queued ? unseen + (seen ? 0 : thread->queueing_ns) : 0;
    thread->read_at = recording->now;
    cpu_set_t mask;
    if (sched_getaffinity(thread->tid, sizeof mask, &mask) == 0)
        thread->lane->mask = mask;
    thread->polls++;
    if ((thread->polls & (thread->polls - 1)) == 0 || recording->finished) {
        char path[64], name[sizeof thread->lane->name + 1];
        snprintf(path, sizeof path, "/proc/%d/task/%d/comm", pid, thread->tid);
        if (kernel_read(path, name, sizeof name))
            g_strlcpy(thread->lane->name, g_strchomp(name), sizeof thread->lane->name);
    }
}

/* Adds the time since the thread's last synchronization, up to `until`. */
static void add_open_time(const struct watched_thread *thread, uint64_t until, uint64_t *ns)
{
    const struct thread *slot = thread->slot;
    uint64_t since = MIN(slot->since, until);
    enum activity activity = slot->activity % ACTIVITIES;
    if (activity != RUNNING) {
        add_open_wait(slot, activity, since, until, ns);
        return;
    }
    uint64_t rest = until - since;
    uint64_t ran = MIN(rest, excess(thread->cpu_ns, slot->cpu_ns + slot->run_since_reading));
    uint64_t queued =
        MIN(rest - ran, excess(thread->queued_ns, slot->queued_ns) + thread->queueing_ns);
    rest -= ran + queued;
    uint64_t unseen = excess(until, thread->read_at) + (thread->ended ? 0 : TICK_NS);
    unseen = thread->advancing || since > thread->read_at ? MIN(rest, unseen) : 0;
    uint64_t unseen_queued = queued ? (uint64_t)((double)unseen * queued / (ran + queued)) : 0;
    ns[RUNNING] += ran + unseen - unseen_queued;
    ns[QUEUED] += queued + unseen_queued;
    ns[WAIT_SLEEP] += rest - unseen;
}

void thread_offer_path(const struct watched_thread *thread, struct history *path)
{
    const struct thread *slot = thread->slot;
    struct history own;
    history_copy(&own, &slot->history);
    if (slot->activity == RUNNING) {
        uint64_t ns[ACTIVITIES] = {0};
        add_open_time(thread, thread->measured_at, ns);
        history_add(&own, (struct stretch){slot->site, slot->lane, false, ns[RUNNING]});
        history_add(&own, (struct stretch){slot->site, slot->lane, true, ns[WAIT_SLEEP]});
        own.ended = thread->measured_at;
    }
    if (history_longer(&own, path))
        history_copy(path, &own);
}

static void widen_timeline(struct recording *recording)
{
    while (recording->now - recording->started >= SLICES * recording->slice_ns) {
        recording->slice_ns *= 2;
        list_each (lane, recording->lanes) {
            float(*slices)[ACTIVITIES] = (*lane)->slices;
            for (int i = 0; i < SLICES; i++)
                for (int state = 0; state < ACTIVITIES; state++)
                    slices[i][state] =
                        i < SLICES / 2 ? slices[2 * i][state] + slices[2 * i + 1][state] : 0;
        }
    }
}

static void draw(struct recording *recording, struct watched_thread *thread, uint64_t until)
{
    uint64_t width = recording->slice_ns, from = thread->measured_at - recording->started;
    uint64_t to = MAX(until - recording->started, from + 1);
    double added[ACTIVITIES];
    for (int state = 0; state < ACTIVITIES; state++) {
        added[state] = (double)excess(thread->ns[state], thread->drawn[state]);
        thread->drawn[state] = MAX(thread->drawn[state], thread->ns[state]);
        for (uint64_t i = from / width; added[state] > 0 && i < SLICES && i * width < to; i++) {
            uint64_t overlap = MIN(to, (i + 1) * width) - MAX(from, i * width);
            thread->lane->slices[i][state] += (float)(added[state] * overlap / (to - from));
        }
    }
    double working = added[RUNNING] + added[QUEUED], idle = added[WAIT_SLEEP] + added[WAIT_SPIN];
    thread->working = MIN(1, working / (to - from));
    thread->working_unless_waiting = working + idle > 0 ? working / (working + idle) : 1;
}

static void measure(struct recording *recording, struct watched_thread *thread)
{
    const struct thread *slot = thread->slot;
    uint64_t until = thread->ended ? thread->ended : recording->now, ns[ACTIVITIES], since;
    until = CLAMP(until, thread->measured_at, MAX(recording->now, thread->measured_at));
    int attempts = 0;
    do { /* again if the thread closed an interval meanwhile */
        since = __atomic_load_n(&slot->since, __ATOMIC_ACQUIRE);
        memcpy(ns, slot->ns, sizeof ns);
        add_open_time(thread, thread->ended ? MIN(thread->ended, until) : until, ns);
    } while (since != __atomic_load_n(&slot->since, __ATOMIC_ACQUIRE) && ++attempts < 3);

    uint64_t spun = MIN(thread->spun_ns, ns[RUNNING]);
    ns[RUNNING] -= spun;
    ns[WAIT_SPIN] += spun;
    for (int state = 0; state < ACTIVITIES; state++)
        thread->lane->ns[state] += (int64_t)(ns[state] - thread->ns[state]);
    memcpy(thread->ns, ns, sizeof ns);
    uint64_t cpu_ns = excess(MAX(thread->cpu_ns, slot->cpu_ns), slot->first_cpu_ns);
    thread->lane->cpu_ns += (int64_t)(cpu_ns - thread->counted_cpu_ns);
    thread->counted_cpu_ns = cpu_ns;

    draw(recording, thread, until);
    thread->measured_at = until;
    thread->lane->ended = MAX(thread->lane->ended, until);
}

static _Atomic uint8_t *life_of(struct recording *recording, const struct watched_thread *thread)
{
    return &recording->shared->thread_lives[thread->slot - recording->shared->threads];
}

static void check_for_end(struct recording *recording, struct watched_thread *thread, bool ask)
{
    const struct watched_process *process = thread->process;
    if (!thread->foreign && *life_of(recording, thread) == LIFE_ENDED) {
        thread->ended = thread->slot->since;
        thread->lane->mask = thread->slot->mask;
        memcpy(thread->lane->name, thread->slot->name, sizeof thread->slot->name - 1);
        return;
    }
    if (process->replaced)
        thread->ended = process->ended;
    else if (ask && !thread->ended)
        ask_kernel(recording, thread);
    if (!thread->ended && recording->finished)
        thread->ended = recording->now;
    if (thread->ended && process->shared && process->shared->complete)
        thread->ended = MAX(process->shared->ended, thread->slot->since);
}

static void retire(struct recording *recording, struct watched_thread *thread)
{
    struct watched_process *process = thread->process;
    thread_offer_path(thread, &process->path);
    if (--process->live_threads == 0 && !process->replaced)
        process->ended = MAX(process->ended, thread->lane->ended);
    if (g_hash_table_lookup(recording->thread_of_tid, GINT_TO_POINTER(thread->tid)) == thread)
        g_hash_table_remove(recording->thread_of_tid, GINT_TO_POINTER(thread->tid));
    add_tallies(thread->slot, recording->retired_counts);
    if (thread->foreign) {
        g_aligned_free(thread->slot);
    } else {
        recording->thread_at[thread->slot - recording->shared->threads] = NULL;
        /* At the end, a process that outlives the program may still be using its slots. */
        if (!recording->finished)
            *life_of(recording, thread) = LIFE_FREE;
    }
    g_free(thread);
}

void add_tallies(const struct thread *slot, struct counts *counts)
{
    for (const struct tally *tally = slot->tallies; tally < slot->tallies + THREAD_TALLIES;
         tally++) {
        struct counts *sum = &counts[tally->site % MAX_SITES];
        sum->count += tally->counts.count;
        sum->bytes += tally->counts.bytes;
        sum->total_ns += tally->counts.total_ns;
        sum->wait_ns += tally->counts.wait_ns;
    }
}

void recording_poll(struct recording *recording)
{
    find_new_threads(recording);
    recording->now = recording_clock(recording);
    recording->polls++;
    /* An exec of a static program leaves no other sign, so look again now and then. */
    struct watched_process *root = map_get(&recording->process_of_pid, recording->root);
    if (!root || recording->polls % 8 == 4)
        process_adopt(recording, recording->root);
    list_each (process, recording->processes)
        if (!(*process)->shared && !(*process)->ended)
            find_foreign_threads(recording, *process);

    widen_timeline(recording);
    int turns = recording->finished ? 1 : recording->threads.count / READINGS_PER_POLL + 1;
    list_each (thread, recording->threads) {
        check_for_end(recording, *thread, ((*thread)->tid + recording->polls) % turns == 0);
        measure(recording, *thread);
    }
    int measured = recording->threads.count, kept = 0;
    if (recording->perf)
        perf_drain(recording->perf, recording);
    collect_timer_samples(recording);
    if (recording->timing)
        timing_poll(recording->timing, recording);

    for (int i = 0; i < recording->threads.count; i++) {
        struct watched_thread *thread = recording->threads.items[i];
        if (thread->ended && i < measured)
            retire(recording, thread);
        else
            recording->threads.items[kept++] = thread;
    }
    recording->threads.count = kept;
}
