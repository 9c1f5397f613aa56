// Blurs, resizes and equalizes a synthetic image with CImg.
#define cimg_display 0
#include "CImg.h"

int main()
{
    cimg_library::CImg<float> image(512, 512, 1, 1);
    cimg_forXY(image, x, y) image(x, y) = float((x * y) % 251);
    image.blur(2.5f).normalize(0, 255).equalize(256).threshold(100);
    return image.mean() > 0 ? 0 : 1;
}
