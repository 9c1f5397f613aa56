/* Stands in for ThreadSanitizer's runtime, so that GCC reports every access of the kernels, and
   judges each as a device with memory of its own would. */
#include "maps.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { DOUBLES = 1200 };
extern double memory[DOUBLES];

static struct region {
    struct section {
        int direction;
        const double *first, *end;
    } sections[8];
    int count;
    char touched[DOUBLES], written[DOUBLES];
} regions[2];
static int depth;

static void require(int holds, const char *problem)
{
    if (!holds) {
        fprintf(stderr, "%s\n", problem);
        exit(1);
    }
}

int map_open(void)
{
    memset(&regions[depth], 0, sizeof *regions);
    return ++depth;
}

void map_section(int direction, const void *first, const void *end)
{
    struct region *region = &regions[depth - 1];
    require(first <= end, "a section has a negative length");
    region->sections[region->count++] = (struct section){direction, first, end};
}

void map_close(void)
{
    struct region *region = &regions[--depth];
    for (struct section *s = region->sections; s < region->sections + region->count; s++) {
        /* An inner test leaves the loop of one iteration with nothing to do. */
        require(s->end - s->first == 1 ||
                    (region->touched[s->first - memory] && region->touched[s->end - 1 - memory]),
                "a section is longer than it need be");
        for (const double *at = s->first; at < s->end && s->direction == FROM; at++)
            require(region->written[at - memory], "garbage is copied back");
    }
}

static void touch(const double *at, int writes)
{
    for (struct region *region = regions; region < regions + depth; region++) {
        if (at < memory || at >= memory + DOUBLES)
            return;
        struct section *s = region->sections, *end = s + region->count;
        while (s < end && (at < s->first || at >= s->end))
            s++;
        require(s < end, "an access is outside every section");
        require(writes ? s->direction & FROM : s->direction & TO || region->written[at - memory],
                "a section goes in the wrong direction");
        region->touched[at - memory] = 1;
        region->written[at - memory] |= writes;
    }
}

void __tsan_read8(void *at) { touch(at, 0); }
void __tsan_write8(void *at) { touch(at, 1); }
void __tsan_init(void) {}
void __tsan_func_entry(void *caller) { (void)caller; }
void __tsan_func_exit(void) {}
