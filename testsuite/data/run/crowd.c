/* Usage: crowd threads|processes|sites COUNT
   Makes that many of one thing, and prints "ok". */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_barrier_t all_alive;

static void *stay(void *unused)
{
    pthread_barrier_wait(&all_alive);
    return unused;
}

static int threads(int count)
{
    pthread_t ids[count];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 16);
    pthread_barrier_init(&all_alive, NULL, count);
    for (int i = 1; i < count; i++)
        if (pthread_create(&ids[i], &small, stay, NULL))
            return 77;
    stay(NULL);
    for (int i = 1; i < count; i++)
        pthread_join(ids[i], NULL);
    return 0;
}

static int processes(int count)
{
    for (int i = 1, status; i < count; i++) {
        if (fork() == 0)
            _exit(0);
        if (wait(&status) < 0 || status)
            return 1;
    }
    return 0;
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

/* Calls into a row of 70,000 equal pieces of code, each of which locks from a place of its own. */
static int sites(int count)
{
    extern char row[], row_end[];
    __asm__(".pushsection .text.row, \"ax\"\n"
            "row: .rept 70000\n push %rax; call pthread_mutex_lock@PLT; pop %rcx; ret\n .endr\n"
            "row_end: .popsection");
    for (long i = 0; i < count; i++) {
        ((int (*)(pthread_mutex_t *))(row + i * ((row_end - row) / 70000)))(&mutex);
        pthread_mutex_unlock(&mutex);
    }
    return 0;
}

int main(int argc, char **argv)
{
    int (*make)(int) = !strcmp(argv[1], "threads") ? threads
                       : !strcmp(argv[1], "sites") ? sites
                                                   : processes;
    int status = make(atoi(argv[2]));
    if (!status)
        puts("ok");
    return status;
}
