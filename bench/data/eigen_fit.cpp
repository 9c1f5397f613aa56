// Fits an overdetermined system in three ways with Eigen.
#include <Eigen/Dense>
#include <cstdio>

int main()
{
    const Eigen::MatrixXd design = Eigen::MatrixXd::Random(400, 60);
    const Eigen::VectorXd observed = Eigen::VectorXd::Random(400);
    const Eigen::VectorXd pivoted = design.colPivHouseholderQr().solve(observed);
    const Eigen::VectorXd singular =
        design.jacobiSvd(Eigen::ComputeThinU | Eigen::ComputeThinV).solve(observed);
    const Eigen::MatrixXd normal = design.transpose() * design;
    const Eigen::VectorXd direct = normal.ldlt().solve(design.transpose() * observed);
    std::printf("%g %g\n", (pivoted - singular).norm(), (pivoted - direct).stableNorm());
}
