/* Valid from C90 on. */
#include <math.h>
#include <string.h>

struct grid {
    double *cell;
    int count;
};
static int calls;

static double weight(double x)
{
    static int here;
    here++;
    return x < 0 ? -x : sqrt(x);
}

double smooth(struct grid *grid, char *name)
{
    double sum = 0, row[8];
    int i;
    memset(row, 0, sizeof row);
    for (i = 1; i < grid->count; i++)
        grid->cell[i] += weight(grid->cell[i - 1]) + row[i & 7];
#ifdef _OPENMP
#pragma omp parallel for reduction(+ : sum)
#endif
    for (i = 0; i < grid->count; i++)
        sum += grid->cell[i];
    while (*name)
        switch (*name++) {
        case 'a':
            calls++;
            break;
        default:
            continue;
        }
    return sum + calls;
}
