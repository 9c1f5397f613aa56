/* Starts short threads one after another in 1 GiB of address space, and prints how that ends. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/resource.h>

static sem_t answered;

static void *answer(void *unused)
{
    sem_post(&answered);
    return unused;
}

int main(void)
{
    pthread_attr_t attr;
    int status = 0;

    setrlimit(RLIMIT_AS, &(struct rlimit){1 << 30, 1 << 30});
    sem_init(&answered, 0, 0);
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 8 << 20);
    for (int request = 0; request < 200; request++) {
        pthread_t id;
        status = pthread_create(&id, &attr, answer, NULL); /* expect: thread-leak "EAGAIN" */
        if (status != 0)
            break;
        sem_wait(&answered);
#ifdef CURED
        pthread_join(id, NULL);
#endif
    }
    puts(status == 0 ? "all answered" : status == EAGAIN ? "out of threads" : "failed");
    return 0;
}
