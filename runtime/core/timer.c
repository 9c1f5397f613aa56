/* The sampler for machines that deny perf events, and for crowds of threads, which may each end
   before perf's first period does. Each thread has a timer on its own CPU time,
   which never interrupts a sleep. The handler only copies the registers and the top of the stack
   for the launcher to unwind. The signal is SIGURG: it is ignored by default, so one that outlives
   our handler does no harm, and SIGPROF stays the program's. */
#include "runtime/core/internal.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>

enum { TIMER_SIGNAL = SIGURG, SMALLEST_PAGE = 4096 };

/* Without a limit, the main stack is said to reach down to the heap, which then grows into it. */
static const uint64_t DEEPEST_STACK = 1ULL << 38;

static atomic_bool sampling;
static uint64_t tick_ns;
static _Thread_local bool sampled_before;
static _Thread_local uintptr_t stack_low, stack_high; /* a forked child keeps them */
static struct sigaction inherited; /* what the program believes the signal's action to be */

NEXT(sigaction);
NEXT(pthread_sigmask);
NEXT(sigprocmask);

/* The kernel reads the set before it refuses the operation. */
static bool is_readable(uintptr_t address)
{
    return kernel_call(SYS_rt_sigprocmask, -1, (long)address, 0, _NSIG / 8) == -EINVAL;
}

/* Only the thread's own stack is copied, as no other thread will unmap that meanwhile. It may still
   have guard pages, between coroutines that were cut from it. */
static size_t bytes_to_copy(uintptr_t top)
{
    uintptr_t end = top >= stack_low ? top + least(excess(stack_high, top), STACK_BYTES) : top;
    for (uintptr_t page = top & -SMALLEST_PAGE; top < end && page < end; page += SMALLEST_PAGE)
        if (!is_readable(page))
            return excess(page, top);
    return end - top;
}

static void take_sample(int number, siginfo_t *info, void *context)
{
    (void)number;
    const struct thread *thread = this_thread;
    if (!thread || !shared || info->si_code != SI_TIMER)
        return;
    int slot = slot_claim(shared->sample_lives, QUEUED_SAMPLES);
    if (slot < 0) {
        shared->lost[LOST_SAMPLES]++;
        return;
    }
    struct sample *sample = &shared->samples[slot];
    registers_read(sample->registers, context);
    sample->pid = shared->processes[this_process].pid;
    sample->tid = thread->tid;
    sample->moment = moment_now();
    sample->ns = (info->si_overrun + 1ULL) * SAMPLE_PERIOD_NS;
    if (!sampled_before && sample->ns < tick_ns) /* it stands for short threads that no tick met */
        sample->ns = tick_ns;
    sampled_before = true;
    uintptr_t top = sample->registers[STACK_POINTER];
    sample->stack_size = bytes_to_copy(top);
    bytes_copy(sample->stack, top, sample->stack_size);
    shared->sample_lives[slot] = LIFE_ENDED;
}

void timer_install(void)
{
    static atomic_bool tried;
    if (atomic_exchange(&tried, true) || REAL(sigaction)(TIMER_SIGNAL, NULL, &inherited) != 0)
        return;
    struct timespec tick;
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    tick_ns = tick.tv_nsec;
    struct sigaction action = {.sa_sigaction = take_sample,
                               .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sampling = (inherited.sa_handler == SIG_DFL || inherited.sa_handler == SIG_IGN) &&
               REAL(sigaction)(TIMER_SIGNAL, &action, NULL) == 0;
    if (!sampling && shared->timer_sampling)
        shared->timer_stopped = true;
}

static void find_stack_bounds(void)
{
    pthread_attr_t attributes;
    void *low;
    size_t size;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    if (pthread_attr_getstack(&attributes, &low, &size) == 0) {
        stack_high = (uintptr_t)low + size;
        stack_low = stack_high - least(size, DEEPEST_STACK);
    }
    pthread_attr_destroy(&attributes);
}

void timer_start(struct thread *thread, bool find_stack)
{
    if (!sampling || !(shared->timer_sampling || thread->shares_lane))
        return;
    if (find_stack)
        find_stack_bounds();
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = TIMER_SIGNAL};
    event._sigev_un._tid = thread->tid;
    thread->has_timer = timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &thread->timer) == 0;
    if (!thread->has_timer)
        return;
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, TIMER_SIGNAL);
    REAL(pthread_sigmask)(SIG_UNBLOCK, &ours, NULL);
    /* A first expiry this early gives threads shorter than the kernel's tick their chance. */
    timer_resume(thread, SAMPLE_PERIOD_NS / 100);
}

long timer_pause(struct thread *thread)
{
    struct itimerspec before = {0};
    timer_settime(thread->timer, 0, &(struct itimerspec){0}, &before);
    return before.it_value.tv_nsec;
}

