#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <threads.h>

void *serve(void *);
void complain(int);

void blind(pthread_t *t, pthread_mutex_t *m, mtx_t *c11)
{
    if (pthread_create(t, 0, serve, 0) < 0) /* expect: thread-error-check "pthread_create" */
        abort();
    long status = pthread_mutex_trylock(m); /* expect: thread-error-check "!= 0" */
    if (-1 == status)
        complain(status);
    if (0 > mtx_lock(c11)) /* expect: thread-error-check "thrd_success" */
        abort();
}

static int negated(pthread_t t) { return -pthread_join(t, 0); } /* forbid: thread-error-check */

void right(pthread_t *t, pthread_mutex_t *m, pthread_barrier_t *b, sem_t *s)
{
    if (pthread_create(t, 0, serve, 0) > 0) /* forbid: thread-error-check */
        abort();
    int status = pthread_mutex_trylock(m); /* forbid: thread-error-check */
    if (status < 0 || status == EBUSY)
        complain(status);
    if (pthread_barrier_wait(b) == -1) /* forbid: thread-error-check */
        complain(0);
    if (sem_wait(s) < 0 || negated(*t) < 0) /* forbid: thread-error-check */
        abort();
}
