/* The C++ library's threads, mutexes and futures. */
#include "work.h"

#include <future>
#include <mutex>
#include <thread>

static std::mutex first, second;

int main()
{
    std::promise<void> promise;
    std::thread other;
    {
        std::lock_guard<std::mutex> unrelated(second);
        std::unique_lock<std::mutex> held(first); /* holds */
        other = std::thread([&] {
            std::lock_guard<std::mutex> wanted(first); /* waits */
            WORK(0.08);
            promise.set_value();
            WORK(0.08);
        });
        WORK(0.08);
    }
    promise.get_future().get();
    other.join(); /* joins */
}
