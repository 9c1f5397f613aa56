/* Each function makes one scheduling request that is refused; main prints the errors. */
#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

static void *idle(void *unused)
{
    return unused;
}

static int above_the_range(void)
{
    struct sched_param param;

    memset(&param, 0, sizeof param);
    param.sched_priority = sched_get_priority_max(SCHED_RR) + 1;
    return pthread_setschedparam(pthread_self(), SCHED_RR, &param); /* expect: thread-sched-ignored "100" "1 to 99" */
}

static int priority_without_real_time(void)
{
    struct sched_param param = {.sched_priority = 5};

    return pthread_setschedparam(pthread_self(), SCHED_OTHER, &param); /* expect: thread-sched-ignored "SCHED_OTHER" */
}

static int priority_before_policy(void)
{
    struct sched_param param = {.sched_priority = 40};
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
    int status = pthread_attr_setschedparam(&attr, &param); /* expect: thread-sched-ignored "policy first" */
    pthread_attr_setschedpolicy(&attr, SCHED_FIFO);
    pthread_attr_destroy(&attr);
    return status;
}

static int policy_without_priority(void)
{
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attr, SCHED_FIFO); /* expect: thread-sched-ignored "no priority" */
    int status = pthread_create(&id, &attr, idle, NULL);
    return status ? status : pthread_join(id, NULL);
}

static int policy_beyond_posix(void)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    return pthread_attr_setschedpolicy(&attr, SCHED_BATCH); /* expect: thread-sched-ignored "SCHED_BATCH" */
}

int main(void)
{
    puts(strerrorname_np(above_the_range()));
    puts(strerrorname_np(priority_without_real_time()));
    puts(strerrorname_np(priority_before_policy()));
    puts(strerrorname_np(policy_without_priority()));
    puts(strerrorname_np(policy_beyond_posix()));
    return 0;
}
