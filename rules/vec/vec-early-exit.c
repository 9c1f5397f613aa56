/* A counted loop with a second way out. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

/* A library function that leaves a call in the loop, as one that allocates does, is vec-call's. */
static bool comes_with_call(struct scalar_loop *loop, const struct value *test)
{
    if (!test->inlined || !test->inlined->callee->system || !gcc_shows(loop, HAS_CALLS))
        return false;
    for_each_value (value, loop->loop->blocks)
        if (value->op == OP_CALL && value->inlined &&
            value->inlined->callee == test->inlined->callee)
            return true;
    return false;
}

static void check(struct scalar_loop *loop)
{
    const struct bound *bound = nest_bound(loop->nest, loop->loop);
    if (!bound || !gcc_shows(loop, HAS_EXITS))
        return;
    list_each (exit, loop->loop->exits) {
        struct value *test = block_terminator(exit->from);
        if (exit == bound->exit || !poly_varies(nest_poly(loop->nest, test->operands[0])) ||
            comes_with_call(loop, test))
            continue;
        bool is_checked_access = exit->aborts && test->inlined && test->inlined->callee->system &&
                                 !loop->nest->opaque.count;
        /* Going on past a bad number harms nothing, as it might past a bad index. Whether such a
           loop is worth the rewrite, only a run tells. */
        struct value *condition = test_of(test->operands[0], true).value;
        bool checks_number = exit->aborts && !loop->nest->opaque.count &&
                             op_is_comparison(condition->op) &&
                             type_is_floating(condition->operands[0]->type);
        loop->may_not_pay |= checks_number;
        struct finding *finding = add_blocker(
            loop, "vec-early-exit", WEIGHT_EXIT, is_checked_access || checks_number,
            "it has a second way out, which %s",
            exit->aborts ? "checks for an error in every iteration" : "can end it at any element");
        if (is_checked_access)
            finding_note(loop->arena, finding, test->place,
                         "'%s' makes that check: check the range once before the loop, and use an "
                         "unchecked access in it",
                         test->inlined->callee->name);
        else if (exit->aborts)
            finding_note(
                loop->arena, finding, test->place,
                "make this check before the loop, or gather it in a flag and test that afterwards");
        else
            finding_note(loop->arena, finding, test->place,
                         "it leaves here; if that comes late or never, test a block of elements at "
                         "a time in an inner loop without an exit");
        return;
    }
}

const struct rule rule_vec_early_exit = {.id = "vec-early-exit",
                                         .summary = "a second exit keeps a loop scalar",
                                         .check_scalar_loop = check};
