// The loop's counter reaches the threads by reference.
#include <functional>
#include <thread>
#include <vector>

void render(int band);

void captured(int bands)
{
    std::vector<std::thread> workers;
    for (int band = 0; band < bands; band++)
        workers.emplace_back([&] { render(band); }); // expect: thread-shared-arg "'band'" "by value"
    for (auto &worker : workers)
        worker.join();
}

static void render_at(const int *band)
{
    render(*band);
}

void by_pointer()
{
    std::thread workers[4];
    for (int band = 0; band < 4; band++)
        workers[band] = std::thread(render_at, &band); // expect: thread-shared-arg
    for (auto &worker : workers)
        worker.join();
}

void by_reference_wrapper()
{
    std::vector<std::thread> workers;
    for (int band = 0; band < 4; band++)
        workers.push_back(std::thread(render, std::ref(band))); // expect: thread-shared-arg
    for (auto &worker : workers)
        worker.join();
}
