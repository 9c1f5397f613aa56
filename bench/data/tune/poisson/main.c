#include "solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 220;
    struct matrix *a = matrix_of_grid(side);
    double *b = malloc(a->rows * sizeof *b), *x = malloc(a->rows * sizeof *x);
    for (int load = 1; load <= 5; load++) {
        for (int i = 0; i < a->rows; i++)
            b[i] = 1 + i % (load + 2);
        printf("load %d: energy %.12e\n", load, solve(a, b, x, 400));
    }
    printf("%.2f s\n", (double)clock() / CLOCKS_PER_SEC);
}
