/* The tables of a run: who called each library, time by function, and waits by who caused them. */
#include "analysis/profile/analysis.h"

#include <stdlib.h>
#include <string.h>

#define LONGEST_FIRST(name, type, field)                                                           \
    static int name(const void *left, const void *right)                                           \
    {                                                                                              \
        const type *a = left, *b = right;                                                          \
        return (a->field < b->field) - (a->field > b->field);                                      \
    }

LONGEST_FIRST(by_function_time, struct run_function, run_s)
LONGEST_FIRST(by_caller_time, struct run_caller, run_s)
LONGEST_FIRST(by_library_time, struct run_library, module->run_s)
LONGEST_FIRST(by_blame, struct run_blame, wait_s)
LONGEST_FIRST(by_waiting, struct run_waiter, wait_s)

/* The row for a key, added empty if it is new. `rows` maps keys to row numbers. */
#define ROW(arena, rows, list, key)                                                                \
    __extension__({                                                                                \
        uintptr_t *number_ = (uintptr_t *)map_at(arena, rows, key);                                \
        if (!*number_) {                                                                           \
            list_push(arena, list, (__typeof__(*(list).items)){0});                                \
            *number_ = (list).count;                                                               \
        }                                                                                          \
        &(list).items[*number_ - 1];                                                               \
    })

static struct run_module *library_of(const struct run_sample *sample)
{
    struct run_module *module = sample->stack.items[0].module;
    return module && !module->user ? module : NULL;
}

static void find_caller(struct run_sample *sample)
{
    const struct run_frame *entry = NULL;
    list_each (frame, sample->stack) {
        if (!frame->module || !frame->module->user) {
            entry = frame;
        } else if (frame->user) {
            sample->caller = entry ? frame : NULL;
            sample->entry = entry;
            return;
        }
    }
}

/* A sample has no caller if it ran in a library's own thread, or in code that cannot be unwound.
   Such samples are dealt out to that library's known callers, in proportion to their time. */
void run_find_callers(struct arena *arena, struct run *run)
{
    struct calling {
        const struct run_sample *example;
        double known_s, dealt_s;
    };
    struct callings {
        struct map rows;
        LIST(struct calling) list;
    };
    struct map of_library = {0};
    list_each (sample, run->samples) {
        find_caller(sample);
        if (!sample->caller || !library_of(sample) || sample->state != STATE_RUNNING)
            continue;
        void **slot = map_at(arena, &of_library, (uintptr_t)library_of(sample));
        struct callings *callings = *slot ? *slot : (*slot = arena_new(arena, struct callings));
        struct calling *calling =
            ROW(arena, &callings->rows, callings->list, frame_key(sample->caller, BY_LINE));
        calling->example = sample;
        calling->known_s += sample->seconds;
    }
    list_each (sample, run->samples) {
        struct callings *callings = map_get(&of_library, (uintptr_t)library_of(sample));
        if (sample->caller || !callings || sample->state != STATE_RUNNING ||
            module_is_runtime(library_of(sample)))
            continue;
        struct calling *neediest = callings->list.items;
        list_each (calling, callings->list)
            if ((calling->dealt_s + sample->seconds / 2) / calling->known_s <
                (neediest->dealt_s + sample->seconds / 2) / neediest->known_s)
                neediest = calling;
        neediest->dealt_s += sample->seconds;
        sample->caller = neediest->example->caller;
        sample->entry = neediest->example->entry;
    }
}

