/* Negative: the values are accepted, or the program is ready for their refusal. */
#include "checked.h"

static void at_least_the_minimum(pthread_attr_t *attr, size_t size)
{
    if (size < (size_t)PTHREAD_STACK_MIN)
        size = PTHREAD_STACK_MIN;
    pthread_attr_setstacksize(attr, size); /* forbid: thread- */
}

void accepted(pthread_attr_t *attr)
{
    at_least_the_minimum(attr, 4096);
    pthread_attr_setstacksize(attr, PTHREAD_STACK_MIN + 4096); /* forbid: thread- */
    pthread_attr_setguardsize(attr, 4096);                     /* forbid: thread- */
    pthread_attr_setscope(attr, PTHREAD_SCOPE_SYSTEM);         /* forbid: thread- */
}

void falls_back(pthread_attr_t *attr)
{
    if (pthread_attr_setscope(attr, PTHREAD_SCOPE_PROCESS) != 0) /* forbid: thread- */
        pthread_attr_setscope(attr, PTHREAD_SCOPE_SYSTEM);
    if (pthread_attr_setstacksize(attr, 8192) != 0) /* forbid: thread- */
        pthread_attr_setstacksize(attr, 1 << 17);
}

int has_process_scope(pthread_attr_t *attr)
{
    return pthread_attr_setscope(attr, PTHREAD_SCOPE_PROCESS) != ENOTSUP; /* forbid: thread- */
}
