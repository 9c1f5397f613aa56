/* Never joined: inside the thread's own argument, overwritten, skipped by a return, and in C11. */
#include "checked.h"
#include <threads.h>

struct client {
    pthread_t id;
    int socket;
};

int next_socket(void);
void talk(int socket);

static void *serve_client(void *arg)
{
    struct client *client = arg;

    talk(client->socket);
    free(client);
    return NULL;
}

int main(void)
{
    for (;;) {
        struct client *client = malloc(sizeof *client);
        client->socket = next_socket();
        CHECK(pthread_create(&client->id, NULL, serve_client, client)); /* expect: thread-leak "never joined" */
    }
}

void one_handle_for_all(int count)
{
    pthread_t id;

    for (int t = 0; t < count; t++)
        pthread_create(&id, NULL, work, NULL); /* expect: thread-leak "overwritten" */
    pthread_join(id, NULL);
}

void copied_and_pasted(void)
{
    pthread_t reader;

    pthread_create(&reader, NULL, work, NULL); /* expect: thread-leak "overwritten" */
    pthread_create(&reader, NULL, work, NULL); /* forbid: thread- */
    pthread_join(reader, NULL);
}

int returns_early(void)
{
    pthread_t id;

    if (pthread_create(&id, NULL, work, NULL) != 0) /* expect: thread-leak "every path" */
        return -1;
    if (next_socket() < 0)
        return -1;
    return pthread_join(id, NULL);
}

int parse(void *text);

void with_c11(char **texts)
{
    thrd_t id[4];

    for (int t = 0; t < 4; t++)
        thrd_create(&id[t], parse, texts[t]); /* expect: thread-leak "thrd_detach" */
}
