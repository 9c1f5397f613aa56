/* The adapter for LLVM's OpenMP library, through the tool interface of OpenMP 5.0, whose numbers
   and signatures are repeated here. Code that GCC compiled reaches that library through the
   wrappers of libgomp's functions, and its regions are left to those. */
#include "runtime/core/brisk.h"
#include "runtime/openmp/gomp.h"

#include <stdlib.h>

enum {
    ON_PARALLEL_BEGIN = 3,
    ON_PARALLEL_END = 4,
    ON_TASK_SCHEDULE = 6,
    ON_IMPLICIT_TASK = 7,
    ON_SYNC_REGION_WAIT = 16,
    ON_MUTEX_RELEASED = 17,
    ON_MUTEX_ACQUIRE = 26,
    ON_MUTEX_ACQUIRED = 27
};
enum { SCOPE_BEGIN = 1 };
enum { SYNC_IMPLICIT = 2, SYNC_TASKWAIT = 5, SYNC_TASKGROUP = 6, SYNC_REGION_END = 9 };
enum { MUTEX_CRITICAL = 5, MUTEX_ATOMIC = 6, MUTEX_ORDERED = 7 };

/* The word that the library keeps for us with each region and task. */
union word {
    struct region *region;
    uint64_t suspended; /* the wait that a task was in: its caller, below its kind */
};

enum { REGIONS = 256, KIND_SHIFT = 56 };

struct region {
    struct team team;
    struct thread *threads[LARGEST_TEAM];
    struct member outer; /* the master's, and its number there */
    int outer_number;
};

static struct region regions[REGIONS];
static _Atomic uint8_t lives[REGIONS];
static const struct gomp no_functions;

enum wait_kind { NO_WAIT, AT_BARRIER, AT_REGION_END, FOR_TASKS };

static _Thread_local struct {
    int number;
    enum wait_kind kind;
    const void *caller;
    struct wait wait;
    struct handover *meeting;
} own;

static bool is_member(void)
{
    return this_member.gomp == &no_functions && this_thread;
}

static void parallel_begin(union word *task, const void *frame, union word *parallel,
                           unsigned wanted, int flags, const void *caller)
{
    (void)task, (void)frame, (void)flags;
    struct thread *master = thread_self();
    int slot = master && master->activity == RUNNING && caller ? slot_claim(lives, REGIONS) : -1;
    struct region *region = parallel->region = slot < 0 ? NULL : &regions[slot];
    if (!region)
        return;
    region->outer = this_member;
    region->outer_number = own.number;
    region->team.place = caller;
    region->team.capacity = (int)least(wanted, LARGEST_TEAM);
    region->team.threads = region->threads;
    team_begin(&region->team, master);
}

static void parallel_end(union word *parallel, union word *task, int flags, const void *caller)
{
    (void)task, (void)flags, (void)caller;
    struct region *region = parallel->region;
    if (!region)
        return;
    if (this_thread)
        team_end(&region->team, this_thread);
    this_member = region->outer;
    own.number = region->outer_number;
    own.kind = NO_WAIT;
    parallel->region = NULL;
    lives[region - regions] = LIFE_FREE;
}

static void implicit_task(int endpoint, union word *parallel, union word *task, unsigned size,
                          unsigned number, int flags)
{
    (void)task, (void)flags;
    struct region *region = endpoint == SCOPE_BEGIN && parallel ? parallel->region : NULL;
    if (!region)
        return;
    this_member = (struct member){&region->team, &no_functions, .size = size};
    own.number = (int)number;
    own.kind = NO_WAIT;
    member_begin(&region->team, thread_self(), own.number);
}

static void begin_waiting(enum wait_kind kind, const void *caller)
{
    static const struct call barrier = {"omp barrier", WAIT_BARRIER, false},
                             taskwait = {"omp taskwait", WAIT_JOIN, false};
    lock_asked_at = 0;
    own.kind = kind;
    own.caller = caller;
    own.meeting = NULL;
    if (kind == AT_REGION_END)
        member_end(this_member.team, this_thread, own.number);
    else if (kind == AT_BARRIER)
        own.meeting = barrier_begin(&own.wait, &barrier, caller);
    else
        wait_begin(&own.wait, &taskwait, caller);
    /* The wait is not on the stack: the library's own yields and sleeps lie inside it. */
    this_thread->wait = NULL;
}

