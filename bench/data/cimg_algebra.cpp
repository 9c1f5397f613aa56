// Transforms an image and solves small systems with CImg.
#define cimg_display 0
#include "CImg.h"

int main()
{
    using cimg_library::CImg;
    CImg<double> image(256, 256), imaginary(256, 256, 1, 1, 0), left, values, right;
    image.rand(0, 1);
    CImg<double>::FFT(image, imaginary, 'x');
    image.haar('x').cumulate('y').sharpen(2).SVD(left, values, right);
    const CImg<double> fit = image.get_crop(0, 0, 0, 255).get_solve(left * right);
    return fit.magnitude() + fit.dot(values) + image.MSE(imaginary) + image.variance() > 0 ? 0 : 1;
}
