/* Prices options by Monte Carlo paths and on a binomial lattice. */
#include <stdint.h>

struct option {
    double spot, strike, rate, volatility, years;
};

uint64_t seed_for(uint64_t path);
double next_normal(uint64_t *state);

double asian_price(const struct option *option, int paths, int steps);
double american_price(const struct option *option, int steps);
