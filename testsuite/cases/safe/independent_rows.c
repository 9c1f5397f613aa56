// The plain case: rows that share nothing are patched. patch: parallel for private(j, t);
#include <math.h>
#include <stdio.h>
double y[400][400];
int main(void)
{
    int j;
    double t;
    for (int i = 0; i < 400; i++) // loop: .parallel == "yes";
        for (j = 0; j < 400; j++) {
            t = sin(y[i][j] + i + j);
            y[i][j] = t * t;
        }
    printf("%a %a\n", y[1][7], y[399][399]);
}
