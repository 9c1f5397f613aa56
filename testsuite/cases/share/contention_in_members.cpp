// Atomics, locks and streams in member functions and lambdas, behind a parallel_for template.
// flags: -std=c++17;
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <functional>
#include <iostream>
#include <mutex>
#include <shared_mutex>
#include <sstream>
#include <thread>
#include <vector>

int is_match(long candidate);

template <class Body> static void parallel_for(long n, Body body)
{
    std::vector<std::thread> team;
    for (int t = 0; t < 8; t++)
        team.emplace_back([=] {
            for (long i = t * n / 8; i < (t + 1) * n / 8; i++)
                body(i);
        });
    for (auto &member : team)
        member.join();
}

class Index {
    std::mutex mutex_;
    std::shared_mutex table_mutex_;
    std::atomic<long> seen_{0};
    std::atomic<bool> ready_{false};
    std::atomic_flag busy_ = ATOMIC_FLAG_INIT;
    std::vector<long> matches_;
    double total_ = 0;

public:
    void count(long n), collect(long n), look_up(long n), weigh(const double *values, long n);
    void print(long n), doze(), wait(), wait_politely();
};

void Index::count(long n)
{
    parallel_for(n, [this](long) { ++seen_; }); // expect: share-atomic "seen_"
    parallel_for(n, [](long i) {
        thread_local std::atomic<long> own;
        own += i; // forbid: share-
    });
}

void Index::collect(long n)
{
    parallel_for(n, [this](long i) {
        std::lock_guard<std::mutex> guard(mutex_); // expect: share-lock-in-loop "mutex_"
        matches_.push_back(i);
    });
    parallel_for(n, [this](long i) {
        std::unique_lock<std::mutex> guard(mutex_); // expect: share-lock-in-loop "local copy"
        total_ += i;
    });
}

void Index::look_up(long n)
{
    parallel_for(n, [this](long i) {
        std::shared_lock guard(table_mutex_); // expect: share-reader-lock "readers"
        is_match(matches_[i]);
    });
}

void Index::weigh(const double *values, long n)
{
    std::thread team[4];
    for (auto &member : team)
        member = std::thread([this, values, n] {
            std::scoped_lock guard(mutex_); // expect: share-lock-scope "long loop"
            double own = 0;
            for (long i = 0; i < n; i++)
                own += std::sqrt(values[i]);
            total_ += own;
        });
    for (auto &member : team)
        member.join();
}

void Index::doze()
{
    for (int t = 0; t < 4; t++)
        std::thread([this] {
            std::lock_guard guard(mutex_); // expect: share-lock-scope "sleep"
            total_++;
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }).detach();
}

void Index::print(long n)
{
    parallel_for(n, [](long i) { std::cout << i << " seen\n"; }); // expect: share-hidden-lock "ostringstream"
    parallel_for(n, [](long i) { is_match(std::rand() + i); });   // expect: share-hidden-lock "rand_r"
    for (int t = 0; t < 4; t++)
        std::thread([n] {
            std::ostringstream own;
            for (long i = 0; i < n; i++)
                own << i << '\n';   // forbid: share-
            std::cout << own.str(); // forbid: share-
        }).detach();
}

void Index::wait()
{
    while (!ready_.load(std::memory_order_acquire)) // expect: share-spin-wait "ready_"
        ;
    while (busy_.test_and_set()) { // expect: share-spin-wait "mutex"
    }
}

void Index::wait_politely()
{
    while (!ready_) // forbid: share-
        std::this_thread::yield();
}

// A pool's queue is doing its job.
class Pool {
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<void()>> jobs_;
    std::vector<std::thread> team_;
    bool stopping_ = false;

public:
    explicit Pool(int threads);
};

Pool::Pool(int threads)
{
    for (int t = 0; t < threads; t++)
        team_.emplace_back([this] {
            for (;;) { // forbid: share-
                std::function<void()> job;
                {
                    std::unique_lock<std::mutex> guard(mutex_);                         // forbid: share-
                    changed_.wait(guard, [this] { return stopping_ || !jobs_.empty(); }); // forbid: share-
                    if (stopping_)
                        return;
                    job = std::move(jobs_.front());
                    jobs_.pop_front();
                }
                job();
            }
        });
}
