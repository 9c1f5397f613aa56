/* Assumptions stay open, are settled, or are contradicted by what the unit shows. */
#include <stdlib.h>

enum { N = 100000 };
double a[N], b[N];

void open_to_all(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++) /* expect: par-loop "'out'" "do not overlap" loop: .parallel == "assuming"; */
        out[i] = in[i];
}

void restricted(double *restrict out, const double *restrict in, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        out[i] = in[i];
}

static void settled(double *out, const double *in, int n)
{
    for (int i = 1; i < n; i++) /* loop: .parallel == "yes"; */
        out[i] = in[i - 1];
}

static void in_place(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        out[i] = 2 * in[i];
}

static void shifted(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++) /* forbid: par- loop: .parallel == "no"; */
        out[i] = 2 * in[i];
}

static void pass_on(double *out, const double *in, int n)
{
    shifted(out, in, n);
}

/* Recursion keeps these two from being inlined. */
static void never_inlined(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        out[i] = 2 * in[i];
    if (n > 1)
        never_inlined(out, in, n / 2);
}

static void never_inlined_shifted(double *out, const double *in, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "no"; */
        out[i] = 2 * in[i];
    if (n > 1)
        never_inlined_shifted(out, in, n / 2);
}

static void wide_enough(double *x, int rows, int columns, int stride)
{
    for (int i = 0; i < rows; i++) /* loop: .parallel == "yes"; */
        for (int j = 0; j < columns; j++)
            x[i * stride + j] += 1;
}

static void upper_half(double *x, int half, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        x[i + half] = x[i];
}

void too_narrow(double *x, int rows, int columns, int stride)
{
    for (int i = 0; i < rows; i++) /* loop: .parallel == "no"; */
        for (int j = 0; j < columns; j++)
            x[i * stride + j] += 1;
}

void callers(void)
{
    double *heap = malloc(sizeof a);
    settled(a, b, N);
    settled(b, a, N);
    settled(heap, a, N);
    in_place(a, a, N);
    pass_on(a, b, N);
    pass_on(a + 1, a, N - 1);
    never_inlined(a, heap, N);
    never_inlined_shifted(a + 1, a, N - 1);
    wide_enough(a, 100, 100, 128);
    upper_half(a, N / 2, N / 2);
    too_narrow(a, 100, 100, 99);
}

void own_function(double *x, int n, int ahead)
{
    double *y = ahead ? x + 1 : b;
    for (int i = 0; i < n; i++) /* forbid: par- */
        y[i] = 2 * x[i];
}

struct window {
    double *to, *from;
};

void open_window(struct window *window, double *buffer)
{
    window->from = buffer;
    window->to = buffer + 1;
}

void slide(struct window *window, int n)
{
    for (int i = 0; i < n; i++) /* forbid: par- */
        window->to[i] = 2 * window->from[i];
}

float **new_rows(int n)
{
    float **rows = malloc(n * sizeof *rows), *all = malloc(sizeof *all * n * n);
    for (int i = 0; i < n; i++)
        rows[i] = all + i * n;
    return rows;
}

void distinct_rows(float **rows, int n)
{
    for (int i = 0; i < n; i++) /* expect: par-loop "rows" loop: .parallel == "assuming"; */
        for (int j = 0; j < n; j++)
            rows[i][j] += 1;
}

void repeated_rows(short **rows, short *one, int n)
{
    for (int i = 0; i < n; i++)
        rows[i] = one + i / 2 * n;
    for (int i = 0; i < n; i++) /* forbid: par- */
        for (int j = 0; j < n; j++)
            rows[i][j] += 1;
}

double *const fixed_to = a + 1;
double *global_to = a + 1, *global_from = a;

void initial_values(void)
{
    for (int i = 0; i < N - 1; i++) /* forbid: par- */
        global_to[i] = 2 * global_from[i];
    for (int i = 0; i < N - 1; i++) /* forbid: par- */
        fixed_to[i] = 2 * a[i];
}
