/* Negative: the handle lives on, is joined on every path that started it, or need not be. */
#include "checked.h"

void add_to_reaper(pthread_t id);
int prepare(void);

void given_away(void)
{
    pthread_t id;

    pthread_create(&id, NULL, work, NULL); /* forbid: thread- */
    add_to_reaper(id);
}

static pthread_t logger;

void start_logger(void)
{
    pthread_create(&logger, NULL, work, NULL); /* forbid: thread- */
}

void stop_logger(void)
{
    pthread_join(logger, NULL); /* forbid: thread- */
}

int cleans_up(int threaded)
{
    pthread_t first, second;
    int status, started = 0;

    TRY(prepare());
    TRY(pthread_create(&first, NULL, work, NULL)); /* forbid: thread- */
    started = 1;
    if (threaded)
        pthread_create(&second, NULL, work, NULL); /* forbid: thread- */
    status = prepare();
    if (threaded)
        pthread_join(second, NULL);
out:
    if (started)
        pthread_join(first, NULL);
    return status;
}

void remembers_in_memory(void)
{
    struct {
        pthread_t id;
        int started;
    } worker = {0};

    worker.started = !pthread_create(&worker.id, NULL, work, NULL); /* forbid: thread- */
    prepare();
    if (worker.started)
        pthread_join(worker.id, NULL);
}

void walks_a_pointer(void)
{
    pthread_t id[4];

    for (int t = 0; t < 4; t++)
        pthread_create(id + t, NULL, work, NULL); /* forbid: thread- */
    for (pthread_t *at = id; at < id + 4; at++)
        pthread_join(*at, NULL);
}

static void *for_ever(void *unused)
{
    for (;;)
        work(unused);
}

void never_ends(void)
{
    pthread_t id;

    pthread_create(&id, NULL, for_ever, NULL); /* forbid: thread- */
}

void never_returns(void)
{
    pthread_t id;

    pthread_create(&id, NULL, work, NULL); /* forbid: thread- */
    exit(prepare());
}

int main(void)
{
    pthread_t id[4];

    for (int t = 0; t < 4; t++)
        pthread_create(&id[t], NULL, work, NULL); /* forbid: thread- */
    pthread_exit(NULL);
}
