// Joining a std::thread after detach() throws.
#include <cstdio>
#include <system_error>
#include <thread>

static void save_and_wait()
{
    std::thread saver([] {});
#ifndef CURED
    saver.detach();
#endif
    saver.join(); // expect: thread-join-detached "std::system_error"
}

int main()
{
    try {
        save_and_wait();
        std::puts("waited");
    } catch (const std::system_error &) {
        std::puts("threw");
    }
}
