// The index of a shared loop is private, so the variable outside keeps its value.
#include <math.h>
#include <stdio.h>
static double a[400][400], picked[400];
__attribute__((noipa)) void read_after_both(int n)
{
    int j = 77;
    for (int i = 0; i < n; i++) {
#pragma omp parallel for
        for (j = 0; j < n; j++)
            a[i][j] += sin(i + j);
    }
    printf("%d\n", j);
}
__attribute__((noipa)) void read_after_inner(int n, int m)
{
    int j;
    for (int i = 0; i < n; i++) {
        j = i % 7;
#pragma omp parallel for
        for (j = 0; j < m; j++)
            a[i][j] += sin(i + j);
        picked[i] = a[i][j % m];
    }
    printf("%a\n", picked[5]);
}
int main(int count, char **words)
{
    read_after_both(400 * count);
    read_after_inner(400 * count, 400 * count);
}
