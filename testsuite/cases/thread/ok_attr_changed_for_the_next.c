/* Negative: the object changes after a start, for the sake of a later one. */
#include "checked.h"

void for_the_second_thread(pthread_t id[2])
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_create(&id[0], &attr, work, NULL);
    pthread_attr_setstacksize(&attr, 32 << 20); /* forbid: thread- */
    pthread_create(&id[1], &attr, work, NULL);
    pthread_attr_destroy(&attr);
}

void for_the_caller(pthread_t *id, pthread_attr_t *attr)
{
    pthread_create(id, attr, work, NULL);
    pthread_attr_setstacksize(attr, 32 << 20); /* forbid: thread- */
}

void for_a_second_attempt(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 1 << 30);
    while (pthread_create(id, &attr, work, NULL) == EAGAIN)
        pthread_attr_setstacksize(&attr, 1 << 20); /* forbid: thread- */
    pthread_attr_destroy(&attr);
}
