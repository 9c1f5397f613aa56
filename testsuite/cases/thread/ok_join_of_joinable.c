/* Negative: something is detached, but not the thread that is joined. */
#include "checked.h"

void one_or_the_other(int wait)
{
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    if (!wait)
        pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
    pthread_create(&id, &attr, work, NULL); /* forbid: thread- */
    if (wait)
        pthread_join(id, NULL); /* forbid: thread- */
}

void handle_is_reused(void)
{
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_DETACHED);
    pthread_create(&id, &attr, work, NULL); /* forbid: thread- */
    pthread_attr_setdetachstate(&attr, PTHREAD_CREATE_JOINABLE);
    pthread_create(&id, &attr, work, NULL); /* forbid: thread- */
    pthread_join(id, NULL);                 /* forbid: thread- */
}

void all_but_the_first(void)
{
    pthread_t id[4];

    for (int t = 0; t < 4; t++)
        pthread_create(&id[t], NULL, work, NULL); /* forbid: thread- */
    pthread_detach(id[0]);
    for (int t = 1; t < 4; t++)
        pthread_join(id[t], NULL); /* forbid: thread- */
}

void the_other_half(pthread_t id[8])
{
    for (int t = 0; t < 4; t++)
        pthread_detach(id[t]);
    for (int t = 4; t < 8; t++)
        pthread_join(id[t], NULL); /* forbid: thread- */
}
