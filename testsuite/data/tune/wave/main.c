#include "blend.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 300000, STEPS = 25 };

int main(void)
{
    double *level = malloc(N * sizeof *level), *next = malloc(N * sizeof *next), sum = 0;
    time_t start = time(NULL);
    for (int i = 0; i < N; i++)
        level[i] = i % 17;
    for (int step = 0; step < STEPS; step++) {
        advance(next, level, N);
        blend(level, next, N);
    }
    for (int i = 0; i < N; i++)
        sum += level[i];
    printf("level %.15g after %ld minutes\n", sum, (long)(time(NULL) - start) / 60);
    printf("used %.0f s\n", (double)clock() / CLOCKS_PER_SEC);
}
