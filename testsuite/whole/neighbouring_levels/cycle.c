// Each level's data hangs from its element, and the first loop passes it on to the next level.
#include "level.h"
void descend(struct level *levels, int depth)
{
    for (int k = depth; k > 0; k--) { // parallel: no|unknown
        smooth(&levels[k]);
        levels[k - 1].u[0] = levels[k].u[0];
    }
}
void smooth_all(struct level *levels, int depth)
{
    for (int k = 0; k < depth; k++) // parallel: assuming
        smooth(&levels[k]);
}
