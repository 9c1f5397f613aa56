#include "analysis/cost/roofline.h"

#include "analysis/cost/speedup.h"

#include <math.h>

/* In cycles. */
static const double LOAD = 0.5, STORE = 1, INTEGER_DIVISION = 6, BRANCH = 1;
static const struct estimate GATHERED_ELEMENT = {1, 3};
/* Real loops take about this much longer than their bound. */
static const double USUAL_SLACK = 1.25;
/* Data cannot come from a level that would take this much longer than the loop did. */
static const double TOO_SLOW = 1.8;
static const double BOUNDING_SHARE = 0.35;

/* Two bounds that are near each other hinder each other. */
static double both(double a, double b)
{
    return pow(pow(a, 4) + pow(b, 4), 0.25);
}

static double throughput_s(const struct machine *machine, const struct instruction_mix *mix,
                           double vector_bytes)
{
    double width = vector_bytes / machine->vector_bytes;
    double divide_s = fmax(machine->divide_s, width * machine->vector_divide_s);
    double arithmetic_s = vector_bytes > 0 ? machine->vector_s : machine->scalar_s;
    double cycles =
        fmax(fmax(LOAD * mix->loads, STORE * mix->stores),
             fmax(INTEGER_DIVISION * mix->integer_divisions, 1 + BRANCH * mix->branches));
    /* Additions often have units of their own. */
    return fmax(fmax(mix->instructions * machine->instruction_s, cycles * machine->cycle_s),
                fmax(0.75 * mix->arithmetic * arithmetic_s, mix->divisions * divide_s));
}

static double chain_s(const struct machine *machine, const struct loop_shape *shape)
{
    return shape->chain_adds * machine->add_s + fmax(1, shape->chain_cycles) * machine->cycle_s;
}

double iteration_least_s(const struct machine *machine, const struct code_loop *loop)
{
    return fmax(throughput_s(machine, &loop->warm, loop->shape.vector_bytes),
                chain_s(machine, &loop->shape));
}

double iteration_measured_s(const struct code_loop *loop)
{
    double iterations = loop->entries_guessed ? 0 : loop->entries * loop->trips;
    return iterations > 0 ? loop->own_s / iterations : 0;
}

static double traffic_s(const struct level *level, struct traffic traffic, bool team)
{
    return traffic.read / (team ? level->team_read_rate : level->read_rate) +
           traffic.updated / (team ? level->team_update_rate : level->update_rate);
}

static double data_s(const struct machine *machine, const struct code_loop *loop,
                     enum memory_level level, bool team)
{
    return traffic_s(&machine->levels[level], level <= LEVEL_2 ? loop->near : loop->far, team);
}

static double iteration_s(const struct machine *machine, const struct code_loop *loop)
{
    double measured_s = iteration_measured_s(loop);
    return measured_s > 0 ? measured_s
                          : both(USUAL_SLACK * iteration_least_s(machine, loop),
                                 data_s(machine, loop, loop->level, false));
}

enum memory_level loop_level(const struct machine *machine, const struct code_loop *loop)
{
    enum memory_level level = LEVEL_1;
    while (level < LEVEL_MEMORY && loop->working_set > 0.75 * machine->levels[level].bytes)
        level++;
    double measured_s = iteration_measured_s(loop);
    while (level > LEVEL_1 && measured_s > 0 &&
           data_s(machine, loop, level, false) > TOO_SLOW * measured_s)
        level--;
    return level;
}

enum loop_limit loop_limit(const struct machine *machine, const struct code_loop *loop)
{
    const struct loop_shape *shape = &loop->shape;
    if (!loop->innermost || loop->own_s < (loop->seconds - loop->kernel_s) / 2)
        return LIMIT_UNKNOWN;
    double whole_s = iteration_s(machine, loop), chained_s = chain_s(machine, shape);
    double issue_s = throughput_s(machine, &loop->warm, shape->vector_bytes);
    double moving_s = loop->level > LEVEL_1 ? data_s(machine, loop, loop->level, false) : 0;
    bool stalls = whole_s > 3 * fmax(issue_s, chained_s);
    if (moving_s > fmax(issue_s, chained_s) && moving_s > BOUNDING_SHARE * whole_s)
        return LIMIT_MEMORY;
    if (shape->chases || chained_s > 1.3 * issue_s || (stalls && loop->warm.gathers > 0))
        return LIMIT_LATENCY;
    if (stalls && loop->warm.branches < 1)
        return loop->level > LEVEL_1 ? LIMIT_MEMORY : LIMIT_UNKNOWN;
    return LIMIT_COMPUTE;
}

double bandwidth_floor(const struct machine *machine, const struct code_loop *loop)
{
    double alone_s = data_s(machine, loop, loop->level, false);
    return data_s(machine, loop, loop->level, true) / fmax(alone_s, iteration_s(machine, loop));
}

double copying_floor(const struct machine *machine, enum memory_level level)
{
    const struct traffic copy = {1, 1};
    return traffic_s(&machine->levels[level], copy, true) /
           traffic_s(&machine->levels[level], copy, false);
}

