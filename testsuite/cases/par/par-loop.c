/* Advice goes to the outermost loop that repays a team, and to no other. */
#include <math.h>
#include <pthread.h>

enum { N = 1000 };
double a[N][N], b[N][N], small[16];

void outermost_only(void)
{
    int i, j;
    double t;
    for (i = 0; i < N; i++)     /* expect: par-loop "#pragma omp parallel for private(j, t)" */
        for (j = 0; j < N; j++) { /* forbid: par- loop: .parallel == "yes"; */
            t = b[i][j];
            a[i][j] = t * t;
        }
}

void inside_a_time_loop(int steps)
{
    for (int t = 0; t < steps; t++) /* forbid: par- */
        for (int i = 0; i < N; i++) /* expect: par-loop */
            for (int j = 1; j < N; j++)
                a[i][j] = sqrt(a[i][j] + a[i][j - 1]);
}

void triangle(void)
{
    for (int i = 0; i < N; i++) /* expect: par-loop "schedule(dynamic, 8)" */
        for (int j = 0; j < i; j++)
            a[i][j] = b[j][i];
}

void too_few_outside(double (*restrict planes)[N][N])
{
    for (int p = 0; p < 2; p++)     /* forbid: par- */
        for (int i = 0; i < N; i++) /* expect: par-loop */
            for (int j = 0; j < N; j++)
                planes[p][i][j] *= 2;
}

void too_small(void)
{
    for (int i = 0; i < 16; i++) /* forbid: par- loop: .parallel == "yes"; */
        small[i] *= 2;
}

static void always_short(double *x, int n)
{
    for (int i = 0; i < n; i++) /* forbid: par- */
        x[i] *= 2;
}

void call_short(void)
{
    always_short(small, 16);
}

static void scale_row(double *row, int n)
{
    for (int j = 0; j < n; j++) /* forbid: par- */
        row[j] = exp(row[j]);
}

void scale_rows(void)
{
    for (int i = 0; i < N; i++) /* expect: par-loop */
        scale_row(a[i], N);
}

void in_a_region(double (*restrict planes)[N][N], int count)
{
#pragma omp parallel for
    for (int p = 0; p < count; p++) /* loop: .parallel == "already"; */
        for (int i = 0; i < N; i++) /* forbid: par- */
            for (int j = 0; j < N; j++)
                planes[p][i][j] = i + j;
}

static void *worker(void *argument)
{
    double(*plane)[N] = argument;
    for (int i = 0; i < N; i++) /* forbid: par- */
        for (int j = 0; j < N; j++)
            plane[i][j] = i + j;
    return 0;
}

void start_workers(pthread_t *threads, double (*planes)[N][N], int count)
{
    for (int t = 0; t < count; t++)
        pthread_create(&threads[t], 0, worker, planes[t]);
}
