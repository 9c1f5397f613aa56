/* Detached by a helper's attributes, by the routine itself, in another function, and in C11. */
#include "checked.h"
#include <threads.h>

static int detached_attributes(pthread_attr_t *attr)
{
    int status = pthread_attr_init(attr);

    if (status != 0)
        return status;
    return pthread_attr_setdetachstate(attr, PTHREAD_CREATE_DETACHED);
}

int whole_team(int count)
{
    pthread_t *ids = malloc(count * sizeof *ids);
    pthread_attr_t attr;
    int status;

    TRY(detached_attributes(&attr));
    for (int t = 0; t < count; t++)
        TRY(pthread_create(&ids[t], &attr, work, NULL)); /* forbid: thread- */
    for (int t = 0; t < count; t++)
        pthread_join(ids[t], NULL); /* expect: thread-join-detached "attributes" */
out:
    free(ids);
    return status;
}

static void *detach_and_work(void *job)
{
    pthread_detach(pthread_self());
    return work(job);
}

void by_itself(void)
{
    pthread_t id;

    pthread_create(&id, NULL, detach_and_work, NULL);
    pthread_join(id, NULL); /* expect: thread-join-detached "itself" */
}

static pthread_t logger;

void start_logger(void)
{
    CHECK(pthread_create(&logger, NULL, work, NULL)); /* forbid: thread- */
    CHECK(pthread_detach(logger));
}

void stop_logger(void)
{
    pthread_join(logger, NULL); /* expect: thread-join-detached "'logger'" */
}

int parse(void *text);

void with_c11(void)
{
    thrd_t id;

    thrd_create(&id, parse, NULL);
    thrd_detach(id);
    thrd_join(id, NULL); /* expect: thread-join-detached */
}

void by_an_earlier_loop(pthread_t *ids, int count)
{
    for (int t = 0; t < count; t++)
        pthread_detach(ids[t]);
    for (int t = 0; t < count; t++)
        pthread_join(ids[t], NULL); /* expect: thread-join-detached */
}
