/* A program with nothing to fix: its hot loop is vectorized, and shared evenly among the cores. */
#include <stdio.h>
#include <stdlib.h>

enum { POINTS = 4096 };
static float place[POINTS], density[POINTS];

int main(int argc, char **argv)
{
    long rounds = 150 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    for (int i = 0; i < POINTS; i++)
        place[i] = (float)(i * 37 % 1000) / 100;
    for (long round = 1; round <= rounds; round++) {
        float width = (float)round / (float)rounds;
#pragma omp parallel for schedule(dynamic, 64)
        for (int i = 0; i < POINTS; i++) {
            float sum = 0;
#pragma omp simd reduction(+ : sum)
            for (int j = 0; j < POINTS; j++)
                sum += width / (width + (place[i] - place[j]) * (place[i] - place[j]));
            density[i] = sum;
        }
    }
    printf("the density at the start is %.0f\n", density[0]);
    return 0;
}
