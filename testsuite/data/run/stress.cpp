/* Programs that are hard on a preloaded library. The first argument picks one. Each checks itself,
   and prints "ok". */
#include "work.h"

#include <atomic>
#include <cassert>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <mutex>
#include <pthread.h>
#include <semaphore.h>
#include <stdexcept>
#include <sys/time.h>
#include <sys/wait.h>
#include <thread>
#include <threads.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
static std::atomic<bool> stop;
static volatile sig_atomic_t signals;
static long counter;

static void count()
{
    pthread_mutex_lock(&mutex); /* counts */
    counter++;
    pthread_mutex_unlock(&mutex);
}

static void many_threads()
{
    for (int round = 0; round < 2500; round++) {
        std::thread threads[4];
        for (std::thread &thread : threads)
            thread = std::thread(count);
        for (std::thread &thread : threads)
            thread.join();
    }
    assert(counter == 10000);
}

static void forks()
{
    std::thread busy([] {
        while (!stop)
            count();
    });
    for (int round = 0; round < 30; round++) {
        pid_t child = fork();
        if (child == 0) {
            std::thread([] { WORK(0.002); }).join();
            if (round % 3 == 0)
                execl("/bin/sh", "sh", "-c", "exit 7", nullptr);
            round % 3 == 1 ? exit(7) : _exit(7);
        }
        int status;
        assert(waitpid(child, &status, 0) == child && WEXITSTATUS(status) == 7);
    }
    stop = true;
    busy.join();
}

static void load_and_throw()
{
    std::thread thrower([] {
        for (std::mutex own; !stop;)
            try {
                std::lock_guard<std::mutex> guard(own);
                std::thread().join();
            } catch (const std::exception &) {
                counter++;
            }
    });
    for (double until = cpu_seconds() + 0.15; cpu_seconds() < until;) {
        void *library = dlopen("libz.so.1", RTLD_NOW);
        assert(library && dlsym(library, "crc32") && dlclose(library) == 0);
    }
    stop = true;
    thrower.join();
}

static void unlock(void *lock)
{
    counter++;
    pthread_mutex_unlock(static_cast<pthread_mutex_t *>(lock));
}

static void *wait_for_ever(void *semaphore)
{
    if (semaphore)
        sem_wait(static_cast<sem_t *>(semaphore));
    pthread_mutex_lock(&mutex);
    pthread_cleanup_push(unlock, &mutex);
    for (;;)
        pthread_cond_wait(&condition, &mutex);
    pthread_cleanup_pop(0);
}

static void cancel()
{
    sem_t semaphore;
    sem_init(&semaphore, 0, 0);
    for (int round = 0; round < 200; round++) {
        pthread_t thread;
        void *result;
        pthread_create(&thread, nullptr, wait_for_ever, round % 2 ? &semaphore : nullptr);
        usleep(round % 3 * 100);
        pthread_cancel(thread);
        assert(pthread_join(thread, &result) == 0 && result == PTHREAD_CANCELED);
    }
    assert(counter == 100);
}

static void odd_mutexes()
{
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&mutex, &attributes);
    for (int round = 0; round < 100; round++) {
        std::thread([] { assert(pthread_mutex_lock(&mutex) == 0); }).join();
        assert(pthread_mutex_lock(&mutex) == EOWNERDEAD);
        assert(pthread_mutex_lock(&mutex) == EDEADLK);
        pthread_mutex_consistent(&mutex);
        assert(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_unlock(&mutex) == EPERM);
    }
    std::thread([] { pthread_mutex_lock(&mutex); }).join();
    assert(pthread_mutex_lock(&mutex) == EOWNERDEAD && pthread_mutex_unlock(&mutex) == 0);
    assert(pthread_mutex_lock(&mutex) == ENOTRECOVERABLE);
    assert(pthread_mutex_lock(&mutex) == ENOTRECOVERABLE);
}

static void on_signal(int)
{
    signals = signals + 1;
}

static void own_sigprof()
{
    signal(SIGPROF, on_signal);
    struct itimerval every = {{0, 10000}, {0, 10000}};
    setitimer(ITIMER_PROF, &every, nullptr);
    WORK(0.1);
    assert(signals >= 1 && signals <= 20);
}

static void own_sigurg()
{
    assert(signal(SIGURG, on_signal) == SIG_DFL);
    WORK(0.05);
    raise(SIGURG);
    assert(signals == 1);
}

static void errno_and_sleep()
{
    int lowest = open("/dev/null", O_RDONLY);
    sigset_t all;
    sigfillset(&all);
    std::thread other([&] {
        pthread_sigmask(SIG_BLOCK, &all, nullptr);
        for (int round = 0; round < 20; round++) {
            pthread_mutex_lock(&mutex);
            WORK(0.002);
            pthread_mutex_unlock(&mutex);
        }
        struct timespec now = {};
        assert(sigtimedwait(&all, nullptr, &now) == -1 && errno == EAGAIN);
    });
    for (int round = 0; round < 20; round++) {
        assert(usleep(500) == 0);
        errno = EDOM;
        count();
        WORK(0.002);
        assert(errno == EDOM);
    }
    other.join();
    assert(open("/dev/null", O_RDONLY) == lowest + 1);
}

static void c11_thread()
{
    thrd_t thread;
    thrd_create(
        &thread,
        [](void *) {
            count();
            return 5;
        },
        nullptr);
    int result;
    assert(thrd_join(thread, &result) == thrd_success && result == 5);
}

static void count_interrupts()
{
    signal(SIGINT, on_signal);
    close(creat("started", 0666));
    while (!signals)
        usleep(1000);
    usleep(200000);
    assert(signals == 1);
}

template <int how> static void die()
{
    std::thread([] { WORK(10); }).detach();
    WORK(0.12); /* dies */
    how ? (void)raise(how) : _exit(0);
}

int main(int, char **argv)
{
    static const struct {
        const char *name;
        void (*run)();
    } programs[] = {{"threads", many_threads},  {"fork", forks},
                    {"dlopen", load_and_throw}, {"cancel", cancel},
                    {"robust", odd_mutexes},    {"sigprof", own_sigprof},
                    {"sigurg", own_sigurg},     {"errno", errno_and_sleep},
                    {"c11", c11_thread},        {"interrupts", count_interrupts},
                    {"crash", die<SIGSEGV>},    {"killed", die<SIGKILL>},
                    {"_exit", die<0>}};
    for (const auto &program : programs)
        if (strcmp(program.name, argv[1]) == 0) {
            program.run();
            puts("ok");
        }
}
