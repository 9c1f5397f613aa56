#include <vector>

void fill(std::vector<double> &);

double steps(int count, int n)
{
    double sum = 0;
    std::vector<double> results;
    for (int t = 0; t < count; t++) {
        std::vector<double> work(n); // expect: mem-alloc "'work'" "declare it before this loop"
        fill(work);
        results.push_back(work[0]); // forbid: mem-alloc
    }
    return sum + results[0];
}
