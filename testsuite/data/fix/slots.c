/* An array whose threads share a cache line. With USE, a pointer goes from one element to another. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static long subtotal[8];

int main(void)
{
#pragma omp parallel num_threads(4)
    {
        int me = omp_get_thread_num();
#pragma omp for
        for (long i = 0; i < 400000; i++)
            subtotal[me] += getenv("") ? 0 : i;
    }
#if USE
    subtotal[1] = (&subtotal[0])[2];
#endif
    printf("%ld\n", subtotal[1]);
}
