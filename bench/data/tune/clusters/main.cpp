#include "table.hpp"

#include <iomanip>
#include <iostream>

int main()
{
    const Table<double> points = make_points(12000, 64);
    Model model(points, 48);
    for (int pass = 1; pass <= 36; ++pass) {
        const double spread = model.assign(points);
        model.recentre(points);
        if (pass % 6 == 0)
            std::cout << "pass " << pass << ": " << std::fixed << std::setprecision(5) << spread << '\n';
    }
}
