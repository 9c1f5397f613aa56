#include "filter.h"

float samples[4096];

int main(int argc, char **)
{
    integrate(samples, 4000 + argc);
    return samples[7] != 0;
}
