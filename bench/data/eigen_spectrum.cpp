// Factors a matrix, and finds its eigenvalues, with Eigen.
#include <Eigen/Dense>
#include <cstdio>

int main()
{
    const Eigen::MatrixXf sample = Eigen::MatrixXf::Random(200, 200);
    const Eigen::MatrixXf symmetric = sample + sample.transpose();
    const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> spectrum(symmetric);
    std::printf("%g %g\n", spectrum.eigenvalues()(0), sample.partialPivLu().determinant());
}
