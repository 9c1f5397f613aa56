/* A program as it was linked against the first glibc and libgomp of x86-64, whose conditions and
   nested locks were smaller. What lies behind them must stay as it is. */
#include <pthread.h>
#include <stdio.h>
#include <string.h>

__asm__(".symver pthread_cond_init, pthread_cond_init@GLIBC_2.2.5\n"
        ".symver pthread_cond_timedwait, pthread_cond_timedwait@GLIBC_2.2.5\n"
        ".symver omp_init_nest_lock, omp_init_nest_lock@OMP_1.0\n"
        ".symver omp_set_nest_lock, omp_set_nest_lock@OMP_1.0\n"
        ".symver omp_test_nest_lock, omp_test_nest_lock@OMP_1.0");

void omp_init_nest_lock(void *), omp_set_nest_lock(void *);
int omp_test_nest_lock(void *);

int main(void)
{
    static const long zeros[5];
    static long lock[6], condition[6];
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    omp_init_nest_lock(lock);
    omp_set_nest_lock(lock);
    pthread_cond_init((pthread_cond_t *)condition, NULL);
    pthread_mutex_lock(&mutex);
    pthread_cond_timedwait((pthread_cond_t *)condition, &mutex, &(struct timespec){0});
    printf("depth %d, lock %s, condition %s\n", omp_test_nest_lock(lock),
           memcmp(lock + 1, zeros, sizeof zeros) ? "overrun" : "whole",
           memcmp(condition + 1, zeros, sizeof zeros) ? "overrun" : "whole");
}
