// As layout.c, for what only C++ can do with a structure.
#include <cstdio>
#include <new>
#include <pthread.h>
#include <vector>

namespace {
struct Slot {
    volatile long hits;
};
Slot slots[4];

void *work(void *argument)
{
    Slot *own = static_cast<Slot *>(argument);
    for (int i = 0; i < 400000; i++)
        own->hits = own->hits + 1;
    return nullptr;
}

template <class T> long size_of(const T &) { return sizeof(T); }

long look()
{
#if USE == 1
    return size_of(slots[0]);
#elif USE == 2
    alignas(64) static long words[64];
    Slot *placed = new (words) Slot[2];
    placed[1].hits = 5;
    return words[1];
#elif USE == 3
    struct Derived : Slot {
        char tag;
    };
    return sizeof(Derived);
#elif USE == 4
    std::vector<Slot> some(3);
    return (char *)&*some.end() - (char *)&*some.begin();
#elif USE == 5
    static long words[64] = {1, 2};
    Slot *views[] = {(Slot *)words};
    return views[0][1].hits;
#elif USE == 6
    auto &words = reinterpret_cast<long (&)[4]>(slots);
    return words[1];
#else
    Slot *more = new Slot[2]();
    long sum = more[1].hits;
    delete[] more;
    for (const Slot &slot : slots)
        sum += slot.hits;
    return sum;
#endif
}
} // namespace

int main()
{
    pthread_t threads[4];
    for (int i = 0; i < 4; i++)
        pthread_create(&threads[i], nullptr, work, &slots[i]);
    for (int i = 0; i < 4; i++)
        pthread_join(threads[i], nullptr);
    std::printf("%ld\n", look());
}
