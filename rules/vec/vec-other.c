/* The fallback, in GCC's own words, for a loop that no other rule explains. */
#include "rules/vec/evidence.h"
#include "rules/vec/scalar_loop.h"

static void check(struct scalar_loop *loop)
{
    /* Under -flto, the link adds the words. */
    if (loop->evidence || loop->unit->pending)
        add_blocker(loop, "vec-other", WEIGHT_UNEXPLAINED, REMEDY_NONE, "%s",
                    loop->evidence ? evidence_reason(loop->arena, loop->evidence) : "");
}

const struct rule rule_vec_other = {
    .id = "vec-other",
    .summary = "a loop stays scalar for a reason that only GCC's words give",
    .check_scalar_loop = check};
