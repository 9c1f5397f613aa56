// Negative: C++ threads whose generators, counters and locks are their own, or are seldom used.
// flags: -std=c++20;
#include <atomic>
#include <future>
#include <iostream>
#include <memory>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

int is_match(long candidate);

struct Shard {
    alignas(64) std::mutex mutex;
    long total = 0;
};

long sharded(int threads, long n)
{
    std::vector<Shard> shards(threads);
    std::vector<std::vector<long>> found(threads);
    std::atomic<long> next{0}, total{0};
    std::mutex merge;
    std::vector<std::thread> team;
    for (int t = 0; t < threads; t++)
        team.emplace_back([&, t] {
            std::mt19937 generator(t);
            std::vector<long> own;
            std::atomic<long> own_count{0};
            for (long i = 0; i < n; i++) {
                std::lock_guard guard(shards[t].mutex); // forbid: share-
                shards[t].total += generator();         // forbid: share-
                own_count++;                            // forbid: share-
            }
            for (long i; (i = next.fetch_add(1)) < n;) { // forbid: share-
                own.push_back(is_match(i));              // forbid: share-
                if (own.size() >= 4096) {
                    std::lock_guard guard(merge); // forbid: share-
                    found[0].insert(found[0].end(), own.begin(), own.end());
                    own.clear();
                }
            }
            total += own_count;          // forbid: share-
            std::lock_guard guard(merge); // forbid: share-
            for (long value : own)
                found[0].push_back(value); // forbid: share-
            std::cout << t << " done\n";   // forbid: share-
        });
    for (auto &member : team)
        member.join();
    return total;
}

std::atomic<long> counter;

void one_at_a_time(long n)
{
    auto count = [n] {
        for (long i = 0; i < n; i++)
            counter++; // forbid: share-
    };
    for (int t = 0; t < 8; t++)
        std::jthread alone(count);
    for (int t = 0; t < 8; t++)
        std::async(std::launch::async, count).get();
    for (int t = 0; t < 8; t++)
        std::async(std::launch::async, count);
    std::vector<std::future<void>> later;
    for (int t = 0; t < 8; t++)
        later.push_back(std::async(std::launch::deferred, count));
}
