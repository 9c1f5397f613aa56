/* Programs that leave a sample no room on their stacks. The first argument picks one. */
#define _GNU_SOURCE
#include "work.h"

#include <assert.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096, SPARE = 768 };

static char *guarded(size_t size)
{
    char *guard = mmap(NULL, size + PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(guard, PAGE, PROT_NONE);
    return guard + PAGE;
}

__attribute__((noinline)) static void work(void)
{
    WORK(0.06);
}

__attribute__((noinline)) static void *work_at_the_bottom(void *low)
{
    volatile char *filler = __builtin_alloca((char *)__builtin_frame_address(0) - (char *)low - SPARE);
    filler[0] = 1;
    work();
    return filler[0] ? low : NULL;
}

static void run_thread(pthread_attr_t *attributes, void *(*routine)(void *), void *argument)
{
    pthread_t thread;
    assert(pthread_create(&thread, attributes, routine, argument) == 0);
    pthread_join(thread, NULL);
}

static void supplied(void)
{
    pthread_attr_t attributes;
    char *low = guarded(8 * PAGE);
    pthread_attr_init(&attributes);
    pthread_attr_setstack(&attributes, low, 8 * PAGE);
    run_thread(&attributes, work_at_the_bottom, low);
}

/* Alone, glibc takes about 4.3 KB of the 16. */
static void *use_nearly_all(void *unused)
{
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
    volatile char filler[11000];
    filler[0] = 1;
    pthread_mutex_lock(&mutex);
    pthread_cond_timedwait(&never, &mutex, &(struct timespec){0});
    pthread_mutex_unlock(&mutex);
    work();
    return filler[0] ? unused : NULL;
}

static void full(void)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 4 * PAGE);
    run_thread(&attributes, use_nearly_all, NULL);
}

static void run_coroutine(char *low, size_t size)
{
    static ucontext_t home, task;
    getcontext(&task);
    task.uc_stack = (stack_t){.ss_sp = low, .ss_size = size};
    task.uc_link = &home;
    makecontext(&task, work, 0);
    swapcontext(&home, &task);
}

static void coroutine(void) { run_coroutine(guarded(PAGE), 1024); }

/* A coroutine cut from the thread's own stack, below a guard page. */
static void carved(void)
{
    _Alignas(PAGE) char memory[5 * PAGE];
    mprotect(memory + 4 * PAGE, PAGE, PROT_NONE);
    run_coroutine(memory, 4 * PAGE);
    mprotect(memory + 4 * PAGE, PAGE, PROT_READ | PROT_WRITE);
}

static stack_t alternate;

static void on_alternate(int number)
{
    assert((size_t)((char *)&number - (char *)alternate.ss_sp) < alternate.ss_size);
    work_at_the_bottom(alternate.ss_sp);
}

/* The program sees only its own alternate stack and mask, and its handler has that stack whole. */
static void handler(void)
{
    stack_t seen;
    struct sigaction action = {.sa_handler = on_alternate, .sa_flags = SA_ONSTACK};
    alternate = (stack_t){.ss_sp = guarded(8 * PAGE), .ss_size = 8 * PAGE};
    assert(sigaltstack(&alternate, &seen) == 0 && seen.ss_flags == SS_DISABLE && !seen.ss_sp);
    sigaction(SIGUSR1, &action, NULL);
    assert(sigaction(SIGUSR1, NULL, &action) == 0 && !sigismember(&action.sa_mask, SIGURG));
    raise(SIGUSR1);
    work();
    assert(sigaltstack(&seen, &seen) == 0 && seen.ss_sp == alternate.ss_sp);
    assert(sigaltstack(NULL, &seen) == 0 && seen.ss_flags == SS_DISABLE);
    coroutine();
}

/* An alternate stack that was a local variable of a function that has returned. */
static void dangling(void)
{
    volatile char later[8 * PAGE];
    sigaltstack(&(stack_t){.ss_sp = (void *)later, .ss_size = sizeof later}, NULL);
    for (size_t i = 0; i < sizeof later; i++)
        later[i] = 7;
    work();
    for (size_t i = 0; i < sizeof later; i++)
        assert(later[i] == 7);
}

static volatile size_t frame_size;

static void on_large_frame(int number)
{
    volatile char frame[frame_size];
    for (size_t i = frame_size; i; i -= PAGE)
        frame[i - 1] = (char)number;
    assert(frame[PAGE - 1] == number);
}

static void *raise_one(void *unused)
{
    raise(SIGUSR1);
    return unused;
}

/* Without an alternate stack, a handler that asks for one has all of its thread's stack. */
static void roomy(void)
{
    pthread_attr_t attributes;
    pthread_t thread;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_large_frame, .sa_flags = SA_ONSTACK},
              NULL);
    frame_size = 1 << 20;
    raise_one(NULL);
    work();
    pthread_attr_init(&attributes);
    for (size_t size = 1 << 20; size <= 32 << 20; size *= 2) {
        frame_size = size - (64 << 10);
        pthread_attr_setstacksize(&attributes, size);
        pthread_create(&thread, &attributes, raise_one, NULL);
        pthread_join(thread, NULL);
    }
}

static void *nothing(void *unused) { return unused; }

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
    } programs[] = {{"supplied", supplied}, {"full", full},       {"coroutine", coroutine},
                    {"carved", carved},     {"handler", handler}, {"dangling", dangling}, {"roomy", roomy}};
    for (int i = 0; argc > 2 && i < 300; i++) /* later threads have a timer with either sampler */
        run_thread(NULL, nothing, NULL);
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
        if (strcmp(argv[1], programs[i].name) == 0) {
            programs[i].run();
            puts("ok");
        }
}
