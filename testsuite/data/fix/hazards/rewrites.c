/* Loops that look ready for a rewrite, each with one thing that the rewrite would break. */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __attribute__((noipa)) static
enum { N = 1000 };
float a[N + 8], b[N + 8], c[N + 8], m[64][64];
double x[N], y[N];
int counts[N];

KERNEL void narrowed_and_carried(int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) {
        y[i] = x[i] + last;
        last = x[i];
    }
}

KERNEL void narrowed_through_memory(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] = x[i];
        y[i] = (double)a[i] + a[i + 1];
    }
}

KERNEL void static_in_body(int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) {
        static int calls;
        counts[i] = ++calls;
        a[i] = b[i] + last;
        last = b[i];
    }
}

KERNEL void counter_in_body(int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] + last + __COUNTER__;
        last = b[i];
    }
}

KERNEL int errno_of_the_last_call(int n)
{
    errno = 0;
    for (int i = 1; i < n; i++) {
        x[i] = x[i - 1] * 0 + log(i - 9.0 + 10 * (i < 9));
        counts[i] += 1;
        y[i] = y[i - 1] + sqrt(i - 3.0);
    }
    return errno;
}

#define COLUMNS (64 / parts)
KERNEL void division_in_a_macro(int rows, int parts)
{
    for (int i = 0; i < rows; i++)
        for (int j = 1; j < COLUMNS; j++)
            m[j][i] = m[j - 1][i] + 1;
}

#define LENGTH 1000u
KERNEL void unsigned_cut(void)
{
    for (int i = -4; i < 900; i++)
        a[i + 8] = a[LENGTH / 2] + b[i + 8];
}

KERNEL void narrow_index(int n)
{
    for (unsigned char i = 255; i < n; i++)
        a[i] = a[255] + b[i];
}

KERNEL void bound_underflows(int n)
{
    for (int i = 0; i + 1 < n; i += 2) {
        a[i] += b[i] * 2;
        a[i + 1] += b[i + 1] * 2;
    }
}

KERNEL int bound_wider_than_index(long n)
{
    float best = -1;
    int at = -1;
    for (unsigned i = 0; i < n; i++)
        if (b[i] > best) {
            best = b[i];
            at = i;
        }
    return at;
}

struct packet {
    unsigned long length : 20;
    char *bytes;
};
KERNEL void bound_in_a_bit_field(struct packet *restrict p, int first)
{
    for (int i = first; i < p->length; i++)
        p->bytes[i] += 1;
}

KERNEL int read_only_by_a_pragma(int n)
{
    int last = 1, threads = 0;
    for (int i = 0; i < n; i++) {
        a[i] = b[i] + last;
        last = counts[i];
    }
#pragma omp parallel num_threads(last) reduction(+ : threads)
    threads++;
    return threads;
}

typedef double wide;
wide w[N + 1];
KERNEL void type_name_is_hidden(int n)
{
    typedef int wide;
    for (int i = 0; i < n; i++) {
        w[i] = x[i];
        x[i] = w[i] * w[i + 1];
    }
    counts[0] = sizeof(wide);
}

#define SHARED _Pragma("omp for")
KERNEL void directive_in_a_macro(int n)
{
#pragma omp parallel num_threads(2)
    {
        SHARED
        for (int i = 0; i < n; i++) {
            a[i] += 1;
            counts[i] = counts[i] * 3 + 1;
        }
    }
}

static void reset(void)
{
    for (int i = 0; i < N; i++) {
        a[i] = i / 3.f, b[i] = (i * 37 % 101) / 7.f, c[i] = 1 + i % 5;
        x[i] = i / 7., y[i] = 0, w[i] = i / 9., counts[i] = 3;
    }
}

static void show(const char *name, long result)
{
    unsigned long sum = 0;
    const struct {
        const void *at;
        size_t size;
    } all[] = {{a, sizeof a}, {b, sizeof b}, {m, sizeof m}, {x, sizeof x}, {y, sizeof y}, {counts, sizeof counts}};
    for (int k = 0; k < 6; k++)
        for (size_t i = 0; i < all[k].size; i++)
            sum = sum * 31 + ((const unsigned char *)all[k].at)[i];
    printf("%s %ld %lx\n", name, result, sum);
    fflush(stdout);
    reset();
}

#define RUN(call) show(#call, ((call), 0))
#define ASK(call) show(#call, (call))

int main(void)
{
    reset();
    RUN(narrowed_and_carried(N));
    RUN(narrowed_through_memory(998));
    RUN(static_in_body(N));
    RUN(counter_in_body(N));
    ASK(errno_of_the_last_call(N));
    RUN(unsigned_cut());
    RUN(narrow_index(200));
    RUN(bound_in_a_bit_field(&(struct packet){100, (char *)counts + 8}, -4));
    ASK(read_only_by_a_pragma(N));
    RUN(type_name_is_hidden(N));
    RUN(directive_in_a_macro(N));
    ASK(bound_wider_than_index(-1));
    RUN(bound_underflows(INT_MIN));
    RUN(division_in_a_macro(0, 0));
}
