/* Ways to spin, and loops that look like them. */
#include <immintrin.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <unistd.h>

void work(void);

struct ring { atomic_uint head, tail, version; atomic_int lock; long data; };
struct node { struct node *_Atomic next; };
static volatile int go;
static int finished;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void *spin(void *arg)
{
    struct ring *ring = arg;
    while (!go) /* expect: share-spin-wait "'go'" */
        ;
    unsigned tail = atomic_load(&ring->tail);
    while (atomic_load_explicit(&ring->head, memory_order_acquire) == tail) /* expect: share-spin-wait "ring->head" */
        continue;
    while (pthread_mutex_trylock(&lock) != 0) /* expect: share-spin-wait */
        ;
    pthread_mutex_unlock(&lock);
    int free = 0;
    while (!atomic_compare_exchange_weak(&ring->lock, &free, 1)) /* expect: share-spin-wait */
        free = 0;
    for (int done = 0; !done;) { /* expect: share-spin-wait "'finished'" */
        pthread_mutex_lock(&lock); /* forbid: share- */
        done = finished;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

long no_spin(struct ring *ring, struct node *node)
{
    while (!go) /* forbid: share- */
        _mm_pause();
    while (!go) /* forbid: share- */
        sched_yield();
    while (!go) /* forbid: share-spin-wait */
        usleep(100);
    while (!go) /* forbid: share- */
        work();
    for (int tries = 0; tries < 100 && !go; tries++) /* forbid: share- */
        ;
    for (volatile int delay = 0; delay < 1000; delay++) /* forbid: share- */
        ;
    unsigned old = atomic_load(&ring->head);
    while (!atomic_compare_exchange_weak(&ring->head, &old, old * 2)) /* forbid: share- */
        ;
    while (node->next) /* forbid: share- */
        node = node->next;
    long data;
    do { /* forbid: share- */
        old = ring->version;
        data = ring->data;
    } while (old != ring->version); /* forbid: share- */
    return data + (node != NULL);
}

void start(pthread_t *ids, struct ring *ring)
{
    for (int t = 0; t < 2; t++)
        pthread_create(&ids[t], NULL, spin, ring);
    go = finished = 1;
}
