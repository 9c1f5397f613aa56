#include <stdlib.h>

int tiny(int value);

static int inlined(int value)
{
    return value ^ value >> 3;
}

int main(int argc, char **argv)
{
    unsigned sum = 0;
    for (int i = argc > 1 ? atoi(argv[1]) : 30000000; i > 0; i--)
        sum += tiny(i & 255);
    for (int i = 0; i < 30000000 && argc == 1; i++)
        sum += inlined(i);
    return sum == 1;
}
