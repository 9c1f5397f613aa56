/* "no" and "unknown" name their cause, and an unoptimized build gets them too. flags: -O0; */
#include <assert.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };
double a[N], grid[N][N];
int slot[N];
volatile int device;
_Thread_local double own;
double elsewhere(double);

static int next_ticket(void)
{
    static int last;
    return ++last;
}

void dependences(int n, double vla[n][n])
{
    for (int i = 2; i < N; i++) /* loop: .parallel == "no" and (.reason | contains("a[i - 2]")); */
        a[i] = a[i - 2];
    for (int i = 0; i < N; i++) /* loop: .parallel == "assuming" and (.assumes[0] | contains("slot[i]")); */
        a[slot[i]] = i;
    for (int i = 1; i < N; i++) /* loop: .parallel == "no"; */
        for (int j = 0; j < N; j++)
            grid[i][j] = grid[i][j - 1];
    for (int i = 1; i < n; i++) /* loop: .parallel == "no"; */
        for (int j = 0; j < n; j++)
            vla[i][j] = vla[i][j - 1];
    for (int i = 0; i < N; i++) /* loop: .parallel == "no" and (.reason | contains("last")); */
        a[i] = next_ticket();
}

void calls(void)
{
    for (int i = 0; i < N; i++) /* loop: .parallel == "no" and (.reason | contains("printf")); */
        printf("%g\n", a[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "no" and (.reason | contains("rand")); */
        a[i] = rand();
    for (int i = 0; i < N; i++) /* loop: .parallel == "unknown" and (.reason | contains("elsewhere")); */
        a[i] = elsewhere(a[i]);
    for (int i = 0; i < N; i++) /* loop: .parallel == "unknown"; */
        a[i] = omp_get_thread_num();
    for (int i = 0; i < N; i++) /* loop: .reason | contains("volatile"); */
        a[i] = device;
    for (int i = 0; i < N; i++) /* loop: .reason | contains("thread-local"); */
        a[i] = own;
    for (int i = 0; i < N; i++) { /* loop: .parallel == "yes"; */
        assert(a[i] >= 0);
        a[i] *= 2;
    }
}

void shapes(int n)
{
    for (int i = 0; i < N; i++) { /* loop: .parallel == "no" and (.reason | contains("early")); */
        if (a[i] < 0)
            break;
        a[i] *= 2;
    }
    for (int i = 0; slot[i]; i++) /* loop: .parallel == "no"; */
        a[i] = 0;
    for (int i = 0; i < N; i++) { /* loop: .parallel == "unknown" and (.reason | contains("irreducible")); */
        int j = 0;
        if (slot[i])
            goto inside;
        for (; j < n; j++) {
            grid[i][j] = 0;
        inside:
            grid[i][j] += 1;
        }
    }
}

void deleted_later(void)
{
    double unused[4];
    for (int i = 0; i < 4; i++) /* loop: .parallel == "yes"; */
        unused[i] = i;
}

void packed_triangle(double *packed, int n)
{
    for (int i = 0; i < n; i++) /* loop: .parallel != "no"; */
        for (int j = 0; j <= i; j++)
            packed[i * (i + 1) / 2 + j] = 0;
}
