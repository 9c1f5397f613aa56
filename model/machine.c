#include "model/machine.h"

#include <math.h>

const struct machine default_machine = {
    .operations_per_s = 3.125e9,
    .cycle_s = 0.33e-9,
    .add_s = 1.3e-9,
    .instruction_s = 0.083e-9,
    .scalar_s = 0.17e-9,
    .vector_s = 0.17e-9,
    .divide_s = 1.4e-9,
    .vector_divide_s = 2.7e-9,
    .vector_bytes = 32,
    .atomic_s = 6e-9,
    .fault_s = 0.7e-6,
    .levels = {{32 << 10, 512 << 10, 150e9, 80e9, 2400e9, 1280e9},
               {1 << 20, 16 << 20, 70e9, 40e9, 1120e9, 640e9},
               {32 << 20, 32 << 20, 25e9, 18e9, 300e9, 200e9},
               {0, 0, 14e9, 11e9, 100e9, 50e9}},
    .cpus = 16,
    .team_speedup = 16,
    .region_s = 6e-6,
    .barrier_s = 2e-6,
    .shared_atomic_s = 30e-9,
    .handover_s = 100e-9,
    .transfer_rate = 10e9,
    .thread_s = 9.6e-6,
    .device = {.operations_per_s = 1e12, .link_bytes_per_s = 12e9, .launch_s = 10e-6},
};

// clang-format off
#define FIGURE(name) {#name, offsetof(struct machine, name)}
#define OF_LEVEL(prefix, level, name) {prefix #name, offsetof(struct machine, levels[level].name)}
#define RATES(prefix, level) \
    OF_LEVEL(prefix, level, read_rate), OF_LEVEL(prefix, level, update_rate), \
    OF_LEVEL(prefix, level, team_read_rate), OF_LEVEL(prefix, level, team_update_rate)
#define CACHE(prefix, level) \
    OF_LEVEL(prefix, level, bytes), OF_LEVEL(prefix, level, team_bytes), RATES(prefix, level)

const struct machine_figure machine_figures[] = {
    FIGURE(cpus), FIGURE(operations_per_s), FIGURE(cycle_s), FIGURE(add_s), FIGURE(instruction_s),
    FIGURE(scalar_s), FIGURE(vector_s), FIGURE(divide_s), FIGURE(vector_divide_s),
    FIGURE(vector_bytes), FIGURE(atomic_s), FIGURE(fault_s),
    CACHE("l1_", LEVEL_1), CACHE("l2_", LEVEL_2), CACHE("l3_", LEVEL_3),
    RATES("memory_", LEVEL_MEMORY),
    FIGURE(team_speedup), FIGURE(region_s), FIGURE(barrier_s), FIGURE(shared_atomic_s),
    FIGURE(handover_s), FIGURE(transfer_rate), FIGURE(thread_s), {0}};
// clang-format on

void machine_assume_team(struct machine *machine, double cpus)
{
    const struct machine *like = &default_machine;
    double steps = log2(fmax(1, cpus)) / log2(like->cpus); /* 0 for one core, 1 for as many */
    machine->team_measured = false;
    machine->cpus = cpus;
    machine->team_speedup = pow(like->team_speedup, steps);
    machine->region_s = like->region_s * fmax(steps, 0.1);
    machine->barrier_s = like->barrier_s * fmax(steps, 0.1);
    machine->shared_atomic_s = like->shared_atomic_s;
    machine->handover_s = like->handover_s;
    machine->transfer_rate = like->transfer_rate;
    for (int i = 0; i < LEVEL_COUNT; i++) {
        struct level *level = &machine->levels[i];
        const struct level *model = &like->levels[i];
        level->team_read_rate =
            level->read_rate * pow(model->team_read_rate / model->read_rate, steps);
        level->team_update_rate =
            level->update_rate * pow(model->team_update_rate / model->update_rate, steps);
    }
}
