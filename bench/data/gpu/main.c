/* Prints each kernel's name, its best time of three with all transfers, and a digest. With an
   argument, it only tells by its exit status whether there is a device. */
#include <omp.h>
#include <stdio.h>

enum { LENGTH = 1 << 24, SIDE = 4096 };
typedef void kernel(int, const double *, const double *, double *);
kernel product, potential, axpy, apply;
void diffuse(int n, int steps, double u[n][n], double v[n][n]);
static double a[LENGTH], b[LENGTH], c[LENGTH], scratch[LENGTH];

static void diffuse_long(int n, const double *first, const double *second, double *result)
{
    diffuse(n, 200, (void *)result, (void *)scratch);
}

int main(int count, char **arguments)
{
    if (count > 1)
        return omp_get_num_devices() == 0;
    const struct {
        const char *name;
        kernel *run;
        int n;
    } cases[] = {{"product", product, 1500},
                 {"potential", potential, 100000},
                 {"diffuse", diffuse_long, SIDE / 2},
                 {"axpy", axpy, LENGTH},
                 {"apply", apply, SIDE}};
    for (int k = 0; k < 5; k++) {
        double least = 1e9, digest = 0;
        for (int round = 0; round < 3; round++) {
            for (int i = 0; i < LENGTH; i++)
                a[i] = b[i] = c[i] = i % 13 * 0.125;
            double start = omp_get_wtime();
            cases[k].run(cases[k].n, a, b, c);
            double seconds = omp_get_wtime() - start;
            least = seconds < least ? seconds : least;
        }
        for (int i = 0; i < LENGTH; i++)
            digest += c[i];
        printf("%s %.4f %.9g\n", cases[k].name, least, digest);
    }
}
