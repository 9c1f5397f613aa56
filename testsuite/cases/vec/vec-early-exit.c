#include <assert.h>

int find(const float *value, int n, float wanted)
{
    for (int i = 0; i < n; i++) /* first: vec-early-exit "at any element" forbid: vec-trip-count */
        if (value[i] == wanted)
            return i;
    return -1;
}

void invert(float *restrict out, const float *restrict in, int n)
{
    for (int i = 0; i < n; i++) { /* first: vec-early-exit "checks for an error" forbid: vec-call */
        assert(in[i] != 0);
        out[i] = 1 / in[i];
    }
}

/* `continue` is no exit. */
int count_positive(const int *value, int n)
{
    int count = 0;
    for (int i = 0; i < n; i++) { /* forbid: vec- */
        if (value[i] <= 0)
            continue;
        count++;
    }
    return count;
}
