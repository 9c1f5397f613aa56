/* Stands in for TSVC's header, so that its kernels can be one file and run on random data. */
#include <math.h>
#include <stdlib.h>

#define iterations 10000
#define LEN_1D 32000
#define LEN_2D 256
#define ABS fabsf

typedef float real_t;
typedef real_t vector[LEN_1D] __attribute__((aligned(64)));
typedef real_t matrix[LEN_2D][LEN_2D] __attribute__((aligned(64)));

extern vector a, b, c, d, e, x;
extern matrix aa, bb, cc, tt;
extern real_t flat_2d_array[LEN_2D * LEN_2D] __attribute__((aligned(64)));
extern int indx[LEN_1D] __attribute__((aligned(64)));
extern real_t *__restrict__ xx, *yy;

struct args_t {
    void *__restrict__ arg_info;
};

int initialise_arrays(const char *name);
real_t calc_checksum(const char *name);
/* Each kernel calls it after every repetition, with its scalar result. */
int dummy(real_t *, real_t *, real_t *, real_t *, real_t *, matrix, matrix, matrix, real_t result);
