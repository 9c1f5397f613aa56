#include "tool/fix/remedies/nest_plan.h"

#include "analysis/cost/locality.h"
#include "tool/fix/remedies/remedies.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool read_plan(struct site *site, struct nest_plan *plan)
{
    int ordered = 0;
    *plan = (struct nest_plan){.order = {0, 1, 2, 3, 4, 5}};
    list_each (detail, site->finding->details) {
        char *rest;
        int number = (int)strtol(detail->value, &rest, 10);
        if (strcmp(detail->key, "loop") == 0 && plan->count < DEEPEST_BAND && *rest == ':')
            plan->places[plan->count++] = (struct place){site->finding->place.file, number,
                                                         (int)strtol(rest + 1, NULL, 10), 0};
        else if (strcmp(detail->key, "order") == 0 && ordered < plan->count && number >= 0 &&
                 number < plan->count)
            plan->order[ordered++] = number;
        else if (strcmp(detail->key, "expand") == 0)
            list_push(site->arena, plan->expanded, detail->value);
        else if (strcmp(detail->key, "type") == 0)
            list_push(site->arena, plan->types, detail->value);
        else if (strcmp(detail->key, "triangular") == 0)
            return site_refuse(site, "a bound follows an outer index");
    }
    return plan->count >= 2 ||
           site_refuse(site, "it has a directive, a test or a second counter between its loops, or "
                             "its counters are read afterwards");
}

static bool was_vectorized(const struct site *site)
{
    const struct loop_entry *loop = version_loop_at(site->version, site->offset);
    list_each (finding, site->version->record->findings)
        if ((*finding)->place.line == site->finding->place.line &&
            strcmp((*finding)->rule, "vec-fp-reduction") == 0)
            return false;
    return loop && loop->vector_bytes;
}

static void offer(struct site *site, const struct nest_plan *plan, const char *title)
{
    struct patch *patch =
        patch_create(site, was_vectorized(site) ? PROMISE_VECTOR : PROMISE_SILENCE, "%s", title);
    obligations_add(site->arena, &patch->obligations, &site->finding->obligations);
    patch->licences = site->finding->licences;
    if (site->syntax)
        rewrite_c_nest(site, plan, patch);
    else if (site->text->dialect.fortran)
        rewrite_fortran_nest(site, plan, patch);
}

void offer_new_order(struct site *site)
{
    struct nest_plan plan;
    if (read_plan(site, &plan))
        offer(site, &plan, plan.count == 2 ? "interchange the loops" : "reorder the loops");
}

static double cache_bytes(int name, double assumed)
{
    long bytes = sysconf(name);
    return bytes > 0 ? (double)bytes : assumed;
}

/* The tiles are cut for this machine. */
void offer_tiles(struct site *site)
{
    const char *tiles = detail_get(&site->finding->details, "tiles"),
               *element = detail_get(&site->finding->details, "element");
    struct nest_plan plan;
    if (!tiles || !element || !read_plan(site, &plan))
        return;
    if (plan.expanded.count) {
        site_refuse(site, "a variable lives across its inner loop");
        return;
    }
    double cache = plan.count == 2
                       ? cache_bytes(_SC_LEVEL1_DCACHE_SIZE, first_cache_bytes(&default_machine))
                       : cache_bytes(_SC_LEVEL2_CACHE_SIZE, second_cache_bytes(&default_machine));
    plan.side = tile_side(cache, (int)strtol(tiles, NULL, 10), strtod(element, NULL));
    offer(site, &plan, arena_format(site->arena, "cut the nest into tiles of %d", plan.side));
}
