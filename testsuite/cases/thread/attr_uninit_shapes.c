/* Not initialized: a member, an object that a helper fills, and objects that are destroyed. */
#include "checked.h"

struct server {
    int port;
    pthread_attr_t attr;
    pthread_t id;
};

struct server *member_of_a_block(int port)
{
    struct server *server = calloc(1, sizeof *server);

    if (!server)
        return NULL;
    server->port = port;
    CHECK(pthread_create(&server->id, &server->attr, work, server)); /* expect: thread-attr-uninit */
    return server;
}

static void deep_stack(pthread_attr_t *attr)
{
    pthread_attr_setstacksize(attr, 32 << 20); /* expect: thread-attr-uninit "in 'by_helper'" */
}

void by_helper(pthread_t *id)
{
    pthread_attr_t attr;

    memset(&attr, 0, sizeof attr);
    deep_stack(&attr);
    pthread_create(id, &attr, work, NULL); /* forbid: thread- */
}

void destroyed_too_soon(pthread_t id[2])
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    pthread_create(&id[0], &attr, work, NULL); /* forbid: thread- */
    pthread_attr_destroy(&attr);
    pthread_create(&id[1], &attr, work, NULL); /* expect: thread-attr-uninit "destroyed" */
}

void destroyed_in_the_loop(pthread_t *ids, int count)
{
    pthread_attr_t attr;

    pthread_attr_init(&attr);
    for (int t = 0; t < count; t++) {
        CHECK(pthread_create(&ids[t], &attr, work, NULL)); /* expect: thread-attr-uninit "destroyed" */
        pthread_attr_destroy(&attr);
    }
}
