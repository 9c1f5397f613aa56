/* Prints how many workers were ever alive at once. Each lingers to give the others a chance. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#ifdef CURED
enum { PATIENCE_MS = 60000 };
#else
enum { PATIENCE_MS = 20 };
#endif

static atomic_int alive, most;

static void *linger(void *unused)
{
    int now = ++alive, seen = most;

    while (now > seen && !atomic_compare_exchange_weak(&most, &seen, now))
        continue;
    for (int ms = 0; ms < PATIENCE_MS && most < 4; ms++)
        usleep(1000);
    alive--;
    return unused;
}

int main(void)
{
    pthread_t id[4];

    for (int t = 0; t < 4; t++) {
        if (pthread_create(&id[t], NULL, linger, NULL) != 0)
            return 1;
#ifdef CURED
    }
    for (int t = 0; t < 4; t++) {
#endif
        pthread_join(id[t], NULL); /* expect: thread-join-in-loop "one at a time" */
    }
    printf("at most %d at once\n", most);
    return 0;
}
