/* Causes that look like others, and whose remedies differ. */
#include <math.h>

void rotations(double *restrict sines, double *restrict cosines, const double *restrict x, int n)
{
    for (int i = 0; i < n; i++) { /* expect: vec-call "-ffast-math" */
        sines[i] = sin(x[i]);
        cosines[i] = cos(x[i]);
    }
}

void filter(char *restrict out, const char *restrict in, const char *restrict above, int n, int kind)
{
    for (int i = 0; i < n; i++) { /* expect: vec-control-flow "put the 'switch' outside" */
        switch (kind) {
        case 1: out[i] = in[i] + 1; break;
        case 2: out[i] = in[i] - above[i]; break;
        case 3: out[i] = in[i] - (above[i] >> 1); break;
        case 4: out[i] = in[i] ^ above[i]; break;
        case 5: out[i] = in[i] | above[i]; break;
        }
    }
}

void bins(float *restrict counts, const float *restrict x, float width, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-indirect "two iterations may update the same element" */
        counts[(int)(x[i] / width)] += 1;
}

typedef double four __attribute__((vector_size(32)));

four by_hand(const four *a, long n, long stride)
{
    four sum = {0};
    for (long i = 0; i < n; i++) /* forbid: vec- */
        sum += a[i * stride];
    return sum;
}

__attribute__((noinline)) static float norm(const float *row, int n)
{
    float most = 0;
    for (int j = 0; j < n; j++)
        most += row[j] * row[j];
    return most;
}

void norms(float *restrict out, const float *restrict rows, int n)
{
    for (int i = 0; i < n; i++) /* expect: vec-call "'norm' has loops of its own" */
        out[i] = norm(rows + i * n, n);
}

_Noreturn void give_up(int), complain(void);

void checked(float *restrict a, const int *restrict flags, int n, int verbose)
{
    for (int i = 0; i < n; i++) { /* expect: vec-early-exit "checks for an error" */
        if (flags[i] < 0) {
            if (verbose)
                give_up(i);
            complain();
        }
        a[i] *= 2;
    }
}

void unblend(unsigned char *restrict pixels, const unsigned char *restrict alpha, int n)
{
    for (int i = 0; i < n; i++) /* expect: vec-control-flow "-fno-trapping-math" "also has no masked store" */
        if (alpha[i])
            pixels[i] = (unsigned char)(pixels[i] / (alpha[i] / 255.0f));
}

void scale_row(double *out, const double *in, unsigned width, int row, double by)
{
    for (int k = 0; k < (int)width; k++) /* first: vec-index-type  forbid: vec-alias */
        out[k] = in[k + row * width] / by;
}
