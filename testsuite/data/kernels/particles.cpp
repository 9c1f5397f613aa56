// Particles, images and statistics on the standard containers and on pointers.
#include "kernels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

struct Body {
    double x, y, mass, ax, ay;
};

void accelerate(Body *bodies, int count)
{
    for (int i = 0; i < count; i++) { // outermost
        double ax = 0, ay = 0;
        for (int j = 0; j < count; j++) {
            const double dx = bodies[j].x - bodies[i].x, dy = bodies[j].y - bodies[i].y;
            const double distance = std::sqrt(dx * dx + dy * dy + 0.01);
            ax += bodies[j].mass * dx / (distance * distance * distance);
            ay += bodies[j].mass * dy / (distance * distance * distance);
        }
        bodies[i].ax = ax;
        bodies[i].ay = ay;
    }
}

double potential(const std::vector<Body> &bodies)
{
    double energy = 0;
    for (std::size_t i = 0; i < bodies.size(); ++i) // outermost
        for (std::size_t j = i + 1; j < bodies.size(); ++j)
            energy -= 1 / std::hypot(bodies[i].x - bodies[j].x, 1 + bodies[i].y - bodies[j].y);
    return energy;
}

void drift(std::vector<Body> &bodies, double step)
{
    for (Body &body : bodies) { // outermost
        body.x += step * std::tanh(body.ax);
        body.y += step * std::tanh(body.ay);
    }
}

double fastest(const std::vector<Body> &bodies)
{
    double most = 0;
    for (auto body = bodies.begin(); body != bodies.end(); ++body) // outermost
        most = std::max(most, std::hypot(body->ax, body->ay));
    return most;
}

class Image
{
  public:
    Image(int side, const double *from) : side(side), pixels(from, from + side * side) {}
    double &at(int row, int column) { return pixels[row * side + column]; }

    void convolve(const double *source, const std::array<double, 5> &weights)
    {
        for (int row = 0; row < side; row++) // outermost
            for (int column = 2; column < side - 2; column++) {
                double sum = 0;
                for (int k = 0; k < 5; k++)
                    sum += weights[k] * source[row * side + column + k - 2];
                at(row, column) = sum;
            }
    }

    int side;
    std::vector<double> pixels;
};

void nearest_centres(const double *points, int count, const double *centres, int clusters,
                     std::vector<double> &label)
{
    for (int i = 0; i < count; i++) { // outermost
        int best = 0;
        for (int c = 1; c < clusters; c++)
            if (std::fabs(points[i] - centres[c]) < std::fabs(points[i] - centres[best]))
                best = c;
        label[i] = best;
    }
}

void multiply(const std::vector<std::vector<double>> &matrix, const double *x, double *y)
{
    for (std::size_t i = 0; i < matrix.size(); i++) { // outermost
        y[i] = 0;
        for (std::size_t j = 0; j < matrix[i].size(); j++)
            y[i] += matrix[i][j] * x[j];
    }
}

void run_cxx_kernels(int n, const double *a, const double *b)
{
    std::vector<Body> bodies;
    for (int i = 0; i < n; i++)
        bodies.push_back({a[i], b[i], a[n + i], 0, 0});
    accelerate(bodies.data(), n);
    drift(bodies, 0.1);
    show("bodies", &bodies[0].x, 5 * n);
    const double totals[] = {potential(bodies), fastest(bodies)};
    show("potential", totals, 1);
    show("fastest", totals + 1, 1);

    Image image(n, b);
    image.convolve(a, {0.1, 0.2, 0.4, 0.2, 0.1});
    show("convolve", image.pixels.data(), n * n);

    std::vector<double> result(n);
    nearest_centres(a, n, b, 7, result);
    show("nearest_centres", result.data(), n);
    multiply(std::vector<std::vector<double>>(n, result), b, result.data());
    show("multiply", result.data(), n);
}
