// flags: -std=c++20;
// Functions that hold no directive, and loops that a region encloses.
#include <coroutine>
constexpr int N = 100000;
float x[N], y[N], grid[1000][1000], next[1000][1000];
struct Task {
    struct promise_type {
        Task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
Task resumed(int n) {
    float s = 0;
    for (int i = 0; i < n; ++i) s += x[i];
    co_await std::suspend_never{};
    y[0] = s;
}
template <class T> constexpr T generic(const T *p, int n) {
    T s = 0;
    for (int i = 0; i < n; ++i) s += p[i]; // asks: "take 'constexpr' off"
    return s;
}
template float generic(const float *, int);
#pragma omp declare target
void on_device(float *p, int n) {
    for (int i = 0; i < n; ++i) p[i] = p[i] * p[i];
}
#pragma omp end declare target
struct Shape { virtual float area(); static int count; float side; };
void shapes(Shape *all, Shape &one, int n) {
    for (int i = 0; i < n; ++i) all[i].side = all[i].side * one.side;
}
void by_reference(float (&a)[N], float *&p, const int &n) {
    for (int i = 0; i < N; ++i) a[i] = a[i] * a[i]; // fix-it: par
    for (int i = 0; i < n; ++i) p[i] = p[i] * p[i];
}
namespace field { float z[N]; }
struct Table { static float w[N]; };
void qualified(int n) {
    for (int i = 0; i < n; ++i) field::z[i] = x[i] * x[i]; // fix-it: par
    for (int i = 0; i < n; ++i) Table::w[i] = x[i] * x[i]; // fix-it: par
}
static inline float fetched(int i) { static const float table[4] = {1, 2, 3, 4}; return table[i & 3] + field::z[i]; }
void through_helper(int n) {
    for (int i = 0; i < n; ++i) y[i] = fetched(i) * x[i]; // fix-it: par
}
void local_table(int n) {
    for (int i = 0; i < n; ++i) { // fix-it: par
        static const float weights[4] = {1, 2, 3, 4};
        y[i] = weights[i & 3] * x[i];
    }
}
void steps(int n) {
    for (int t = 0; t < n; t++) {
        float (*from)[1000] = grid;
        for (int i = 1; i < 999; i++)
            for (int j = 1; j < 999; j++) next[i][j] = from[i - 1][j] + from[i + 1][j];
        for (int i = 1; i < 999; i++)
            for (int j = 1; j < 999; j++) grid[i][j] = next[i][j - 1] + next[i][j + 1];
        if (t == 77) break;
    }
}
