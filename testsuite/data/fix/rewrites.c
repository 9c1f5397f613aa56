/* One loop for each rewrite. A line that says "patch:" must get that safe patch; no other may get one. */
#include <stdio.h>
#include <stdlib.h>

#define N 1001
float a[N + 8], b[N + 8], c[N + 8], d[N + 8], grid[64][64], other[64][64];

#define KERNEL __attribute__((noipa)) float

KERNEL reorder(int n)
{
    for (int i = 0; i < n; i++) { /* patch: reorder the statements */
        /* scale */
        a[i] *= c[i];
        b[i] += a[i + 1]; // before it is scaled
    }
    return 0;
}

KERNEL distribute(int n)
{
    int i;
    for (i = 1; i < n; i++) { /* patch: distribute the loop into 2 loops */
        a[i] = b[i - 1] + c[i];
        b[i] = b[i + 1] - d[i];
    }
    return i;
}

KERNEL preload(int n)
{
    for (int i = 0; i < n; i++) { /* patch: read values before */
        a[i] = b[i] + d[i];
        b[i] = a[i] - a[i + 1];
    }
    return 0;
}

KERNEL wrap_around(int n)
{
    float last = 1, before_last = 2;
    for (int i = n / 4; i < n; i++) { /* patch: compute carried values anew */
        a[i] = b[i] + last - before_last;
        before_last = last;
        last = b[i];
    }
    return last + before_last;
}

KERNEL expand(int n)
{
    float sum = 3;
    for (int i = 0; i < n; i++) { /* patch: keep 'sum' in an array */
        a[i] = sum - d[i];
        sum = b[i] + c[i];
        b[i] = a[i] + d[i];
    }
    return sum;
}

KERNEL interchange(int n)
{
    n %= 64;
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) /* patch: interchange the loops */
            grid[j][i] += other[j][i];
    return 0;
}

KERNEL split(int n)
{
    for (int i = 0; i < N; i++) /* patch: split the range */
        a[i] = a[N / 2] + b[i];
    return n;
}

KERNEL reroll(int n)
{
    for (int i = 0; i < n; i += 3) { /* patch: reroll the loop */
        a[i] = a[i + 1] * a[i];
        a[i + 1] = a[i + 2] * a[i + 1];
        a[i + 2] = a[i + 3] * a[i + 2];
    }
    return 0;
}

KERNEL choose(int n)
{
    for (int i = 0; i < n; i++) { /* patch: turn the branch into a select */
        if (d[i] > 0)
            a[i] = b[i] + c[i];
        else
            a[i] = b[i] + d[i];
    }
    return 0;
}

KERNEL search(int n)
{
    float best = -1;
    int where = -1;
    for (int i = 0; i < n; i++) /* patch: find the extreme value first */
        if (a[i] > best) {
            best = a[i];
            where = i;
        }
    return best + where;
}

KERNEL true_recurrence(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = b[i - 1] + c[i];
        b[i] = a[i] - d[i];
    }
    return 0;
}

KERNEL skewed(int n)
{
    n %= 63;
    for (int i = 1; i < n; i++)
        for (int j = 1; j < n; j++)
            grid[j][i] = grid[j + 1][i - 1] + grid[j - 1][i];
    return 0;
}

static void fill(float *values, size_t size)
{
    for (size_t i = 0; i < size / sizeof *values; i++)
        values[i] = 2 * drand48() - 1;
}

int main(void)
{
    float (*kernels[])(int) = {reorder, distribute, preload, wrap_around, expand,          interchange,
                               split,   reroll,     choose,  search,      true_recurrence, skewed};
    int sizes[] = {0, 1, 2, 5, 63, 257, N};
    for (int k = 0; k < 12 * 7; k++) {
        fill(a, sizeof a), fill(b, sizeof b), fill(c, sizeof c), fill(d, sizeof d);
        fill(*grid, sizeof grid), fill(*other, sizeof other);
        printf("%a\n", kernels[k / 7](sizes[k % 7]));
        fwrite(a, sizeof a, 1, stdout), fwrite(b, sizeof b, 1, stdout);
        fwrite(grid, sizeof grid, 1, stdout);
    }
}
