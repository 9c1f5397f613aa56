#include <paradvise.h>
#include <stdio.h>
#include <time.h>

static inline __attribute__((always_inline, no_instrument_function)) void compute(double seconds)
{
    for (clock_t end = clock() + seconds * CLOCKS_PER_SEC; clock() < end;)
        for (volatile int i = 0; i < 200000; i++) {
        }
}

__attribute__((noinline)) static void set_up(void) { compute(0.1); }
__attribute__((noinline)) static void step(void) { compute(0.03); }

int main(void)
{
    paradvise_pause();
    paradvise_region_begin("solve");
    set_up();
    paradvise_region_end("solve");
    paradvise_resume();
    for (int i = 0; i < 3; i++) {
        char name[] = "solve";
        paradvise_region_begin(name);
        name[0] = 0;
        step();
        paradvise_region_end("solve");
    }
    paradvise_region_end("never begun");
    puts("done");
}
