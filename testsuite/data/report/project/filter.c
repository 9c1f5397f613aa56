#include "filter.h"

void smooth(float *restrict level, const float *restrict input, int n)
{
    for (int i = 1; i < n; i++)
        level[i] = 0.9f * level[i - 1] + input[i];
    integrate(level, n);
}
