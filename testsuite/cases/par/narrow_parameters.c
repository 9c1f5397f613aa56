/* A call is followed into its callee whatever the types of its parameters. */
#include <stdbool.h>

float cell[100000];

static void put(long at, bool negate, unsigned char step, short offset)
{
    cell[at * step + offset] = negate ? -1 : 1;
}

void fill(int n, bool negate)
{
    for (int i = 0; i < n; i++) /* loop: .parallel == "yes"; */
        put(i, negate, 2, 1);
    for (int i = 0; i < n; i++) /* loop: .parallel == "no"; */
        put(i, negate, 0, 1);
}
