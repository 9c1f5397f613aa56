#include "analysis/cost/speedup.h"

#include <math.h>

/* The set-up of a vector loop and its scalar remainder, in scalar iterations. */
static const double VECTOR_SET_UP_TRIPS = 4;

double team_work(const struct machine *machine)
{
    return round(machine->region_s * machine->operations_per_s / (1 - 1 / fmax(2, machine->cpus)));
}

double thread_work(const struct machine *machine)
{
    return round(machine->thread_s * machine->operations_per_s);
}

double team_speedup(const struct machine *machine, double threads, double entry_s)
{
    return entry_s / (entry_s / fmax(1, threads) + machine->region_s);
}

double lanes_speedup(int lanes)
{
    return 1 + fmin(lanes, 8) / 2;
}

double vector_speedup(double if_long, double trips)
{
    return trips / (trips / if_long + VECTOR_SET_UP_TRIPS * (1 - 1 / if_long));
}
