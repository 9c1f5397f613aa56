/* Starts 300 copies of itself in quick succession, each of which naps and then takes a lock. */
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

int main(int argc, char **argv)
{
    if (argc > 1) {
        usleep(60000);
        pthread_mutex_lock(&mutex); /* counts */
        return pthread_mutex_unlock(&mutex);
    }
    for (int i = 0; i < 300; i++) {
        if (fork() == 0)
            _exit(execl(argv[0], argv[0], "copy", (char *)NULL));
        usleep(1000);
    }
    while (wait(NULL) > 0) {
    }
    return 0;
}
