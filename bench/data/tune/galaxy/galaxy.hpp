// Stars under softened gravity, by leapfrog steps.
#include <cstddef>
#include <vector>

struct Stars {
    explicit Stars(std::size_t n) : x(n), y(n), z(n), u(n), v(n), w(n), mass(n) {}
    std::size_t size() const { return x.size(); }
    std::vector<double> x, y, z, u, v, w, mass;
};

constexpr double softening = 0.01;

void kick(Stars &stars, double dt);
double potential_energy(const Stars &stars);
double kinetic_energy(const Stars &stars);

template <typename T> void drift(std::vector<T> &place, const std::vector<T> &speed, T dt)
{
    for (std::size_t i = 0; i < place.size(); ++i)
        place[i] += dt * speed[i];
}
