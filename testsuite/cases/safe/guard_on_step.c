// With a step that points away from the limit the loop does nothing, but a directive would count
// some iterations, on one thread too.
#include <math.h>
#include <stdio.h>
double y[64][64];
__attribute__((noipa)) void k(int n, int step)
{
    for (int i = n ? 0 : 9; i < n; i += step)
        for (int j = 0; j < i; j++)
            y[i][j] = sin(y[i][j] + 1);
}
int main(int count, char **words)
{
    k(count - 1, -3);
    printf("%a %a\n", y[9][0], y[6][0]);
}
