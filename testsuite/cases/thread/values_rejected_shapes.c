/* Refused values behind a macro and a helper: a size in kilobytes, and half of the minimum. */
#include "checked.h"

static void configure(pthread_attr_t *attr, size_t kilobytes, int scope)
{
    CHECK(pthread_attr_setstacksize(attr, kilobytes)); /* expect: thread-stack-size "512" "always fails" */
    CHECK(pthread_attr_setscope(attr, scope));         /* expect: thread-scope "always fails" */
}

void light_threads(pthread_attr_t *attr)
{
    configure(attr, 512, PTHREAD_SCOPE_PROCESS);
}

void half_the_minimum(pthread_attr_t *attr)
{
    pthread_attr_setstacksize(attr, PTHREAD_STACK_MIN / 2); /* expect: thread-stack-size "8192" */
}

void own_stack(pthread_attr_t *attr)
{
    static _Alignas(4096) char stack[8192];

    pthread_attr_setstack(attr, stack, sizeof stack); /* expect: thread-stack-size */
}
