#include "galaxy.hpp"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>

int main(int argc, char **argv)
{
    const auto start = std::chrono::steady_clock::now();
    Stars stars(argc > 1 ? std::atoi(argv[1]) : 2000);
    for (std::size_t i = 0; i < stars.size(); ++i) {
        const double radius = std::sqrt((i + 1.0) / stars.size()), angle = 2.4 * i;
        stars.x[i] = radius * std::cos(angle);
        stars.y[i] = radius * std::sin(angle);
        stars.z[i] = 0.05 * std::sin(0.7 * i);
        stars.u[i] = -stars.y[i];
        stars.v[i] = stars.x[i];
        stars.mass[i] = 1.0 / stars.size();
    }
    const double dt = 0.002;
    for (int step = 1; step <= 50; ++step) {
        kick(stars, dt);
        drift(stars.x, stars.u, dt);
        drift(stars.y, stars.v, dt);
        drift(stars.z, stars.w, dt);
        if (step % 2)
            continue;
        const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
        std::printf("%3d kinetic %.12f potential %.12f %6.1f s\n", step, kinetic_energy(stars),
                    potential_energy(stars), spent.count());
    }
}
