/* Set too late: in each iteration, and in a helper before the clean-up. */
#include "checked.h"

void in_each_iteration(pthread_t *ids, int count)
{
    for (int t = 0; t < count; t++) {
        pthread_attr_t attr;
        cpu_set_t cpus;
        pthread_attr_init(&attr);
        pthread_create(&ids[t], &attr, work, NULL);
        CPU_ZERO(&cpus);
        CPU_SET(t, &cpus);
        pthread_attr_setaffinity_np(&attr, sizeof cpus, &cpus); /* expect: thread-attr-late "pthread_setaffinity_np" */
        pthread_attr_destroy(&attr);
    }
}

static int make_detached(pthread_attr_t *attr)
{
    return pthread_attr_setdetachstate(attr, PTHREAD_CREATE_DETACHED); /* expect: thread-attr-late "pthread_detach" */
}

int in_helper(pthread_t *id)
{
    pthread_attr_t attr;
    int status;

    if ((status = pthread_attr_init(&attr)) != 0)
        return status;
    TRY(pthread_create(id, &attr, work, NULL));
    TRY(make_detached(&attr));
out:
    pthread_attr_destroy(&attr);
    return status;
}
