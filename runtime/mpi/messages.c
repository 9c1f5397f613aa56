/* Messages and requests. Only its completion tells whom a receive came from and how large it was,
   so its request is remembered until then, and its bytes count for the call that posted it. */
#include "runtime/mpi/adapter.h"

#include <stdlib.h>

struct pending {
    struct rank_mark mark; /* ROLE_SEND, ROLE_RECEIVE or ROLE_ARRIVE */
    struct channel channel;
    const struct call *call;
    const void *caller;
    bool persistent, active;
};

static struct handles requests_known = {.size = sizeof(struct pending)};
static struct handles messages_known = {.size = sizeof(uint64_t)};

static uint32_t next_order(void)
{
    return job.traced ? exchange_order() : 0;
}

static struct rank_mark outgoing(MPI_Comm comm, int peer, int tag, uint64_t size)
{
    struct channel channel = channel_of(comm);
    return (struct rank_mark){
        ROLE_SEND, channel_peer(channel, peer), tag, channel.context, next_order(), size};
}

static uint64_t size_in(const MPI_Status *status)
{
    int size = 0;
    PMPI_Get_count(status, MPI_BYTE, &size);
    if (size != MPI_UNDEFINED)
        return size;
    MPI_Count large = 0;
    PMPI_Get_elements_x(status, MPI_BYTE, &large);
    return large > 0 ? large : 0;
}

static struct rank_mark incoming(enum role role, struct channel channel, const MPI_Status *status,
                                 uint32_t order, uint64_t size)
{
    return (struct rank_mark){
        role, channel_peer(channel, status->MPI_SOURCE), status->MPI_TAG, channel.context, order,
        size};
}

void sent(struct exchange *x, MPI_Comm comm, int peer, int tag, uint64_t size)
{
    if (peer == MPI_PROC_NULL)
        return;
    struct rank_mark mark = outgoing(comm, peer, tag, size);
    exchange_mark(x, &mark);
    mark.role = ROLE_AWAIT_RECEIVER;
    if (job.traced)
        exchange_mark(x, &mark);
    else
        exchange_await(x, mark.role, mark.peer);
}

static void mark_incoming(struct exchange *x, enum role role, MPI_Comm comm,
                          const MPI_Status *status, uint64_t size)
{
    struct rank_mark mark = incoming(role, channel_of(comm), status, next_order(), size);
    if (status->MPI_SOURCE != MPI_PROC_NULL)
        exchange_mark(x, &mark);
}

void received(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool count_bytes)
{
    uint64_t size = size_in(status);
    mark_incoming(x, ROLE_RECEIVE, comm, status, count_bytes ? size : 0);
    x->moved += count_bytes ? 0 : size;
}

void probed(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool found)
{
    x->in_vain = !found;
    if (found)
        mark_incoming(x, ROLE_AWAIT_SENDER, comm, status, 0);
}

/* A matched probe is the receive; only the bytes are left for the call that collects them. */
void claimed(struct exchange *x, MPI_Comm comm, const MPI_Status *status, bool found,
             const MPI_Message *message)
{
    x->in_vain = !found;
    if (!found)
        return;
    uint64_t size = size_in(status);
    mark_incoming(x, ROLE_RECEIVE, comm, status, 0);
    handles_add(&messages_known, HANDLE(*message), &size);
}

void collected(struct exchange *x, uintptr_t message)
{
    uint64_t size;
    if (handles_take(&messages_known, message, &size))
        moved(x, size);
}

void moved(struct exchange *x, uint64_t size)
{
    exchange_mark(x, &(struct rank_mark){.role = ROLE_GET, .peer = NO_PEER, .bytes = size});
}

/* Sends that are over at once may all share one request, so a send replaces what was known. */
void send_posted(struct exchange *x, MPI_Comm comm, int peer, int tag, uint64_t size,
                 MPI_Request request, bool persistent)
{
    if (peer == MPI_PROC_NULL)
        return;
    struct pending pending = {
        .mark = outgoing(comm, peer, tag, size), .persistent = persistent, .active = !persistent};
    if (!persistent)
        exchange_mark(x, &pending.mark);
    if (persistent || job.traced)
        handles_set(&requests_known, HANDLE(request), &pending);
}

