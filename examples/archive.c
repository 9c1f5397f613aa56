/* Compresses a log with one call into zlib, which uses one core. The search for the longest repeat
   is the program's own heaviest code, but runs only on request. Link with -lz. */
#include <stdio.h>
#include <stdlib.h>
#include <zlib.h>

enum { BLOCKS = 32, BLOCK = 1 << 17, WINDOW = 1 << 15 };
static unsigned char text[BLOCKS * BLOCK], packed[2 * BLOCKS * BLOCK];

static unsigned long pack(void)
{
#ifdef FIXED
    unsigned long total = 0;
#pragma omp parallel for reduction(+ : total) schedule(dynamic)
    for (long block = 0; block < BLOCKS; block++) {
        unsigned long size = 2 * BLOCK;
        compress(packed + 2 * block * BLOCK, &size, text + block * BLOCK, BLOCK);
        total += size;
    }
#else
    unsigned long total = sizeof packed;
    compress(packed, &total, text, sizeof text); /* bottleneck: lib-serial */
#endif
    return total;
}

static double self_likeness(void)
{
    double likeness = 0;
    for (int i = 0; i < WINDOW; i++)
        for (int j = 0; j < WINDOW; j++)
            likeness += text[i] == text[j] ? 1.0 / (1 + abs(i - j)) : 0;
    return likeness;
}

int main(int argc, char **argv)
{
    unsigned long state = 1, size = 0;
    for (unsigned long i = 0; i < sizeof text; i++) {
        state = state * 6364136223846793005 + 1;
        text[i] = "etaoin s"[state >> 61];
    }
    for (long day = argc > 1 ? strtol(argv[1], NULL, 10) : 1; day > 0; day--)
        size = pack();
    printf("the log shrinks to %.1f of its size\n", (double)size / sizeof text);
    if (argc > 2)
        printf("its likeness to itself is %g\n", self_likeness());
    return 0;
}
