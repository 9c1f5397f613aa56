/* Start routines that print what their thread was really given. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

/* `asked` points to the size that the program asked for. */
static inline void *print_stack(void *asked)
{
    pthread_attr_t own;
    size_t size;

    pthread_getattr_np(pthread_self(), &own);
    pthread_attr_getstacksize(&own, &size);
    pthread_attr_destroy(&own);
    puts(size == *(size_t *)asked ? "the stack that was asked for" : "another stack");
    return NULL;
}
