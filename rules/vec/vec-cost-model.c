/* Nothing forbids vectors, but GCC expects them to be no faster. */
#include "analysis/cost/work.h"
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

static void check(struct scalar_loop *loop)
{
    if (!gcc_shows(loop, NOT_PROFITABLE | HELD_BY_COST_MODEL))
        return;
    bool is_known;
    double trips = loop_trips(loop->unit, loop->loop, &is_known);
    struct finding *finding = add_blocker(loop, "vec-cost-model", WEIGHT_COST, REMEDY_NONE,
                                          "GCC could vectorize it, but expects no gain");
    if (is_known && trips < 4 * loop_lanes(loop))
        finding_note(loop->arena, finding, finding->place,
                     "it has only about %.0f iterations; nothing needs doing", trips);
    else
        finding_note(loop->arena, finding, finding->place,
                     "if the loop is hot, time it with -fvect-cost-model=unlimited");
}

const struct rule rule_vec_cost_model = {.id = "vec-cost-model",
                                         .summary = "GCC expects no gain from vectors",
                                         .check_scalar_loop = check};
