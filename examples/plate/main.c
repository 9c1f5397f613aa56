#include "plate.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { SIDE = 300, CELLS = SIDE * SIDE, STEPS = 1200 };

int main(void)
{
    struct plate plate = {SIDE, calloc(CELLS, sizeof(double)), calloc(CELLS, sizeof(double))};
    plate.heat[CELLS / 2 + SIDE / 2] = 1e6;
    for (int step = 0; step < STEPS; step++)
        plate_step(&plate);
    printf("hottest point: %.15g\n", plate_hottest(&plate));
    printf("took %.2f s\n", (double)clock() / CLOCKS_PER_SEC);
    free(plate.heat);
    free(plate.next);
}
