/* Negative: each loop holds a start and a join, yet something runs beside the thread. */
#include "checked.h"

void compute(int block);

void creator_works_too(int blocks)
{
    for (intptr_t b = 0; b < blocks; b++) {
        pthread_t reader;
        pthread_create(&reader, NULL, work, (void *)(b + 1)); /* forbid: thread- */
        compute(b);
        pthread_join(reader, NULL); /* forbid: thread- */
    }
}

void two_at_a_time(int pairs)
{
    for (intptr_t p = 0; p < pairs; p++) {
        pthread_t left, right;
        pthread_create(&left, NULL, work, (void *)p);  /* forbid: thread- */
        pthread_create(&right, NULL, work, (void *)p); /* forbid: thread- */
        pthread_join(right, NULL);                     /* forbid: thread- */
        pthread_join(left, NULL);                      /* forbid: thread- */
    }
}

void joins_the_one_before(void)
{
    pthread_t id[9];

    pthread_create(&id[0], NULL, work, NULL);
    for (int t = 1; t < 9; t++) {
        pthread_create(&id[t], NULL, work, NULL); /* forbid: thread- */
        pthread_join(id[t - 1], NULL);            /* forbid: thread- */
    }
    pthread_join(id[8], NULL);
}

void sliding_window(int jobs)
{
    pthread_t id[4];

    for (int j = 0; j < jobs + 4; j++) {
        if (j >= 4)
            pthread_join(id[j % 4], NULL); /* forbid: thread- */
        if (j < jobs)
            pthread_create(&id[j % 4], NULL, work, NULL); /* forbid: thread- */
    }
}

void retries_one_start(void)
{
    pthread_t id;

    for (int attempt = 0; attempt < 3; attempt++) {
        if (pthread_create(&id, NULL, work, NULL) == 0) { /* forbid: thread- */
            pthread_join(id, NULL);                       /* forbid: thread- */
            break;
        }
    }
}
