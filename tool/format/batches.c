#include "tool/format/batches.h"

#include "tool/common/workers.h"
#include "tool/report/source_text.h"

#include <glib.h>
#include <pthread.h>
#include <stdio_ext.h>
#include <stdlib.h>

enum { FEWEST_ITEMS = 16, MOST_ITEMS = 1024, BATCHES_WANTED = 64 };

struct job {
    struct batch whole;
    void (*print)(const struct batch *batch);
    int count, batch_size, written;
    pthread_mutex_t lock;
    pthread_cond_t turn;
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

static void format_and_write(struct arena *arena, int number, void *context)
{
    (void)arena;
    struct job *job = context;
    int first = number * job->batch_size, end = MIN(first + job->batch_size, job->count);
    size_t size;
    g_autofree char *text = text_of_batch(job, first, end, &size);
    pthread_mutex_lock(&job->lock);
    while (job->written != first)
        pthread_cond_wait(&job->turn, &job->lock);
    if (text)
        fwrite(text, 1, size, job->whole.out);
    else
        print_batch(job, job->whole.out, first, end);
    job->written = end;
    pthread_cond_broadcast(&job->turn);
    pthread_mutex_unlock(&job->lock);
}

void print_in_batches(FILE *out, struct report *report, int count,
                      void (*print)(const struct batch *batch), const void *context)
{
    sources_read_all(report);
    struct job job = {.whole = {.report = report, .context = context, .out = out},
                      .print = print,
                      .count = count,
                      .batch_size = CLAMP(count / BATCHES_WANTED, FEWEST_ITEMS, MOST_ITEMS),
                      .lock = PTHREAD_MUTEX_INITIALIZER,
                      .turn = PTHREAD_COND_INITIALIZER};
    workers_run(report->arena, NULL, (count + job.batch_size - 1) / job.batch_size,
                format_and_write, &job);
}
