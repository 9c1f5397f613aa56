#include "analysis/cost/entry.h"

#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/symbolic/nest.h"

#include <math.h>

static bool trips_are_known(struct unit *unit, struct loop *loop)
{
    bool known;
    loop_trips(unit, loop, &known);
    list_each (child, loop->children)
        known =
            known && (!nest_bound(nest_of(unit, *child), *child) || trips_are_known(unit, *child));
    return known;
}

static double entry_work(struct unit *unit, struct loop *loop)
{
    return loop_trips(unit, loop, NULL) * loop_iteration_work(unit, loop);
}

double loop_entry_work(struct unit_check *check, struct loop *loop, bool *known)
{
    struct unit *unit = check->unit;
    *known = trips_are_known(unit, loop);
    const loop_list *copies = callers_copies(check, loop->source);
    if (*known || loop->inlined || copies->count == 0 ||
        !callers_all_inlined(check, loop->function))
        return entry_work(unit, loop);
    double most = 0;
    *known = true;
    list_each (copy, *copies)
        if (!callers_all_inlined(check, (*copy)->function)) {
            *known = *known && trips_are_known(unit, *copy);
            most = fmax(most, entry_work(unit, *copy));
        }
    return most;
}
