/* GCC must know, when a loop starts, how many iterations it will have. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

static void report_uncounted(struct scalar_loop *loop)
{
    struct value *branch = NULL;
    list_each (exit, loop->loop->exits)
        if (!branch && !exit->aborts)
            branch = block_terminator(exit->from);
    struct finding *finding = add_blocker(loop, "vec-trip-count", WEIGHT_UNCOUNTED, REMEDY_NONE,
                                          "the number of iterations is not known when it starts");
    if (!branch)
        return;
    const char *test = spell_value(loop->unit, test_of(branch->operands[0], true).value);
    finding_note(loop->arena, finding, branch->place,
                 "it ends on %s, which is no count; only a loop with a counter can be vectorized",
                 spelling_is_whole(test) ? arena_format(loop->arena, "'%s'", test) : "this test");
}

/* A counter narrower than an int is the concern of vec-index-type. */
static bool has_narrow_counter(struct scalar_loop *loop)
{
    list_each (scalar, nest_scalars(loop->nest)->list)
        if (scalar_is_narrow_counter(scalar))
            return true;
    return false;
}

static void check(struct scalar_loop *loop)
{
    const struct bound *bound = nest_bound(loop->nest, loop->loop);
    /* GCC 16 takes on loops without a count, and gives up on them later and in other words. */
    if (!gcc_shows(loop,
                   UNCOUNTED | BREAKS_EARLY | STOPPED_EARLY | (bound ? 0 : UNSUPPORTED_USE)) ||
        has_narrow_counter(loop))
        return;
    if (!bound) {
        report_uncounted(loop);
        return;
    }
    struct access *store, *read = reloaded_input(loop, bound->test, &store);
    if (!read)
        return;
    const char *limit = spell_access(loop->unit, read);
    for (int i = 0; i < 2; i++)
        if (value_depends_on(loop->nest, bound->test->operands[i], read->value) &&
            !poly_varies(nest_poly(loop->nest, bound->test->operands[i])))
            limit = spell_value(loop->unit, bound->test->operands[i]);
    struct finding *finding = add_blocker(
        loop, "vec-trip-count", WEIGHT_ADDRESS, REMEDY_KNOWN,
        "its bound '%s' is read again in every iteration, because a store might change it", limit);
    finding_note(loop->arena, finding, store->value->place,
                 "GCC cannot tell that writing '%s' leaves it alone",
                 spell_access(loop->unit, store));
    finding_note(loop->arena, finding, read->value->place,
                 "copy '%s' to a local variable before the loop", limit);
}

const struct rule rule_vec_trip_count = {.id = "vec-trip-count",
                                         .summary =
                                             "an unknown number of iterations keeps a loop scalar",
                                         .check_scalar_loop = check};
