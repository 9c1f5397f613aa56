/* The set is cleared and no CPU is added. Prints the error. */
#define _GNU_SOURCE
#include <pthread.h>
#include <stdio.h>
#include <string.h>

int main(void)
{
    cpu_set_t cpus;

    CPU_ZERO(&cpus);
    int status = pthread_setaffinity_np(pthread_self(), sizeof cpus, &cpus); /* expect: thread-affinity "empty" */
    puts(strerrorname_np(status));
    return 0;
}
