/* Prints the part that each worker took. A pipe holds the workers back, as a busy machine may. */
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static int gate[2];

static void *take_part(void *arg)
{
    char byte;

    return read(gate[0], &byte, 1) == 0 ? (void *)(long)*(int *)arg : NULL;
}

int main(void)
{
    pthread_t id[3];

    if (pipe(gate) != 0)
        return 1;
#ifdef CURED
    int parts[3] = {0, 1, 2};
    for (int t = 0; t < 3; t++)
        pthread_create(&id[t], NULL, take_part, &parts[t]);
#else
    int part;
    for (int t = 0; t < 3; t++) {
        part = t;
        pthread_create(&id[t], NULL, take_part, &part); /* expect: thread-shared-arg "'part'" */
    }
#endif
    close(gate[1]);
    for (int t = 0; t < 3; t++) {
        void *taken;
        pthread_join(id[t], &taken);
        printf("%ld", (long)taken);
    }
    return 0;
}
