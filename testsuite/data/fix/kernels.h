/* What the functions of testsuite/tools/fix_loops.c share with compare.c. */
#ifndef KERNELS
#define KERNELS original
#endif

enum { LENGTH = 720, ROWS = 40 };

#define ARRAYS(type)                                                                               \
    type type##_a[LENGTH], type##_b[LENGTH], type##_c[LENGTH], type##_d[LENGTH],                   \
        type##_grid0[ROWS][ROWS], type##_grid1[ROWS][ROWS]
extern ARRAYS(float);
extern ARRAYS(double);
extern ARRAYS(unsigned);

/* Takes the variables that live on after the loop. */
void keep(double x, double y, int index, int where);

typedef void entry(void *a, void *b, void *c, void *d, int lo, int n, int rows, const int *count);

struct kernel {
    entry *run;
    char type; /* the first letter of its element type */
    int may_overlap;
};
extern const struct kernel original[], patched[];
