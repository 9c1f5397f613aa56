/* The runtime's core, driven by real threads under ThreadSanitizer. This file stands in for the
   launcher, the sampling timer and the wrappers of a lock and a barrier. */
#include "runtime/core/internal.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>

#include <cmocka.h>

enum { WORKERS = 4, ROUNDS = 2 * THREAD_TALLIES };

void timer_install(void) {}

void timer_start(struct thread *thread, bool find_stack)
{
    (void)thread, (void)find_stack;
}

void timer_stop(struct thread *thread)
{
    (void)thread;
}

static int start_recording(void **state)
{
    (void)state;
    size_t size = sizeof *shared + MAX_EVENTS * sizeof(struct event);
    shared = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return -1;
    shared->tracing = true;
    shared->site_count = shared->text_size = 1;
    this_process = 1;
    threads_start();
    return 0;
}

static void run_workers(void *(*work)(void *))
{
    pthread_t workers[WORKERS];
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(pthread_create(&workers[i], NULL, work, NULL), 0);
    for (int i = 0; i < WORKERS; i++)
        assert_int_equal(pthread_join(workers[i], NULL), 0);
}

/* The calls counted, in the sites and in what the threads' tallies still hold. */
static uint64_t count_of(const struct call *call)
{
    uint64_t count = 0;
    for (const struct site *site = shared->sites; site < shared->sites + shared->site_count; site++)
        count += site->call == call && !site->blamed ? site->counts.count : 0;
    for (int slot = 0; shared->thread_lives[slot] != LIFE_FREE; slot++)
        for (int i = 0; i < THREAD_TALLIES; i++) {
            const struct tally *tally = &shared->threads[slot].tallies[i];
            count += tally->call == call && !tally->blamed ? tally->counts.count : 0;
        }
    return count;
}

static bool adds_up(const struct history *history)
{
    uint64_t ns = 0;
    for (uint32_t i = 0; i < history->count; i++)
        ns += history->stretches[i].ns;
    return ns == history->running_ns + history->blocked_ns;
}

/* A history that was copied while it changed would not add up. */
static void assert_histories_whole(void)
{
    for (int slot = 0; shared->thread_lives[slot] != LIFE_FREE; slot++)
        assert_true(adds_up(&shared->threads[slot].history));
}

/* Callers: there are more than a thread has tallies, so that it must evict some. */
static const char places[ROUNDS];

static const struct call traced = {.name = "traced", .listed = true};

static void *count_and_trace(void *unused)
{
    for (int i = 0; i < ROUNDS; i++) {
        uint16_t site = call_counted(this_thread, &traced, &places[i]);
        trace_event(this_thread, site, i, i, NULL);
    }
    return unused;
}

static void every_call_and_event_is_kept(void **state)
{
    (void)state;
    run_workers(count_and_trace);
    int events = 0;
    for (uint32_t i = 0; i < shared->event_count; i++)
        events += shared->sites[shared->events[i].site].call == &traced;
    assert_int_equal(events, WORKERS * ROUNDS);
    assert_int_equal(count_of(&traced), WORKERS * ROUNDS);
}

static const struct call locking = {"lock", WAIT_LOCK, false};

/* Any thread may give a hand-over while others read it, as under a lock for readers. */
static void *share_a_lock(void *unused)
{
    static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
    for (int i = 0; i < ROUNDS; i++) {
        struct wait wait;
        wait_begin_on(&wait, &locking, &places[i], &lock);
        (i % 8 ? pthread_rwlock_rdlock : pthread_rwlock_wrlock)(&lock);
        wait_end_on(&wait, &lock);
        lock_taken(this_thread, &lock, wait.site);
        handover_give(handover_for(&lock), this_thread, &lock, wait.site);
        release_lock(&lock);
        pthread_rwlock_unlock(&lock);
    }
    return unused;
}

static void hand_overs_pass_whole_histories(void **state)
{
    (void)state;
    run_workers(share_a_lock);
    assert_int_equal(count_of(&locking), WORKERS * ROUNDS);
    assert_histories_whole();
}

static const struct call meeting = {"barrier", WAIT_BARRIER, false};
static pthread_barrier_t barrier;

static void *meet(void *unused)
{
    struct handover *handover = handover_for(&barrier);
    for (int i = 0; i < ROUNDS; i++) {
        struct wait wait;
        wait_begin(&wait, &meeting, places);
        wait.parties = WORKERS;
        handover_offer(handover, this_thread, &barrier, wait.site, wait.after);
        pthread_barrier_wait(&barrier);
        wait_end(&wait, handover, &barrier);
    }
    return unused;
}

static void meetings_pass_whole_histories(void **state)
{
    (void)state;
    pthread_barrier_init(&barrier, NULL, WORKERS);
    run_workers(meet);
    assert_int_equal(count_of(&meeting), WORKERS * ROUNDS);
    assert_histories_whole();
}

static void *do_nothing(void *unused)
{
    return unused;
}

static void *start_children(void *unused)
{
    for (int i = 0; i < OWN_LANES / WORKERS; i++) {
        pthread_t child;
        if (pthread_create(&child, NULL, do_nothing, NULL) == 0)
            pthread_join(child, NULL);
    }
    return unused;
}

static int ended_threads(void)
{
    int count = 0;
    for (int slot = 0; slot < MAX_THREADS; slot++)
        count += shared->thread_lives[slot] == LIFE_ENDED;
    return count;
}

static void threads_that_start_threads_each_get_a_slot(void **state)
{
    (void)state;
    int before = ended_threads();
    run_workers(start_children);
    assert_int_equal(ended_threads() - before, WORKERS + OWN_LANES);
    assert_int_equal(shared->lost[LOST_THREADS], 0);
    assert_histories_whole();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_call_and_event_is_kept),
        cmocka_unit_test(hand_overs_pass_whole_histories),
        cmocka_unit_test(meetings_pass_whole_histories),
        cmocka_unit_test(threads_that_start_threads_each_get_a_slot)};
    return cmocka_run_group_tests(tests, start_recording, NULL);
}
