/* What the OpenMP adapter's files share. */
#ifndef PARADVISE_GOMP_H
#define PARADVISE_GOMP_H

#include "runtime/core/internal.h"

// clang-format off
#define GOMP_FUNCTIONS(X)                                                                          \
    X(GOMP_parallel) X(GOMP_parallel_reductions) X(GOMP_parallel_sections)                         \
    X(GOMP_parallel_loop_static) X(GOMP_parallel_loop_dynamic) X(GOMP_parallel_loop_guided)        \
    X(GOMP_parallel_loop_runtime) X(GOMP_parallel_loop_nonmonotonic_dynamic)                       \
    X(GOMP_parallel_loop_nonmonotonic_guided) X(GOMP_parallel_loop_nonmonotonic_runtime)           \
    X(GOMP_parallel_loop_maybe_nonmonotonic_runtime)                                               \
    X(GOMP_barrier) X(GOMP_loop_end) X(GOMP_sections_end) X(GOMP_barrier_cancel)                   \
    X(GOMP_loop_end_cancel) X(GOMP_sections_end_cancel) X(GOMP_single_start)                       \
    X(GOMP_ordered_start) X(GOMP_critical_start) X(GOMP_critical_end)                              \
    X(GOMP_critical_name_start) X(GOMP_critical_name_end) X(GOMP_atomic_start) X(GOMP_atomic_end)  \
    X(GOMP_task) X(GOMP_taskloop) X(GOMP_taskloop_ull) X(GOMP_taskwait) X(GOMP_taskgroup_end)      \
    X(omp_set_lock) X(omp_unset_lock) X(omp_set_lock_) X(omp_unset_lock_) X(omp_set_nest_lock)     \
    X(omp_unset_nest_lock) X(omp_set_nest_lock_) X(omp_unset_nest_lock_) X(omp_get_max_threads)    \
    X(omp_get_thread_num) X(omp_get_num_threads) X(GOMP_single_copy_start)                         \
    X(GOMP_single_copy_end) X(GOMP_taskwait_depend) X(omp_test_lock) X(omp_test_lock_)             \
    X(omp_test_nest_lock) X(omp_test_nest_lock_) ORDERED_NEXT(X, ordered) ORDERED_NEXT(X, ull_ordered)
#define ORDERED_NEXT(X, kind)                                                                      \
    X(GOMP_loop_##kind##_static_next) X(GOMP_loop_##kind##_dynamic_next)                           \
    X(GOMP_loop_##kind##_guided_next) X(GOMP_loop_##kind##_runtime_next)
// clang-format on

enum gomp_function {
#define X(name) INDEX_##name,
    GOMP_FUNCTIONS(X)
#undef X
        GOMP_FUNCTION_COUNT
};

/* One copy of libgomp. A process that loads modules may have several, which must not be mixed. */
struct gomp {
    void *functions[GOMP_FUNCTION_COUNT];
};

/* The copy that the code at `caller` means when it calls `function`. */
const struct gomp *gomp_for(enum gomp_function function, const void *caller);
#define GOMP(name, caller)                                                                         \
    ((__typeof__(&name))gomp_for(INDEX_##name, caller)->functions[INDEX_##name])

typedef void body_function(void *);

/* One execution of a parallel region, on its master's stack. */
struct team {
    void *first_word; /* of the data, where GOMP_parallel_reductions looks for its own */
    body_function *body;
    void *data;
    const struct gomp *gomp;
    const void *place; /* a return address that names the region */
    uint16_t site, end_site;
    uint64_t started;
    int capacity;
    struct thread **threads; /* by number; null for one that is not recorded */
    /* Barriers use these by turns. Until the second barrier, [1] holds the master's history. */
    struct handover meetings[2];
};

/* A thread's part in a team. It outlives the body, since tasks run inside the last barrier. */
struct member {
    struct team *team;
    const struct gomp *gomp; /* only while it runs the team's code */
    unsigned barriers, size;
};

extern _Thread_local struct member this_member;

enum { LARGEST_TEAM = 512 };

/* The master's side of a region, whose `place`, `capacity` and `threads` are set. */
void team_begin(struct team *team, struct thread *master);
void team_end(struct team *team, struct thread *master);
/* A thread, which may be null, begins the region's code, and comes to its last barrier. */
void member_begin(struct team *team, struct thread *thread, int number);
void member_end(struct team *team, struct thread *thread, int number);

/* Begins a wait at any other barrier. Returns the hand-over that ends it, or null. */
struct handover *barrier_begin(struct wait *wait, const struct call *call, const void *caller);

#endif
