/* paradvise-machine CPUS: times this computer, and prints it as JSON. It is a program of its own
   because it times the real OpenMP runtime, which on loading would bind the launcher to a CPU.

   Each figure is among the best of many short trials, since other programs only ever add time. One
   core is timed by its thread's CPU clock. A team's trial counts only if no thread lost its CPU. */
#include "tool/common/machine_json.h"
#include "tool/machine/kernels.h"

#include <hwloc.h>
#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>

enum {
    TRIALS = 9,
    CLEAN_TRIALS = 5,
    OPERATIONS = 1 << 17,
    MEETINGS = 200,
    MOST_BARRIERS = 20,
    PAGE = 4096,
    FAULTS = 128,
    TRIAL_BYTES = 4 << 20,
    LEAST_MEMORY = 64 << 20,
    MOST_MEMORY = 1 << 30
};
static const double LONGEST_S = 1.7, LONGEST_WAIT_S = 0.02;

/* What a trial works on. With a team, each thread has a share of the bytes. */
struct load {
    void (*run)(const struct load *load, int thread, int trial);
    void (*operations)(size_t count);
    void (*pass)(char *data, size_t bytes);
    size_t bytes; /* of each thread */
};

static char *memory;
static size_t memory_bytes;
static int team;
static double deadline_s;
static bool team_was_disturbed;

