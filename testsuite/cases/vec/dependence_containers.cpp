#include <array>
#include <numeric>
#include <vector>

struct Filter {
    std::vector<double> taps;
    void run();
};

void Filter::run()
{
    for (std::size_t i = 1; i < taps.size(); i++) /* first: vec-dependence "'taps[i - 1]'" loop: .function == "Filter::run"; */
        taps[i] *= taps[i - 1];
}

template <typename T> void accumulate_in_place(std::array<T, 512> &values)
{
    for (std::size_t i = 1; i < values.size(); i++) /* first: vec-dependence "'values[i - 1]'" */
        values[i] *= values[i - 1];
}
template void accumulate_in_place(std::array<float, 512> &);
template void accumulate_in_place(std::array<double, 512> &);

double mean(const std::vector<double> &values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / values.size(); /* expect: vec-fp-reduction */
}

void checked(std::vector<float> &out, const std::vector<float> &in)
{
    for (std::size_t i = 0; i < out.size(); i++) /* first: vec-early-exit "'at'" */
        out[i] = 2 * in.at(i);
}

double total(const std::vector<double> &values)
{
    double sum = 0;
    for (double value : values) /* first: vec-fp-reduction "count the loop with a plain index" */
        sum += value;
    return sum;
}
