/* The adapter for libgomp's regions, barriers and tasks. libgomp has no tool interface, so each
   body is run through a function of ours. A region or a task is named by its body, since the call
   that starts it may be a tail call. */
#include "runtime/openmp/gomp.h"

#include <string.h>

_Thread_local struct member this_member;

int omp_get_max_threads(void);
int omp_get_thread_num(void);
int omp_get_num_threads(void);
#define ASK(gomp, name) ((__typeof__(&name))(gomp)->functions[INDEX_##name])()

static const struct call region_call = {.name = "omp parallel"};
static const struct call region_end_call = {"end of omp parallel", WAIT_BARRIER, false};

/* Sites hold return addresses, which are looked up one byte earlier. */
static const void *site_address(body_function *body)
{
    return (const char *)body + 1;
}

static struct handover *next_meeting(void)
{
    return &this_member.team->meetings[this_member.barriers % 2];
}

static void trace_open_wait(struct thread *thread, uint64_t until)
{
    if (thread->activity != RUNNING && until > thread->since + SHORTEST_TRACED_NS)
        trace_event(thread, thread->site, thread->since, until, NULL);
}

void member_begin(struct team *team, struct thread *thread, int number)
{
    if (thread && number != 0) {
        uint64_t now = moment_now();
        trace_open_wait(thread, thread->idle_from);
        if (thread->activity == RUNNING)
            thread_enter(thread, now, RUNNING, team->site);
        else
            thread_wake(thread, team->started, now, team->site);
        history_copy(&thread->history, &team->meetings[1].history);
    } else if (thread) {
        thread_enter(thread, moment_now(), RUNNING, team->site);
    }
}

void member_end(struct team *team, struct thread *thread, int number)
{
    if (thread && thread == this_thread && number < team->capacity) {
        thread->before_barrier = thread->site;
        thread->wait = NULL;
        thread_enter(thread, moment_now(), WAIT_BARRIER, team->end_site);
        team->threads[number] = thread;
    }
}

static void run_member(void *argument)
{
    struct team *team = argument;
    struct thread *thread = thread_self();
    int number = ASK(team->gomp, omp_get_thread_num);
    this_member = (struct member){team, team->gomp, .size = ASK(team->gomp, omp_get_num_threads)};
    member_begin(team, thread, number);
    team->body(team->data);
    this_member.gomp = NULL;
    member_end(team, thread, number);
}

void team_begin(struct team *team, struct thread *master)
{
    team->end_site = call_counted(master, &region_end_call, team->place);
    team->site = call_counted(master, &region_call, team->place);
    team->started = moment_now();
    /* libgomp holds the master until every worker is ready, which on a busy machine takes long. */
    master->wait = NULL;
    thread_enter(master, team->started, WAIT_BARRIER, team->site);
    memset(team->threads, 0, team->capacity * sizeof *team->threads);
    for (int i = 0; i < 2; i++)
        memset(&team->meetings[i], 0, offsetof(struct handover, history.stretches));
    history_copy(&team->meetings[1].history, &master->history);
}

/* The workers stay inside libgomp, so the master settles the last barrier for all of them. */
void team_end(struct team *team, struct thread *master)
{
    struct thread *longest = master;
    uint64_t last = master->since, size = 0, waited = 0, uneven = 0;
    for (int i = 0; i < team->capacity; i++) {
        struct thread *thread = team->threads[i];
        if (thread && history_longer(&thread->history, &longest->history))
            longest = thread;
        if (thread && thread->since > last)
            last = thread->since;
    }
    for (int i = 0; i < team->capacity; i++) {
        struct thread *thread = team->threads[i];
        if (!thread)
            continue;
        size++;
        waited += excess(last, thread->since);
        uneven += least(excess(last, thread->since),
                        excess(longest->history.running_ns, thread->history.running_ns));
        thread->idle_from = last;
    }
    if (longest != master)
        history_copy(&master->history, &longest->history);
    if (master->activity == RUNNING) /* a child that was forked inside the region */
        return;
    trace_open_wait(master, last);
    thread_wake(master, last, moment_now(), team->end_site);
    master->history.ended = master->since;
    if (!waited)
        return;
    site_add_uneven(longest->before_barrier, uneven / size);
    const void *address = team->place;
    tally_of(master, &region_end_call, address)->counts.wait_ns += waited;
    struct tally *caused = tally_find(master, &region_end_call, address, -1, team->end_site);
    caused->counts.count++;
    caused->counts.wait_ns += waited;
}

