/* Renders a picture in tiles, a thread to each, but waits for each thread before starting the next.
   The comparison of all pixels has more loops, but runs only on request. */
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

constexpr int tiles = 2, pixels = 20000;
static unsigned long picture[tiles][pixels];

static void render(int tile, long bounces)
{
    unsigned long ray = tile;
    for (unsigned long &pixel : picture[tile]) {
        for (long bounce = 0; bounce < bounces; bounce++)
            ray = (ray ^ ray >> 29) * 0x9e3779b97f4a7c15 + 1;
        pixel = ray;
    }
}

static double likeness()
{
    double sum = 0;
    for (int i = 0; i < pixels; i++)
        for (int j = 0; j < pixels; j++)
            sum += 1.0 / (1 + __builtin_popcountl(picture[0][i] ^ picture[1][j]));
    return sum;
}

int main(int argc, char **argv)
{
    long bounces = 5000 * (argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1);
#ifdef FIXED
    std::vector<std::thread> workers(tiles);
    for (int tile = 0; tile < tiles; tile++)
        workers[tile] = std::thread(render, tile, bounces);
    for (std::thread &worker : workers)
        worker.join();
#else
    for (int tile = 0; tile < tiles; tile++) {
        std::thread worker(render, tile, bounces);
        worker.join(); /* bottleneck: thread-join-in-loop */
    }
#endif
    std::printf("the last pixel is %lx\n", picture[tiles - 1][pixels - 1]);
    if (argc > 2)
        std::printf("the tiles' likeness is %g\n", likeness());
    return 0;
}
