#include "galaxy.hpp"

#include <cmath>

void kick(Stars &s, double dt)
{
    const std::size_t n = s.size();
    for (std::size_t i = 0; i < n; ++i) {
        double ax = 0, ay = 0, az = 0;
        for (std::size_t j = 0; j < n; ++j) {
            const double dx = s.x[j] - s.x[i], dy = s.y[j] - s.y[i], dz = s.z[j] - s.z[i];
            const double square = dx * dx + dy * dy + dz * dz + softening;
            const double pull = s.mass[j] / (square * std::sqrt(square));
            ax += pull * dx;
            ay += pull * dy;
            az += pull * dz;
        }
        s.u[i] += dt * ax;
        s.v[i] += dt * ay;
        s.w[i] += dt * az;
    }
}
