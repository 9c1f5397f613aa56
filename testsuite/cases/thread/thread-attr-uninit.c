/* The attribute object holds whatever the allocator left there. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *greet(void *unused)
{
    puts("the thread ran");
    return unused;
}

int main(void)
{
    pthread_attr_t *attr = malloc(sizeof *attr);
    pthread_t id;

#ifdef CURED
    pthread_attr_init(attr);
#endif
    pthread_attr_setdetachstate(attr, PTHREAD_CREATE_JOINABLE); /* expect: thread-attr-uninit */
    if (pthread_create(&id, attr, greet, NULL) != 0)            /* forbid: thread- */
        return 1;
    return pthread_join(id, NULL);
}
