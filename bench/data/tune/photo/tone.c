#include "image.h"

void map_tones(image *picture)
{
    int count = picture->width * picture->height;
    for (int i = 0; i < count; i++)
        picture->pixels[i] = curve(picture->pixels[i]);
}

long count_above(const image *picture, float level)
{
    long count = 0;
    for (int i = 0; i < picture->width * picture->height; i++)
        count += picture->pixels[i] > level;
    return count;
}
