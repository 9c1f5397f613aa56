/* The measurements of one run, as the rules and the report formats see them. Addresses have become
   source places, and every time is in seconds; moments count from the start of the run. The reader
   of profiles fills in what was recorded, and run_analyse() the fields marked "derived". */
#ifndef PARADVISE_RUN_H
#define PARADVISE_RUN_H

#include "model/finding.h"
#include "model/probes.h"
#include "model/run_loops.h"
#include "model/run_ranks.h"

#include <sched.h>

/* What a thread does with its time. The states from STATE_LOCK on are waits, spinning included. */
enum thread_state {
    STATE_RUNNING,
    STATE_QUEUED, /* ready, but without a CPU */
    STATE_LOCK,
    STATE_CONDITION, /* also semaphores, futures, and a pool's threads between jobs */
    STATE_BARRIER,
    STATE_JOIN,
    STATE_MESSAGE, /* for another process */
    STATE_DEVICE,
    STATE_SPIN,  /* in a loop of the program's own that polls or yields */
    STATE_SLEEP, /* or input and output, or any other wait in the kernel */
    STATE_COUNT
};

/* "running", "queued", "lock", ... */
const char *thread_state_name(enum thread_state state);

/* A program or a shared library. */
struct run_module {
    const char *path;
    bool user;   /* the user's own code: a program, or a library with records */
    bool usable; /* the file is still the one that ran */
    bool has_records;
    bool has_lines;      /* built with -g */
    bool starts_threads; /* it imports a way to start threads */
    /* Derived. */
    double run_s, critical_s;
    double parallelism; /* the threads at work, on average, while it ran */
};

/* Its file's name, without the folder. */
const char *run_module_name(const struct run_module *module);
/* Whether it is the runtime of paradvise, or an adapter. */
bool module_is_ours(const struct run_module *module);

/* A position in the code. Inlined calls have frames of their own. */
struct run_frame {
    const char *function;      /* never null: without a symbol, the module's name in brackets */
    struct place place;        /* its file is null without -g */
    const char *path;          /* of that file, absolute */
    struct run_module *module; /* null if unknown */
    bool user;          /* in a user's module or one with lines, and not from a system header */
    const char *callee; /* the function of another module that it calls here, or null */
    int body_line; /* at the start of a function: its first line of code after this one, or 0 */
};
/* Innermost first. */
typedef LIST(struct run_frame) run_stack;

/* The innermost frame of the user's code, or else the innermost. Never null. */
const struct run_frame *stack_user_frame(const run_stack *stack);

struct run_process {
    int rank, pid;
    int launcher; /* the number of the launcher that recorded it */
    int job;      /* from 1 if it is a rank of a job, and not just started by one */
    const char *program;
    const char *folder; /* where its adapters left their own files, named "KEY.*" */
    const char *key;
    double start_s, end_s;
    double run_s;         /* of all its threads */
    double clock_s;       /* its CLOCK_MONOTONIC at the run's moment 0 */
    bool complete;        /* it left through exit() or exec */
    bool has_runtime;     /* or else it was only sampled */
    int machine_cpus;     /* that it could have had without an affinity mask */
    double quota;         /* of its cgroup, in CPUs; 0 if there is none */
    detail_list settings; /* variables and launchers that bear on threads, and adapters' details */
    LIST(struct run_stretch) path; /* its own critical path */
    /* Derived, for all the processes of its launcher together. */
    double busy_cpus; /* allowed to the threads that did the work */
    double fair_cpus; /* that more threads could use, without taking from other ranks */
};

/* A slice of a thread's life: the share of the slice spent in each state. */
struct run_slice {
    float share[STATE_COUNT];
};

/* A thread. Past a limit, threads that start in the same function share one entry. */
struct run_thread {
    struct run_process *process;
    int tid, count;
    const char *name;
    run_stack created; /* the call that started it; empty for a main thread */
    double start_s, end_s;
    double seconds[STATE_COUNT];
    double spin_s;            /* CPU time burnt while waiting */
    cpu_set_t cpus;           /* its affinity mask */
    struct run_slice *slices; /* run->slice_count of them */
    /* Derived. */
    double critical_s;
    double stalled_s; /* of that, asleep or not sampled */
};

double thread_wait_s(const struct run_thread *thread);

/* What the call of a site is to the threads around it. */
enum site_kind {
    SITE_OTHER,
    SITE_THREAD_START,
    SITE_REGION, /* the OpenMP ones from here on */
    SITE_REGION_END,
    SITE_SINGLE,
    SITE_TASK,
    SITE_OPENMP /* any other construct */
};

/* By the name under which the runtime records the call. */
enum site_kind site_kind_named(const char *name);

/* The calls of one function from one place. */
struct run_site {
    struct run_process *process;
    const char *name; /* "pthread_mutex_lock", "MPI_Send" */
    enum site_kind kind;
    enum thread_state cause; /* of its waits; STATE_RUNNING if it never waits */
    bool listed;             /* it belongs in the report's table of calls */
    run_stack stack;
    enum role role;
    int peer; /* the other rank, or -1. In a collective call, a number for the set of ranks */
    struct run_site
        *blamed; /* if set, the entry holds just the waits that this other site caused */
    uint64_t count, bytes;
    double total_s, wait_s;
    double uneven_s;             /* at a barrier: the time that even work would have saved */
    double last_s;               /* when its last action began, or its last wait ended */
    double lead_s;               /* the work and sleep that came just before its actions */
    struct run_site *lead_after; /* the site that most of that came after; null if none */
};

