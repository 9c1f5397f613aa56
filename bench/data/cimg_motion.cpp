// Smooths two frames with CImg, and estimates the motion between them.
#define cimg_display 0
#include "CImg.h"

int main()
{
    using cimg_library::CImg;
    CImg<float> before(128, 128), after(128, 128);
    before.rand(0, 255).blur_anisotropic(10).blur_bilateral(after.rand(0, 255), 3, 20);
    after.rotate(5, 2).crop(0, 0, 127, 127).blur_box(3).exp().log().abs().max(before);
    return before.get_displacement(after).get_stats()[2] > 0 ? 0 : 1;
}
