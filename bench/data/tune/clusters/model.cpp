#include "table.hpp"

#include <algorithm>
#include <limits>

Model::Model(const Table<double> &points, int clusters)
    : centres_(clusters, points.columns()), owner_(points.rows())
{
    for (int c = 0; c < clusters; ++c)
        std::copy_n(points[c], points.columns(), centres_[c]);
}

double Model::assign(const Table<double> &points)
{
    double spread = 0;
    for (int i = 0; i < points.rows(); ++i) {
        double least = std::numeric_limits<double>::max();
        int nearest = 0;
        for (int c = 0; c < centres_.rows(); ++c) {
            const double distance = squared_distance(points[i], centres_[c], points.columns());
            if (distance < least) {
                least = distance;
                nearest = c;
            }
        }
        owner_[i] = nearest;
        spread += least;
    }
    return spread;
}

void Model::recentre(const Table<double> &points)
{
    Table<double> sums(centres_.rows(), centres_.columns());
    std::vector<int> sizes(centres_.rows());
    for (int i = 0; i < points.rows(); ++i) {
        ++sizes[owner_[i]];
        for (int k = 0; k < points.columns(); ++k)
            sums[owner_[i]][k] += points[i][k];
    }
    for (int c = 0; c < sums.rows(); ++c)
        for (int k = 0; k < sums.columns(); ++k)
            centres_[c][k] = sums[c][k] / std::max(sizes[c], 1);
}
