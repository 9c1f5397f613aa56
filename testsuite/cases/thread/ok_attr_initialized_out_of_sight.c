/* Negative: the object is initialized, though not plainly before its use. */
#include "checked.h"

void default_attributes(pthread_attr_t *attr);

void by_other_code(pthread_t *id)
{
    pthread_attr_t attr;

    default_attributes(&attr);
    pthread_create(id, &attr, work, NULL); /* forbid: thread- */
}

void from_the_running_thread(pthread_t *id)
{
    pthread_attr_t attr;

    pthread_getattr_np(pthread_self(), &attr);
    pthread_attr_setguardsize(&attr, 1 << 16); /* forbid: thread- */
    pthread_create(id, &attr, work, NULL);     /* forbid: thread- */
}

void only_when_needed(pthread_t *id, size_t stack)
{
    pthread_attr_t attr, *chosen = NULL;

    if (stack) {
        pthread_attr_init(&attr);
        chosen = &attr;
    }
    if (stack)
        pthread_attr_setstacksize(&attr, stack); /* forbid: thread- */
    pthread_create(id, chosen, work, NULL);      /* forbid: thread- */
    if (chosen)
        pthread_attr_destroy(chosen);
}

static pthread_attr_t common;

static void set_up(void)
{
    pthread_attr_init(&common);
}

void once_for_all(pthread_t *id)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, set_up);
    pthread_create(id, &common, work, NULL); /* forbid: thread- */
}

void one_for_each(pthread_t id[4])
{
    pthread_attr_t attr[4];

    for (int t = 0; t < 4; t++)
        pthread_attr_init(&attr[t]);
    for (int t = 0; t < 4; t++) {
        pthread_create(&id[t], &attr[t], work, NULL); /* forbid: thread- */
        pthread_attr_destroy(&attr[t]);
    }
}
