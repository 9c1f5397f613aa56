/* Usage: driver REFERENCE
   Prints, for each kernel, its least time for one repetition on random data, and the largest
   relative difference of any array element or result from those in the file REFERENCE. If that file
   does not exist, it is written. kernels.def and calls.def are made from TSVC by the benchmark. */
#include "suite.h"

#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

vector a, b, c, d, e, x;
matrix aa, bb, cc, tt;
real_t flat_2d_array[LEN_2D * LEN_2D] __attribute__((aligned(64)));
int indx[LEN_1D] __attribute__((aligned(64)));
static vector behind_xx;
real_t *__restrict__ xx = behind_xx, *yy;

enum { REPETITIONS = 12, SQUARE = LEN_2D * LEN_2D, TOTAL = 7 * LEN_1D + 5 * SQUARE + 1 };
static real_t result, inputs[TOTAL], expected[TOTAL];
static const struct {
    real_t *values;
    int length;
} arrays[] = {{a, LEN_1D},   {b, LEN_1D},   {c, LEN_1D},         {d, LEN_1D},
              {e, LEN_1D},   {x, LEN_1D},   {behind_xx, LEN_1D}, {*aa, SQUARE},
              {*bb, SQUARE}, {*cc, SQUARE}, {*tt, SQUARE},       {flat_2d_array, SQUARE},
              {&result, 1},  {0}};

static FILE *reference;
static int comparing, repetition;
static double started, least, difference;
static jmp_buf enough;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* One kernel stops the program at a negative `d`. */
int initialise_arrays(const char *name)
{
    const real_t *from = inputs;
    for (int i = 0; arrays[i].values; from += arrays[i++].length)
        memcpy(arrays[i].values, from, arrays[i].length * sizeof *from);
    if (name && strcmp(name, "s481") == 0)
        for (int i = 0; i < LEN_1D; i++)
            d[i] = fabsf(d[i]);
    started = now();
    return 0;
}

real_t calc_checksum(const char *name)
{
    return name != NULL;
}

static void compare(void)
{
    difference = 0;
    for (int i = 0; arrays[i].values; i++) {
        const real_t *got = arrays[i].values;
        size_t length = arrays[i].length;
        if (!comparing)
            fwrite(got, sizeof *got, length, reference);
        else if (fread(expected, sizeof *got, length, reference) != length)
            exit(1);
        for (size_t at = 0; comparing && at < length; at++)
            if (got[at] != expected[at] && !(isnan(got[at]) && isnan(expected[at]))) {
                double apart = fabs(got[at] - expected[at]) / fmax(1, fabs(expected[at]));
                difference = isfinite(apart) ? fmax(difference, apart) : INFINITY;
            }
    }
}

static const char *running;

int dummy(real_t *p, real_t *q, real_t *r, real_t *s, real_t *t, matrix u, matrix v, matrix w,
          real_t value)
{
    least = fmin(least, now() - started);
    result = value;
    if (repetition++ == 0)
        compare();
    if (repetition == REPETITIONS)
        longjmp(enough, 1);
    return initialise_arrays(running);
}

static void run(real_t (*kernel)(struct args_t *), const char *name, void *arguments)
{
    running = name;
    repetition = 0;
    least = INFINITY;
    if (!setjmp(enough))
        kernel(&(struct args_t){arguments});
    printf("%s %g %g\n", name, least, difference);
}

#include "kernels.def"

int main(int argc, char **argv)
{
    static int ip[LEN_1D];
    int n1 = 1, n3 = 1;
    real_t s1 = 1, s2 = 2;
    comparing = (reference = fopen(argv[argc - 1], "r")) != NULL;
    reference = comparing ? reference : fopen(argv[argc - 1], "w");
    for (int i = 0; i < TOTAL; i++)
        inputs[i] = 2 * drand48() - 1;
    for (int i = 0; i < LEN_1D; i++) {
        ip[i] = i - i % 5 + (3 * i + 4) % 5;
        indx[i] = 1 + lrand48() % 4;
    }
#include "calls.def"
    return fclose(reference);
}
