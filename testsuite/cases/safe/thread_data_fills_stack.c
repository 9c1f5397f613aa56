// A worker's copy of 'scratch' comes out of its stack, and leaves no room for 'w'.
#include <math.h>
#include <stdio.h>
_Thread_local double scratch[1200000];
double y[200];
int main(void)
{
    for (int i = 0; i < 200; i++) {
        double w[4096];
        for (int j = 0; j < 4096; j++)
            w[j] = sin(i + j);
        for (int j = 0; j < 4096; j++)
            y[i] += w[j] * w[4095 - j];
    }
    printf("%a\n", y[199]);
}
