// Function objects, objects that own their thread, and two threads started one by one.
// flags: -std=c++20;
#include <atomic>
#include <cstdlib>
#include <future>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

int is_match(long candidate);

struct Counter {
    std::atomic<double> *sum;
    void operator()(long n) const
    {
        for (long i = 0; i < n; i++)
            sum->fetch_add(is_match(i)); // expect: share-atomic
    }
};

double by_function_object(long n)
{
    std::atomic<double> sum{0};
    std::thread first(Counter{&sum}, n), second(Counter{&sum}, n);
    first.join();
    second.join();
    return sum;
}

class WordCount {
    std::mutex mutex_;
    std::map<std::string, long> counts_;
    std::vector<std::thread> team_;
    struct Progress { long words, bytes; };
    std::unique_ptr<Progress[]> progress_;

    void add(const std::string &word)
    {
        std::lock_guard<std::mutex> guard(mutex_); // expect: share-lock-in-loop "'mutex_'"
        ++counts_[word];
    }

    void run(int id, const std::vector<std::string> &words)
    {
        for (const auto &word : words)
            add(word);
        for (const auto &word : words)
            progress_[id].bytes += is_match(word.size()); // expect: share-false "16 bytes apart"
    }

public:
    void start(int threads, const std::vector<std::string> &words);
};

void WordCount::start(int threads, const std::vector<std::string> &words)
{
    progress_ = std::make_unique<Progress[]>(threads);
    for (int id = 0; id < threads; ++id)
        team_.push_back(std::thread(&WordCount::run, this, id, std::cref(words)));
}

void until_stopped(std::vector<std::jthread> &team, std::atomic<long> &rounds)
{
    for (unsigned t = 0; t < std::thread::hardware_concurrency(); t++)
        team.emplace_back(
            [](std::stop_token stop, std::atomic<long> &count) {
                while (!stop.stop_requested())
                    count++; // expect: share-atomic
            },
            std::ref(rounds));
}

long by_futures(long n)
{
    std::future<long> parts[4];
    for (auto &part : parts)
        part = std::async(std::launch::async, [n] {
            long sixes = 0;
            for (long i = 0; i < n; i++)
                sixes += std::rand() % 6 == 5; // expect: share-hidden-lock
            return sixes;
        });
    long sixes = 0;
    for (auto &part : parts)
        sixes += part.get();
    return sixes;
}

struct Ends { std::atomic<long> head, tail; };

void two_lambdas(Ends &ends, long n)
{
    std::thread producer([&] {
        for (long i = 0; i < n; i++)
            ends.head.store(i, std::memory_order_release); // expect: share-false "ends.tail"
    });
    std::thread consumer([&] {
        for (long i = 0; i < n; i++)
            ends.tail++; // expect: share-false forbid: share-atomic
    });
    producer.join();
    consumer.join();
}
