/* Joined at once: through macros and a heap array, a wrapper that returns the handle, and C11. */
#include "checked.h"
#include <threads.h>

struct worker {
    int first, last;
    pthread_t id;
};

void in_heap_array(int count)
{
    struct worker *workers = calloc(count, sizeof *workers);

    for (int w = 0; w < count; w++) {
        workers[w].first = 100 * w;
        CHECK(pthread_create(&workers[w].id, NULL, work, &workers[w]));
        printf("started %d\n", w);
        CHECK(pthread_join(workers[w].id, NULL)); /* expect: thread-join-in-loop */
    }
    free(workers);
}

static pthread_t spawn(void *(*routine)(void *), void *job)
{
    pthread_t id;

    CHECK(pthread_create(&id, NULL, routine, job)); /* forbid: thread- */
    return id;
}

void through_wrapper(void **jobs)
{
    while (*jobs) {
        pthread_t id = spawn(work, *jobs++);
        pthread_join(id, NULL); /* expect: thread-join-in-loop */
    }
}

int count_words(void *file);

int with_c11(char **files, int count)
{
    int total = 0;

    for (int f = 0; f < count; f++) {
        thrd_t id;
        int words;
        if (thrd_create(&id, count_words, files[f]) != thrd_success)
            return -1;
        thrd_join(id, &words); /* expect: thread-join-in-loop "'count_words'" */
        total += words;
    }
    return total;
}

struct pool {
    int size;
    pthread_t *ids;
};

int behind_a_pointer(struct pool *pool)
{
    int status = 0;

    pool->ids = malloc(pool->size * sizeof *pool->ids);
    for (int t = 0; t < pool->size; t++) {
        TRY(pthread_create(&pool->ids[t], NULL, work, pool));
        TRY(pthread_join(pool->ids[t], NULL)); /* expect: thread-join-in-loop */
    }
out:
    return status;
}
