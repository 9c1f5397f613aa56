#include <stdio.h>

double a[1000], x[1000], resident[1000];

int main(int count, char **arguments)
{
    for (int step = 0; step < 10; step++) {
#pragma omp target map(to: a) map(tofrom: x[0:500]) /* region */
        x[step] += 1 + a[step];
    }
#pragma omp target map(x) if(count > 5)
    x[0] += 1;
#pragma omp target enter data map(alloc: resident)
#pragma omp target update to(a, resident)
    printf("%g\n", x[0]);
    return !arguments;
}
