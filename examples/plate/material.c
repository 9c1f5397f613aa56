#include "plate.h"

double conductivity(double heat)
{
    return 0.2 / (1 + heat / (400 + heat / 8));
}
