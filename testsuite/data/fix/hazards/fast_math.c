// flags: -ffast-math
/* With these flags, a sum that becomes vectorized is also reordered. */
#include <stdio.h>
float a[1001], b[1001];

__attribute__((noipa)) float total(int n)
{
    float sum = 0, last = 0;
    for (int i = 0; i < n; i++) {
        sum += b[i] + last;
        last = b[i];
    }
    return sum;
}

int main(void)
{
    for (volatile int i = 0; i < 1000; i++)
        b[i] = 1.0f / (i + 1);
    printf("%a\n", total(1000));
}
