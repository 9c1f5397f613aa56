#include "image.h"

#include <math.h>

void find_edges(image *out, const image *in)
{
    int w = in->width, h = in->height;
    for (int y = 1; y < h - 1; y++)
        for (int x = 1; x < w - 1; x++) {
            float across = at(in, x + 1, y) - at(in, x - 1, y);
            float down = at(in, x, y + 1) - at(in, x, y - 1);
            out->pixels[y * w + x] = sqrtf(across * across + down * down);
        }
}

float curve(float level)
{
    return level * (2.5f * level + 0.03f) / (level * (2.4f * level + 0.6f) + 0.14f);
}
