#include "tool/format/batches.h"

#include "tool/report/source_text.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio_ext.h>
#include <stdlib.h>

enum { MOST_THREADS = 4, FEWEST_ITEMS = 16, MOST_ITEMS = 1024, BATCHES_WANTED = 64 };

struct job {
    struct batch whole;
    void (*print)(const struct batch *batch);
    int count, batch_size;
    atomic_int taken; /* items that a thread has begun */
    int written;
    GMutex lock;
    GCond turn;
};

static void print_batch(const struct job *job, FILE *out, int first, int end)
{
    struct batch batch = {job->whole.report, job->whole.context, arena_create(), out, first, end};
    job->print(&batch);
    arena_destroy(batch.scratch);
}

/* Null if memory ran out. */
static char *text_of_batch(const struct job *job, int first, int end, size_t *size)
{
    char *text = NULL;
    FILE *memory = open_memstream(&text, size);
    if (!memory)
        return NULL;
    __fsetlocking(memory, FSETLOCKING_BYCALLER);
    print_batch(job, memory, first, end);
    if (ferror(memory) | fclose(memory))
        g_clear_pointer(&text, free);
    return text;
}

static void *work(void *shared)
{
    struct job *job = shared;
    for (int first; (first = atomic_fetch_add(&job->taken, job->batch_size)) < job->count;) {
        int end = MIN(first + job->batch_size, job->count);
        size_t size;
        char *text = text_of_batch(job, first, end, &size);
        g_mutex_lock(&job->lock);
        while (job->written != first)
            g_cond_wait(&job->turn, &job->lock);
        if (text)
            fwrite(text, 1, size, job->whole.out);
        else
            print_batch(job, job->whole.out, first, end);
        job->written = end;
        g_cond_broadcast(&job->turn);
        g_mutex_unlock(&job->lock);
        free(text);
    }
    return NULL;
}

static int usable_cpus(void)
{
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : MOST_THREADS;
}

void print_in_batches(FILE *out, struct report *report, int count,
                      void (*print)(const struct batch *batch), const void *context)
{
    sources_read_all(report);
    struct job job = {.whole = {.report = report, .context = context, .out = out},
                      .print = print,
                      .count = count,
                      .batch_size = CLAMP(count / BATCHES_WANTED, FEWEST_ITEMS, MOST_ITEMS)};
    g_mutex_init(&job.lock);
    g_cond_init(&job.turn);
    GThread *others[MOST_THREADS] = {0};
    int threads = MIN(MIN(usable_cpus(), MOST_THREADS), count / job.batch_size);
    for (int i = 1; i < threads; i++)
        others[i] = g_thread_try_new("format", work, &job, NULL);
    work(&job);
    for (int i = 1; i < threads; i++)
        if (others[i])
            g_thread_join(others[i]);
    g_cond_clear(&job.turn);
    g_mutex_clear(&job.lock);
}
