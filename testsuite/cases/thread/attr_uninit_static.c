/* Nothing in the file initializes the object. All zeros pass, but ask for no guard page. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>

static pthread_attr_t worker_attr;

static void *print_guard(void *unused)
{
    pthread_attr_t own;
    size_t size;

    pthread_getattr_np(pthread_self(), &own);
    pthread_attr_getguardsize(&own, &size);
    puts(size ? "a guard page" : "no guard page");
    return unused;
}

int start(pthread_t *id)
{
    return pthread_create(id, &worker_attr, print_guard, NULL); /* expect: thread-attr-uninit */
}

int main(void)
{
    pthread_t id;

#ifdef CURED
    pthread_attr_init(&worker_attr);
#endif
    return start(&id) || pthread_join(id, NULL);
}
