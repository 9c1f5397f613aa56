/* The first processors of x86-64 can neither round nor fuse. flags: -march=x86-64; */
#include <math.h>

enum { N = 100000 };
double a[N], b[N], c[N];
long double p[N], q[N];

void apply(void)
{
    for (int i = 0; i < N; i++) /* expect: vec-call "'fma'" "compile with -march=x86-64-v3;" */
        a[i] = fma(b[i], c[i], a[i]);
    for (int i = 0; i < N; i++) /* expect: vec-call "'rint'" "compile with -march=x86-64-v3;" */
        a[i] = rint(b[i]);
    for (int i = 0; i < N; i++) /* expect: vec-call "-fno-trapping-math -march=x86-64-v3" */
        a[i] = floor(b[i]);
    for (int i = 0; i < N; i++) /* forbid: vec-math-errno */
        p[i] = sqrtl(q[i]);
}
