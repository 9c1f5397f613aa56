/* Negative: the scheduling is explicit wherever it matters. */
#include "checked.h"

void finish_attributes(pthread_attr_t *attr);

void under_the_same_condition(pthread_t *id, int real_time)
{
    struct sched_param param = {sched_get_priority_max(SCHED_FIFO)};
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    if (real_time) {
        pthread_attr_setschedpolicy(&attr, SCHED_FIFO); /* forbid: thread- */
        pthread_attr_setschedparam(&attr, &param);      /* forbid: thread- */
    }
    if (real_time)
        pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
    if (pthread_create(id, &attr, work, NULL) == EPERM) {
        pthread_attr_setinheritsched(&attr, PTHREAD_INHERIT_SCHED); /* forbid: thread- */
        pthread_create(id, &attr, work, NULL);
    }
}

void finished_by_other_code(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setschedpolicy(&attr, SCHED_FIFO); /* forbid: thread- */
    finish_attributes(&attr);
    pthread_create(id, &attr, work, NULL);
}

void on_the_running_thread(pthread_t id)
{
    struct sched_param param = {0};

    pthread_setschedparam(id, SCHED_IDLE, &param); /* forbid: thread- */
    param.sched_priority = 99;
    pthread_setschedparam(id, SCHED_RR, &param); /* forbid: thread- */
}
