/* Prints whether the join waited for the thread. The detached thread never ends. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static void *work(void *unused)
{
#ifndef CURED
    pause();
#endif
    return unused;
}

int main(void)
{
    pthread_t id;

    if (pthread_create(&id, NULL, work, NULL) != 0)
        return 1;
#ifndef CURED
    pthread_detach(id);
#endif
    int status = pthread_join(id, NULL); /* expect: thread-join-detached "'id'" */
    puts(status == 0 ? "waited" : status == EINVAL ? "did not wait" : "failed");
    return 0;
}
