#include <cstdio>
#include <stdexcept>
#include <vector>

static volatile int ten = 10;

struct Shape {
    Shape() {} // calls: 2
    virtual ~Shape() {} // calls: 2
    virtual int corners() const { return 0; } // calls: 5
};

template <typename T> T twice(T x) { return x + x; } // calls: 20

static void check(int value) // calls: 55
{
    if (value == 0)
        throw std::runtime_error("zero");
}

static void count_down(int from) // calls: 10
{
    for (int i = from; i > -5; i--) // trips: 10 1 5.5 10
        check(i);
}

static int next_of(int &left) { return left--; } // calls: 6

int main() // calls: 1
{
    int caught = 0;
    for (int i = 0; i < ten; i++) { // trips: 1 10 10 10
        try {
            count_down(i);
        } catch (const std::exception &) {
            caught++;
        }
    }
    std::vector<double> values(ten, 1.5);
    double sum = 0;
    auto add = [&](double value) { sum += value; }; // calls: 10
    for (double value : values) // trips: 1 10 10 10
        add(twice(value) + twice(caught));
    Shape own, *other = new Shape;
    int left = 5;
    while (int step = next_of(left)) // trips: 1 5 5 5
        sum += step + other->corners();
    delete other;
    std::printf("%d %g\n", caught, sum);
}
