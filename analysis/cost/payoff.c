#include "analysis/cost/payoff.h"

#include "analysis/cost/work.h"

#include <math.h>

enum { BUSY_LANES = 16384 }; /* with fewer iterations at once, part of the device idles */

static double given_or(double given, double assumed)
{
    return given > 0 ? given : assumed;
}

/* The default machine, with the figures that the command line gives. */
static struct machine machine_for(const struct unit *unit)
{
    struct machine machine = default_machine;
    struct accelerator *device = &machine.device;
    machine.operations_per_s =
        given_or(unit->gpu.host_gops * 1e9 / machine.cpus, machine.operations_per_s);
    device->operations_per_s = given_or(unit->gpu.gops * 1e9, device->operations_per_s);
    device->link_bytes_per_s = given_or(unit->gpu.link_gbs * 1e9, device->link_bytes_per_s);
    device->launch_s = given_or(unit->gpu.launch_us / 1e6, device->launch_s);
    return machine;
}

double payoff_of(const struct unit *unit, struct demand demand)
{
    struct machine machine = machine_for(unit);
    double device_s = demand.device_work / machine.device.operations_per_s +
                      demand.launches * machine.device.launch_s +
                      demand.bytes / machine.device.link_bytes_per_s;
    return demand.work / (machine.cpus * machine.operations_per_s) / device_s;
}

/* A single loop of unknown length, alone or in a time loop, is as long as a nest of two. */
double payoff_length(struct unit *unit, struct loop *loop)
{
    bool known;
    bool is_long = loop_trips(unit, loop, &known) == ASSUMED_TRIPS && !known;
    return is_long && loop->children.count == 0 &&
                   (loop->depth == 1 || (loop->depth == 2 && !nest_of(unit, loop->parent)->walks))
               ? ASSUMED_TRIPS
               : 1;
}

struct demand payoff_launch(struct unit *unit, struct loop *loop, struct loop *innermost)
{
    double work =
        loop_trips(unit, loop, NULL) * loop_iteration_work(unit, loop) * payoff_length(unit, loop);
    double lanes = 1;
    for (struct loop *shared = innermost; shared != loop->parent; shared = shared->parent) {
        bool known;
        double trips = loop_trips(unit, shared, &known);
        lanes *= known || trips < ASSUMED_TRIPS ? trips : BUSY_LANES;
    }
    return (struct demand){work, work * fmax(1, BUSY_LANES / fmax(1, lanes)), .launches = 1};
}

/* Loops that move an access by the same step, as in `x[i + k]`, walk over the same elements. */
static double elements_touched(struct nest *nest, const struct access *access)
{
    const struct poly *previous = NULL;
    double elements = 1;
    bool irregular = !access->offset || access_irregular_symbol(access);
    const struct poly *row = access->object->holder_offset;
    for (struct loop *loop = access->value->block->loop; loop != nest->loop->parent;
         loop = loop->parent) {
        struct symbol *counter = nest_counter(nest, loop);
        const struct poly *step = poly_coefficient(nest->arena, access->offset, counter);
        bool moves = irregular ? loop->children.count == 0
                               : step && step->count && !poly_equal(step, previous) &&
                                     !poly_equal(poly_scale(nest->arena, step, -1), previous);
        if (moves || (row && poly_has(row, counter)))
            elements *= loop_trips(nest->unit, loop, NULL) * payoff_length(nest->unit, nest->loop);
        previous = moves ? step : previous;
    }
    return elements;
}

/* An array of structures goes whole, even if one member is used. */
static double element_bytes(struct nest *nest, const struct access *access)
{
    int64_t size = sizeof(double), step;
    poly_is_constant(access->size, &size);
    bool member = access->pointer && value_unconverted(access->pointer)->op == OP_FIELD;
    return (
        double)(member &&
                        poly_is_constant(
                            nest_step(nest, access->offset, access->value->block->loop), &step) &&
                        step > size
                    ? step
                    : size);
}

double payoff_bytes(struct nest *nest, const access_list *accesses)
{
    struct traffic {
        double read, written;
    };
    struct map by_object = {0};
    double bytes = 0;
    list_each (slot, *accesses) {
        const struct access *access = *slot;
        const struct object *object = access->object;
        bool is_row = object->holder && object->base->varies;
        void **entry =
            map_at(nest->arena, &by_object, (uintptr_t)(is_row ? object->holder : object));
        struct traffic *traffic =
            *entry ? *entry : (*entry = arena_new(nest->arena, struct traffic));
        double *most = access->writes ? &traffic->written : &traffic->read;
        double own = elements_touched(nest, access) * element_bytes(nest, access);
        bytes += fmax(0, own - *most);
        *most = fmax(*most, own);
    }
    return bytes;
}
