/* Settings that no thread gets: from a helper, in a static object, and beside a C11 start. */
#include "checked.h"
#include <threads.h>

static int tune(pthread_attr_t *attr, size_t stack)
{
    if (pthread_attr_init(attr) != 0)
        return -1;
    return pthread_attr_setstacksize(attr, stack);
}

int from_helper(pthread_t *ids, int count, size_t stack)
{
    pthread_attr_t attr;
    int status = 0;

    if (tune(&attr, stack) != 0)
        return -1;
    for (int t = 0; t < count; t++)
        TRY(pthread_create(&ids[t], NULL, work, NULL)); /* expect: thread-attr-unused "stack size" */
out:
    pthread_attr_destroy(&attr);
    return status;
}

static pthread_attr_t background;

void in_static(pthread_t *id)
{
    CHECK(pthread_attr_init(&background));
    CHECK(pthread_attr_setdetachstate(&background, PTHREAD_CREATE_DETACHED));
    CHECK(pthread_create(id, 0, work, NULL)); /* expect: thread-attr-unused "'background'" */
}

int parse(void *text);

void beside_c11(thrd_t *id)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 64 << 20);
    thrd_create(id, parse, NULL); /* expect: thread-attr-unused "only 'pthread_create'" */
}
