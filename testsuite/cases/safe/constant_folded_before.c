// GCC computes cbrt(c) itself, exactly rounded, but not inside a parallel region.
#include <math.h>
#include <stdio.h>
double a[400000], b[400000];
int main(int count, char **words)
{
    double c = 2.1, sum = 0;
    for (int i = 0; i < 400000; i++)
        a[i] = (sin(i) + 900) * cbrt(c);
    puts("between");
    for (int i = 0; i < 400000; i++) // patch: parallel for;
        b[i] = (sin(i) + 900) * cbrt(count + 1.1);
    for (int i = 0; i < 400000; i += 40000)
        printf("%a %a\n", a[i], b[i]);
}
