/* Every clock runs fast, and leaps a little each time that it is read, so that no interval rounds
   to 0. The date is in the past, so that a wait until some date ends early, and never late. */
#include "tool/fix/project/warp.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

enum { FACTOR = 37, NS_IN_S = 1000000000, NS_IN_US = 1000, US_IN_S = 1000000 };
enum { LEAP_NS = 13712345 };
/* Every field of the date differs. */
static const int64_t EARLIER_S = ((401 * 24 + 13) * 60 + 17) * 60 + 19;

static bool lies;
static int64_t start_ns;
static _Atomic int64_t leaps_ns;
static int (*read_clock)(clockid_t clock, struct timespec *now);

static int64_t true_ns(clockid_t clock)
{
    struct timespec now = {0};
    read_clock(clock, &now);
    return (int64_t)now.tv_sec * NS_IN_S + now.tv_nsec;
}

__attribute__((constructor)) static void begin(void)
{
    if (read_clock)
        return;
    *(void **)&read_clock = dlsym(RTLD_NEXT, "clock_gettime");
    const char *folder = getenv(WARP_FOLDER_VARIABLE);
    char program[PATH_MAX] = "";
    lies = folder && readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
           strncmp(program, folder, strlen(folder)) == 0;
    start_ns = true_ns(CLOCK_MONOTONIC);
}

static int64_t lead_ns(void)
{
    begin();
    return lies ? (true_ns(CLOCK_MONOTONIC) - start_ns) * FACTOR +
                      atomic_fetch_add(&leaps_ns, LEAP_NS)
                : 0;
}

EXPORTED int clock_gettime(clockid_t clock_id, struct timespec *tp)
{
    begin();
    int status = read_clock(clock_id, tp);
    if (status != 0 || !lies)
        return status;
    int64_t ns = (int64_t)tp->tv_sec * NS_IN_S + tp->tv_nsec;
    bool is_date = clock_id == CLOCK_REALTIME || clock_id == CLOCK_REALTIME_COARSE;
    ns += lead_ns() - (is_date ? EARLIER_S * NS_IN_S : 0);
    *tp = (struct timespec){ns / NS_IN_S, ns % NS_IN_S};
    return 0;
}

EXPORTED int timespec_get(struct timespec *ts, int base)
{
    return base == TIME_UTC && clock_gettime(CLOCK_REALTIME, ts) == 0 ? base : 0;
}

/* Under another name, since the header promises that `now` is never null, which callers ignore. */
EXPORTED int time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
int time_of_day(struct timeval *now, void *zone)
{
    struct timespec exact;
    clock_gettime(CLOCK_REALTIME, &exact);
    if (now)
        *now = (struct timeval){exact.tv_sec, exact.tv_nsec / NS_IN_US};
    return zone ? (int)syscall(SYS_gettimeofday, NULL, zone) : 0;
}

EXPORTED time_t time(time_t *timer)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    if (timer)
        *timer = now.tv_sec;
    return now.tv_sec;
}

EXPORTED clock_t clock(void)
{
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return used.tv_sec * US_IN_S + used.tv_nsec / NS_IN_US;
}

static void stretch(struct timeval *used)
{
    int64_t us = (int64_t)used->tv_sec * US_IN_S + used->tv_usec + lead_ns() / NS_IN_US;
    *used = (struct timeval){us / US_IN_S, us % US_IN_S};
}

EXPORTED int getrusage(__rusage_who_t who, struct rusage *usage)
{
    begin();
    int status = (int)syscall(SYS_getrusage, who, usage);
    if (status == 0 && lies) {
        stretch(&usage->ru_utime);
        stretch(&usage->ru_stime);
        usage->ru_maxrss *= FACTOR; /* threads need stacks */
    }
    return status;
}

EXPORTED clock_t times(struct tms *buffer)
{
    clock_t lead = lead_ns() / (NS_IN_S / sysconf(_SC_CLK_TCK)), ticks = syscall(SYS_times, buffer);
    if (buffer) {
        buffer->tms_utime += lead;
        buffer->tms_stime += lead;
    }
    return ticks + lead;
}
