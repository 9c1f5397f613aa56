#include "market.h"

#include <math.h>

uint64_t seed_for(uint64_t path)
{
    path = (path + 1) * 0x9e3779b97f4a7c15u;
    return path ^ path >> 29;
}

static double next_uniform(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return ((*state >> 11) + 0.5) / 9007199254740992.0;
}

double next_normal(uint64_t *state)
{
    double radius = sqrt(-2 * log(next_uniform(state)));
    return radius * cos(6.283185307179586 * next_uniform(state));
}
