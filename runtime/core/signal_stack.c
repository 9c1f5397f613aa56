/* The stacks on which the timer's signal is taken. Its frame holds all vector registers, 3 to 12
   KB, and the stack that a thread or a coroutine runs on may have no room for that. So each timed
   thread has an alternate stack of ours, which the program does not see. A thread can have only
   one: when the program sets its own, that takes over, and is used for samples only if it is large
   enough. */
#include "runtime/core/internal.h"

#include <errno.h>
#include <signal.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

enum {
    STACK_SIZE = 256 << 10, /* the program's handlers with SA_ONSTACK run here too */
    GUARD_SIZE = 64 << 10,
    HANDLER_SIZE = 1024,
    UNTOLD_FRAME_SIZE = 4096 /* under kernels too old to tell it, or to have larger ones */
};

/* A stack outlives its thread, for the next one. */
static _Atomic uint8_t lives[MAX_THREADS];
static char *stacks[MAX_THREADS];
static _Thread_local char **own;

static long exchange_stacks(const stack_t *stack, stack_t *old)
{
    return kernel_call(SYS_sigaltstack, (long)stack, (long)old, 0, 0);
}

static char *map_stack(void)
{
    char *guard = mmap(NULL, GUARD_SIZE + STACK_SIZE, PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (guard == MAP_FAILED)
        return NULL;
    if (mprotect(guard + GUARD_SIZE, STACK_SIZE, PROT_READ | PROT_WRITE) == 0)
        return guard + GUARD_SIZE;
    munmap(guard, GUARD_SIZE + STACK_SIZE);
    return NULL;
}

static bool is_ours(const stack_t *stack)
{
    return own && *own && stack->ss_sp == *own;
}

static bool install_ours(void)
{
    if (!own) {
        int index = slot_claim(lives, MAX_THREADS);
        if (index < 0)
            return false;
        own = &stacks[index];
    }
    if (!*own)
        *own = map_stack();
    return *own && exchange_stacks(&(stack_t){.ss_sp = *own, .ss_size = STACK_SIZE}, NULL) == 0;
}

enum signal_stack signal_stack_provide(uintptr_t low, uintptr_t high)
{
    stack_t present = {0};
    if (exchange_stacks(NULL, &present) != 0)
        return SIGNAL_STACK_UNFIT;
    if (present.ss_flags & SS_DISABLE)
        return install_ours() ? SIGNAL_STACK_OURS : SIGNAL_STACK_UNFIT;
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
