/* Matches a pattern against chosen places of a signal, on every core. Each sum adds its terms one
   at a time. The transform that checks the signal has more loops, but runs only on request. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { LENGTH = 8192, PATTERN = 1024 };
static float samples[LENGTH + PATTERN], pattern[PATTERN], match[LENGTH];
static int places[LENGTH];

static void correlate(void)
{
#pragma omp parallel for
    for (int place = 0; place < LENGTH; place++) {
        float sum = 0;
#ifdef FIXED
#pragma omp simd reduction(+ : sum)
#endif
        for (int i = 0; i < PATTERN; i++) /* bottleneck: vec-fp-reduction */
            sum += samples[places[place] + i] * pattern[i];
        match[place] = sum;
    }
}

static double spectral_energy(void)
{
    double energy = 0;
    for (int frequency = 0; frequency < LENGTH; frequency++)
        for (int i = 0; i < LENGTH; i++)
            energy += samples[i] * cos(2 * M_PI * frequency * i / LENGTH);
    return energy;
}

int main(int argc, char **argv)
{
    long frames = 100 * (argc > 1 ? strtol(argv[1], NULL, 10) : 1);
    for (int i = 0; i < LENGTH + PATTERN; i++)
        samples[i] = (float)(i * 7 % 16);
    for (int i = 0; i < LENGTH; i++)
        places[i] = i * 37 % LENGTH;
    for (long frame = 0; frame < frames; frame++) {
        pattern[frame % PATTERN] += 1;
        correlate();
    }
    printf("the match at 5 is %.0f\n", match[5]);
    if (argc > 2)
        printf("the energy is %g\n", spectral_energy());
    return 0;
}
