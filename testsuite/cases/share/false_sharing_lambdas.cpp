// Slots of vectors and arrays, reached through captures, copied arguments, std::ref and `this`.
// flags: -std=c++20;
#include <array>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

int is_match(long candidate);

long by_capture(int threads, long n)
{
    std::vector<long> found(threads);
    std::vector<std::thread> team;
    for (int t = 0; t < threads; t++)
        team.emplace_back([&, t] {
            for (long i = 0; i < n; i++)
                found[t] += is_match(i); // expect: share-false "'found' are 8 bytes apart"
        });
    for (auto &member : team)
        member.join();
    return found[0];
}

int by_argument(long n)
{
    std::array<std::atomic<int>, 8> found{};
    auto search = [&found, n](int id) {
        for (long i = 0; i < n; i++)
            found[id].fetch_add(is_match(i)); // expect: share-false "4 bytes apart" forbid: share-atomic
    };
    {
        std::vector<std::jthread> team;
        for (int t = 0; t < 8; t++)
            team.push_back(std::jthread(search, t));
    }
    return found[0];
}

static void count_into(long &count, long n)
{
    for (long i = 0; i < n; i++)
        count += is_match(i); // expect: share-false
}

void by_reference(std::vector<long> &counts, long n)
{
    std::vector<std::future<void>> team;
    for (long &count : counts)
        team.push_back(std::async(std::launch::async, count_into, std::ref(count), n));
    for (auto &member : team)
        member.get();
}

struct Worker {
    long found = 0, limit = 0;
    void run()
    {
        for (long i = 0; i < limit; i++)
            found += is_match(i); // expect: share-false "16 bytes apart"
    }
};

struct alignas(64) PaddedWorker {
    long found = 0, limit = 0;
    void run()
    {
        for (long i = 0; i < limit; i++)
            found += is_match(i); // forbid: share-
    }
};

template <class W> void by_member(std::vector<W> &workers)
{
    std::vector<std::thread> team;
    for (size_t t = 0; t < workers.size(); t++)
        team.emplace_back(&W::run, &workers[t]);
    for (auto &member : team)
        member.join();
}
template void by_member(std::vector<Worker> &);
template void by_member(std::vector<PaddedWorker> &);

void copied_into_each_thread(std::thread *team, long n)
{
    long found = 0;
    for (int t = 0; t < 8; t++)
        team[t] = std::thread([found, n]() mutable {
            for (long i = 0; i < n; i++)
                found += is_match(i + found); // forbid: share-
        });
}
