/* Work of a known length in CPU time, however busy the machine is. */
#include <time.h>

static inline double cpu_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* A macro, so that the samples fall on the line that uses it. */
#define WORK(seconds)                                                                              \
    for (double until = cpu_seconds() + (seconds); cpu_seconds() < until;)                         \
        for (unsigned long i = 0, hash = 1; i < 50000; i++) {                                      \
            hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15;                                       \
            __asm__ volatile("" : "+r"(hash));                                                     \
        }
