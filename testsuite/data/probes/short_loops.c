/* Two hot loops that GCC leaves scalar and could run in parallel: one is short and one is long. */
#include <math.h>

static float values[300000];

__attribute__((noipa)) static void few(float *restrict out, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = sqrtf(out[i] + 2);
}

__attribute__((noipa)) static void many(float *restrict out, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = sqrtf(out[i] + 2);
}

int main(void)
{
    for (int round = 0; round < 300; round++) {
        for (int at = 0; at < 300000; at += 3)
            few(values + at, 3);
        many(values, 300000);
    }
}
