/* The routine's buffer alone is larger than the whole stack that its thread gets. */
#include <pthread.h>
#include <stdio.h>

#ifdef CURED
enum { SIZE = 4 << 20 };
#else
enum { SIZE = 256 << 10 };
#endif

static void *fill(void *unused)
{
    volatile char line[1 << 20];

    for (int i = sizeof line - 1; i >= 0; i--)
        line[i] = 1;
    puts("filled");
    return unused;
}

int main(void)
{
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, SIZE); /* expect: thread-stack-size "'line'" */
    pthread_create(&id, &attr, fill, NULL);
    pthread_attr_destroy(&attr);
    return pthread_join(id, NULL);
}
