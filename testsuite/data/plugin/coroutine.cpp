#include <coroutine>
struct steps {
    struct promise_type {
        steps get_return_object() { return {}; }
        std::suspend_never initial_suspend() { return {}; }
        std::suspend_never final_suspend() noexcept { return {}; }
        std::suspend_always yield_value(float) { return {}; }
        void return_void() {}
        void unhandled_exception() {}
    };
};
steps smooth(float *a, int n)
{
    for (int round = 0; round < 3; round++) {
        for (int i = 1; i < n; i++)
            a[i] *= a[i - 1];
        co_yield a[0];
    }
}
void start(float *a, int n)
{
    for (int i = 0; i < n; i++)
        smooth(a, i);
}
