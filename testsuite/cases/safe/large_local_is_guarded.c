// A team runs the loop only while the body's array fits on a worker's stack. patch: m <= 32768;
#include <math.h>
#include <stdio.h>
double y[400];
__attribute__((noipa)) void k(int n, int m)
{
    for (int i = 0; i < n; i++) {
        double w[m];
        for (int j = 0; j < m; j++)
            w[j] = sin(y[i] + j);
        y[i] = w[i % m];
    }
}
int main(void) { k(400, 100); k(4, 500000); printf("%a\n", y[3]); }