/* A loop that has vectors already is held back by a sum in order. It loses the chain, and the
   instructions that take each vector apart. */
static double reordered_s(const struct machine *machine, const struct code_loop *loop,
                          double gather_s)
{
    struct instruction_mix mix = loop->warm;
    double spared = loop->shape.chain_adds * (1 - 1 / loop->shape.lanes);
    mix.loads /= loop->shape.vector_bytes > 0 ? 1 : loop->shape.lanes;
    mix.arithmetic = fmax(1, mix.arithmetic - spared);
    mix.instructions = fmax(mix.arithmetic + 2, mix.instructions - 2 * spared);
    return both(throughput_s(machine, &mix, loop->shape.vector_bytes) + mix.gathers * gather_s / 2,
                chain_s(machine, &loop->shape) / loop->shape.lanes);
}

/* Vectors go down every branch, and fetch scattered elements one by one. */
static double vectorized_s(const struct machine *machine, const struct code_loop *loop, int lanes,
                           enum vector_change change, double gather_s)
{
    struct instruction_mix mix = loop->shape.all;
    double elements = loop->shape.used.read + loop->shape.used.updated;
    double lines = loop->near.read + loop->near.updated;
    double scattered = mix.gathers;
    if (change == VECTOR_BODY && lines > 1.5 * elements)
        scattered = mix.loads + mix.stores;
    mix.instructions += mix.branches;
    mix.branches = 0;
    double width = fmin(8.0 * lanes, machine->vector_bytes);
    double chained_s = change == VECTOR_ORDER ? 0 : chain_s(machine, &loop->shape);
    return both(throughput_s(machine, &mix, width) / lanes + scattered * gather_s,
                chained_s / lanes);
}

/* A loop takes longer than its bounds allow. With scattered data, that time is spent in waiting and
   stays. In another order it goes, and so it may if it comes from mispredicted branches. Otherwise
   it shrinks with the rest. */
static double vector_speedup_of(const struct machine *machine, const struct code_loop *loop,
                                int lanes, enum vector_change change, bool hopeful)
{
    double own_lanes = fmax(1, loop->shape.lanes), before_s = iteration_s(machine, loop);
    double least_s = iteration_least_s(machine, loop);
    double gather_s = machine->cycle_s * (hopeful ? GATHERED_ELEMENT.low : GATHERED_ELEMENT.high);
    double core_s = own_lanes > 1 && change == VECTOR_BODY
                        ? reordered_s(machine, loop, gather_s)
                        : vectorized_s(machine, loop, lanes, change, gather_s) * own_lanes;
    double moving_s = change == VECTOR_ORDER
                          ? traffic_s(&machine->levels[loop->level], loop->shape.used, false)
                          : data_s(machine, loop, loop->level, false);
    double bound_s = both(least_s, moving_s), after_s = both(core_s, moving_s);
    double slack = before_s / bound_s, usual = fmin(slack, USUAL_SLACK);
    if (loop->warm.gathers >= 0.5)
        after_s = usual * after_s + (slack - usual) * bound_s;
    else if (change == VECTOR_ORDER)
        after_s *= hopeful ? USUAL_SLACK : USUAL_SLACK * USUAL_SLACK;
    else
        after_s *= hopeful && loop->warm.branches >= 0.5 ? usual : slack;
    double trips = change == VECTOR_BODY ? loop->trips * own_lanes : 0;
    return trips > 0 && before_s > after_s ? vector_speedup(before_s / after_s, trips)
                                           : before_s / after_s;
}

struct estimate loop_vector_speedup(const struct machine *machine, const struct code_loop *loop,
                                    int lanes, enum vector_change change)
{
    return (struct estimate){vector_speedup_of(machine, loop, lanes, change, false),
                             vector_speedup_of(machine, loop, lanes, change, true)};
}

struct machine machine_with_cpus(const struct machine *machine, double cpus, bool hopeful)
{
    struct machine assumed = *machine, other = *machine;
    if (cpus == machine->cpus)
        return other;
    machine_assume_team(&assumed, cpus);
    if (machine->cpus < 2)
        return assumed;
    double steps = log2(fmax(2, cpus)) / log2(machine->cpus);
    other.cpus = cpus;
    other.team_speedup = pow(machine->team_speedup, steps);
    other.region_s = machine->region_s * steps;
    /* Hardware threads share a core only once there are more threads than cores. */
    if (cpus < machine->cpus)
        other.team_speedup =
            fmin(fmax(other.team_speedup, assumed.team_speedup), machine->team_speedup);
    for (int i = 0; i < LEVEL_COUNT; i++) {
        struct level *level = &other.levels[i];
        const struct level *like = &assumed.levels[i];
        bool grows = cpus > machine->cpus && (hopeful || i <= LEVEL_2);
        level->team_read_rate = grows ? fmax(like->team_read_rate, level->team_read_rate)
                                      : fmin(cpus * level->read_rate, level->team_read_rate);
        level->team_update_rate = grows ? fmax(like->team_update_rate, level->team_update_rate)
                                        : fmin(cpus * level->update_rate, level->team_update_rate);
    }
    return other;
}
