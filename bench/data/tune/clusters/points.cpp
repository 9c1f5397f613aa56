#include "table.hpp"

#include <random>

Table<double> make_points(int count, int dimensions)
{
    Table<double> points(count, dimensions);
    std::minstd_rand random(7);
    for (int i = 0; i < count; ++i)
        for (int k = 0; k < dimensions; ++k)
            points[i][k] = (i * (k + 1)) % 5 + random() / 4e8;
    return points;
}
