/* Usage: program THREAD
   One of three processes that emit the events of a UPC program. Thread 1 computes while the others
   wait at a barrier; then thread 2 computes under a lock that thread 0 wants. */
#include "gasp.h"
#include "gasp_upc.h"
#include "upc.h"

#include <assert.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

int MYTHREAD;
static gasp_context_t context;
static struct {
    atomic_int arrivals, lock, wanting;
    int64_t words[1024];
} *memory;

#define EVENT(tag, type, line, ...) gasp_event_notify(context, tag, type, "sim.upc", line, 0, __VA_ARGS__)
#define AROUND(action, tag, line, ...) \
    do { \
        EVENT(tag, GASP_START, line, __VA_ARGS__); \
        action; \
        EVENT(tag, GASP_END, line, __VA_ARGS__); \
    } while (0)

void meet(void)
{
    int goal = (memory->arrivals++ / THREADS + 1) * THREADS;
    while (memory->arrivals < goal)
        usleep(200);
}

void *upc_all_alloc(size_t blocks, size_t bytes)
{
    assert(blocks * bytes <= sizeof memory->words);
    return memory->words;
}

size_t upc_threadof(void *pointer) { return ((int64_t *)pointer - memory->words) % THREADS; }
size_t upc_addrfield(void *pointer) { return ((int64_t *)pointer - memory->words) / THREADS; }

static void barrier(int line)
{
#ifdef GASP_UPC_BARRIER
    AROUND(meet(), GASP_UPC_BARRIER, line, 0, 0);
#else
    AROUND(, GASP_UPC_NOTIFY, line, 0, 0);
    AROUND(meet(), GASP_UPC_WAIT, line, 0, 0);
#endif
}

static inline __attribute__((always_inline)) void compute(double seconds)
{
    for (clock_t end = clock() + seconds * CLOCKS_PER_SEC; clock() < end;)
        for (volatile int i = 0; i < 200000; i++) {
        }
}

__attribute__((noinline)) static void lopsided_work(void) { compute(0.4); }
__attribute__((noinline)) static void locked_work(void) { compute(0.25); }

static void take_lock(void)
{
    memory->wanting++;
    while (atomic_exchange(&memory->lock, 1))
        usleep(200);
}

static void accesses(void)
{
    void *own = &memory->words[MYTHREAD], *next = &memory->words[(MYTHREAD + 1) % THREADS];
    char local[8];
    for (int i = 0; i < 100; i++)
        AROUND(, GASP_UPC_GET, 20, 1, local, &next, (size_t)8);
    for (int i = 0; i < 10; i++)
        AROUND(, GASP_UPC_PUT, 21, 1, &next, local, (size_t)4);
    AROUND(, GASP_UPC_MEMGET, 22, local, &next, (size_t)1000);
    AROUND(, GASP_UPC_MEMCPY, 23, &own, &next, (size_t)500);
    assert(gasp_control(context, 0) != 0);
    AROUND(, GASP_UPC_GET, 24, 1, local, &next, (size_t)8);
    assert(gasp_control(context, 1) == 0);
    const int type_double = 9;
    AROUND(meet(), GASP_UPC_ALL_REDUCE, 25, &own, &next, 0, (size_t)6, (size_t)1, NULL, 0, type_double);
}

static void bad_events(void)
{
    void *own = &memory->words[MYTHREAD];
    EVENT(77777, GASP_ATOMIC, 40, 0);
    EVENT(GASP_UPC_USEREVT_START + 5, GASP_START, 41, 0);
    EVENT(GASP_UPC_MEMGET, GASP_END, 42, NULL, &own, (size_t)1);
    gasp_event_notify(context, GASP_C_FUNC, GASP_ATOMIC, NULL, 0, 0, NULL);
    gasp_event_notify(context, GASP_UPC_MEMCPY, GASP_START, NULL, 0, 0, NULL, NULL, (size_t)0);
    AROUND(, GASP_UPC_MEMCPY, 43, &own, &own, (size_t)0);
    gasp_event_notify(NULL, GASP_C_FUNC, GASP_START, NULL, 0, 0, NULL);
}

int main(int argc, char **argv)
{
    MYTHREAD = atoi(argv[1]);
    int file = open("memory", O_RDWR | O_CREAT, 0600);
    assert(ftruncate(file, sizeof *memory) == 0);
    memory = mmap(NULL, sizeof *memory, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    context = gasp_init(GASP_MODEL_UPC, &argc, &argv);
    unsigned phase = gasp_create_event(context, "exchange", "");
    assert(phase >= GASP_UPC_USEREVT_START && phase <= GASP_UPC_USEREVT_END);

    AROUND(accesses(), phase, 10, 0);
    bad_events();
    if (MYTHREAD == 1)
        AROUND(lopsided_work(), GASP_C_FUNC, 11, "lopsided_work");
    barrier(12);

    void *lock = &memory->words[7];
    while (MYTHREAD == 0 && !memory->lock)
        usleep(200);
    if (MYTHREAD != 1) {
        AROUND(take_lock(), GASP_UPC_LOCK, 13, &lock);
        while (memory->wanting < 2)
            usleep(200);
        if (MYTHREAD == 2)
            locked_work();
        AROUND(memory->lock = 0, GASP_UPC_UNLOCK, 14, &lock);
    }
    AROUND(meet(), GASP_UPC_COLLECTIVE_EXIT, 15, 0);
}
