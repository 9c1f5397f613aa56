// Joined at once: in a vector, by a std::jthread's destructor, and by a future.
#include <future>
#include <thread>
#include <vector>
// flags: -std=c++20;

int render(int band);

void in_vector(int bands)
{
    std::vector<std::thread> workers;
    for (int band = 0; band < bands; band++) {
        workers.emplace_back(render, band); // forbid: thread-
        workers.back().join();              // expect: thread-join-in-loop
    }
}

void moved_into_array()
{
    std::thread workers[4];
    for (int band = 0; band < 4; band++) {
        workers[band] = std::thread([band] { render(band); }); // forbid: thread-
        workers[band].join();                                  // expect: thread-join-in-loop
    }
}

void if_joinable(const std::vector<int> &bands)
{
    for (int band : bands) {
        std::thread worker(render, band); // forbid: thread-
        if (worker.joinable())
            worker.join(); // expect: thread-join-in-loop
    }
}

void by_destructor(int bands)
{
    for (int band = 0; band < bands; band++) {
        std::jthread worker(render, band); // expect: thread-join-in-loop "std::jthread"
    }
}

void future_dropped(int bands)
{
    for (int band = 0; band < bands; band++)
        (void)std::async(std::launch::async, render, band); // expect: thread-join-in-loop "future"
}

int future_read(int bands)
{
    int total = 0;
    for (int band = 0; band < bands; band++) {
        auto pixels = std::async(std::launch::async, render, band);
        total += pixels.get(); // expect: thread-join-in-loop
    }
    return total;
}

void in_callers_vector(std::vector<std::thread> &workers)
{
    for (int band = 0; band < 8; band++) {
        workers.emplace_back(render, band);
        workers.back().join(); // expect: thread-join-in-loop
    }
}
