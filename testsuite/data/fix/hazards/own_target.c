/* The flags have no fused multiply-add, but the function has. */
#include <stdio.h>
float a[1001], b[1001], c[1001];

__attribute__((noipa, target("fma"))) void smooth(int n)
{
    float last = 0;
    for (int i = 0; i < n; i++) {
        float product = b[i] * c[i];
        a[i] = product + last;
        last = product;
    }
}

int main(void)
{
    unsigned long sum = 0;
    for (int i = 0; i < 1000; i++)
        b[i] = 1.0f / (i + 1), c[i] = i / 7.0f;
    if (__builtin_cpu_supports("fma"))
        smooth(1000);
    for (unsigned i = 0; i < sizeof a; i++)
        sum = sum * 31 + ((unsigned char *)a)[i];
    printf("%lx\n", sum);
}
