#include <cmath>
#include <complex>
#include <vector>

void rotate(std::vector<std::complex<double>> &a, const std::vector<std::complex<double>> &b)
{
    for (std::size_t i = 0; i < a.size(); i++) /* first: vec-call "complex arithmetic" "-fcx-fortran-rules" */
        a[i] *= b[i];
}

void keep_positive(std::vector<int> &kept, const std::vector<int> &all)
{
    for (int x : all) /* first: vec-call "'std::vector::push_back'" forbid: vec-dependence */
        if (x > 0)
            kept.push_back(x);
}

void round_down(float *a, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-call "-fno-trapping-math" */
        a[i] = std::floor(a[i]);
}

void factorials(double *a, int n)
{
    for (int i = 0; i < n; i++) /* first: vec-call "no vector version" */
        a[i] = std::tgamma(a[i]);
}

void scale_columns(std::vector<std::vector<double>> &rows, int n)
{
    for (int j = 0; j < n; j++)
        for (int i = 0; i < n; i++) /* first: vec-stride "another row" "interchange is legal" */
            rows[i][j] *= 2;
}

void rotate_left(float *out, const float *ring, int n, int length)
{
    for (int i = 0; i < n; i++) /* first: vec-indirect "division by a variable" */
        out[i] = ring[(i + 1) % length];
}
