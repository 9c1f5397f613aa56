/* Runs the generated nests, each on fresh data, and prints a checksum of all that each one left. */
#include <stdio.h>

extern unsigned A[400], B[400], C[400], D[8000], P[800], Q[400], M[16][16], N[16][16];
extern unsigned input[400], g;
extern void (*const nests[])(void);

#define WHOLE(array) {(unsigned *)&array, sizeof array / sizeof(unsigned)}
static const struct {
    unsigned *values, count;
} arrays[] = {WHOLE(A), WHOLE(B), WHOLE(C), WHOLE(D),     WHOLE(P),
              WHOLE(Q), WHOLE(M), WHOLE(N), WHOLE(input), WHOLE(g)};

void reset(void)
{
    unsigned state = 1;
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        for (unsigned i = 0; i < arrays[a].count; i++)
            arrays[a].values[i] = (state = state * 1664525 + 1013904223) >> 7;
}

void report(int nest, unsigned result)
{
    for (size_t a = 0; a < sizeof arrays / sizeof *arrays; a++)
        for (unsigned i = 0; i < arrays[a].count; i++)
            result = result * 31 + arrays[a].values[i];
    printf("nest%d %u\n", nest, result);
}

int main(void)
{
    for (int nest = 0; nests[nest]; nest++)
        nests[nest]();
    return 0;
}
