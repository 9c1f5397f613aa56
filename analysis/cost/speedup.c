#include "analysis/cost/speedup.h"

#include <math.h>

/* The set-up of a vector loop and its scalar remainder, in scalar iterations. */
static const double VECTOR_SET_UP_TRIPS = 4;

/* What is left of an added thread, since all wait for the slowest. */
static const double EVEN_SHARE = 0.92;

double team_work(const struct machine *machine)
{
    return round(machine->region_s * machine->operations_per_s / (1 - 1 / fmax(2, machine->cpus)));
}

double thread_work(const struct machine *machine)
{
    return round(machine->thread_s * machine->operations_per_s);
}

double team_speedup(const struct machine *machine, double threads, double trips)
{
    double efficiency = machine->cpus > 1 ? (machine->team_speedup - 1) / (machine->cpus - 1) : 1;
    /* The last round of iterations may leave threads without one. */
    if (trips > 0 && threads > 1)
        threads = fmin(threads, trips / ceil(trips / ceil(threads)));
    return 1 + EVEN_SHARE * fmax(0, efficiency) * fmax(0, threads - 1);
}

double lanes_speedup(int lanes)
{
    return 1 + fmin(lanes, 8) / 2;
}

double vector_speedup(double if_long, double trips)
{
    return trips / (trips / if_long + VECTOR_SET_UP_TRIPS * (1 - 1 / if_long));
}
