// Fits a line by least squares, and smooths a field, with Eigen.
#include <Eigen/Dense>
#include <cstdio>

int main()
{
    const int n = 400;
    Eigen::MatrixXd design(n, 2), field = Eigen::MatrixXd::Random(n, n);
    Eigen::VectorXd observed(n);
    for (int i = 0; i < n; i++) {
        design(i, 0) = 1;
        design(i, 1) = i;
        observed(i) = 3 + 0.5 * i + field(i, 0);
    }
    Eigen::VectorXd fit = (design.transpose() * design).ldlt().solve(design.transpose() * observed);
    for (int i = 1; i < n; i++)
        for (int j = 0; j < n; j++)
            field(i, j) = 0.5 * (field(i, j) + field(i - 1, j));
    std::printf("%g %g %g\n", fit(0), fit(1), (field * field).norm());
}
