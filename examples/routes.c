/* Weighs a grid on every core, then counts the routes across it by recursion, on one. The search
   for shortest paths has three loops, but runs only on request. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 15, PLACES = 1000 };
static double distance[PLACES][PLACES];

static void weigh(void)
{
#pragma omp parallel for
    for (int i = 0; i < PLACES; i++)
        for (int j = 0; j < PLACES; j++)
            distance[i][j] = hypot(i - j, sin(i * j));
}

// clang-format off
static long routes(int x, int y) { return x && y ? routes(x - 1, y) + routes(x, y - 1) : 1; } /* bottleneck: run-serial */
// clang-format on

static long count_routes(int side)
{
    long left, up;
#ifdef FIXED
#pragma omp parallel sections
    {
#pragma omp section
        left = routes(side - 1, side);
#pragma omp section
        up = routes(side, side - 1);
    }
#else
    left = routes(side - 1, side);
    up = routes(side, side - 1);
#endif
    return left + up;
}

static void shortest_paths(void)
{
    for (int k = 0; k < PLACES; k++)
        for (int i = 0; i < PLACES; i++)
            for (int j = 0; j < PLACES; j++)
                distance[i][j] = fmin(distance[i][j], distance[i][k] + distance[k][j]);
}

int main(int argc, char **argv)
{
    int side = SIDE + (argc > 1 ? (int)log2(strtod(argv[1], NULL)) / 2 : 0);
    weigh();
    if (argc > 2)
        shortest_paths();
    printf("%ld routes; the first leg is %.3f\n", count_routes(side), distance[0][1]);
    return 0;
}
