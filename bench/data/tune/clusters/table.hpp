// Lloyd's k-means on points in many dimensions.
#include <cstddef>
#include <vector>

template <typename T> class Table {
public:
    Table(int rows, int columns) : rows_(rows), columns_(columns), cells_(std::size_t(rows) * columns) {}
    int rows() const { return rows_; }
    int columns() const { return columns_; }
    T *operator[](int row) { return &cells_[std::size_t(row) * columns_]; }
    const T *operator[](int row) const { return &cells_[std::size_t(row) * columns_]; }

private:
    int rows_, columns_;
    std::vector<T> cells_;
};

template <typename T> T squared_distance(const T *a, const T *b, int n)
{
    T sum = 0;
    for (int k = 0; k < n; ++k)
        sum += (a[k] - b[k]) * (a[k] - b[k]);
    return sum;
}

Table<double> make_points(int count, int dimensions);

class Model {
public:
    Model(const Table<double> &points, int clusters);
    double assign(const Table<double> &points);
    void recentre(const Table<double> &points);

private:
    Table<double> centres_;
    std::vector<int> owner_;
};