enum kernel_work { KERNEL_NONE, KERNEL_CALL, KERNEL_FAULT };

/* The samples of one thread with one stack. */
struct run_sample {
    struct run_thread *thread;
    struct run_site *after; /* the thread's last synchronization; null if none or unknown */
    bool after_unknown;
    enum thread_state state; /* STATE_RUNNING, or the wait in which it burnt CPU time */
    run_stack stack;
    enum kernel_work kernel; /* that the innermost frame caused */
    struct code_loop *loop;  /* the innermost one on the stack, or null */
    bool in_callee;          /* of that loop, and not in its own instructions */
    int count;
    double seconds;
    double serial_s;    /* of those, with no other thread at work */
    double parallelism; /* the threads at work meanwhile, on average, this one included */
    /* Derived. */
    double critical_s;              /* its part of the critical path */
    const struct run_frame *caller; /* in a library: the user's call into it, or null */
    const struct run_frame *entry;  /* the frame that this call entered */
    struct loop_entry *source_loop; /* the innermost one on the stack that is still a loop */
    bool explained;                 /* a finding accounts for it */
};

/* A part of a path: all that a thread did on it after one site, up to its next synchronization. */
struct run_stretch {
    struct run_thread *thread; /* null if it stands for several */
    struct run_site *after;    /* null at the thread's start, or with `anywhere` */
    bool anywhere;             /* it stands for several sites */
    bool blocked;              /* asleep or waiting, not computing */
    double seconds;
};

/* One thread's sampled stores to one cache line, from one instruction. */
struct run_store {
    struct run_thread *thread;
    run_stack stack;
    uint64_t bytes; /* a bit for each byte of the line */
    int count;
    double first_s, last_s;
};

/* A cache line that several threads stored to. */
struct run_line {
    uint64_t address;
    const char *variable; /* null on the heap or a stack */
    LIST(struct run_store) stores;
};

/* With --trace: a wait, or an adapter's call. */
struct run_event {
    struct run_thread *thread;
    struct run_site *site; /* its name, cause and place */
    double start_s, end_s;
    uint64_t values[3];     /* the adapter's own */
    struct run_mark *marks; /* what a call between ranks did */
    int mark_count;
};

/* A row of the critical path. */
struct run_segment {
    const char *function;
    struct place place;
    struct run_thread *thread; /* null if it stands for several */
    bool blocked;
    double seconds;
};

struct run_waiter {
    const struct run_frame *frame;
    uint64_t count;
    double wait_s;
};

/* A line that took a lock, signalled or arrived last, and the waiting that it caused. */
struct run_blame {
    const struct run_frame *frame;
    const char *name;
    enum thread_state cause;
    uint64_t acquired;
    double wait_s;
    LIST(struct run_waiter) waiters; /* longest first */
};

struct run_caller {
    const struct run_frame *frame; /* the user's line */
    const char *entry;             /* the library's function that it called, or null */
    double run_s;
};

struct run_library {
    struct run_module *module;
    LIST(struct run_caller) callers; /* longest first */
};

struct run_function {
    const char *name;
    struct place place; /* its hottest line */
    double run_s, critical_s;
    bool counted; /* it had a probe, so `calls` is known */
    uint64_t calls;
};

struct run {
    const char *command;
    const char *sampler; /* "perf", "timer" or "none" */
    double wall_s;
    double cpus; /* allowed by affinity and quota */
    int ranks;   /* 1 without MPI */
    int launchers, hosts;
    struct machine machine; /* all zero if the profile has none, until the run is analysed */
    bool has_code_loops;    /* the profile is of a release that looks for them */
    double wanted_cpus;     /* for which the gains are predicted; 0 for those of the run */
    double system_s;        /* CPU time in the kernel */
    int exit_status;        /* 128 + N after signal N */
    bool complete;
    bool traced;
    bool trace_partial; /* it reached its limit, or some of it is missing */
    text_list warnings; /* what spoils the run as an experiment, and how to mend it */
    text_list notes;    /* what the reader must know to trust the figures */

    LIST(struct run_module *) modules;
    LIST(struct run_process *) processes;
    LIST(struct run_thread *) threads;
    LIST(struct run_site *) sites;
    LIST(struct run_sample) samples;
    code_loop_list code_loops; /* outer before inner */
    LIST(struct run_line) lines;
    LIST(struct run_event) events; /* by start */
    struct run_probes *probes;     /* null if there were none */

    struct run_ranks between;

    /* The timeline: equal slices from moment 0. */
    int slice_count;
    double slice_s;
    double *busy; /* cores at work in each slice */

    /* Derived, unless an adapter has filled it: the critical path of the whole run. */
    LIST(struct run_stretch) path;

    /* Derived. The lists are longest first. */
    double cores_used; /* on average */
    double work_s;     /* CPU time, without spinning */
    double sampled_s;  /* of that, what the samples stand for */
    double path_s;
    double model_s; /* the wall time that the run would take with its CPUs to itself */
    bool too_short; /* to judge: findings stay static */
    bool disturbed; /* its threads were often queued while other programs ran */
    LIST(struct run_segment) segments;
    LIST(struct run_blame) locks;
    LIST(struct run_blame) waits; /* those with other causes than a lock */
    LIST(struct run_library) libraries;
    LIST(struct run_function) functions;
};

#endif
