// flags: -std=c++20;
#include <coroutine>
struct task {
    struct promise_type {
        task get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
float total;

task resumable(const float *x, float *__restrict y, int n)
{
    co_await std::suspend_never{};
    float s = 0;
    for (int i = 0; i < n; i++) // expect: vec-fp-reduction loop: .clauses == "reduction(+:s)";
        s += x[i] * x[i];
    total = s;
    for (int i = 1; i < n; i++) // expect: vec-dependence loop: .parallel == "no";
        y[i] = y[i - 1] * 0.5f + 1;
    for (int i = 0; i < n; i++) { // loop: .parallel | IN("no", "unknown");
        y[i] = i;
        co_await std::suspend_always{};
    }
}
