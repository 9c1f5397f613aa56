/* An array that one thread fills and a team then works on. Linux puts each page on the NUMA node of
   the thread that touches it first. */
#include "analysis/cost/heat.h"
#include "analysis/cost/work.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/nests.h"
#include "rules/rule.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_ELEMENTS = 1 << 20 };

static const double SPEEDUP = 1.5;

typedef LIST(struct loop *) team_loops;

static bool walks(const struct access *access)
{
    return access->offset && poly_varies(access->offset) && !access->object->base->varies;
}

static struct loop *team_using(struct unit *unit, const team_loops *teams,
                               const struct object *object)
{
    list_each (loop, *teams)
        list_each (access, nest_of(unit, *loop)->accesses)
            if (walks(*access) && values_match((*access)->object->pointer, object->pointer))
                return *loop;
    return NULL;
}

/* Whether its function has touched the array before, or the loop itself reads it. */
static bool has_been_touched(struct unit *unit, const struct access *store, const struct loop *loop)
{
    list_each (slot, nest_of(unit, loop->function->root)->accesses) {
        const struct access *access = *slot;
        if (values_match(access->object->pointer, store->object->pointer) &&
            (loop_defines(loop, access->value) ? !access->writes
                                               : access->value->id < store->value->id))
            return true;
    }
    return false;
}

static void check_loop(struct unit_check *check, const team_loops *teams, struct loop *loop)
{
    struct unit *unit = check->unit;
    list_each (slot, nest_of(unit, loop)->accesses) {
        const struct access *store = *slot;
        struct loop *team =
            store->writes && walks(store) ? team_using(unit, teams, store->object) : NULL;
        bool known;
        loop_trips(unit, loop, &known);
        if (!team || strcmp(team->source->place.file, loop->source->place.file) != 0 ||
            (known && block_frequency(unit, store->value->block) < FEWEST_ELEMENTS) ||
            has_been_touched(unit, store, loop))
            continue;
        struct finding *finding = check_report_loop(
            check, "mem-first-touch", loop->source,
            "one thread fills '%s', so on a machine with several NUMA nodes it all lies on one",
            spell_object(unit, store->object));
        finding_note(check->arena, finding, team->source->place,
                     "a team works on it here: fill it in a parallel loop with the same schedule");
        finding->first_line = team->source->place.line;
        finding->last_line = team->source->last_line;
        return;
    }
}

static void check_unit(struct unit_check *check)
{
    team_loops teams = {0};
    for_each_own_loop (loop, check)
        if (loop->source->construct && !loop->source->collapsed && !loop_is_offloaded(loop) &&
            construct_find(loop->source->construct, CONSTRUCT_FOR))
            list_push(check->arena, teams, loop);
    for_each_own_loop (loop, check)
        if (teams.count && loop->depth == 1 && !loop->header->construct &&
            !function_heat(check, loop->function).repeats)
            check_loop(check, &teams, loop);
}

static void weigh(struct claim *claim)
{
    const struct run *run = claim->report->run;
    const char *nodes =
        run->processes.count ? detail_get(&run->processes.items[0]->settings, "numa_nodes") : NULL;
    if (!nodes || strtol(nodes, NULL, 10) < 2)
        return;
    claim->leaves_open = true;
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING && hit->sample->parallelism > 1 &&
            hit->sample->loop && hit->sample->loop->level == LEVEL_MEMORY)
            claim_faster(claim, hit->sample, SPEEDUP);
    claim_settle(claim);
}

const struct rule rule_mem_first_touch = {.id = "mem-first-touch",
                                          .summary = "one thread fills data that a team then uses",
                                          .check_unit = check_unit,
                                          .weigh = weigh};
