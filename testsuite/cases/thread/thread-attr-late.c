/* Prints whether the thread got the stack size in the attribute object. */
#include "observe.h"

int main(void)
{
    static size_t size = 3 << 20;
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
#ifdef CURED
    pthread_attr_setstacksize(&attr, size);
    pthread_create(&id, &attr, print_stack, &size);
#else
    pthread_create(&id, &attr, print_stack, &size);
    pthread_attr_setstacksize(&attr, size); /* expect: thread-attr-late "stack size" */
#endif
    pthread_join(id, NULL);
    return pthread_attr_destroy(&attr);
}
