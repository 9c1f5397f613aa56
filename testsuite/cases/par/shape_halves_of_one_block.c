// Two buffers are cut from one block, exactly a length apart. In 'tight' they overlap.
#include <stdlib.h>
double *ripple(int n, int steps)
{
    double *block = calloc(2 * n, sizeof *block), *side[2] = {block, block + n};
    for (int s = 0, now = 0; s < steps; s++, now = 1 - now)
        for (int i = 1; i < n; i++) // loop: .parallel | IN("yes", "assuming");
            side[1 - now][i] = side[now][i - 1] + 1;
    return block;
}
double *tight(int n, int steps)
{
    double *block = calloc(2 * n, sizeof *block), *side[2] = {block, block + n / 2};
    for (int s = 0, now = 0; s < steps; s++, now = 1 - now)
        for (int i = 1; i < n; i++) // loop: .parallel | IN("no", "unknown");
            side[1 - now][i] = side[now][i - 1] + 1;
    return block;
}
