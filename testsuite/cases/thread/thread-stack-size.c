/* Prints whether the thread got the stack size in the attribute object. */
#include "observe.h"

#ifdef CURED
enum { SIZE = 256 << 10 };
#else
enum { SIZE = (16 << 10) - 1 };
#endif

int main(void)
{
    size_t asked = SIZE;
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, SIZE); /* expect: thread-stack-size "16383" */
    pthread_create(&id, &attr, print_stack, &asked);
    pthread_attr_destroy(&attr);
    return pthread_join(id, NULL);
}
