/* A square root has a vector instruction, but must call the library to set errno. */
#include "analysis/ir/evidence.h"
#include "analysis/library/library.h"
#include "rules/vec/scalar_loop.h"

static void check(struct scalar_loop *loop)
{
    if (!loop->flags->errno_math || !gcc_shows(loop, HAS_CALLS))
        return;
    for_each_value (value, loop->loop->blocks) {
        const struct library_function *known =
            value->op == OP_CALL ? library_find(value->function) : NULL;
        if (!known || library_vector_form(value->function->name) != VECTOR_INSTRUCTION ||
            !(known->state & USE_SETS_ERRNO) || !poly_varies(nest_poly(loop->nest, value)))
            continue;
        struct finding *finding = add_blocker(
            loop, "vec-math-errno", WEIGHT_ERRNO, REMEDY_KNOWN,
            "'%s' must set errno for a negative argument, which takes a branch and a call",
            value->function->name);
        finding_note(loop->arena, finding, value->place,
                     "if the program does not read errno after it, compile with -fno-math-errno; "
                     "results do not change");
        detail_add(loop->arena, &finding->details, "flag", "-fno-math-errno");
        return;
    }
}

const struct rule rule_vec_math_errno = {.id = "vec-math-errno",
                                         .summary = "setting errno keeps a square root scalar",
                                         .check_scalar_loop = check};
