// The attribute rules in C++: behind a wrapper class, and beside a std::thread.
#include <pthread.h>
#include <sched.h>
#include <stdexcept>
#include <thread>

void *work(void *job);

class Attributes
{
  public:
    Attributes()
    {
        if (pthread_attr_init(&attr) != 0)
            throw std::runtime_error("no attributes");
    }
    ~Attributes() { pthread_attr_destroy(&attr); }
    void policy(int policy) { pthread_attr_setschedpolicy(&attr, policy); } // expect: thread-sched-ignored
    void stack(size_t size) { pthread_attr_setstacksize(&attr, size); }     // expect: thread-stack-size
    void guard(size_t size) { pthread_attr_setguardsize(&attr, size); }     // expect: thread-attr-late
    void scope(int scope) { pthread_attr_setscope(&attr, scope); }          // expect: thread-scope
    const pthread_attr_t *get() const { return &attr; }

  private:
    pthread_attr_t attr;
};

void all_lost(pthread_t &id)
{
    Attributes attributes;
    attributes.policy(SCHED_RR);
    attributes.stack(512);
    attributes.scope(PTHREAD_SCOPE_PROCESS);
    pthread_create(&id, attributes.get(), work, nullptr); // forbid: thread-
    attributes.guard(1 << 16);
}

void beside_std_thread()
{
    pthread_attr_t attr;
    pthread_attr_init(&attr);
    pthread_attr_setstacksize(&attr, 64 << 20);
    std::thread parser(work, nullptr); // expect: thread-attr-unused
    parser.join();
}

void never_initialized(pthread_t &id)
{
    pthread_attr_t attr{};
    pthread_create(&id, &attr, [](void *job) { return job; }, nullptr); // expect: thread-attr-uninit
}
