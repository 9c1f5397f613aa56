// A std::thread is destroyed while it is joinable, which ends the program.
#include <cstdio>
#include <thread>

static void save()
{
}

static void save_in_background()
{
    std::thread saver(save); // expect: thread-leak "std::terminate"
#ifdef CURED
    saver.join();
#endif
}

int main()
{
    save_in_background();
    std::puts("saved");
}
