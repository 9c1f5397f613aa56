/* Negative: the threads share an address, but nothing changes under them unannounced. */
#include "checked.h"

struct pool {
    pthread_mutex_t lock;
    sem_t taken;
    int started, next, limit;
    pthread_t ids[8];
};

void process(int part);

static void *take_and_tell(void *arg)
{
    struct pool *pool = arg;
    int part = pool->next;

    sem_post(&pool->taken);
    process(part);
    return NULL;
}

void handshake(struct pool *pool)
{
    for (int t = 0; t < 8; t++) {
        pool->next = t;
        pthread_create(&pool->ids[t], NULL, take_and_tell, pool); /* forbid: thread- */
        sem_wait(&pool->taken);
    }
}

static void *read_limit(void *arg)
{
    process(((struct pool *)arg)->limit);
    return NULL;
}

void other_member(struct pool *pool)
{
    for (int t = 0; t < 8; t++) {
        pthread_create(&pool->ids[t], NULL, read_limit, pool); /* forbid: thread- */
        pool->started++;
    }
}

static void *read_locked(void *arg)
{
    struct pool *pool = arg;

    pthread_mutex_lock(&pool->lock);
    process(pool->started);
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void under_a_lock(struct pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    for (int t = 0; t < 8; t++) {
        pool->started++;
        pthread_create(&pool->ids[t], NULL, read_locked, pool); /* forbid: thread- */
    }
    pthread_mutex_unlock(&pool->lock);
}

void block_for_each(pthread_t *ids, int count)
{
    for (int t = 0; t < count; t++) {
        int *part = malloc(sizeof *part);
        *part = t;
        pthread_create(&ids[t], NULL, work, part); /* forbid: thread- */
    }
}

void joined_in_between(void)
{
    pthread_t id;
    int part = 0;

    pthread_create(&id, NULL, work, &part); /* forbid: thread- */
    pthread_join(id, NULL);
    part = 1;
    pthread_create(&id, NULL, work, &part); /* forbid: thread- */
    pthread_join(id, NULL);
}

void counts_its_threads(struct pool *pool)
{
    for (int t = 0; t < 8; t++) {
        pool->started = t + 1;
        pthread_create(&pool->ids[t], NULL, work, pool); /* forbid: thread- */
    }
}
