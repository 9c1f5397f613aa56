#include "image.h"

enum { RADIUS = 4 };
static const float taps[2 * RADIUS + 1] = {.02f, .06f, .12f, .19f, .22f, .19f, .12f, .06f, .02f};

void blur(image *out, image *scratch, const image *in)
{
    int w = in->width, h = in->height;
    for (int y = 0; y < h; y++)
        for (int x = RADIUS; x < w - RADIUS; x++) {
            float sum = 0;
            for (int k = -RADIUS; k <= RADIUS; k++)
                sum += taps[k + RADIUS] * at(in, x + k, y);
            scratch->pixels[y * w + x] = sum;
        }
    for (int x = 0; x < w; x++)
        for (int y = RADIUS; y < h - RADIUS; y++) {
            float sum = 0;
            for (int k = -RADIUS; k <= RADIUS; k++)
                sum += taps[k + RADIUS] * at(scratch, x, y + k);
            out->pixels[y * w + x] = sum;
        }
}
