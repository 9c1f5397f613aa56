// flags: -march=x86-64;
#include <math.h>

int common(const unsigned long *a, const unsigned long *b, double *x, int n)
{
    int count = __builtin_popcountl(*a); // forbid: build-target
    for (int i = 0; i < n; i++) {
        count += __builtin_popcountl(a[i] & b[i]); // expect: build-target "-mpopcnt"
        x[i] = fma(x[i], x[i], 1);                 // expect: build-target "-mfma"
    }
    return count;
}

__attribute__((target("popcnt"))) int own_target(const unsigned long *a, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        count += __builtin_popcountl(a[i]); // forbid: build-target
    return count;
}
