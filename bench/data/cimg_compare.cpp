// Matches two images with CImg, after a change of colour space and some element-wise maths.
#define cimg_display 0
#include "CImg.h"

int main()
{
    using cimg_library::CImg;
    CImg<float> first(256, 256, 1, 3), second(256, 256, 1, 3), patch(9, 9, 1, 1, 1);
    first.rand(0, 255).RGBtoHSL().HSLtoRGB().RGBtoXYZ().XYZtoLab().sin().sqr().tanh();
    second.rand(0, 255).RGBtoHSI().cos().log10().sign().min(first).atan2(first);
    const CImg<float> score = first.get_correlate(patch, 1, true) - second.get_hessian()[0];
    const CImg<float> moments = score.get_resize(64, 64, 1, 1, 5).get_invert();
    return moments.trace() + score.get_blur_guided(second, 3, 10).median() > 0 ? 0 : 1;
}
