#include "model/machine.h"

const struct machine default_machine = {
    .cpus = 16,
    .operations_per_s = 3.125e9,
    .region_s = 6e-6,
    .thread_s = 9.6e-6,
    .device = {.operations_per_s = 1e12, .link_bytes_per_s = 12e9, .launch_s = 10e-6},
};
