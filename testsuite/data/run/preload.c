/* A preloaded library of the user's own, which counts the locks that it sees. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <pthread.h>

static _Atomic long locks;

int pthread_mutex_lock(pthread_mutex_t *mutex)
{
    locks++;
    return ((int (*)(pthread_mutex_t *))dlsym(RTLD_NEXT, "pthread_mutex_lock"))(mutex);
}

long locks_seen(void)
{
    return locks;
}
