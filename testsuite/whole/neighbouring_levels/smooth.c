#include "level.h"
void smooth(struct level *level)
{
    for (int i = 0; i < level->n; i++)
        level->u[i] *= 0.5;
}
