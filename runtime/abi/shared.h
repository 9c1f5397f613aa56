/* The memory that the launcher shares with every process of the program. The runtime counts in it
   and never touches a disk; the launcher reads it while the program runs and saves the profile. So
   a crash loses nothing, and a full disk cannot reach the program. Pages that are never touched
   cost nothing. Both sides come from one build, so the layout may change freely.

   Moments are nanoseconds of CLOCK_MONOTONIC outside any time namespace, as perf events give them.
   Index 0 of the processes, sites and texts stands for "none". */
#ifndef PARADVISE_SHARED_H
#define PARADVISE_SHARED_H

#include "runtime/abi/history.h"
#include "runtime/arch/machine.h"

#include <sched.h>
#include <stdatomic.h>
#include <stddef.h>

/* Holds "COOKIE:PATH". */
#define SHARED_VARIABLE "PARADVISE_SHARED"
/* The folder of the run, where the ranks of a job sign the roll of runtime/ranks/ranks.h. */
#define FOLDER_VARIABLE "PARADVISE_FOLDER"
#define ROLL_SUFFIX ".roll"

enum {
    MAX_PROCESSES = 8192,
    MAX_THREADS = 4096, /* alive at once */
    OWN_LANES = 256,    /* later threads of a process share a lane for each start routine */
    MAX_LANES = 16384,
    MAX_SITES = 0xfff0,
    MAX_OBJECTS = 65536,
    MAX_DETAILS = 16384,
    MAX_TABLES = 4096,
    MAX_EVENTS = 1 << 20,
    TEXT_BYTES = 4 << 20,
    TABLE_BYTES = 64 << 20,
    QUEUED_SAMPLES = 512,
    THREAD_TALLIES = 128,
    THREAD_PHASES = 2048,
    PAUSE_SWITCHES = 256,
    HELD_LOCKS = 8,
    SITE_FRAMES = 5,
    STACK_BYTES = 8192,
    SAMPLE_PERIOD_NS = 2003000
};

/* In the order of enum thread_state in model/run.h. */
enum activity {
    RUNNING,
    QUEUED,
    WAIT_LOCK,
    WAIT_CONDITION,
    WAIT_BARRIER,
    WAIT_JOIN,
    WAIT_MESSAGE,
    WAIT_DEVICE,
    WAIT_SPIN,
    WAIT_SLEEP,
    ACTIVITIES
};

struct process {
    _Atomic bool ready, complete;
    int32_t pid, rank; /* the rank is -1 until an adapter knows it */
    uint32_t parent;   /* that forked it, and whose objects it has */
    uint32_t program;  /* a text */
    uint64_t started, ended;
    int64_t clock_offset; /* of its time namespace */
};

/* When a process last paused and resumed the measurement, in a ring. An odd count means paused. */
struct pauses {
    _Atomic uint32_t count;
    uint64_t moments[PAUSE_SWITCHES];
};

static inline bool paused_at(const struct pauses *pauses, uint64_t moment)
{
    uint32_t count = pauses->count,
             oldest = count - (count < PAUSE_SWITCHES ? count : PAUSE_SWITCHES);
    while (count != oldest && pauses->moments[(count - 1) % PAUSE_SWITCHES] > moment)
        count--;
    return count % 2;
}

/* A loaded program or library. */
struct object {
    _Atomic uint32_t process;
    uint32_t path;
    uint64_t start, end, bias;
    uint64_t closed; /* when it was last seen before a dlclose; 0 while it is loaded */
};

struct detail_entry {
    _Atomic uint32_t process;
    uint32_t key, value;
};

struct table_entry {
    _Atomic uint32_t process;
    uint32_t name;
    uint64_t offset, size;
};

struct counts {
    uint64_t count, bytes, total_ns, wait_ns;
};

/* A stretch of work that led up to a call between ranks. */
struct lead {
    uint64_t ns, ended;
    uint16_t after;
};

/* The calls of one function from one place. */
struct site {
    _Atomic uint32_t process;
    uint32_t name;
    uint8_t cause, listed;
    uint16_t blamed;
    int32_t peer;
    const void *caller;
    uint64_t addresses[SITE_FRAMES]; /* return addresses, innermost first; then zeros */
    uint32_t file;                   /* a text: an adapter named the place instead */
    int32_t line;
    uint64_t created;
    const void *call;
    struct counts counts; /* without what the threads' tallies still hold */
    uint64_t uneven_ns;
    uint64_t last; /* between ranks: when its last action began, or its last wait ended */
    uint64_t lead_ns;
    struct lead vote; /* for the site that most of lead_ns came after */
};

