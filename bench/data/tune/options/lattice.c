#include "market.h"

#include <math.h>
#include <stdlib.h>

double american_price(const struct option *o, int steps)
{
    double dt = o->years / steps, up = exp(o->volatility * sqrt(dt)), discount = exp(-o->rate * dt);
    double odds = (1 / discount - 1 / up) / (up - 1 / up);
    double *value = malloc((steps + 1) * sizeof *value), *price = malloc((steps + 1) * sizeof *price);
    for (int i = 0; i <= steps; i++) {
        price[i] = o->spot * pow(up, 2 * i - steps);
        value[i] = price[i] < o->strike ? o->strike - price[i] : 1e-30;
    }
    for (int level = steps - 1; level >= 0; level--)
        for (int i = 0; i <= level; i++) {
            double held = discount * (odds * value[i + 1] + (1 - odds) * value[i]);
            price[i] *= up;
            double taken = o->strike - price[i];
            value[i] = held > taken ? held : taken;
        }
    double result = value[0];
    free(value);
    free(price);
    return result;
}
