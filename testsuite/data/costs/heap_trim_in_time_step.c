// flags: -O3
// Build with the plugin and -O3 -g, then 'run'. Each step frees a dozen buffers, glibc trims the heap (brk, not munmap),
// and the next step faults the pages in again. With MALLOC_TRIM_THRESHOLD_ and MALLOC_MMAP_THRESHOLD_ at 1000000000 it
// is about 1.4 times as fast. The report names the page faults and the malloc or free, and gives no vec-call for 'free'.
#include <stdio.h>
#include <stdlib.h>
enum { N = 27000, STAGES = 12 };
static double salt[N];
__attribute__((noinline)) static void dilute(const double *restrict from, double *restrict to)
{
    for (int i = 0; i < N; i++) {
        double c = from[i];
        for (int k = 0; k < 11; k++) c = (c + 1) / (c + 2 + k);
        to[i] = c;
    }
}
__attribute__((noinline)) static void step(void)
{
    double *tank[STAGES];
    for (int s = 0; s < STAGES; s++) tank[s] = malloc(N * sizeof(double));
    for (int s = 0; s < STAGES; s++) dilute(s ? tank[s - 1] : salt, tank[s]);
    dilute(tank[STAGES - 1], salt);
    for (int s = 0; s < STAGES; s++) free(tank[s]);
}
int main(void)
{
    for (int t = 0; t < 120; t++) step();
    printf("%g\n", salt[N / 2]);
}
