/* Runs each kernel at sizes that include empty loops, and prints a digest of the arrays. */
#include <stdio.h>

enum { LENGTH = 400, MARGIN = 50 };
typedef void kernel(int, double *, double *, double *);
kernel padded, triangle, backwards, pairs, swapped;
double memory[3 * LENGTH];

int main(void)
{
    kernel *kernels[] = {padded, triangle, backwards, pairs, swapped};
    for (int k = 0; k < 5; k++)
        for (int n = 1; n < 8; n++) {
            for (int i = 0; i < 3 * LENGTH; i++)
                memory[i] = 1 + i % 7 * 0.25;
            kernels[k](n, memory + MARGIN, memory + LENGTH + MARGIN, memory + 2 * LENGTH + MARGIN);
            double digest = 0;
            for (int i = 0; i < 3 * LENGTH; i++)
                digest += memory[i] * (i + 1);
            printf("%.17g\n", digest);
        }
}
