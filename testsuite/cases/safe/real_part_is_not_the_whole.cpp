// Each iteration sets the real part alone, and reads both.
#include <cmath>
#include <complex>
#include <cstdio>
static double v[5000];
int main(int count, char **)
{
    std::complex<double> z(0, 0.05);
    for (int i = 0; i < 5000; i++) {
        z.real(i * 0.001);
        double s = 0;
        for (int j = 0; j < 50 * count; j++)
            s += std::sin(z.real() + j * z.imag());
        v[i] = s;
    }
    printf("%a %a\n", v[0], v[4999]);
}
