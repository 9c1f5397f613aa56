/* Draws the upper half of the Mandelbrot set. The rows near the axis take far longer than the rest,
   which no compiler can see. The blur has four loops, but runs only on request. */
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 600, HEIGHT = 400, RADIUS = 20 };
static int picture[HEIGHT][WIDTH];

static int escape_time(double re, double im, int limit)
{
    double x = 0, y = 0;
    int steps = 0;
    for (; steps < limit && x * x + y * y < 4; steps++) {
        double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
    }
    return steps;
}

static void draw(int limit)
{
#ifdef FIXED
#pragma omp parallel for schedule(dynamic)
#else
#pragma omp parallel for
#endif
    for (int row = 0; row < HEIGHT; row++) /* bottleneck: par-imbalance */
        for (int column = 0; column < WIDTH; column++)
            picture[row][column] = escape_time(2.5 * column / WIDTH - 2, 1.5 * row / HEIGHT, limit);
}

static void blur(void)
{
    for (int row = RADIUS; row < HEIGHT - RADIUS; row++)
        for (int column = RADIUS; column < WIDTH - RADIUS; column++) {
            double sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                for (int j = -RADIUS; j <= RADIUS; j++)
                    sum += picture[row + i][column + j] / (1.0 + i * i + j * j);
            picture[row][column] = (int)sum;
        }
}

int main(int argc, char **argv)
{
    draw(2500 * (argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1));
    if (argc > 2)
        blur();
    printf("pixel 200, 300 took %d steps\n", picture[200][300]);
    return 0;
}
