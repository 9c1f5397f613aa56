/* Brings the exact counts of an instrumented run into its table of functions. */
#include "analysis/profile/analysis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A function that ran this long without a sample was asleep, unless it was inlined and has no
   lines to be known by. */
static const double SAMPLED_BY_NOW_S = 0.01;

static bool has_lines(const struct run *run)
{
    list_each (module, run->modules)
        if ((*module)->user && !(*module)->has_lines)
            return false;
    return true;
}

static int longest_first(const void *left, const void *right)
{
    const struct run_function *a = left, *b = right;
    if (a->run_s != b->run_s)
        return a->run_s < b->run_s ? 1 : -1;
    return a->calls != b->calls ? (a->calls < b->calls ? 1 : -1) : strcmp(a->name, b->name);
}

/* The run's table knows a function by its name alone, so overloads share a row. */
void run_add_probed_calls(struct arena *arena, struct run *run)
{
    if (!run->probes)
        return;
    struct map numbers = {0};
    for (int i = run->functions.count; i > 0; i--)
        *map_at_text(arena, &numbers, run->functions.items[i - 1].name) = (void *)(uintptr_t)i;
    bool lines = has_lines(run);
    list_each (entry, run->probes->functions) {
        const struct probed *probed = *entry;
        uintptr_t *number = (uintptr_t *)map_at_text(arena, &numbers, probed->name);
        if (!*number) {
            bool ran = probed->self_s < SAMPLED_BY_NOW_S || !lines;
            list_push(arena, run->functions,
                      (struct run_function){.name = probed->name,
                                            .place = probed->place,
                                            .run_s = ran ? fmin(probed->self_s, run->work_s) : 0});
            *number = run->functions.count;
        }
        run->functions.items[*number - 1].counted = true;
        run->functions.items[*number - 1].calls += probed->count;
    }
    list_sort(run->functions, longest_first);
}
