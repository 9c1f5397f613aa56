/* Runs each original and patched kernel on the same inputs, and names those that differ in a bit.
   All NaNs count as one, since the compiler is free to choose which payload survives. */
#include "kernels.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

ARRAYS(float);
ARRAYS(double);
ARRAYS(unsigned);
static double kept[4];

void keep(double x, double y, int index, int where)
{
    memcpy(kept, (double[]){x, y, index, where}, sizeof kept);
}

enum { AREAS = 7, POOL = 4 * LENGTH, TOTAL = POOL + 4 * LENGTH + 2 * ROWS * ROWS, DATA_SETS = 3 };
static const int lengths[AREAS] = {POOL, LENGTH, LENGTH, LENGTH, LENGTH, ROWS * ROWS, ROWS * ROWS};

/* Data set 0 has full mantissas, 1 has ties and signed zeros, and 2 adds NaNs and infinities. */
static double draw(int set)
{
    static const double special[] = {0.0, -0.0, 1, 2, -1, 0.5, 0.0, 2, NAN, INFINITY};
    return set == 0 ? 4 * drand48() - 2 : special[lrand48() % (set == 1 ? 8 : 10)];
}

static double inputs[DATA_SETS][TOTAL];

struct call {
    int n, lo, set;
    const int *starts; /* of the four arguments in the pool */
};

#define DEFINE_RUN(type, input)                                                                    \
    static void run_##type(const struct kernel *kernel, struct call call, double *results)         \
    {                                                                                              \
        static type pool[POOL];                                                                    \
        type *areas[] = {pool, type##_a, type##_b, type##_c, type##_d, *type##_grid0,              \
                         *type##_grid1};                                                           \
        const double *value = inputs[call.set];                                                    \
        for (int area = 0; area < AREAS; area++)                                                   \
            for (int i = 0; i < lengths[area]; i++, value++)                                       \
                areas[area][i] = input;                                                            \
        kernel->run(pool + call.starts[0], pool + call.starts[1], pool + call.starts[2],           \
                    pool + call.starts[3], call.lo, call.n, call.n % (ROWS - 3), &call.n);         \
        for (int area = 0; area < AREAS; area++)                                                   \
            for (int i = 0; i < lengths[area]; i++)                                                \
                *results++ = areas[area][i];                                                       \
        memcpy(results, kept, sizeof kept);                                                        \
    }
DEFINE_RUN(float, *value)
DEFINE_RUN(double, *value)
DEFINE_RUN(unsigned, isfinite(*value) ? (unsigned)(fabs(*value) * (call.set ? 1 : 1000)) : 3)

static int differs(int number, struct call call)
{
    static double before[TOTAL + 4], after[TOTAL + 4];
    char type = original[number].type;
    void (*run)(const struct kernel *, struct call, double *) =
        type == 'f' ? run_float : (type == 'd' ? run_double : run_unsigned);
    run(&original[number], call, before);
    run(&patched[number], call, after);
    for (int i = 0; i < TOTAL + 4; i++)
        if (memcmp(&before[i], &after[i], sizeof(double)) && !(isnan(before[i]) && isnan(after[i]))) {
            printf("kernel%d differs at %d with n = %d, lo = %d, data set %d: %a against %a\n", number,
                   i, call.n, call.lo, call.set, before[i], after[i]);
            return 1;
        }
    return 0;
}

int main(void)
{
    static const int sizes[] = {0, 1, 2, 3, 7, 33, 257, 589};
    static const int layouts[][4] = {{0, LENGTH, 2 * LENGTH, 3 * LENGTH},
                                     {0, 0, 0, 0},
                                     {1, 0, 2, 3},
                                     {0, 1, LENGTH, 5}};
    for (int set = 0; set < DATA_SETS; set++)
        for (int i = 0; i < TOTAL; i++)
            inputs[set][i] = draw(set);
    int failures = 0;
    for (int number = 0; original[number].run; number++) {
        int failed = 0;
        for (int size = 0; size < 8; size++)
            for (int variant = 0; variant < 2 * DATA_SETS && !failed; variant++) {
                int layout = original[number].may_overlap ? (size + variant) % 4 : 0;
                failed = differs(number, (struct call){sizes[size], variant % 2 * 3,
                                                       variant / 2, layouts[layout]});
            }
        failures += failed;
    }
    return failures != 0;
}
