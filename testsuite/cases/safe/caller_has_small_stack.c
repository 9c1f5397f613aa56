// The calling thread has room for 't', but not for a copy beside it.
#include <math.h>
#include <pthread.h>
#include <stdio.h>
double y[300];
void *work(void *unused)
{
    double t[8000];
    for (int j = 0; j < 8000; j++)
        t[j] = j;
    for (int i = 0; i < 300; i++) {
        for (int j = 0; j < 1000; j++)
            t[j] = sin(i + j);
        y[i] = t[i] + t[7999 - i];
    }
    return unused;
}
int main(void)
{
    pthread_t thread;
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 100 << 10);
    pthread_create(&thread, &small, work, 0);
    pthread_join(thread, 0);
    printf("%a\n", y[299]);
}
