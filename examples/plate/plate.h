/* Heat spreads through a plate whose conductivity falls as it warms. */
#ifndef PLATE_H
#define PLATE_H

struct plate {
    int side;
    double *heat, *next;
};

double conductivity(double heat);
void plate_step(struct plate *plate);
double plate_hottest(const struct plate *plate);

#endif
