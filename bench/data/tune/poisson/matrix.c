#include "solver.h"

#include <stdlib.h>

struct matrix *matrix_of_grid(int side)
{
    struct matrix *a = malloc(sizeof *a);
    int used = 0;
    a->rows = side * side;
    a->start = malloc((a->rows + 1) * sizeof *a->start);
    a->column = malloc(9 * a->rows * sizeof *a->column);
    a->value = malloc(9 * a->rows * sizeof *a->value);
    for (int row = 0; row < a->rows; row++) {
        a->start[row] = used;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++) {
                int x = row % side + dx, y = row / side + dy;
                if (x < 0 || y < 0 || x >= side || y >= side)
                    continue;
                a->column[used] = y * side + x;
                a->value[used++] = dx || dy ? -1 : 8.001;
            }
    }
    a->start[a->rows] = used;
    return a;
}

void matrix_apply(const struct matrix *a, const double *x, double *y)
{
    for (int row = 0; row < a->rows; row++) {
        double sum = 0;
        for (int k = a->start[row]; k < a->start[row + 1]; k++)
            sum += a->value[k] * x[a->column[k]];
        y[row] = sum;
    }
}
