/* An index that may wrap round before it is widened to an address is not known to be consecutive.
 */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

static void report(struct scalar_loop *loop, struct value *index, struct place place,
                   const char *kind)
{
    loop->index_wraps = true;
    const char *name = spell_value(loop->unit, index);
    struct finding *finding = add_blocker(loop, "vec-index-type", WEIGHT_ADDRESS, REMEDY_KNOWN,
                                          "'%s' is %s and may wrap round", name, kind);
    finding_note(loop->arena, finding, place,
                 "so GCC cannot tell that its values advance evenly; use '%s' for the index",
                 loop->unit->language == LANGUAGE_FORTRAN ? "integer" : "size_t' or 'int");
}

static void check(struct scalar_loop *loop)
{
    if (!gcc_shows(loop,
                   UNCOUNTED | IRREGULAR_ACCESS | STRIDED_ACCESS | NOT_PROFITABLE | STOPPED_EARLY))
        return;
    list_each (access, loop->nest->accesses) {
        struct value *index = wrapping_index(loop, *access);
        if (index) {
            report(loop, index, (*access)->value->place, "32-bit unsigned");
            return;
        }
    }
    const struct bound *bound = nest_bound(loop->nest, loop->loop);
    list_each (scalar, nest_scalars(loop->nest)->list) {
        int64_t step = 1;
        bool may_pass_bound =
            bound && scalar->kind == SCALAR_INDUCTION &&
            type_is_narrow_unsigned(scalar->phi->type) && !poly_is_constant(bound->span, NULL) &&
            (!poly_is_constant(scalar->step, &step) || step > 1 || bound->test->op == OP_LE ||
             bound->test->operands[0]->type->size > 4);
        if (scalar_is_narrow_counter(scalar) ||
            (may_pass_bound && gcc_shows(loop, UNCOUNTED | IRREGULAR_ACCESS) &&
             !(loop->remarks & HAS_CALLS))) {
            report(loop, scalar->phi, scalar->phi->place,
                   may_pass_bound ? "32-bit unsigned" : "narrower than an int");
            return;
        }
    }
}

const struct rule rule_vec_index_type = {.id = "vec-index-type",
                                         .summary =
                                             "an index that may wrap round keeps a loop scalar",
                                         .check_scalar_loop = check};
