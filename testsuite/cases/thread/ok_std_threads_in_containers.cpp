// Negative: the usual ways to run C++ threads side by side.
#include <atomic>
#include <future>
#include <thread>
#include <vector>
// flags: -std=c++20;

int render(int band);

void joined_later(int bands)
{
    std::vector<std::thread> workers;
    for (int band = 0; band < bands; band++)
        workers.push_back(std::thread([band] { render(band); })); // forbid: thread-
    for (auto &worker : workers)
        worker.join(); // forbid: thread-
}

void joined_by_the_vector(int bands)
{
    std::vector<std::jthread> workers;
    for (int band = 0; band < bands; band++)
        workers.push_back(std::jthread(render, band)); // forbid: thread-
}

int futures_kept(int bands)
{
    std::vector<std::future<int>> parts;
    int total = 0;
    for (int band = 0; band < bands; band++)
        parts.push_back(std::async(std::launch::async, render, band)); // forbid: thread-
    for (auto &part : parts)
        total += part.get(); // forbid: thread-
    return total;
}

void half_in_the_creator(int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        std::jthread upper([&] { render(2 * frame); }); // forbid: thread-
        render(2 * frame + 1);
    }
}

void shares_only_what_stays(std::vector<int> &pixels)
{
    std::vector<std::thread> workers;
    std::atomic<int> started{0};
    for (int band = 0; band < 4; band++) {
        started++;
        workers.emplace_back([&, band] { pixels[band] = render(started); }); // forbid: thread-
    }
    for (auto &worker : workers)
        worker.join();
}

void detached_unless_waited_for(bool wait)
{
    std::thread worker(render, 0); // forbid: thread-
    if (!wait)
        worker.detach();
    if (worker.joinable())
        worker.join(); // forbid: thread-
}

std::thread handed_to_the_caller()
{
    std::thread worker(render, 0); // forbid: thread-
    return worker;
}
