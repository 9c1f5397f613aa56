/* Tells ThreadSanitizer how libgomp, which is not instrumented, orders its threads. */
#include <sanitizer/tsan_interface.h>

struct region {
    void (*body)(void *);
    void *data;
    char started, ended;
};

static char lock;
/* One for each barrier in turn, lest a fast thread's later work seem to come before a slow one's. */
static char barriers[16];
static _Thread_local unsigned barriers_passed;

static void run_member(void *argument)
{
    struct region *region = argument;
    __tsan_acquire(&region->started);
    barriers_passed = 0;
    region->body(region->data);
    __tsan_release(&region->ended);
}

void __real_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
    struct region region = {body, data};
    __tsan_release(&region.started);
    __real_GOMP_parallel(run_member, &region, threads, flags);
    __tsan_acquire(&region.ended);
}

void __real_GOMP_parallel_loop_nonmonotonic_dynamic(void (*)(void *), void *, unsigned, long, long,
                                                    long, long, unsigned);
void __wrap_GOMP_parallel_loop_nonmonotonic_dynamic(void (*body)(void *), void *data,
                                                    unsigned threads, long start, long end,
                                                    long step, long chunk, unsigned flags)
{
    struct region region = {body, data};
    __tsan_release(&region.started);
    __real_GOMP_parallel_loop_nonmonotonic_dynamic(run_member, &region, threads, start, end, step,
                                                   chunk, flags);
    __tsan_acquire(&region.ended);
}

#define BARRIER(name)                                                                              \
    void __real_##name(void);                                                                      \
    void __wrap_##name(void)                                                                       \
    {                                                                                              \
        char *barrier = &barriers[barriers_passed++ % sizeof barriers];                            \
        __tsan_release(barrier);                                                                   \
        __real_##name();                                                                           \
        __tsan_acquire(barrier);                                                                   \
    }
BARRIER(GOMP_barrier)
BARRIER(GOMP_loop_end)

void __real_GOMP_atomic_start(void);
void __wrap_GOMP_atomic_start(void)
{
    __real_GOMP_atomic_start();
    __tsan_acquire(&lock);
}

void __real_GOMP_atomic_end(void);
void __wrap_GOMP_atomic_end(void)
{
    __tsan_release(&lock);
    __real_GOMP_atomic_end();
}

const char *__tsan_default_suppressions(void)
{
    return "called_from_lib:libgomp.so\n";
}

const char *__tsan_default_options(void)
{
    return "halt_on_error=1 symbolize=0 die_after_fork=0 allocator_may_return_null=1";
}
