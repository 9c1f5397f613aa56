// Loops over the standard containers, and the variables of C++ that a clause can or cannot reach.
#include <array>
#include <cmath>
#include <list>
#include <vector>

void by_range(std::vector<double> &values, std::array<float, 1000000> &fixed)
{
    for (auto &value : values) // expect: par-loop "above this loop"
        value = std::exp(value);
    for (float &value : fixed) // expect: par-loop "above this loop"
        value = std::exp(value);
}

void by_iterator(std::vector<double> &values, std::list<double> &chain)
{
    for (auto at = values.begin(); at != values.end(); ++at) // expect: par-loop "above this loop"
        *at = std::exp(*at);
    for (double &value : chain) // forbid: par-
        value = std::exp(value);
}

void into_reference(const std::vector<double> &values, double &sum)
{
    for (std::size_t i = 0; i < values.size(); i++) // expect: par-reduction "reduction(+:sum)"
        sum += std::exp(values[i]);
}

void grows(std::vector<double> &values, std::vector<bool> &bits, int n)
{
    for (int i = 0; i < n; i++) // forbid: par-
        values.push_back(i);
    for (int i = 0; i < n; i++) // forbid: par-
        bits[i] = true;
    for (int i = 0; i < n; i++) // expect: par-loop "line 36 throws no exception"
        values.at(i) = i;
}

double captured(const std::vector<double> &values)
{
    double sum = 0;
    auto add = [&](double value) { sum += value; };
    for (std::size_t i = 0; i < values.size(); i++) // forbid: par-
        add(values[i]);
    return sum;
}

template <int Shift> void shift(double *x, int n)
{
    for (int i = 1; i < n; i++) // forbid: par-
        x[i] = std::exp(x[i - Shift]);
}
template void shift<0>(double *, int);
template void shift<1>(double *, int);

void shifted_view(std::vector<double> &values)
{
    const double *before = values.data();
    for (std::size_t i = 1; i < values.size(); i++) // forbid: par-
        values[i] = std::exp(before[i - 1]);
}

namespace totals {
double energy;
}

void qualified(const double *__restrict x, int n)
{
    for (int i = 0; i < n; i++) // forbid: par-
        totals::energy += std::exp(x[i]);
}
