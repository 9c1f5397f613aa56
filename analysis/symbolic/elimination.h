/* The cheap test in front of isl: Fourier-Motzkin elimination on machine integers. It answers only
   where that is exact, which it is for nearly all loop bounds, whose coefficients are 1. */
#ifndef PARADVISE_ELIMINATION_H
#define PARADVISE_ELIMINATION_H

#include "base/arena.h"

enum { SYSTEM_COLUMNS = 32, SYSTEM_ROWS = 96 };

/* A constant, then a coefficient for each unknown. The sum is 0, or else at least 0. */
struct row {
    int64_t columns[SYSTEM_COLUMNS];
    bool is_equation;
};

struct system {
    int width, count;
    struct row rows[SYSTEM_ROWS];
};

/* Whether it has a solution in integers. It uses the system up. */
enum answer system_solve(struct system *system);

#endif
