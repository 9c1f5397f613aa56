/* The fallback, in GCC's own words, for a loop that no other rule explains. */
#include "analysis/ir/evidence.h"
#include "rules/vec/scalar_loop.h"

static const char *lacks_vector_form(struct value *value)
{
    if ((value->op == OP_DIV || value->op == OP_MOD) && type_is_integer(value->type) &&
        !value_is_constant(value->operands[1], NULL))
        return "most processors have no vector division of integers";
    bool is_wide =
        type_is_wide_real(value->type) || (type_is_integer(value->type) && value->type->size > 8);
    return is_wide ? "vectors hold no numbers wider than 8 bytes" : NULL;
}

static void check(struct scalar_loop *loop)
{
    if (!loop->copy && !loop->unit->pending)
        return;
    /* Under -flto, the link adds the words. */
    struct finding *finding = add_blocker(
        loop, "vec-other", WEIGHT_UNEXPLAINED, REMEDY_NONE, "%s",
        loop->copy ? evidence_reason(loop->arena, copy_evidence(loop->arena, loop->copy)) : "");
    finding->quotes_gcc = true;
    for_each_value (value, loop->loop->blocks)
        if (!finding->notes.count && lacks_vector_form(value))
            finding_note(loop->arena, finding, value->place, "%s", lacks_vector_form(value));
}

const struct rule rule_vec_other = {
    .id = "vec-other",
    .summary = "a loop stays scalar for a reason that only GCC's words give",
    .check_scalar_loop = check};
