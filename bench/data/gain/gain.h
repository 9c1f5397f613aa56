/* What the programs share. The first line of each has its kind and its flags. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noipa))

/* Between 1 and 2. */
KERNEL static double *reals(long n)
{
    double *a = malloc(n * sizeof *a);
    for (long i = 0; i < n; i++)
        a[i] = 1 + (int)(i & 1023) / 1024.0;
    return a;
}

/* Between 0 and limit - 1, in no order. */
KERNEL static int *scattered(long n, int limit)
{
    int *a = malloc(n * sizeof *a);
    unsigned long x = 1;
    for (long i = 0; i < n; i++)
        a[i] = ((x = x * 6364136223846793005 + 1442695040888963407) >> 32) * limit >> 32;
    return a;
}

/* The compiler cannot know the result. */
KERNEL static int size(int n)
{
    return n;
}
