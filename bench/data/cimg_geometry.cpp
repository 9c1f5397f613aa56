// Convolves, warps and measures a synthetic image with CImg.
#define cimg_display 0
#include "CImg.h"

int main()
{
    using cimg_library::CImg;
    CImg<float> image(256, 256, 1, 3), kernel(5, 5, 1, 1, 0.04F);
    image.rand(0, 255).convolve(kernel).RGBtoHSV().norm().distance(0);
    image.mul(image.get_gradient()[0]).pow(0.5).quantize(16).cut(0, 10);
    const CImg<float> square = image * image.get_transpose();
    return square.det() + square.sum() + image.get_histogram(16).product() > 0 ? 0 : 1;
}
