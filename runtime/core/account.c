/* Where a thread's time goes. Short intervals are taken from the clock alone. For a long one the
   kernel is asked how much of it the thread really ran, so that a busy machine does not distort
   the critical path, and a program that synchronizes often does not pay a system call each time. */
#include "runtime/abi/kernel.h"
#include "runtime/core/brisk.h"

#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

enum { LONG_NS = 200000, VERY_LONG_NS = 2000000 };

void thread_read_counters(struct thread *thread, uint64_t now)
{
    struct timespec cpu = {0};
    struct rusage usage = {0};
    kernel_call(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, (long)&cpu, 0, 0);
    kernel_call(SYS_getrusage, RUSAGE_THREAD, (long)&usage, 0, 0);
    thread->cpu_ns = cpu.tv_sec * 1000000000ULL + cpu.tv_nsec;
    thread->sleeps = usage.ru_nvcsw;
    thread->read_at = now;
    thread->run_since_reading = 0;
}

/* The time queued that the thread has not yet accounted for. */
static uint64_t newly_queued(struct thread *thread)
{
    uint64_t cpu_ns, before = thread->queued_ns;
    kernel_schedstat("/proc/thread-self/schedstat", &cpu_ns, &thread->queued_ns);
    return excess(thread->queued_ns, before);
}

static void close_running(struct thread *thread, uint64_t now)
{
    uint64_t waited = brisk_close(thread, now - thread->since);
    uint64_t elapsed = now - thread->since - waited, ran = elapsed, slept = 0;
    if (now - thread->read_at < LONG_NS) {
        thread->run_since_reading += elapsed + waited;
    } else {
        uint64_t cpu_before = thread->cpu_ns + thread->run_since_reading, sleeps = thread->sleeps;
        thread_read_counters(thread, now);
        if (elapsed >= LONG_NS)
            ran = least(elapsed, excess(thread->cpu_ns, cpu_before));
        if (sleeps != thread->sleeps && !waited && elapsed - ran > LONG_NS / 2)
            slept = excess(elapsed - ran, newly_queued(thread));
        else
            thread->queued_ns += elapsed - ran;
    }
    thread->ns[RUNNING] += ran;
    thread->ns[WAIT_SLEEP] += slept;
    thread->ns[QUEUED] += elapsed - ran - slept;
    history_add(&thread->history, (struct stretch){thread->site, thread->lane, false, ran});
    history_add(&thread->history, (struct stretch){thread->site, thread->lane, true, slept});
    thread->history.ended = now;
}

static void close_waiting(struct thread *thread, uint64_t released, uint64_t now)
{
    add_open_wait(thread, thread->activity, thread->since, released, thread->ns);
    thread->ns[QUEUED] += now - released;
    if (now - thread->read_at >= LONG_NS)
        thread_read_counters(thread, now);
    if (now - thread->since >= VERY_LONG_NS)
        newly_queued(thread);
}

static void open_phase(struct thread *thread, uint64_t now, enum activity activity, uint16_t site)
{
    thread->since = now;
    uint32_t count = atomic_load_explicit(&thread->phase_count, memory_order_relaxed);
    if (count && thread->activity == activity && thread->site == site)
        return;
    thread->activity = activity;
    thread->site = site;
    thread->phases[count % THREAD_PHASES] = (struct phase){phase_moment(now), activity, site};
    atomic_store_explicit(&thread->phase_count, count + 1, memory_order_release);
}

void thread_enter(struct thread *thread, uint64_t now, enum activity activity, uint16_t site)
{
    if (now < thread->since) /* a signal handler has been here since the clock was read */
        now = thread->since;
    if (thread->activity == RUNNING)
        close_running(thread, now);
    else
        close_waiting(thread, now, now);
    open_phase(thread, now, activity, site);
}

void thread_wake(struct thread *thread, uint64_t released, uint64_t now, uint16_t site)
{
    if (now < thread->since)
        now = thread->since;
    close_waiting(thread, released < thread->since ? thread->since : least(released, now), now);
    open_phase(thread, now, RUNNING, site);
}
