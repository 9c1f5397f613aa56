#include <stddef.h>

void scale_rows(float *grid, unsigned rows, unsigned width, float factor)
{
    for (unsigned r = 0; r < rows; r++)
        for (unsigned k = 0; k < width; k++) /* first: vec-index-type "'r * width + k'" */
            grid[r * width + k] *= factor;
}

void scale_rows_widely(float *grid, size_t rows, size_t width, float factor)
{
    for (size_t r = 0; r < rows; r++)
        for (size_t k = 0; k < width; k++) /* forbid: vec- */
            grid[r * width + k] *= factor;
}

void scale(float *value, unsigned n, float factor)
{
    for (unsigned i = 0; i < n; i++) /* forbid: vec- */
        value[i] *= factor;
}
