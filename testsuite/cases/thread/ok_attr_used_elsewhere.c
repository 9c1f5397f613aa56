/* Negative: a thread starts without attributes, but the object has its use. */
#include "checked.h"

void remember(pthread_attr_t *attr);

void for_the_second_thread(pthread_t id[2])
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 32 << 20);
    pthread_create(&id[0], NULL, work, NULL);  /* forbid: thread- */
    pthread_create(&id[1], &attr, work, NULL); /* forbid: thread- */
}

void falls_back_to_defaults(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 1 << 30);
    if (pthread_create(id, &attr, work, NULL) != 0)
        pthread_create(id, NULL, work, NULL); /* forbid: thread- */
}

void given_to_other_code(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 32 << 20);
    remember(&attr);
    pthread_create(id, NULL, work, NULL); /* forbid: thread- */
}

void made_the_default(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 32 << 20);
    pthread_setattr_default_np(&attr);
    pthread_create(id, NULL, work, NULL); /* forbid: thread- */
}

static void optionally(pthread_t *id, int deep)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 32 << 20);
    pthread_create(id, deep ? &attr : NULL, work, NULL); /* forbid: thread- */
}

void chooses_the_defaults(pthread_t *id)
{
    optionally(id, 0);
}
