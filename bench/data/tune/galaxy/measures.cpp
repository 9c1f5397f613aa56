#include "galaxy.hpp"

#include <cmath>

double potential_energy(const Stars &s)
{
    double energy = 0;
    for (std::size_t i = 0; i < s.size(); ++i)
        for (std::size_t j = 0; j < i; ++j) {
            const double dx = s.x[j] - s.x[i], dy = s.y[j] - s.y[i], dz = s.z[j] - s.z[i];
            energy -= s.mass[i] * s.mass[j] / std::sqrt(dx * dx + dy * dy + dz * dz + softening);
        }
    return energy;
}

double kinetic_energy(const Stars &s)
{
    double energy = 0;
    for (std::size_t i = 0; i < s.size(); ++i)
        energy += s.mass[i] * (s.u[i] * s.u[i] + s.v[i] * s.v[i] + s.w[i] * s.w[i]) / 2;
    return energy;
}
