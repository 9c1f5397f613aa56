/* One argument for all: a struct, a socket, two starts in a row, a local, and a buffer. */
#include "checked.h"

struct range {
    const double *values;
    int from, to;
};

void add_up(const double *values, int from, int to);
int next_socket(void);

static void *sum(void *arg)
{
    const struct range *range = arg;

    add_up(range->values, range->from, range->to);
    return NULL;
}

void struct_in_the_loop(pthread_t *ids, const double *values, int count)
{
    for (int t = 0; t < count; t++) {
        struct range range = {values, 100 * t, 100 * t + 100};
        CHECK(pthread_create(&ids[t], NULL, sum, &range)); /* expect: thread-shared-arg "'range.from'" */
    }
}

void accepted_socket(void)
{
    int socket;

    while ((socket = next_socket()) >= 0) {
        pthread_t id;
        pthread_create(&id, NULL, work, &socket); /* expect: thread-shared-arg "'work' reads" */
        pthread_detach(id);
    }
}

void two_in_a_row(const double *values)
{
    struct range range = {values, 0, 100};
    pthread_t low, high;

    pthread_create(&low, NULL, sum, &range); /* expect: thread-shared-arg */
    range.from = 100;
    range.to = 200;
    pthread_create(&high, NULL, sum, &range); /* forbid: thread- */
    pthread_join(low, NULL);
    pthread_join(high, NULL);
}

int outlived(pthread_t *id, const double *values)
{
    struct range range = {values, 0, 100};

    return pthread_create(id, NULL, sum, &range); /* expect: thread-shared-arg "gone" */
}

void log_line(const char *format, ...);

void one_name_buffer(pthread_t id[4])
{
    static char name[32];

    for (int t = 0; t < 4; t++) {
        snprintf(name, sizeof name, "part%d.dat", t);
        pthread_create(&id[t], NULL, work, name); /* expect: thread-shared-arg */
        log_line("started %d", t);
    }
}
