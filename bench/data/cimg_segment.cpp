// Cleans a noisy colour image with CImg, and splits it into regions.
#define cimg_display 0
#include "CImg.h"

int main()
{
    using cimg_library::CImg;
    CImg<float> image(256, 256, 1, 3);
    image.rand(0, 255).noise(5).sRGBtoRGB().RGBtoYCbCr().erode(3).dilate(3).vanvliet(1, 0, 'x');
    const CImg<float> edges = image.get_structure_tensors().get_norm().sqrt().atan();
    const CImg<float> detail = (image - image.get_laplacian()).round().div(image + 1);
    const double spread = detail.variance_noise() + detail.PSNR(image);
    return edges.get_threshold(1).label().max() + spread > 0 ? 0 : 1;
}
