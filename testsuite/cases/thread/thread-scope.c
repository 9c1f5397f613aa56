/* Prints the scope that the attribute object holds after the request. */
#include <pthread.h>
#include <stdio.h>

int main(void)
{
    pthread_attr_t attr;
    int scope;

    pthread_attr_init(&attr);
    pthread_attr_setscope(&attr, PTHREAD_SCOPE_PROCESS); /* expect: thread-scope "ENOTSUP" */
    pthread_attr_getscope(&attr, &scope);
    puts(scope == PTHREAD_SCOPE_PROCESS ? "process scope" : "system scope");
    return pthread_attr_destroy(&attr);
}
