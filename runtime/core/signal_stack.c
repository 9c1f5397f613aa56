/* The stacks on which the timer's signal is taken. Its frame holds all vector registers, 3 to 12
   KB, and the stack that a thread or a coroutine runs on may have no room for that. So each timed
   thread has an alternate stack of ours, which the program does not see. A thread can have only
   one: when the program sets its own, that takes over, and is used for samples only if it is large
   enough. Until then its handlers with SA_ONSTACK come here, where alone they would have the
   thread's stack, so ours is never the smaller of the two. */
#include "runtime/core/internal.h"

#include <errno.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    LEAST_SIZE = 256 << 10,
    UNLIMITED_SIZE = 1 << 30, /* for a stack that may grow until it meets something */
    GUARD_SIZE = 64 << 10,
    HANDLER_SIZE = 1024,
    UNTOLD_FRAME_SIZE = 4096 /* under kernels too old to tell it, or to have larger ones */
};

/* A stack outlives its thread, for the next one. */
static _Atomic uint8_t lives[MAX_THREADS];
static stack_t stacks[MAX_THREADS];
static _Thread_local stack_t *own;

static long exchange_stacks(const stack_t *stack, stack_t *old)
{
    return kernel_call(SYS_sigaltstack, (long)stack, (long)old, 0, 0);
}

/* `known` is the size of the thread's own stack, or 0. */
static size_t size_needed(size_t known)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_STACK, &limit);
    size_t size = known ? known : limit.rlim_cur;
    if (limit.rlim_cur == RLIM_INFINITY && (!known || gettid() == getpid()))
        size = UNLIMITED_SIZE;
    return (size + LEAST_SIZE - 1) / LEAST_SIZE * LEAST_SIZE;
}

/* Only the pages that are touched cost memory. */
static stack_t map_stack(size_t size)
{
    char *guard = mmap(NULL, GUARD_SIZE + size, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return (stack_t){0};
    madvise(guard, GUARD_SIZE + size, MADV_NOHUGEPAGE);
    if (mprotect(guard + GUARD_SIZE, size, PROT_READ | PROT_WRITE) == 0)
        return (stack_t){.ss_sp = guard + GUARD_SIZE, .ss_size = size};
    munmap(guard, GUARD_SIZE + size);
    return (stack_t){0};
}

static bool is_ours(const stack_t *stack)
{
    return own && own->ss_sp && stack->ss_sp == own->ss_sp;
}

static bool install_ours(size_t size)
{
    if (!own) {
        int index = slot_claim(lives, MAX_THREADS);
        if (index < 0)
            return false;
        own = &stacks[index];
        if (own->ss_sp && own->ss_size < size) {
            munmap((char *)own->ss_sp - GUARD_SIZE, GUARD_SIZE + own->ss_size);
            own->ss_sp = NULL;
        }
    }
    if (!own->ss_sp)
        *own = map_stack(size);
    return own->ss_sp && exchange_stacks(own, NULL) == 0;
}

enum signal_stack signal_stack_provide(uintptr_t low, uintptr_t high)
{
    stack_t present = {0};
    if (exchange_stacks(NULL, &present) != 0)
        return SIGNAL_STACK_UNFIT;
    if (present.ss_flags & SS_DISABLE)
        return install_ours(size_needed(high - low)) ? SIGNAL_STACK_OURS : SIGNAL_STACK_UNFIT;
    if (is_ours(&present))
        return SIGNAL_STACK_OURS;
    size_t frame = getauxval(AT_MINSIGSTKSZ);
    bool has_room = present.ss_size >= (frame ? frame : UNTOLD_FRAME_SIZE) + HANDLER_SIZE;
    bool is_local = (uintptr_t)present.ss_sp - low < high - low; /* its function may return */
    return has_room && !is_local ? SIGNAL_STACK_PROGRAMS : SIGNAL_STACK_UNFIT;
}

void signal_stack_release(void)
{
    stack_t present = {0};
    if (!own || exchange_stacks(NULL, &present) != 0 ||
        (is_ours(&present) && exchange_stacks(&(stack_t){.ss_flags = SS_DISABLE}, NULL) != 0))
        return;
    lives[own - stacks] = LIFE_FREE;
    own = NULL;
}

EXPORT int sigaltstack(const stack_t *stack, stack_t *old)
{
    struct thread *thread = this_thread;
    bool timed = stack && thread && thread->has_timer;
    int saved_errno = errno;
    long left_ns = timed ? timer_pause(thread) : 0;
    long result = exchange_stacks(stack, old);
    if (result == 0 && old && is_ours(old))
        *old = (stack_t){.ss_flags = SS_DISABLE};
    if (timed)
        timer_resume(thread, left_ns);
    errno = result ? (int)-result : saved_errno;
    return result ? -1 : 0;
}
