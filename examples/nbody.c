/* Bodies under gravity. The forces are summed on one core. The check of every triple of bodies
   looks far worse, but runs only on request. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 1500 };
static double x[BODIES], y[BODIES], pull_x[BODIES], pull_y[BODIES];

static void find_forces(void)
{
#ifdef FIXED
#pragma omp parallel for
#endif
    for (int i = 0; i < BODIES; i++) { /* bottleneck: par-loop */
        double sum_x = 0, sum_y = 0;
#pragma omp simd reduction(+ : sum_x, sum_y)
        for (int j = 0; j < BODIES; j++) {
            double dx = x[j] - x[i], dy = y[j] - y[i], soft = dx * dx + dy * dy + 0.01;
            sum_x += dx / soft;
            sum_y += dy / soft;
        }
        pull_x[i] = sum_x;
        pull_y[i] = sum_y;
    }
}

static double total_area(void)
{
    double area = 0;
    for (int i = 0; i < BODIES; i++)
        for (int j = 0; j < BODIES; j++)
            for (int k = 0; k < BODIES; k++)
                area += fabs((x[j] - x[i]) * (y[k] - y[i]) - (x[k] - x[i]) * (y[j] - y[i]));
    return area;
}

int main(int argc, char **argv)
{
    long steps = 200 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    for (int i = 0; i < BODIES; i++) {
        x[i] = sqrt(i) * cos(i);
        y[i] = sqrt(i) * sin(i);
    }
    for (long step = 0; step < steps; step++) {
        find_forces();
        for (int i = 0; i < BODIES; i++) {
            x[i] += 1e-4 * pull_x[i];
            y[i] += 1e-4 * pull_y[i];
        }
    }
    printf("body 1 is at %.4f %.4f\n", x[1], y[1]);
    if (argc > 2)
        printf("all triangles together have area %g\n", total_area());
    return 0;
}
