// Solves a one-dimensional Poisson problem with Eigen's sparse solvers.
#include <Eigen/Sparse>
#include <cstdio>
#include <vector>

int main()
{
    const int n = 10000;
    std::vector<Eigen::Triplet<double>> entries;
    for (int i = 0; i < n; i++) {
        entries.emplace_back(i, i, 2);
        if (i > 0) {
            entries.emplace_back(i, i - 1, -1);
            entries.emplace_back(i - 1, i, -1);
        }
    }
    using Matrix = Eigen::SparseMatrix<double>;
    Matrix laplacian(n, n);
    laplacian.setFromTriplets(entries.begin(), entries.end());
    const Eigen::VectorXd load = Eigen::VectorXd::Ones(n);
    const Eigen::VectorXd direct = Eigen::SimplicialLDLT<Matrix>(laplacian).solve(load);
    const Eigen::VectorXd iterated = Eigen::ConjugateGradient<Matrix>(laplacian).solve(load);
    std::printf("%g\n", (direct - iterated).norm());
}
