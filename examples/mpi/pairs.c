/* The potential energy of a cloud of particles. Each rank takes an equal block of rows, but row i
   has i pairs, so the last rank has most of the work. -DFIXED deals the rows out in turn.

       mpicc -O2 -g pairs.c -lm -o pairs && mpirun -np 2 paradvise run -- ./pairs */
#include <math.h>
#include <mpi.h>
#include <stdio.h>

enum { PARTICLES = 30000 };

static double x[PARTICLES], y[PARTICLES];

static double row_energy(int i)
{
    double energy = 0;
    for (int j = 0; j < i; j++) {
        double dx = x[i] - x[j], dy = y[i] - y[j];
        energy -= 1 / sqrt(dx * dx + dy * dy + 1e-6); /* bottleneck: mpi-imbalance */
    }
    return energy;
}

int main(int argc, char **argv)
{
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    for (int i = 0; i < PARTICLES; i++) {
        x[i] = sqrt(i) * cos(i);
        y[i] = sqrt(i) * sin(i);
    }
    double energy = 0;
#ifdef FIXED
    for (int i = rank; i < PARTICLES; i += ranks)
#else
    for (int i = rank * PARTICLES / ranks; i < (rank + 1) * PARTICLES / ranks; i++)
#endif
        energy += row_energy(i);
    MPI_Allreduce(MPI_IN_PLACE, &energy, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        printf("%.6g\n", energy);
    MPI_Finalize();
}