void timer_resume(struct thread *thread, long ns)
{
    enum signal_stack stack = signal_stack_provide(stack_low, stack_high);
    thread->timed = stack != SIGNAL_STACK_UNFIT;
    if (!thread->timed) {
        if (shared->timer_sampling)
            shared->timer_stopped = true;
        return;
    }
    /* Some coroutines are born in a handler, on an alternate stack that is given up just after. */
    if (stack == SIGNAL_STACK_PROGRAMS || !ns)
        ns = SAMPLE_PERIOD_NS;
    timer_settime(thread->timer, 0, &(struct itimerspec){{0, SAMPLE_PERIOD_NS}, {0, ns}}, NULL);
}

static void delete_timer(struct thread *thread)
{
    if (__atomic_exchange_n(&thread->has_timer, false, __ATOMIC_SEQ_CST))
        timer_delete(thread->timer);
}

void timer_stop(struct thread *thread)
{
    delete_timer(thread);
    signal_stack_release();
}

/* A program that installs a handler of its own gets the signal to itself. */
static void give_signal_back(void)
{
    if (!atomic_exchange(&sampling, false) || !shared)
        return;
    for (int slot = 0; slot < MAX_THREADS; slot++)
        if (shared->thread_lives[slot] == LIFE_LIVE &&
            shared->threads[slot].process == this_process)
            delete_timer(&shared->threads[slot]);
    REAL(sigaction)(TIMER_SIGNAL, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    REAL(sigaction)(TIMER_SIGNAL, &inherited, NULL);
    shared->timer_stopped = true;
}

/* Ignoring the signal changes nothing that the program can see, so sampling goes on. */
static bool keeps_signal(int number, sighandler_t handler)
{
    if (number != TIMER_SIGNAL || !sampling)
        return false;
    if (handler != SIG_DFL && handler != SIG_IGN)
        give_signal_back();
    return sampling;
}

/* An alternate stack need have room for only one signal, so ours waits while a handler runs there.
 */
static int set_other_action(int number, const struct sigaction *action, struct sigaction *old)
{
    static atomic_bool blocks_ours[_NSIG];
    struct sigaction copy;
    bool adds = sampling && action && action->sa_flags & SA_ONSTACK &&
                !sigismember(&action->sa_mask, TIMER_SIGNAL);
    if (adds) {
        copy = *action;
        sigaddset(&copy.sa_mask, TIMER_SIGNAL);
    }
    int result = REAL(sigaction)(number, adds ? &copy : action, old);
    if (result == 0 && old && blocks_ours[number])
        sigdelset(&old->sa_mask, TIMER_SIGNAL);
    if (result == 0 && action)
        blocks_ours[number] = adds;
    return result;
}

EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (number != TIMER_SIGNAL)
        return set_other_action(number, action, old);
    if (!keeps_signal(number, action ? action->sa_handler : SIG_DFL))
        return REAL(sigaction)(number, action, old);
    struct sigaction before = inherited;
    if (action)
        inherited = *action;
    if (old)
        *old = before;
    return 0;
}

#define INSTALLER(name)                                                                            \
    NEXT(name);                                                                                    \
    EXPORT sighandler_t name(int number, sighandler_t handler)                                     \
    {                                                                                              \
        if (!keeps_signal(number, handler))                                                        \
            return REAL(name)(number, handler);                                                    \
        sighandler_t before = inherited.sa_handler;                                                \
        inherited.sa_handler = handler;                                                            \
        return before;                                                                             \
    }

/* None of these goes through another. In strict ISO C, signal() stands for __sysv_signal. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
INSTALLER(signal)
INSTALLER(__sysv_signal)
INSTALLER(sysv_signal)
INSTALLER(bsd_signal)
INSTALLER(ssignal)
INSTALLER(sigset)

/* If the signal were blocked, the thread would go unsampled, and sigwait() could return it. But a
   program that names it, and does not just fill a set, means to wait for it. */
static const sigset_t *without_ours(int how, const sigset_t *set, sigset_t *copy)
{
    if (sampling && set && how == SIG_BLOCK && sigismember(set, TIMER_SIGNAL) &&
        !sigismember(set, SIGRTMAX))
        give_signal_back();
    if (!sampling || !set || how == SIG_UNBLOCK)
        return set;
    *copy = *set;
    sigdelset(copy, TIMER_SIGNAL);
    return copy;
}

EXPORT int pthread_sigmask(int how, const sigset_t *set, sigset_t *old)
{
    sigset_t copy;
    return REAL(pthread_sigmask)(how, without_ours(how, set, &copy), old);
}

EXPORT int sigprocmask(int how, const sigset_t *set, sigset_t *old)
{
    sigset_t copy;
    return REAL(sigprocmask)(how, without_ours(how, set, &copy), old);
}
