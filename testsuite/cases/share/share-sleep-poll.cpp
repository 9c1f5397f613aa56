#include <atomic>
#include <chrono>
#include <thread>
#include <unistd.h>

std::atomic<bool> ready;
void report();

void waits()
{
    while (!ready) // expect: share-sleep-poll "condition_variable"
        usleep(1000);
    while (ready) // expect: share-sleep-poll
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    for (int tries = 0; tries < 10 && !ready; tries++) // forbid: share-
        usleep(1000);
    while (!ready) { // forbid: share-
        report();
        sleep(1);
    }
}
