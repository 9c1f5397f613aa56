#include "plate.h"

static void diffuse(int side, const double *restrict heat, double *restrict next)
{
    for (int y = 1; y < side - 1; y++)
        for (int x = 1; x < side - 1; x++) {
            int at = y * side + x;
            double around = heat[at - 1] + heat[at + 1] + heat[at - side] + heat[at + side];
            next[at] = heat[at] + conductivity(heat[at]) * (around - 4 * heat[at]);
        }
}

void plate_step(struct plate *plate)
{
    double *old = plate->heat;
    diffuse(plate->side, old, plate->next);
    plate->heat = plate->next;
    plate->next = old;
}

double plate_hottest(const struct plate *plate)
{
    double most = 0;
    for (int at = 0; at < plate->side * plate->side; at++)
        most = plate->heat[at] > most ? plate->heat[at] : most;
    return most;
}
