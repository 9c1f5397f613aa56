/* Prints whether the request for SCHED_FIFO reached the kernel, which may grant or deny it. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>

static void *read_policy(void *policy)
{
    *(int *)policy = sched_getscheduler(0);
    return NULL;
}

int main(void)
{
    struct sched_param param = {.sched_priority = 1};
    pthread_attr_t attr;
    pthread_t id;
    int policy = -1;

    pthread_attr_init(&attr);
#ifdef CURED
    pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
#endif
    pthread_attr_setschedpolicy(&attr, SCHED_FIFO); /* expect: thread-sched-ignored "EXPLICIT" */
    pthread_attr_setschedparam(&attr, &param);      /* forbid: thread- */
    int status = pthread_create(&id, &attr, read_policy, &policy);
    if (status == 0)
        pthread_join(id, NULL);
    puts(status == EPERM || policy == SCHED_FIFO ? "requested" : "ignored");
    return 0;
}
