/* Inherited scheduling: set up in another function, and inherited on purpose. */
#include "checked.h"

static pthread_attr_t audio;

void set_up(int priority)
{
    struct sched_param param = {priority};

    CHECK(pthread_attr_init(&audio));
    CHECK(pthread_attr_setschedpolicy(&audio, SCHED_RR)); /* expect: thread-sched-ignored "'audio'" */
    CHECK(pthread_attr_setschedparam(&audio, &param));    /* forbid: thread- */
}

void start(pthread_t *id)
{
    CHECK(pthread_create(id, &audio, work, NULL)); /* forbid: thread- */
}

int inherits_by_name(pthread_t *id, int policy)
{
    pthread_attr_t attr;
    int status;

    pthread_attr_init(&attr);
    TRY(pthread_attr_setinheritsched(&attr, PTHREAD_INHERIT_SCHED));
    TRY(pthread_attr_setschedpolicy(&attr, policy)); /* expect: thread-sched-ignored "make this" */
    TRY(pthread_create(id, &attr, work, NULL));
out:
    pthread_attr_destroy(&attr);
    return status;
}

void out_of_range(pthread_t *id)
{
    struct sched_param param;
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setinheritsched(&attr, PTHREAD_EXPLICIT_SCHED);
    pthread_attr_setschedpolicy(&attr, SCHED_FIFO); /* forbid: thread- */
    param.sched_priority = 150;
    pthread_attr_setschedparam(&attr, &param); /* expect: thread-sched-ignored "150" */
    pthread_create(id, &attr, work, NULL);
}
