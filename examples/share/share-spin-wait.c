/* Workers wait for the first of them to calibrate. The cure makes them sleep until it has. */
#include "team.h"

#include <semaphore.h>
#include <stdatomic.h>

enum { READINGS = 40000000 };

static double calibration, results[THREADS];

#ifdef CURED
static sem_t calibrated;
#define ANNOUNCE() sem_post(&calibrated)
#else
static atomic_bool calibrated;
#define ANNOUNCE() atomic_store(&calibrated, 1)
#endif

static void *work(void *context)
{
    double *result = context;
    if (result == results) {
        double sum = 0;
        for (unsigned long i = 0; i < READINGS; i++)
            sum += 1.0 / (1.0 + sample(i));
        calibration = sum / READINGS;
    } else {
#ifdef CURED
        sem_wait(&calibrated);
#else
        while (!atomic_load(&calibrated))
            continue;
#endif
    }
    ANNOUNCE();
    *result = calibration * (double)(result - results);
    return NULL;
}

int main(void)
{
#ifdef CURED
    sem_init(&calibrated, 0, 0);
#endif
    run_team(work, results, sizeof *results);
    printf("%.6f\n", results[THREADS - 1]);
}