/* A team on the stack is left uninitialized where it can be: most of it is never used. */
#define REGION(type, name, version, keep, give, parameters, arguments)                             \
    EXPORT_FOR(name, version) type name parameters                                                 \
    {                                                                                              \
        const struct gomp *gomp = gomp_for(INDEX_##name, body);                                    \
        __typeof__(&name) real = gomp->functions[INDEX_##name];                                    \
        struct thread *master = thread_self();                                                     \
        struct member outer = this_member;                                                         \
        unsigned wanted = count ? count : (unsigned)ASK(gomp, omp_get_max_threads);                \
        struct thread *threads[least(wanted, LARGEST_TEAM) + 1];                                   \
        struct team team;                                                                          \
        bool recorded = master && master->activity == RUNNING;                                     \
        if (recorded) {                                                                            \
            team.first_word = INDEX_##name == INDEX_GOMP_parallel_reductions ? *(void **)data : 0; \
            team.body = body;                                                                      \
            team.place = site_address(body);                                                       \
            team.data = data;                                                                      \
            team.gomp = gomp;                                                                      \
            team.capacity = least(wanted, LARGEST_TEAM);                                           \
            team.threads = threads;                                                                \
            team_begin(&team, master);                                                             \
            body = run_member;                                                                     \
            data = &team;                                                                          \
        }                                                                                          \
        keep real arguments;                                                                       \
        if (recorded && master == this_thread)                                                     \
            team_end(&team, master);                                                               \
        this_member = outer;                                                                       \
        give;                                                                                      \
    }

#define BODY body_function *body, void *data, unsigned count
#define LOOP_REGION(name, version)                                                                 \
    REGION(void, name, version, , ,                                                                \
           (BODY, long start, long end, long step, long chunk, unsigned flags),                    \
           (body, data, count, start, end, step, chunk, flags))
#define RUNTIME_LOOP_REGION(name, version)                                                         \
    REGION(void, name, version, , , (BODY, long start, long end, long step, unsigned flags),       \
           (body, data, count, start, end, step, flags))

REGION(void, GOMP_parallel, "GOMP_4.0", , , (BODY, unsigned flags), (body, data, count, flags))
REGION(unsigned, GOMP_parallel_reductions, "GOMP_5.0", unsigned size =, return size,
       (BODY, unsigned flags), (body, data, count, flags))
REGION(void, GOMP_parallel_sections, "GOMP_4.0", , , (BODY, unsigned sections, unsigned flags),
       (body, data, count, sections, flags))
LOOP_REGION(GOMP_parallel_loop_static, "GOMP_4.0")
LOOP_REGION(GOMP_parallel_loop_dynamic, "GOMP_4.0")
LOOP_REGION(GOMP_parallel_loop_guided, "GOMP_4.0")
LOOP_REGION(GOMP_parallel_loop_nonmonotonic_dynamic, "GOMP_4.5")
LOOP_REGION(GOMP_parallel_loop_nonmonotonic_guided, "GOMP_4.5")
RUNTIME_LOOP_REGION(GOMP_parallel_loop_runtime, "GOMP_4.0")
RUNTIME_LOOP_REGION(GOMP_parallel_loop_nonmonotonic_runtime, "GOMP_5.0")
RUNTIME_LOOP_REGION(GOMP_parallel_loop_maybe_nonmonotonic_runtime, "GOMP_5.0")

/* Barriers. A team is trusted only while this thread runs its code. */

/* A barrier that ends a body may be a tail call, and then returns into this library. */
static const void *barrier_caller(const void *caller)
{
    extern const char __ehdr_start[] __attribute__((visibility("hidden")));
    extern const char __etext[] __attribute__((visibility("hidden")));
    bool ours =
        (uintptr_t)caller >= (uintptr_t)__ehdr_start && (uintptr_t)caller < (uintptr_t)__etext;
    return ours && this_member.gomp ? this_member.team->place : caller;
}

struct handover *barrier_begin(struct wait *wait, const struct call *call, const void *caller)
{
    wait_begin(wait, call, barrier_caller(caller));
    if (!wait->thread || !this_member.gomp)
        return NULL;
    wait->parties = this_member.size;
    wait->thread->before_barrier = wait->after;
    handover_offer(next_meeting(), wait->thread, this_member.team, wait->site, wait->after);
    return next_meeting();
}

#define BARRIER(type, name, version, label, keep, give)                                            \
    EXPORT_FOR(name, version) type name(void)                                                      \
    {                                                                                              \
        static const struct call call = {label, WAIT_BARRIER, false};                              \
        struct wait wait;                                                                          \
        struct handover *meeting = barrier_begin(&wait, &call, CALLER);                            \
        keep GOMP(name, CALLER)();                                                                 \
        wait_end(&wait, meeting, this_member.team);                                                \
        this_member.barriers++;                                                                    \
        give;                                                                                      \
    }

BARRIER(void, GOMP_barrier, "GOMP_1.0", "omp barrier", , )
BARRIER(void, GOMP_loop_end, "GOMP_1.0", "end of omp for", , )
BARRIER(void, GOMP_sections_end, "GOMP_1.0", "end of omp sections", , )
BARRIER(bool, GOMP_barrier_cancel, "GOMP_4.0", "omp barrier", bool cancelled =, return cancelled)
BARRIER(bool, GOMP_loop_end_cancel, "GOMP_4.0", "end of omp for", bool cancelled =,
        return cancelled)
BARRIER(bool, GOMP_sections_end_cancel, "GOMP_4.0", "end of omp sections", bool cancelled =,
        return cancelled)

/* Marks the work that follows, so that it is not mistaken for an uneven share of a loop. */
static void single_begin(const void *caller)
{
    static const struct call call = {.name = "omp single"};
    struct thread *thread = this_thread;
    if (thread && thread->activity == RUNNING)
        thread_enter(thread, moment_now(), RUNNING, call_counted(thread, &call, caller));
}

EXPORT_FOR(GOMP_single_start, "GOMP_1.0")
bool GOMP_single_start(void)
{
    bool chosen = GOMP(GOMP_single_start, CALLER)();
    if (chosen)
        single_begin(CALLER);
    return chosen;
}

/* With copyprivate there is a barrier, which the chosen thread meets at the end, and the others
   at the start. */
static const struct call copy_call = {"omp copyprivate", WAIT_BARRIER, false};

EXPORT_FOR(GOMP_single_copy_start, "GOMP_1.0")
void *GOMP_single_copy_start(void)
{
    struct wait wait;
    struct handover *meeting = barrier_begin(&wait, &copy_call, CALLER);
    void *data = GOMP(GOMP_single_copy_start, CALLER)();
    wait_end(&wait, data ? meeting : NULL, this_member.team);
    if (data)
        this_member.barriers++;
    else
        single_begin(CALLER);
    return data;
}

EXPORT_FOR(GOMP_single_copy_end, "GOMP_1.0")
void GOMP_single_copy_end(void *data)
{
    struct wait wait;
    struct handover *meeting = barrier_begin(&wait, &copy_call, CALLER);
    GOMP(GOMP_single_copy_end, CALLER)(data);
    wait_end(&wait, meeting, this_member.team);
    this_member.barriers++;
}

/* Tasks. A thread that waits runs them meanwhile, which is work. libgomp reads and writes a task's
   data, so it cannot carry the body; each body gets one of a fixed set of thunks instead. */

enum { THUNKS = 256 };
static body_function *_Atomic task_bodies[THUNKS];

static void run_task(int index, void *data)
{
    static const struct call call = {.name = "omp task"};
    body_function *body = task_bodies[index];
    struct thread *thread = this_thread;
    if (!thread || thread->activity == RUNNING) {
        body(data);
        return;
    }
    enum activity waiting = thread->activity;
    uint16_t waiting_at = thread->site, site = call_counted(thread, &call, site_address(body));
    const void *wait = thread->wait;
    struct handover *tasks = handover_for(task_bodies + index);
    uint64_t now = moment_now();
    trace_open_wait(thread, now);
    if (now - thread->since > COPY_INTERVAL_NS)
        handover_take(tasks, task_bodies + index, thread);
    thread_enter(thread, now, RUNNING, site);
    body(data);
    if (thread != this_thread)
        return;
    thread_enter(thread, moment_now(), waiting, waiting_at);
    thread->wait = wait;
    thread->before_barrier = site;
    if (this_member.gomp && waiting == WAIT_BARRIER)
        handover_offer(next_meeting(), thread, this_member.team, waiting_at, site);
    struct handover *ends = handover_for(this_member.team);
    if (ends->waiters)
        handover_offer(ends, thread, this_member.team, site, site);
}

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define SIXTEEN(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define SIXTY_FOUR(X, n) SIXTEEN(X, n##0) SIXTEEN(X, n##1) SIXTEEN(X, n##2) SIXTEEN(X, n##3)
#define EACH_THUNK(X) SIXTY_FOUR(X, 0x0) SIXTY_FOUR(X, 0x1) SIXTY_FOUR(X, 0x2) SIXTY_FOUR(X, 0x3)
#define FROM_BASE_4(n) (((n) >> 6 & 192) | ((n) >> 4 & 48) | ((n) >> 2 & 12) | ((n)&3))
#define DEFINE_THUNK(n)                                                                            \
    static void thunk_##n(void *data)                                                              \
    {                                                                                              \
        run_task(FROM_BASE_4(n), data);                                                            \
    }
#define NAME_THUNK(n) thunk_##n,

EACH_THUNK(DEFINE_THUNK)

/* The function to run in place of the body. Past the last thunk, that is the body itself. */
static body_function *task_created(body_function *body)
{
    static body_function *const thunks[THUNKS] = {EACH_THUNK(NAME_THUNK)};
    static _Thread_local unsigned created;
    struct thread *thread = this_thread;
    for (unsigned probe = 0; thread && probe < THUNKS; probe++) {
        unsigned index = (((uintptr_t)body >> 4) + probe) % THUNKS;
        body_function *known = task_bodies[index];
        if (!known && atomic_compare_exchange_strong(&task_bodies[index], &known, body))
            known = body;
        if (known != body)
            continue;
        struct handover *tasks = handover_for(task_bodies + index);
        if (tasks->object != task_bodies + index || created++ % 16 == 0)
            handover_give(tasks, thread, task_bodies + index, thread->site);
        return thunks[index];
    }
    return body;
}

typedef void copy_function(void *, void *);

EXPORT_FOR(GOMP_task, "GOMP_2.0")
void GOMP_task(body_function *body, void *data, copy_function *copy, long size, long align,
               bool deferred, unsigned flags, void **depend, int priority, void *detach)
{
    static const struct call call = {"omp task depend", WAIT_JOIN, false};
    __typeof__(&GOMP_task) real = GOMP(GOMP_task, body);
    body_function *thunk = task_created(body);
    const void *team = this_member.team;
    struct wait wait = {0};
    /* A task that is run at once waits first for those that it depends on. */
    if (!deferred && depend && thunk != body)
        wait_begin_on(&wait, &call, CALLER, team);
    real(thunk, data, copy, size, align, deferred, flags, depend, priority, detach);
    wait_end_on(&wait, team);
}

#define TASK_WAIT(name, version, label, hint, prepare, parameters, arguments)                      \
    EXPORT_FOR(name, version) void name parameters                                                 \
    {                                                                                              \
        static const struct call call = {label, WAIT_JOIN, false};                                 \
        __typeof__(&name) real = GOMP(name, hint);                                                 \
        const void *team = this_member.team;                                                       \
        prepare;                                                                                   \
        struct wait wait;                                                                          \
        wait_begin_on(&wait, &call, CALLER, team);                                                 \
        real arguments;                                                                            \
        wait_end_on(&wait, team);                                                                  \
    }

#define TASK_LOOP(name, version, type)                                                             \
    TASK_WAIT(name, version, "omp taskloop", body, body = task_created(body),                      \
              (body_function * body, void *data, copy_function *copy, long size, long align,       \
               unsigned flags, unsigned long tasks, int priority, type start, type end,            \
               type step),                                                                         \
              (body, data, copy, size, align, flags, tasks, priority, start, end, step))

TASK_WAIT(GOMP_taskwait, "GOMP_2.0", "omp taskwait", CALLER, , (void), ())
TASK_WAIT(GOMP_taskwait_depend, "GOMP_5.0", "omp taskwait", CALLER, , (void **depend), (depend))
TASK_WAIT(GOMP_taskgroup_end, "GOMP_4.0", "end of omp taskgroup", CALLER, , (void), ())
TASK_LOOP(GOMP_taskloop, "GOMP_4.5", long)
TASK_LOOP(GOMP_taskloop_ull, "GOMP_4.5", unsigned long long)
