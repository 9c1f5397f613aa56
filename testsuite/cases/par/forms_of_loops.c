/* All of these are parallel, but a directive may stand only above the canonical ones. */
enum { N = 1000000 };
double x[N], y[N];

#define EACH(i) for (int i = 0; i < N; i++)

void canonical(int n)
{
    for (int i = N - 1; i >= 0; i -= 3) /* expect: par-loop "above this loop" */
        x[i] *= 2;
    for (double *p = x; p != x + N; ++p) /* expect: par-loop "above this loop" */
        *p *= 2;
    for (unsigned long i = 0; /* expect: par-loop "above this loop" */
         N > i;               // the header goes on
         i = i + 1)
        x[i] *= 2;
    if (n)
        for (long i = 0; i < (n < N ? n : N); i++) /* expect: par-loop "above this loop" */
            x[i] *= 2;
}

void not_canonical(int n)
{
    int i = 0, j;
    while (i < N) { /* expect: par-loop "write it out as" loop: .parallel == "yes"; */
        x[i] *= 2;
        i++;
    }
    for (i = 0, j = N - 1; i < N; i++, j--) /* expect: par-loop "write it out as" */
        y[j] = x[i];
    for (i = 0; i != N; i += 2) /* expect: par-loop "write it out as" */
        x[i] *= 2;
    for (i = 0; i + 1 < N; i++) /* expect: par-loop "write it out as" */
        x[i] *= 2;
    for (i = 0; i < N; i++) /* expect: par-loop "write it out as" */
        x[i++] = 0;
    for (i = N; i--;) /* expect: par-loop "write it out as" */
        x[i] *= 2;
    for (; n < N; n++) /* expect: par-loop "write it out as" */
        x[n] *= 2;
    EACH(k) /* expect: par-loop "write it out as" */
        x[k] *= 2;
    if (n) for (i = 0; i < N; i++) /* expect: par-loop "a line of its own" */
        x[i] *= 2;
#pragma omp simd
    for (int k = 0; k < N; k++) /* expect: par-loop "remove the directive" */
        x[k] *= 2;
}
