/* How many bytes a function of the library touches. */
#define _GNU_SOURCE
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { N = 100000 };
unsigned cell[N + 2];
unsigned short seeds[3 * N];
double x[N], y[N], rows[N][32];
char names[N][16];
int e[N], calls;

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int counting(const void *a, const void *b)
{
    calls++;
    return by_value(a, b);
}

void extents(void)
{
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        cell[i] = strlen((char *)&cell[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        x[i] = erand48(&seeds[2 * i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "yes"; */
        x[i] = erand48(&seeds[3 * i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "yes"; */
        sincos(i, &x[i], &y[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "yes"; */
        e[i] = strlen(names[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "yes"; */
        qsort(rows[i], 32, sizeof(double), by_value);
    for (int i = 0; i < N - 1; i++) /* loop: .parallel != "yes"; */
        qsort(rows[i], 33, sizeof(double), by_value);
    for (int i = 0; i < N; i++) /* loop: .parallel != "yes"; */
        qsort(rows[i], 32, sizeof(double), counting);
}

void results(void)
{
    int k;
    double whole;
    for (int i = 0; i < N; i++) { /* loop: .parallel == "yes" and (.clauses | contains("private(k)")); */
        x[i] = frexp(y[i], &k);
        e[i] = k;
    }
    for (int i = 0; i < N; i++) /* loop: .parallel == "yes"; */
        x[i] = modf(y[i], &whole) * whole;
}
