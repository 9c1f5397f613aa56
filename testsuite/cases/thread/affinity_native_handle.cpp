// Every std::thread is bound to CPU 0 through its native handle.
#include <pthread.h>
#include <thread>
#include <vector>

void crunch(unsigned part);

void all_on_the_first(unsigned parts)
{
    std::vector<std::thread> workers(parts);
    for (unsigned part = 0; part < parts; part++) {
        workers[part] = std::thread(crunch, part);
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        CPU_SET(0, &cpus);
        pthread_setaffinity_np(workers[part].native_handle(), sizeof cpus, &cpus); // expect: thread-affinity
    }
    for (auto &worker : workers)
        worker.join();
}

void one_each(unsigned parts)
{
    std::vector<std::thread> workers;
    for (unsigned part = 0; part < parts; part++) {
        workers.emplace_back(crunch, part);
        cpu_set_t cpus;
        CPU_ZERO(&cpus);
        CPU_SET(part, &cpus);
        pthread_setaffinity_np(workers.back().native_handle(), sizeof cpus, &cpus); // forbid: thread-
    }
    for (auto &worker : workers)
        worker.join();
}
