#include "market.h"

#include <math.h>

double asian_price(const struct option *o, int paths, int steps)
{
    double dt = o->years / steps, drift = (o->rate - o->volatility * o->volatility / 2) * dt;
    double shake = o->volatility * sqrt(dt), total = 0;
    for (int path = 0; path < paths; path++) {
        uint64_t state = seed_for(path);
        double price = o->spot, sum = 0;
        for (int step = 0; step < steps; step++) {
            price *= exp(drift + shake * next_normal(&state));
            sum += price;
        }
        if (sum / steps > o->strike)
            total += sum / steps - o->strike;
    }
    return exp(-o->rate * o->years) * total / paths;
}
