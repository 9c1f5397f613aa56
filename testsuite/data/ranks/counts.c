/* Every kind of call, a known number of times. Each rank sends to the next. */
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>

#define CHECK(holds) ((holds) ? (void)0 : (printf("wrong at %d\n", __LINE__), (void)MPI_Abort(MPI_COMM_WORLD, 9)))
#define WORLD MPI_COMM_WORLD

static int rank, size, next, before;

static void point_to_point(void)
{
    double out[100] = {rank}, in[200];
    MPI_Request requests[40];
    MPI_Status status;
    MPI_Message message;
    int found, index;
    for (int i = 0; i < 10; i++) {
        MPI_Irecv(in, 200, MPI_DOUBLE, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, requests); /* irecv */
        MPI_Send(out, 100, MPI_DOUBLE, next, i, WORLD); /* send */
        MPI_Wait(requests, &status);
        CHECK(status.MPI_SOURCE == before && status.MPI_TAG == i && in[0] == before);
    }
    MPI_Send(out, 100, MPI_DOUBLE, MPI_PROC_NULL, 0, WORLD);
    for (int i = 0; i < 20; i++) {
        MPI_Irecv(in + i, 1, MPI_DOUBLE, before, 20, WORLD, requests + i);
        MPI_Isend(out, 1, MPI_DOUBLE, next, 20, WORLD, requests + 20 + i);
    }
    MPI_Waitall(40, requests, MPI_STATUSES_IGNORE);

    MPI_Send_init(out, 3, MPI_DOUBLE, next, 21, WORLD, requests);
    MPI_Recv_init(in, 9, MPI_DOUBLE, before, 21, WORLD, requests + 1);
    for (int i = 0; i < 4; i++) {
        MPI_Startall(2, requests);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
        MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE);
    }
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Request_free(requests);
    MPI_Request_free(requests + 1);

    MPI_Issend(out, 5, MPI_DOUBLE, next, 22, WORLD, requests);
    MPI_Issend(out, 6, MPI_DOUBLE, next, 23, WORLD, requests + 1);
    MPI_Probe(MPI_ANY_SOURCE, 22, WORLD, &status);
    MPI_Recv(in, 200, MPI_DOUBLE, status.MPI_SOURCE, 22, WORLD, MPI_STATUS_IGNORE);
    MPI_Mprobe(before, 23, WORLD, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(in, 200, MPI_DOUBLE, &message, MPI_STATUS_IGNORE);
    do
        MPI_Testall(2, requests, &found, MPI_STATUSES_IGNORE);
    while (!found);

    MPI_Irecv(in, 200, MPI_DOUBLE, before, 24, WORLD, requests);
    MPI_Cancel(requests);
    MPI_Wait(requests, MPI_STATUS_IGNORE);
}

static void collectives(void)
{
    int out[64] = {1}, in[64];
    MPI_Request request;
    for (int i = 0; i < 3; i++)
        MPI_Allreduce(out, in, 4, MPI_INT, MPI_SUM, WORLD);
    CHECK(in[0] == size);
    MPI_Bcast(out, 16, MPI_INT, 1, WORLD);
    MPI_Allgather(MPI_IN_PLACE, 0, MPI_DATATYPE_NULL, in, 2, MPI_INT, WORLD);
    MPI_Alltoall(out, 3, MPI_INT, in, 3, MPI_INT, WORLD);
    MPI_Ireduce(out, in, 5, MPI_INT, MPI_MAX, 0, WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Pcontrol(0);
    MPI_Allreduce(out, in, 4, MPI_INT, MPI_SUM, WORLD);
    MPI_Pcontrol(1);
}

static void *exchange_often(void *comm)
{
    int value = 0;
    for (int i = 0; i < 25; i++) /* the ranks are in reverse order here */
        MPI_Sendrecv_replace(&value, 1, MPI_INT, size - 1 - next, 0, size - 1 - before, 0,
                             *(MPI_Comm *)comm, MPI_STATUS_IGNORE);
    return NULL;
}

static void threads_in_other_communicators(void)
{
    MPI_Comm comms[2];
    pthread_t thread;
    MPI_Comm_split(WORLD, 0, -rank, comms);
    MPI_Comm_dup(comms[0], comms + 1);
    pthread_create(&thread, NULL, exchange_often, comms);
    exchange_often(comms + 1);
    pthread_join(thread, NULL);
    MPI_Comm_free(comms);
    MPI_Comm_free(comms + 1);
}

static void one_sided(void)
{
    int *base, out[8] = {rank}, in[2];
    MPI_Win win;
    MPI_Win_allocate(64, sizeof(int), MPI_INFO_NULL, WORLD, &base, &win);
    MPI_Win_fence(0, win);
    MPI_Put(out, 8, MPI_INT, next, 0, 8, MPI_INT, win);
    MPI_Win_fence(0, win);
    MPI_Get(in, 2, MPI_INT, before, 0, 2, MPI_INT, win);
    MPI_Win_fence(0, win);
    CHECK(base[0] == before);
    MPI_Win_free(&win);
}

int main(int argc, char **argv)
{
    int provided, stray;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size;
    before = (rank + size - 1) % size;
    point_to_point();
    collectives();
    threads_in_other_communicators();
    one_sided();
    MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &stray, MPI_STATUS_IGNORE);
    CHECK(!stray);
    MPI_Finalize();
    if (rank == 0)
        puts("all is well");
}
