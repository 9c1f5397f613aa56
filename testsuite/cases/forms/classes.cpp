// flags: -std=c++20;
// Functions, classes and names of C++.
#include <vector>
#include <tuple>
constexpr int N = 100000;
constexpr double many = 1e5;
float x[N], y[N];
template <class T> constexpr T least(T a, T b) { return a < b ? a : b; }
struct Point { float a, b; Point(float v = 0) : a(v), b(v) {} };
struct Hidden { float a, b; static Hidden make() { return {}; } private: Hidden() {} };
struct Moves { float a, b; Moves() = default; Moves(Moves &&) = default; };
struct Holds { Moves inner; };

float templates(int n) {
    float s = 0;
    for (int i = 0; i < least<int>(n, N); ++i) s += x[i]; // fix-it: par vec
    for (auto i = 0L; i < static_cast<long>(n); i = i + 1) s += x[i]; // fix-it: par vec
    for (int i = 0; i < many; ++i) s += x[i]; // asks: "integer limits"
    for (int i(0); i < n; ++i) s += x[i]; // asks: "write it out"
    for (int i = {0}; i < n; ++i) s += x[i]; // asks: "write it out"
    for (int i = 0; i not_eq n; ++i) s += x[i];
    const char *text = R"x(")
    for (;;) /* )x";
    for (int i = 0; i < 100'000; ++i) s += x[i]; // fix-it: par vec
    [[likely]]
    for (int i = 0; i < n; ++i) s += x[i]; // asks: "attribute"
    return s;
}
float ranges(std::vector<float> &v) {
    float s = 0;
    for (float a : x) s += a; // fix-it: par
    for (float a : v) s += a; // fix-it: par
    for (auto it = v.begin(); it != v.cend(); ++it) s += *it;
    for (auto it = v.begin(); it < v.end(); it = it + 1) s += *it;
    for (float a : {1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f, 8.f, 9.f, 1.f, 2.f, 3.f, 4.f, 5.f, 6.f, 7.f, 8.f, 9.f}) s += a;
    return s;
}
template <class V> float pairs(V &v) {
    float s = 0;
    for (auto [a, b] : v) s += a * b;
    for (auto &[a, b] : v) a = b * b;
    return s;
}
template float pairs(std::vector<Point> &);
template float pairs(std::vector<std::pair<float, float>> &);
static constexpr
float
at_compile_time(const float *p, int n) {
    float s = 0;
    for (int i = 0; i < n; ++i) s += p[i]; // asks: "take 'constexpr' off"
    return s;
}
auto *kept = at_compile_time;
void with_default(int n) {
    Point t;
    for (int i = 0; i < n; ++i) { t.a = x[i]; y[i] = t.a * t.a; } // fix-it: par
}
float without_copy(int n) {
    Holds t;
    for (int i = 0; i < n; ++i) { t.inner.a = x[i]; y[i] = t.inner.a * t.inner.a; } // asks: "its class lacks"
    return t.inner.a;
}
void private_default(int n) {
    Hidden t[2] = {Hidden::make(), Hidden::make()};
    for (int i = 0; i < n; ++i) {
        for (int k = 0; k < 2; k++) t[k].a = x[i] + k;
        for (int k = 0; k < 2; k++) y[i] += t[k].a;
    }
}
void scratch(int n) {
    std::vector<float> t(4);
    for (int i = 0; i < n; ++i) {
        for (int k = 0; k < 4; k++) t[k] = x[i] + k;
        for (int k = 0; k < 4; k++) y[i] += t[k];
    }
}
float bindings(int n, Point p, std::tuple<float, int> q) {
    auto [a, b] = p;
    for (int i = 0; i < n; ++i) a += x[i];
    auto [s, k] = q;
    for (int i = 0; i < n; ++i) s += x[i];
    for (k = 0; k < n; ++k) y[k] = x[k] * 2;
    return a + s;
}
float references(int n, float &total) {
    int k;
    int &i = k;
    float own = 0, &s = own;
    for (i = 0; i < n; ++i) y[i] = x[i] * 2;
    for (int j = 0; j < n; ++j) s += x[j];
    union { float u; int bits; };
    u = 0;
    for (int j = 0; j < n; ++j) u += x[j];
    return own + u;
}
float lambdas(int n) {
    float s = 0, t = 0;
    for (int i = 0; i < n; ++i) s += [](float a) { return a * a; }(x[i]); // fix-it: par
    auto by_value = [=]() mutable {
        for (int i = 0; i < n; ++i) { t = x[i]; y[i] = t * t; }
        for (int i = 0; i < n; ++i) s += x[i];
        return s;
    };
    auto folded = [](int m) constexpr {
        float r = 0;
        for (int i = 0; i < m; ++i) r += i * .5f;
        return r;
    };
    return by_value() + folded(n);
}
template <class T> struct Base { T total; };
template <class T> struct Derived : Base<T> {
    void add(int n) {
        for (int i = 0; i < n; ++i) this->total += x[i];
    }
};
template struct Derived<double>;
struct Members {
    double total;
    mutable double seen;
    long flags : 20;
    int at, count;
    double *data;
    double own[1000];
    enum Level { LOW, HIGH = 9 } level;
    union { double u; long v; };
    virtual void add(int n, const Level *levels);
    void look(int n) const;
    void fill();
};
void Members::add(int n, const Level *levels) {
    for (int i = 0; i < n; ++i) total += x[i]; // fix-it: par
    for (int i = 0; i < n; ++i) flags |= (long)x[i];
    for (int i = 0; i < n; ++i) u += x[i];
    for (at = 0; at < n; ++at) y[at] = x[at] * 2;
    for (int i = 0; i < n; ++i) if (levels[i] > level) level = levels[i];
    [&] {
        for (int i = 0; i < n; ++i) total += x[i];
    }();
}
void Members::look(int n) const {
    for (int i = 0; i < n; ++i) seen += x[i];
}
void Members::fill() {
    for (int i = 0; i < count; ++i) data[i] = data[i] * data[i];
    for (int i = 0; i < 1000; ++i) own[i] = own[i] * own[i];
}
bool truths(int n) {
    bool any = false, odd = false, all = true;
    for (int i = 0; i < n; ++i) { any |= x[i] > 0; odd ^= x[i] > 1; all &= x[i] > 2; }
    for (int i = 0; i < n; ++i) any += x[i] > 0;
    for (int i = 0; i < n; ++i) all *= x[i] > 0;
    for (int i = 0; i < n; ++i) if ((x[i] > 0) > any) any = x[i] > 0;
    return any + odd + all;
}