static double seconds_on(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static double wall_s(void)
{
    return seconds_on(CLOCK_MONOTONIC);
}

static double cpu_s(void)
{
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static int by_length(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Not the very best, for which the caches happened to hold more than they do as a rule. */
static double third_best(double *seconds, int count)
{
    qsort(seconds, count, sizeof *seconds, by_length);
    return count > 2 ? seconds[2] : HUGE_VAL;
}

static double time_alone(struct load load)
{
    double seconds[TRIALS];
    for (int trial = 0; trial < TRIALS; trial++) {
        double start = cpu_s();
        load.run(&load, 0, trial);
        seconds[trial] = cpu_s() - start;
    }
    return third_best(seconds, TRIALS);
}

static double time_team(struct load load)
{
    double seconds[TRIALS];
    int clean = 0;
    for (int trial = 0; clean < TRIALS && !team_was_disturbed && wall_s() < deadline_s; trial++) {
        double longest = 0, least_share = 1;
#pragma omp parallel num_threads(team) reduction(max : longest) reduction(min : least_share)
        {
#pragma omp barrier
            double before = wall_s(), ran = cpu_s();
#pragma omp barrier
            double start = wall_s();
            load.run(&load, omp_get_thread_num(), trial);
#pragma omp barrier
            longest = wall_s() - start;
            ran = cpu_s() - ran;
            least_share = omp_get_num_threads() == team ? ran / (wall_s() - before) : 0;
        }
        seconds[clean] = longest;
        clean += least_share > 0.9;
    }
    team_was_disturbed |= clean < CLEAN_TRIALS;
    return third_best(seconds, clean);
}

static void compute(const struct load *load, int thread, int trial)
{
    (void)thread, (void)trial;
    load->operations(OPERATIONS);
}

static double operation_s(void (*operations)(size_t))
{
    return time_alone((struct load){compute, operations}) / OPERATIONS;
}

/* Goes round the thread's bytes, so that each comes back only after all the others. */
static void sweep(const struct load *load, int thread, int trial)
{
    size_t at = (size_t)trial * TRIAL_BYTES % load->bytes;
    for (size_t left = TRIAL_BYTES, step; left; left -= step, at = 0) {
        step = left < load->bytes - at ? left : load->bytes - at;
        load->pass(memory + thread * load->bytes + at, step);
    }
}

static double rate_of(void (*pass)(char *, size_t), double bytes, int threads)
{
    struct load load = {sweep, .pass = pass};
    load.bytes = (size_t)fmax(1, fmin(bytes, (double)memory_bytes) / threads / PAGE) * PAGE;
#pragma omp parallel num_threads(threads) if (!team_was_disturbed)
    pass(memory + omp_get_thread_num() * load.bytes, load.bytes);
    return (double)threads * TRIAL_BYTES / (threads == 1 ? time_alone(load) : time_team(load));
}

/* A size that fills the cache in part, and overflows the one before. */
static double size_within(const struct machine *machine, int level, bool for_team)
{
    const struct level *own = &machine->levels[level], *below = own - (level > LEVEL_1);
    if (level == LEVEL_MEMORY)
        return (double)memory_bytes;
    double bytes = for_team ? own->team_bytes : own->bytes;
    return fmin(bytes / 2, 4 * (for_team ? below->team_bytes : below->bytes));
}

static void count_atomically(const struct load *load, int thread, int trial)
{
    static _Alignas(128) atomic_long counter;
    (void)load, (void)thread, (void)trial;
    for (int i = 0; i < 10 * MEETINGS; i++)
        counter++;
}

static void take_turns(const struct load *load, int thread, int trial)
{
    static _Alignas(128) atomic_int turn;
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    (void)load, (void)trial;
    double end_s = wall_s() + LONGEST_WAIT_S;
    for (int i = 0; i < MEETINGS && thread < 2; i++) {
        for (unsigned spins = 1; turn != thread; spins++)
            if (spins % (1 << 16) == 0 && wall_s() > end_s)
                return;
        pthread_mutex_lock(&mutex);
        pthread_mutex_unlock(&mutex);
        turn = !thread;
    }
}

static void meet(const struct load *load, int thread, int trial)
{
    (void)load, (void)thread, (void)trial;
    for (int i = 0; i < MEETINGS / 4; i++) {
#pragma omp barrier
    }
}

/* Each thread writes its neighbour's bytes of the round before. */
static void pass_on(const struct load *load, int thread, int trial)
{
    (void)trial;
    for (int round = 0; round < 4; round++) {
        kernel_update(memory + (thread + round % 2) % team * load->bytes, load->bytes);
#pragma omp barrier
    }
}

static void touch_pages(const struct load *load, int thread, int trial)
{
    (void)load, (void)thread, (void)trial;
    char *pages =
        mmap(NULL, FAULTS * PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int i = 0; i < FAULTS && pages != MAP_FAILED; i++)
        pages[i * PAGE] = 1;
    munmap(pages, FAULTS * PAGE);
}

static void *do_nothing(void *argument)
{
    return argument;
}

static double thread_s(void)
{
    double best = 10 * default_machine.thread_s;
    for (int trial = 0; trial < TRIALS && wall_s() < deadline_s; trial++) {
        double start = wall_s();
        pthread_t thread;
        if (pthread_create(&thread, NULL, do_nothing, NULL) == 0 && pthread_join(thread, NULL) == 0)
            best = fmin(best, wall_s() - start);
    }
    return best;
}

/* The threads get their loop's data from the caller and hand back a sum, as real ones do. A
   trial that takes as long as many barriers had a thread without a CPU. */
static double region_s(double barrier_s)
{
    double seconds[TRIALS];
    int clean = 0;
    while (clean < TRIALS && wall_s() < deadline_s) {
        double start = wall_s(), sum = 0;
        int done = 0;
        for (; done < MEETINGS && wall_s() < deadline_s; done++) {
#pragma omp parallel for num_threads(team) reduction(+ : sum)
            for (int i = 0; i < team; i++)
                sum += start;
        }
        seconds[clean] = (wall_s() - start) / MEETINGS;
        clean += done == MEETINGS && sum > 0 && seconds[clean] < MOST_BARRIERS * barrier_s;
    }
    team_was_disturbed |= clean < CLEAN_TRIALS;
    return third_best(seconds, clean);
}

static void find_caches(struct machine *machine)
{
    static const hwloc_obj_type_t types[] = {HWLOC_OBJ_L1CACHE, HWLOC_OBJ_L2CACHE,
                                             HWLOC_OBJ_L3CACHE};
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return;
    bool loaded = hwloc_topology_load(topology) == 0;
    for (int i = 0; i < LEVEL_MEMORY && loaded; i++) {
        struct level *level = &machine->levels[i];
        hwloc_obj_t cache = hwloc_get_obj_by_type(topology, types[i], 0);
        if (cache && cache->attr->cache.size) {
            level->bytes = (double)cache->attr->cache.size;
            level->team_bytes =
                level->bytes * fmin(team, hwloc_get_nbobjs_by_type(topology, types[i]));
        } else if (i > LEVEL_1) {
            *level = level[-1];
        }
    }
    hwloc_topology_destroy(topology);
}

static void measure_core(struct machine *machine)
{
    time_alone((struct load){compute, kernel_divisions}); /* until the clock is at its full rate */
    machine->cycle_s = operation_s(kernel_integer_chain);
    machine->add_s = operation_s(kernel_add_chain);
    machine->instruction_s = operation_s(kernel_integers);
    machine->scalar_s = operation_s(kernel_scalars);
    machine->vector_s = operation_s(kernel_vectors);
    machine->divide_s = operation_s(kernel_divisions);
    machine->vector_divide_s = operation_s(kernel_vector_divisions);
    machine->vector_bytes = kernel_vector_bytes();
    machine->operations_per_s =
        default_machine.operations_per_s * default_machine.instruction_s / machine->instruction_s;
    machine->atomic_s = time_alone((struct load){count_atomically}) / (10 * MEETINGS);
    machine->fault_s = time_alone((struct load){touch_pages}) / FAULTS;
    for (int i = 0; i < LEVEL_COUNT; i++) {
        machine->levels[i].read_rate = rate_of(kernel_read, size_within(machine, i, false), 1);
        machine->levels[i].update_rate = rate_of(kernel_update, size_within(machine, i, false), 1);
    }
    machine->core_measured = true;
}

static void measure_team(struct machine *machine)
{
    struct load arithmetic = {compute, kernel_divisions};
    machine->team_speedup = fmin(team, team * time_alone(arithmetic) / time_team(arithmetic));
    machine->barrier_s = time_team((struct load){meet}) / (MEETINGS / 4.0);
    machine->region_s = team_was_disturbed ? 0 : region_s(machine->barrier_s);
    machine->shared_atomic_s = time_team((struct load){count_atomically}) / (10 * MEETINGS) / team;
    machine->handover_s = time_team((struct load){take_turns}) / (2 * MEETINGS);
    size_t own = (size_t)(machine->levels[LEVEL_2].bytes / 4 / PAGE + 1) * PAGE;
    if (own * team <= memory_bytes)
        machine->transfer_rate = 4 * (double)own / time_team((struct load){pass_on, .bytes = own});
    for (int i = 0; i < LEVEL_COUNT && !team_was_disturbed; i++) {
        struct level *level = &machine->levels[i];
        level->team_read_rate = rate_of(kernel_read, size_within(machine, i, true), team);
        level->team_update_rate = rate_of(kernel_update, size_within(machine, i, true), team);
    }
    machine->thread_s = thread_s();
    machine->team_measured = !team_was_disturbed;
}

int main(int argc, char **argv)
{
    struct machine machine = default_machine;
    deadline_s = wall_s() + LONGEST_S;
    team = argc > 1 ? (int)strtol(argv[1], NULL, 10) : omp_get_num_procs();
    if (team < 1)
        return 2;
    machine.cpus = team;
    find_caches(&machine);
    memory_bytes =
        (size_t)fmin(MOST_MEMORY, fmax(LEAST_MEMORY, 4 * machine.levels[LEVEL_3].team_bytes));
    memory = aligned_alloc(PAGE, memory_bytes);
    if (!memory)
        return 1;
        /* Each thread is the first to touch its share, which puts that on its own node. */
#pragma omp parallel for num_threads(team)
    for (size_t at = 0; at < memory_bytes; at += PAGE)
        memory[at] = 1;

    measure_core(&machine);
    if (team > 1)
        measure_team(&machine);
    if (!machine.team_measured)
        machine_assume_team(&machine, team);
    machine.team_measured |= team == 1;
    json_auto_t *object = json_of_machine(&machine);
    return json_dumpf(object, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(3)) || puts("") < 0;
}
