#include "model/wrapping.h"

#include <stdio.h>
#include <string.h>

#define KEY "wrapping"

void wrapping_add(struct arena *arena, detail_list *details, struct wrapping wrapping)
{
    detail_add(arena, details, KEY, "%d %d %d %d %s", (int)wrapping.kind, wrapping.routine,
               wrapping.argument, wrapping.object, wrapping.symbol);
}

wrapping_list wrappings_in(struct arena *arena, const detail_list *details)
{
    wrapping_list found = {0};
    list_each (detail, *details) {
        struct wrapping wrapping = {0};
        int kind = 0, length = 0;
        if (strcmp(detail->key, KEY) != 0)
            continue;
        if (sscanf(detail->value, "%1d %4d %4d %4d %n", &kind, &wrapping.routine,
                   &wrapping.argument, &wrapping.object, &length) == 4)
            wrapping.symbol = detail->value + length;
        wrapping.kind = (enum wrapped)kind;
        list_push(arena, found, wrapping);
    }
    return found;
}