static bool module_is_mpi(const struct run_module *module)
{
    static const char *const names[] = {
        "libmpi",  "libopen-pal", "libopen-rte", "liboshmem", "libpmix",   "libevent_", "mca_",
        "libmca_", "libucp",      "libucs",      "libuct",    "libfabric", "libcaf_"};
    for (int i = 0; module && i < COUNT_OF(names); i++)
        if (strncmp(run_module_name(module), names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

bool module_is_runtime(const struct run_module *module)
{
    static const char *const names[] = {
        "libc.",     "libc-",       "libm.",       "libm-",      "libmvec",    "libstdc++",
        "libc++",    "libgcc_s",    "libgomp",     "libomp",     "libpthread", "ld-linux",
        "libatomic", "libquadmath", "libgfortran", "linux-vdso", "[vdso]",     "libparadvise",
        "libasan",   "libtsan",     "libubsan"};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (strncmp(run_module_name(module), names[i], strlen(names[i])) == 0)
            return true;
    return module_is_mpi(module);
}

static bool module_is_driver(const struct run_module *module)
{
    static const char *const names[] = {"libcuda.", "libnvidia-", "libOpenCL.", "libgomp-plugin-",
                                        "libhsa-runtime"};
    for (int i = 0; module && i < COUNT_OF(names); i++)
        if (strncmp(run_module_name(module), names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

bool sample_in_driver(const struct run_sample *sample)
{
    list_each (frame, sample->stack)
        if (module_is_driver(frame->module))
            return true;
    return sample->entry && module_is_driver(sample->entry->module);
}

static void list_libraries(struct arena *arena, struct run *run)
{
    struct map libraries = {0}, callers = {0};
    list_each (sample, run->samples) {
        struct run_module *module = sample->stack.items[0].module;
        if (!module || sample->state != STATE_RUNNING)
            continue;
        module->run_s += sample->seconds;
        module->critical_s += sample->critical_s;
        module->parallelism +=
            (sample->parallelism - module->parallelism) * sample->seconds / module->run_s;
        if (module->user || module_is_ours(module))
            continue;
        struct run_library *library = ROW(arena, &libraries, run->libraries, (uintptr_t)module);
        library->module = module;
        if (!sample->caller)
            continue;
        struct run_caller *caller = ROW(arena, &callers, library->callers,
                                        frame_key(sample->caller, BY_LINE) ^ (uintptr_t)module);
        caller->frame = sample->caller;
        caller->entry = caller->entry ? caller->entry : sample->caller->callee;
        caller->run_s += sample->seconds;
    }
    list_sort(run->libraries, by_library_time);
    list_each (library, run->libraries)
        list_sort(library->callers, by_caller_time);
}

/* Code inlined from a system header counts for the user's function, and a nameless part of a
   library for the function that the user called. */
static struct run_frame own_frame(const struct run_sample *sample)
{
    const struct run_frame *leaf = sample->stack.items, *user = stack_user_frame(&sample->stack);
    struct run_frame frame = user->module == leaf->module ? *user : *leaf;
    if (*frame.function == '[' && sample->caller && sample->caller->callee)
        frame.function = sample->caller->callee;
    return frame;
}

static void list_functions(struct arena *arena, struct run *run)
{
    struct map rows = {0}, line_times = {0}, hottest = {0};
    list_each (sample, run->samples) {
        if (sample->state != STATE_RUNNING)
            continue;
        struct run_frame frame = own_frame(sample);
        uint64_t key = frame_key(&frame, BY_FUNCTION);
        struct run_function *function = ROW(arena, &rows, run->functions, key);
        function->name = frame.function;
        function->run_s += sample->seconds;
        function->critical_s += sample->critical_s;
        void **slot = map_at(arena, &line_times, key + frame.place.line);
        double *line_s = *slot ? *slot : (*slot = arena_new(arena, double));
        *line_s += sample->seconds;
        double **best = (double **)map_at(arena, &hottest, key);
        if (!*best || *line_s > **best) {
            *best = line_s;
            function->place = frame.place;
        }
    }
    list_sort(run->functions, by_function_time);
}

struct blaming {
    struct arena *arena;
    struct run *run;
    struct map rows, waiters;
};

static uint64_t site_key(const struct run_site *site)
{
    return frame_key(stack_user_frame(&site->stack), BY_LINE);
}

static struct run_blame *blame_for(struct blaming *blaming, const struct run_site *site,
                                   enum thread_state cause)
{
    struct run *run = blaming->run;
    uint64_t key = site_key(site) + cause;
    struct run_blame *blame = cause == STATE_LOCK
                                  ? ROW(blaming->arena, &blaming->rows, run->locks, key)
                                  : ROW(blaming->arena, &blaming->rows, run->waits, key);
    blame->frame = stack_user_frame(&site->stack);
    blame->name = site->name;
    blame->cause = cause;
    return blame;
}

static void add_waiter(struct blaming *blaming, const struct run_site *culprit,
                       const struct run_site *site, uint64_t count, double wait_s)
{
    struct run_blame *blame = blame_for(blaming, culprit, site->cause);
    /* A sum would not do: the keys of nearby lines differ by small multiples of one number. */
    const uint64_t parts[] = {site_key(culprit), site->cause, site_key(site)};
    uint64_t key = hash_bytes(parts, sizeof parts);
    struct run_waiter *waiter = ROW(blaming->arena, &blaming->waiters, blame->waiters, key);
    waiter->frame = stack_user_frame(&site->stack);
    waiter->count += count;
    waiter->wait_s += wait_s;
    blame->wait_s += wait_s;
}

static void list_waits(struct arena *arena, struct run *run)
{
    struct blaming blaming = {.arena = arena, .run = run};
    struct map blamed_s = {0};
    list_each (entry, run->sites) {
        const struct run_site *site = *entry;
        void **slot = map_at(arena, &blamed_s, site_key(site) + site->cause);
        double *seconds = *slot ? *slot : (*slot = arena_new(arena, double));
        if (run->ranks > 1 && module_is_mpi(stack_user_frame(&site->stack)->module))
            continue; /* its own threads are none of the user's business */
        if (site->blamed)
            add_waiter(&blaming, site->blamed, site, site->count, site->wait_s);
        else if (site->cause == STATE_LOCK)
            blame_for(&blaming, site, STATE_LOCK)->acquired += site->count;
        *seconds += site->blamed ? -site->wait_s : site->wait_s;
    }
    /* A wait for a lock whose holder is not known stays with the waiter's own line. */
    list_each (site, run->sites) {
        double *seconds = map_get(&blamed_s, site_key(*site) + (*site)->cause);
        if ((*site)->cause == STATE_LOCK && *seconds > 1e-9)
            add_waiter(&blaming, *site, *site, 0, *seconds);
        *seconds = 0;
    }
    list_sort(run->locks, by_blame);
    list_sort(run->waits, by_blame);
    list_each (blame, run->locks)
        list_sort(blame->waiters, by_waiting);
    list_each (blame, run->waits)
        list_sort(blame->waiters, by_waiting);
}

void run_build_tables(struct arena *arena, struct run *run)
{
    list_libraries(arena, run);
    list_functions(arena, run);
    list_waits(arena, run);
}
