/* A library. Its recursion must not keep the report busy. */
#include <stdlib.h>

int noise(int depth)
{
    int drawn = rand(); /* share-hidden-lock */
    return depth % 2 == 0 ? drawn : drawn ^ noise(depth / 2);
}

int noise_once(void)
{
    return rand() % 8;
}

int noise_in_serial(void)
{
    return rand();
}

int noise_of_leader(int rank)
{
    int sum = 0;
    if (rank == 0)
        for (long i = 0; i < 1000000; i++)
            sum += rand() % 2;
    return sum;
}
