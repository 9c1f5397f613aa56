/* A library whose work lies a few calls below a frame that is larger than a sample's stack. */
#include "work.h"

__attribute__((noipa)) static int kernel(void)
{
    WORK(0.3);
    return 0;
}

__attribute__((noipa)) static int panel(void) { return kernel() * 2; }

int driver(void)
{
    volatile char jobs[1 << 16];
    jobs[0] = 0;
    return panel() + jobs[0];
}
