// A vector of threads is filled and joined for each frame, to move 32 particles each.
#include <thread>
#include <vector>

float position[4][32];

void animate(int frames)
{
    for (int frame = 0; frame < frames; frame++) {
        std::vector<std::thread> team;
        for (int t = 0; t < 4; t++)
            team.emplace_back([t] { // expect: thread-churn "each step"
                for (int i = 0; i < 32; i++)
                    position[t][i] += 1;
            });
        for (auto &thread : team)
            thread.join(); // forbid: thread-
    }
}
