/* What the launcher gathers while the program runs. It wakes a few dozen times a second, and then
   reads the threads' accounts (monitor.c) and sums the new samples (collect.c). The program could
   write anything into the shared memory, so every index from there is checked. */
#ifndef PARADVISE_RECORDING_H
#define PARADVISE_RECORDING_H

#include "runtime/abi/shared.h"
#include "tool/run/allowance.h"
#include "tool/run/code/image.h"

#include <glib.h>
#include <sys/types.h>

enum { SLICES = 128, MAX_FRAMES = 32, LINE_STORES = 16, WATCHED_LINES = 4096, CACHE_LINE = 64 };
enum { FOLLOWED_LOOPS = 12 };

/* An address that means the same in every run. */
struct code {
    struct image *image; /* null if unknown */
    uint64_t address;
};

struct mapping {
    uint64_t start, end, bias;
    struct image *image;
    const struct object *object; /* null if the launcher found it by itself */
};

struct watched_process {
    int number; /* in the profile */
    pid_t pid;
    const struct process *shared;             /* null if the runtime is not in it */
    struct watched_process *parent, *earlier; /* `earlier` had its id, as before an exec */
    const char *program;
    struct image *image; /* of the program */
    uint64_t started, ended;
    bool replaced; /* by exec */
    int live_threads;
    LIST(struct mapping) mappings;
    uint64_t maps_read_at;
    double quota;
    struct history path;
};

/* A row of the timeline: one thread, or many that started in one function. */
struct lane {
    int number; /* in the profile */
    struct watched_process *process;
    int tid, count;
    char name[16];
    uint16_t created;
    uint64_t started, ended;
    cpu_set_t mask;
    int64_t ns[ACTIVITIES], cpu_ns;
    float slices[SLICES][ACTIVITIES]; /* nanoseconds */
};

struct watched_thread {
    struct thread *slot; /* in the shared memory, or our own if the runtime does not know it */
    bool foreign;
    struct watched_process *process;
    struct lane *lane;
    pid_t tid;
    int polls;
    uint64_t ended, measured_at;
    uint64_t cpu_ns, queued_ns, read_at; /* the kernel's counters */
    bool advancing;                      /* they grew between the last two readings */
    uint64_t queueing_ns; /* its present spell in the queue, which they do not hold yet */
    uint64_t ns[ACTIVITIES], drawn[ACTIVITIES], counted_cpu_ns;
    uint64_t spun_ns;                 /* sampled in a polling loop */
    int searched_at, failed_searches; /* for callers in its live stack */
    /* Since the last poll: the share of the time that it worked, and of that outside known waits.
     */
    double working, working_unless_waiting;
    /* Where its last sample found it in counted loops. */
    struct progress {
        const struct watched_loop *loop;
        int64_t left;
    } progress[FOLLOWED_LOOPS];
    uint64_t progress_at; /* the samples of different CPUs may come out of order */
};

/* The samples of one lane with one stack. */
struct stack_total {
    struct lane *lane;
    uint16_t after; /* a site, or ANY_SITE if unknown */
    uint16_t activity;
    uint16_t kernel; /* enum kernel_work */
    uint16_t depth;
    struct code frames[MAX_FRAMES];
    /* The fields above are its key, as far as the frames go. */
    const struct watched_loop *loop; /* the innermost one, or null */
    bool in_callee;
    int count;
    double ns, serial_ns, parallel_ns;
};

struct line_store {
    struct lane *lane;
    struct code code;
    uint64_t bytes, first, last;
    int count;
};

struct watched_line {
    struct watched_process *process;
    uint64_t address;
    int score, store_count;
    struct line_store stores[LINE_STORES];
};

struct recording {
    struct arena *arena;
    struct shared *shared;
    struct allowance allowance;
    struct perf *perf;             /* null with the timer */
    struct timing *timing;         /* null with the timer */
    const struct machine *machine; /* null until it is known */
    const char *command;
    pid_t root;
    int rank;
    int64_t clock_offset;
    int64_t date_ms;
    uint64_t started, now;
    int exit_status;
    bool finished, exited; /* it is over; and not by a signal */
    double system_s;

    struct map images, process_of_pid, stray_samples, stack_of_key, calls;
    LIST(struct image *) all_images;
    LIST(struct watched_process *) processes;
    struct watched_process *process_at[MAX_PROCESSES];
    uint32_t processes_seen, objects_seen;
    bool awaiting_object;
    LIST(struct lane *) lanes;
    struct lane *lane_at[MAX_LANES];
    LIST(struct watched_thread *) threads; /* alive, or ended since the last poll */
    struct watched_thread *thread_at[MAX_THREADS];
    GHashTable *thread_of_tid;
    struct counts retired_counts[MAX_SITES];
    int polls;
    uint64_t slice_ns;

    LIST(struct stack_total *) stacks;
    LIST(struct watched_loop *) loops; /* outer before inner */
    struct watched_line lines[WATCHED_LINES];
};

/* monitor.c */

uint64_t recording_clock(const struct recording *recording);
void recording_poll(struct recording *recording);
/* Adds what the thread has counted to `counts`, which has an entry for each site. */
void add_tallies(const struct thread *slot, struct counts *counts);
struct watched_thread *thread_of_sample(struct recording *recording, const struct sample *sample);
/* The thread's path up to its last measurement, offered as the path of its process. */
void thread_offer_path(const struct watched_thread *thread, struct history *path);

/* space.c */

const char *shared_text(const struct shared *shared, uint32_t index);
/* Takes in the processes and objects that the runtime has announced. */
void processes_update(struct recording *recording);
/* Starts to watch a process that has no runtime in it. Null if it has, or is gone. */
struct watched_process *process_adopt(struct recording *recording, pid_t pid);
struct code process_locate(struct recording *recording, struct watched_process *process,
                           uint64_t address, uint64_t moment);

/* collect.c */

void collect_sample(struct recording *recording, const struct sample *sample);
/* The same for one that was taken at a page fault, and stands for many. */
void collect_faults(struct recording *recording, const struct sample *sample);
void collect_timer_samples(struct recording *recording);

/* Those that a call need not keep are as the innermost frame has them. */
struct frame_registers {
    bool known;
    uint64_t values[REGISTERS];
};

/* unwind.c: fills `frames`, innermost first, and returns their number. Each but the first is one
   byte before its return address, and so inside the call. */
int unwind(struct recording *recording, struct watched_thread *thread, const struct sample *sample,
           struct code frames[MAX_FRAMES], struct frame_registers registers[MAX_FRAMES]);

#endif
