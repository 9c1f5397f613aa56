/* Planted waits and faults; the argument chooses one. Work is measured in CPU time. */
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
#define WORK(name)                                                                                 \
    __attribute__((noipa)) static void name(double ms)                                             \
    {                                                                                              \
        for (double end = cpu_ms() + ms; cpu_ms() < end;)                                          \
            for (volatile int i = 0; i < 50000; i++)                                               \
                ;                                                                                  \
    }

static double cpu_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

WORK(prepare) /* prepare */
WORK(finish)
WORK(aside)

static int rank, size, value;

static void late_sender(void)
{
    for (int i = 0; i < 4; i++) {
        if (rank == 1) {
            MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD);
            usleep(100000);
            MPI_Send(&value, 1, MPI_INT, 0, 1, WORLD); /* late send */
            MPI_Send(&value, 1, MPI_INT, 0, 2, WORLD);
        } else if (rank == 0) {
            MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
            MPI_Recv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, MPI_STATUS_IGNORE); /* idle receive */
            MPI_Recv(&value, 1, MPI_INT, 1, 2, WORLD, MPI_STATUS_IGNORE);
        }
    }
}

static void reduce_after(double ms)
{
    for (int i = 0; i < 4; i++) {
        prepare(ms);
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_SUM, WORLD); /* reduce */
    }
}

/* The path goes from a thread of rank 1 to rank 0, whose first piece of work has slack. */
static void relay(void)
{
    if (rank == 1) {
#pragma omp parallel sections num_threads(2)
        {
            usleep(20000);
#pragma omp section
            prepare(300);
        }
        MPI_Send(&value, 1, MPI_INT, 0, 0, WORLD);
    } else {
        aside(30);
        MPI_Recv(&value, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE);
        finish(150);
    }
}

static void stream(int messages, int length)
{
    static char data[1 << 16];
    prepare(60);
    for (int i = 0; i < messages; i++)
        if (rank == 0)
            MPI_Send(data, length, MPI_CHAR, 1, 0, WORLD); /* stream */
        else
            MPI_Recv(data, length, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void ring(int steps)
{
    for (int i = 0; i < steps; i++) {
        MPI_Sendrecv_replace(&value, 1, MPI_INT, (rank + 1) % size, 0, (rank + size - 1) % size, 0,
                             WORLD, MPI_STATUS_IGNORE);
        usleep(5000);
    }
}

static void broadcast(void)
{
    MPI_Barrier(WORLD);
    if (rank != 1)
        usleep(rank == 0 ? 400000 : 1500000);
    MPI_Bcast(&value, 1, MPI_INT, 0, WORLD);
    if (rank != 2)
        usleep(1100000);
}

static void sum_each(int count, int between)
{
    for (int i = 0; i < count; i++) {
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_SELF); /* each */
        for (volatile int k = 0; k < between; k++)
            continue;
    }
}

int main(int argc, char **argv)
{
    const char *mode = argv[1];
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    if (!strcmp(mode, "late"))
        late_sender();
    if (!strcmp(mode, "uneven"))
        reduce_after(rank == 1 ? 70 : 5);
    if (!strcmp(mode, "even"))
        reduce_after(30);
    if (!strcmp(mode, "relay"))
        relay();
    if (!strcmp(mode, "stream"))
        stream(atoi(argv[2]), atoi(argv[3]));
    if (!strcmp(mode, "broadcast"))
        broadcast();
    if (!strcmp(mode, "each"))
        sum_each(atoi(argv[2]), atoi(argv[3]));
    if (!strcmp(mode, "ring"))
        ring(atoi(argv[2]));
    if (!strcmp(mode, "team"))
#pragma omp parallel num_threads(2)
        prepare(200);
    MPI_Barrier(WORLD);
    if (!strcmp(mode, "abort") && rank == 1)
        MPI_Abort(WORLD, 7);
    if (!strcmp(mode, "leave") && rank == 1)
        return 0;
    MPI_Finalize();
}
