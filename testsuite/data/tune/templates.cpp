#include <cstdio>

template <typename T, int N> struct Pair {
    T a[N], b[N], c[N];
    __attribute__((noinline)) void step(int n);
};

template <typename T, int N> void Pair<T, N>::step(int n)
{
    for (int i = 0; i < n; i++) {
        a[i] *= c[i];
        b[i] += a[i + 1];
    }
}

static Pair<float, 999> pair;

template <typename T> __attribute__((noinline)) void lag(T *__restrict out, const T *__restrict in, int n, T last)
{
    for (int i = 0; i < n; i++) {
        out[i] = in[i] + last;
        last = in[i] * in[i];
    }
}

template <typename T> __attribute__((noinline)) void twice(T *__restrict a, T *__restrict b, int n)
{
    for (int i = 0; i < n; i++) {
        a[i] *= 3;
        b[i] += a[i + 1];
    }
}

int main(int argc, char **)
{
    static int whole[999], more[999];
    for (int i = 0; i < 999; i++)
        pair.a[i] = pair.c[i] = whole[i] = i % 7;
    pair.step(900 + argc);
    lag(pair.c, pair.b, 900 + argc, 1.0f);
    twice(pair.a, pair.c, 900 + argc);
    twice(whole, more, 900 + argc);
    std::printf("%a %a %a %d\n", pair.a[500], pair.b[500], pair.c[501], more[500]);
}