void receive_posted(struct exchange *x, MPI_Comm comm, int source, MPI_Request request,
                    bool persistent)
{
    if (source != MPI_PROC_NULL)
        handles_add(&requests_known, HANDLE(request),
                    &(struct pending){.mark = {.role = ROLE_RECEIVE, .order = next_order()},
                                      .channel = channel_of(comm),
                                      .call = x->call,
                                      .caller = x->caller,
                                      .persistent = persistent,
                                      .active = !persistent});
}

void meeting_posted(const struct rank_mark *arrival, MPI_Request request)
{
    handles_set(&requests_known, HANDLE(request),
                &(struct pending){.mark = *arrival, .active = true});
}

void started(struct exchange *x, int count, const MPI_Request *requests)
{
    for (int i = 0; i < count; i++) {
        struct pending pending;
        if (!handles_get(&requests_known, HANDLE(requests[i]), &pending))
            continue;
        pending.mark.order = next_order();
        pending.call = x->call;
        pending.caller = x->caller;
        pending.active = true;
        handles_set(&requests_known, HANDLE(requests[i]), &pending);
        if (pending.mark.role == ROLE_SEND)
            exchange_mark(x, &pending.mark);
    }
}

void request_forget(uintptr_t request)
{
    handles_take(&requests_known, request, NULL);
}

static bool cancelled(const MPI_Status *status)
{
    int flag = 0;
    return job.cancels && PMPI_Test_cancelled(status, &flag) == MPI_SUCCESS && flag;
}

static void completed(struct exchange *x, MPI_Request request, const MPI_Status *status)
{
    struct pending pending;
    if (request == MPI_REQUEST_NULL)
        return;
    if (!handles_take(&requests_known, HANDLE(request), &pending)) {
        exchange_await(x, ROLE_AWAIT_RECEIVER, NO_PEER);
        return;
    }
    bool counts = pending.active && !cancelled(status);
    pending.active = false;
    if (pending.persistent)
        handles_add(&requests_known, HANDLE(request), &pending);
    if (counts && pending.mark.role == ROLE_RECEIVE) {
        struct rank_mark mark =
            incoming(ROLE_RECEIVE, pending.channel, status, pending.mark.order, size_in(status));
        exchange_mark_for(x, &mark, pending.call, pending.caller);
    } else if (counts) {
        pending.mark.role = pending.mark.role == ROLE_SEND ? ROLE_AWAIT_RECEIVER : ROLE_AWAIT_GROUP;
        x->moved += pending.mark.bytes;
        exchange_mark(x, &pending.mark);
    }
}

MPI_Status *batch_open(struct batch *batch, int count, const MPI_Request *requests,
                       MPI_Status *statuses, bool ignored)
{
    MPI_Status *own = batch->few_statuses;
    batch->count = requests && count > 0 && job.started ? count : 0;
    batch->requests = batch->few_requests;
    batch->memory = NULL;
    if (batch->count > SMALL_BATCH) {
        batch->memory = own = malloc(count * (sizeof *statuses + sizeof *requests));
        batch->count = own ? count : 0;
        batch->requests = own ? (MPI_Request *)(own + count) : NULL;
    }
    for (int i = 0; i < batch->count; i++)
        batch->requests[i] = requests[i];
    batch->original = requests;
    return batch->statuses = ignored && batch->count ? own : statuses;
}

static void batch_close(struct batch *batch, int result)
{
    for (int i = 0; result != MPI_SUCCESS && i < batch->count; i++)
        if (batch->original[i] == MPI_REQUEST_NULL)
            request_forget(HANDLE(batch->requests[i]));
    if (batch->memory)
        free(batch->memory);
}

void batch_all(struct exchange *x, struct batch *batch, int result, bool done)
{
    x->in_vain = !done;
    for (int i = 0; done && result == MPI_SUCCESS && i < batch->count; i++)
        completed(x, batch->requests[i], &batch->statuses[i]);
    batch_close(batch, result);
}

void batch_some(struct exchange *x, struct batch *batch, int result, int count, const int *indices)
{
    x->in_vain = count == 0;
    for (int i = 0; i < count && batch->count; i++)
        completed(x, batch->requests[indices[i]], &batch->statuses[i]);
    batch_close(batch, result);
}
