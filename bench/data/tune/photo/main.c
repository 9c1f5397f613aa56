#include "image.h"

#include <stdio.h>
#include <stdlib.h>

static image blank(int side)
{
    return (image){side, side, calloc((size_t)side * side, sizeof(float))};
}

int main(int argc, char **argv)
{
    int side = argc > 1 ? atoi(argv[1]) : 720;
    image picture = blank(side), soft = blank(side), scratch = blank(side), edges = blank(side);
    long bright = 0;
    for (int frame = 0; frame < 90; frame++) {
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                picture.pixels[y * side + x] = (float)((x * x + y * (y + frame)) & 1023) / 1024;
        blur(&soft, &scratch, &picture);
        mix(&picture, &soft, 0.6f);
        find_edges(&edges, &picture);
        map_tones(&edges);
        bright += count_above(&edges, 0.5f);
    }
    printf("%ld bright pixels\n", bright);
}