/* A thread's own counts for a site, so that counting shares no cache line. */
struct tally {
    const void *address, *call;
    int32_t peer;
    uint16_t blamed, site;
    struct counts counts;
};

/* What a thread does from some moment on. The launcher looks samples up in a ring of these. */
struct phase {
    uint64_t moment : 44; /* see phase_moment() */
    uint64_t activity : 4;
    uint64_t site : 16;
};

static inline uint64_t phase_moment(uint64_t moment)
{
    return (moment >> 4) & ((1ULL << 44) - 1);
}

enum life { LIFE_FREE, LIFE_CLAIMED, LIFE_LIVE, LIFE_ENDED };

struct thread {
    /* The fields down to `history` are cleared when the slot is claimed. */
    _Alignas(128) uint32_t process;
    int32_t tid;
    uint16_t lane;
    bool shares_lane;
    uint16_t created; /* the site that started it */
    uint64_t started;
    char name[16];  /* at its end */
    cpu_set_t mask; /* at its start, then at its end */

    /* It has been in `activity` since `since`, and `ns` holds all the time before. */
    uint8_t activity;
    uint16_t site;
    uint64_t since, ns[ACTIVITIES];
    uint64_t idle_from;      /* when the team at whose barrier it waits broke up */
    uint16_t before_barrier; /* the site that its work up to that barrier came after */

    /* The kernel's counters at `read_at`, and the time run since then. */
    uint64_t read_at, cpu_ns, queued_ns, sleeps, run_since_reading;
    uint64_t first_cpu_ns, first_queued_ns;

    /* Of use inside the process only. */
    void *(*routine)(void *), *argument;
    const void *wait; /* in progress */
    uint32_t held_count;
    struct {
        const void *lock;
        uint16_t site;
    } held[HELD_LOCKS];
    void *timer;
    bool has_timer, timed; /* `timed`: its samples come from the timer, whatever the sampler */
    uint32_t next_event, events_left;

    _Atomic uint32_t phase_count;
    struct tally tallies[THREAD_TALLIES];
    struct history history;
    struct history received; /* until it is known to be whole; the stack may have no room for it */
    struct phase phases[THREAD_PHASES];
};

/* What either sampler takes. */
struct sample {
    int32_t pid, tid;
    uint64_t moment, ns;
    uint64_t registers[REGISTERS];
    bool from_timer;
    bool in_kernel; /* the registers are those with which it entered */
    uint32_t stack_size;
    unsigned char stack[STACK_BYTES];
};

struct event {
    uint64_t start, end, values[3];
    uint16_t lane, site; /* the site is 0 in an unused entry */
    uint32_t padding;
};

/* What there was no room for. */
enum loss { LOST_PROCESSES, LOST_THREADS, LOST_SITES, LOST_SAMPLES, LOST_EVENTS, LOSSES };

struct shared {
    uint64_t cookie;
    bool timer_sampling, tracing;
    _Atomic bool timer_stopped; /* the program claimed the timer's signal */
    _Atomic uint32_t process_count, lane_count, site_count, object_count, detail_count;
    _Atomic uint32_t table_count, event_count, text_size;
    _Atomic uint32_t saves_wanted, saves_done; /* checkpoints that the program asks for */
    _Atomic uint64_t table_size, lost[LOSSES];

    _Alignas(128) _Atomic uint8_t thread_lives[MAX_THREADS];
    _Atomic uint8_t sample_lives[QUEUED_SAMPLES];
    struct process processes[MAX_PROCESSES];
    struct pauses pauses[MAX_PROCESSES];
    struct object objects[MAX_OBJECTS];
    struct detail_entry details[MAX_DETAILS];
    struct table_entry tables[MAX_TABLES];
    struct site sites[MAX_SITES];
    char texts[TEXT_BYTES];
    struct sample samples[QUEUED_SAMPLES];
    struct thread threads[MAX_THREADS];
    _Alignas(128) unsigned char table_bytes[TABLE_BYTES];
    struct event events[]; /* MAX_EVENTS of them when tracing */
};

/* Adds to `ns` the wait that a thread has been in since `since`. */
static inline void add_open_wait(const struct thread *thread, enum activity activity,
                                 uint64_t since, uint64_t now, uint64_t *ns)
{
    uint64_t idle_from = thread->idle_from;
    if (activity == WAIT_BARRIER && idle_from >= since && idle_from < now) {
        ns[WAIT_CONDITION] += now - idle_from;
        now = idle_from;
    }
    ns[activity] += now - since;
}

#endif
