// Loops that look ready for a rewrite, each with one thing that the rewrite would break.
#include <cstdio>
#include <stdexcept>
#include <vector>

#define KERNEL __attribute__((noipa)) static
enum { N = 1000 };
int a[N + 8], b[N + 8], c[N + 8];
double x[N], y[N];

KERNEL void start_is_a_reference(const int &first, int n)
{
    for (int i = first; i < n; i++) {
        a[i] = b[i - 1] + 5;
        b[i] = c[i] * 2;
    }
}

KERNEL void deduced_index(unsigned n)
{
    double last = 0;
    for (auto i = 0u; i < n; i++) {
        y[i] = (i - 5) + last;
        last = x[i];
    }
}

static int checked(int value)
{
    if (value == 77)
        throw std::range_error("77");
    return value;
}

KERNEL void throws_midway(int n)
{
    for (int i = 1; i < n; i++) {
        a[i] = checked(b[i - 1]);
        b[i] = c[i] + 1;
    }
}

struct Tally {
    int i;
    ~Tally() { c[i + 1] += a[i + 1]; }
};

KERNEL void destructor_at_the_end(int n)
{
    for (int i = 1; i < n; i++) {
        Tally tally{i};
        a[i] = b[i - 1] + 5;
        b[i] = i * 2;
    }
}

struct Counting {
    int *data;
    int operator[](int i) { return data[i] + ++c[i]; }
};

KERNEL void subscript_has_effects(int n)
{
    Counting ahead{a};
    for (int i = 0; i < n; i++) {
        a[i] = b[i];
        b[i] = a[i] * ahead[i + 1] + ahead[i + 1];
    }
}

static void show(const char *name)
{
    unsigned long sum = 0;
    for (int i = 0; i < N; i++) {
        sum = sum * 31 + a[i] + 7 * b[i] + 13 * c[i] + (long)y[i];
        a[i] = i % 5 + 1, b[i] = i % 11, c[i] = i % 90 + 3, x[i] = i, y[i] = 0;
    }
    std::printf("%s %lx\n", name, sum);
}

#define RUN(call) (call), show(#call)

int main()
{
    show("start");
    RUN(start_is_a_reference(b[4], N));
    RUN(deduced_index(N));
    try {
        throws_midway(N);
    } catch (const std::range_error &) {
        show("throws_midway");
    }
    RUN(destructor_at_the_end(N));
    RUN(subscript_has_effects(N));
}
