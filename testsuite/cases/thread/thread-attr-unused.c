/* Prints whether the thread got the stack size in the attribute object. */
#include "observe.h"

int main(void)
{
    size_t size = 3 << 20;
    pthread_attr_t attr;
    pthread_t id;

    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, size);
#ifdef CURED
    pthread_create(&id, &attr, print_stack, &size);
#else
    pthread_create(&id, NULL, print_stack, &size); /* expect: thread-attr-unused "'attr'" */
#endif
    pthread_attr_destroy(&attr);
    return pthread_join(id, NULL);
}