/* A worker's last barrier ends only as the next region begins, and the master has settled it. */
static void sync_region_wait(int kind, int endpoint, union word *parallel, union word *task,
                             const void *caller)
{
    (void)parallel, (void)task;
    if (!is_member())
        return;
    if (endpoint == SCOPE_BEGIN) {
        const void *place = this_member.team->place;
        bool is_last =
            kind == SYNC_REGION_END || (kind == SYNC_IMPLICIT && (!caller || caller == place));
        begin_waiting(kind == SYNC_TASKWAIT || kind == SYNC_TASKGROUP ? FOR_TASKS
                      : is_last                                       ? AT_REGION_END
                                                                      : AT_BARRIER,
                      caller ? caller : place);
        return;
    }
    if (own.kind == AT_REGION_END)
        this_member.gomp = NULL;
    else if (own.kind)
        wait_end(&own.wait, own.meeting, this_member.team);
    this_member.barriers += own.kind == AT_BARRIER;
    own.kind = NO_WAIT;
}

/* A thread that waits runs tasks meanwhile, which is work. */
static void task_schedule(union word *prior, int status, union word *next)
{
    static const struct call call = {.name = "omp task"};
    (void)status;
    if (!is_member() || !prior || !next)
        return;
    if (own.kind) {
        prior->suspended = (uint64_t)own.kind << KIND_SHIFT | (uintptr_t)own.caller;
        if (own.kind != AT_REGION_END)
            wait_end(&own.wait, NULL, NULL);
        thread_enter(this_thread, moment_now(), RUNNING,
                     call_counted(this_thread, &call, this_member.team->place));
        own.kind = NO_WAIT;
    }
    uint64_t suspended = next->suspended;
    next->suspended = 0;
    if (suspended)
        begin_waiting((enum wait_kind)(suspended >> KIND_SHIFT),
                      (const void *)(suspended & ((1ULL << KIND_SHIFT) - 1)));
}

/* A test of a lock is announced too, and may come to nothing, so a wait counts once it is over. */
static void mutex_acquire(int kind, unsigned hint, unsigned sort, uint64_t lock, const void *caller)
{
    (void)kind, (void)hint, (void)sort, (void)lock, (void)caller;
    if (!is_member() || this_thread->activity != RUNNING)
        return;
    lock_asked_at = brisk_now();
}

static void mutex_acquired(int kind, uint64_t lock, const void *caller)
{
    static const struct call calls[] = {
        {"omp_set_lock", WAIT_LOCK, false},
        {"omp critical", WAIT_LOCK, false},
        {"omp atomic", WAIT_LOCK, false},
        {"omp ordered", WAIT_CONDITION, false},
    };
    if (!is_member() || !lock_asked_at || kind > MUTEX_ORDERED)
        return;
    const struct call *call = &calls[kind < MUTEX_CRITICAL ? 0 : kind - MUTEX_CRITICAL + 1];
    caller = caller ? caller : this_member.team->place;
    lock_taken(this_thread, (const void *)lock, call_counted(this_thread, call, caller));
    brisk_waited(call, caller, (const void *)lock, lock_asked_at, 1);
    lock_asked_at = 0;
}

static void mutex_released(int kind, uint64_t lock, const void *caller)
{
    (void)kind, (void)caller;
    if (is_member())
        lock_dropped(this_thread, (const void *)lock);
}

static int initialize(void *(*lookup)(const char *), int device, union word *tool)
{
    (void)device, (void)tool;
    int (*set)(int, void *) = lookup("ompt_set_callback");
    if (!set)
        return 0;
    set(ON_PARALLEL_BEGIN, parallel_begin);
    set(ON_PARALLEL_END, parallel_end);
    set(ON_IMPLICIT_TASK, implicit_task);
    set(ON_SYNC_REGION_WAIT, sync_region_wait);
    set(ON_TASK_SCHEDULE, task_schedule);
    set(ON_MUTEX_ACQUIRE, mutex_acquire);
    set(ON_MUTEX_ACQUIRED, mutex_acquired);
    set(ON_MUTEX_RELEASED, mutex_released);
    return 1;
}

static void finalize(union word *tool)
{
    (void)tool;
}

/* There can be only one tool, and the program's own comes first. */
EXPORT void *ompt_start_tool(unsigned version, const char *library)
{
    static struct {
        int (*initialize)(void *(*)(const char *), int, union word *);
        void (*finalize)(union word *);
        union word word;
    } ours = {initialize, finalize, {0}};
    __typeof__(&ompt_start_tool) next = next_for_caller("ompt_start_tool", NULL);
    void *theirs = next ? next(version, library) : NULL;
    process_start();
    return theirs || !shared || getenv("OMP_TOOL_LIBRARIES") ? theirs : &ours;
}
