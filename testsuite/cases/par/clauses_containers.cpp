// Containers as scratch space, and members of the object whose method holds the loop.
#include <array>
#include <vector>

void scratch(double *__restrict out, int n)
{
    std::vector<double> line(n);
    for (int i = 0; i < n; i++) { // loop: .clauses == "firstprivate(line)";
        for (int j = 0; j < n; j++)
            line[j] = i * j;
        out[i] = line[i];
    }
    std::array<double, 8> few;
    for (int i = 0; i < n; i++) { // loop: .clauses == "private(few)";
        for (int j = 0; j < 8; j++)
            few[j] = i * j;
        out[i] = few[i & 7];
    }
    for (int i = 0; i < n; i++) { // loop: .assumes == ["line 20 throws no exception"];
        std::vector<double> own(n);
        for (int j = 0; j < n; j++)
            own[j] = i * j;
        out[i] = own[i];
    }
}

struct Sample {
    std::vector<double> values;
    double total;
    int count;

    void add(double value) { total += value; }
    void sum();
};

void Sample::sum()
{
    for (int i = 0; i < count; i++) // loop: .clauses == "reduction(+:total)";
        total += values[i];
    for (int i = 0; i < count; i++) // loop: .parallel == "no";
        add(values[i]);
}
