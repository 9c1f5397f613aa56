/* An address that comes from data: a scatter if it is stored to, a gather if it is read. */
#include "rules/vec/scalar_loop.h"

static bool is_division(const struct symbol *symbol)
{
    return (symbol->value->op == OP_DIV || symbol->value->op == OP_MOD) &&
           type_is_integer(symbol->value->type) && !poly_is_constant(symbol->operands[1], NULL);
}

/* The load that moves with the loop, or the division by a variable, behind the symbol; or null. */
static struct value *index_load(const struct scalar_loop *loop, const struct symbol *symbol)
{
    if (!symbol || !symbol->varies || !symbol->value)
        return NULL;
    if (is_division(symbol))
        return symbol->value;
    if (symbol->value->op == OP_LOAD)
        return poly_varies(nest_poly(loop->nest, symbol->value->operands[0])) ? symbol->value
                                                                              : NULL;
    for (int i = 0; i < 2 && symbol->operands[i]; i++)
        for_each_symbol (operand, symbol->operands[i])
            if (index_load(loop, operand))
                return index_load(loop, operand);
    return NULL;
}

static void report(struct scalar_loop *loop, const struct access *access, struct value *index)
{
    const char *element = spell_access(loop->unit, access),
               *source = spell_value(loop->unit, index);
    enum op op;
    if (index->op != OP_LOAD) {
        finding_note(loop->arena,
                     add_blocker(loop, "vec-indirect", WEIGHT_SCATTER, REMEDY_KNOWN,
                                 "the subscript of '%s' takes a division by a variable", element),
                     index->place, "split the loop into parts within which '%s' is a plain count",
                     source);
        return;
    }
    struct finding *finding =
        add_blocker(loop, "vec-indirect", access->writes ? WEIGHT_SCATTER : WEIGHT_GATHER,
                    REMEDY_NONE, "it %s '%s', whose address comes from '%s'",
                    access->writes ? "stores to" : "loads", element, source);
    if (!access->writes)
        finding_note(loop->arena, finding, access->value->place,
                     "the elements would be fetched one by one; only keeping them in the order of "
                     "use helps");
    else if (store_accumulates(loop->nest, access->value, &op))
        finding_note(
            loop->arena, finding, access->value->place,
            "two iterations may update the same element, so the updates must come one at a time");
    else
        finding_note(loop->arena, finding, access->value->place,
                     "the elements would be stored one by one; if the mapping can be inverted, "
                     "loop over the destination and load through it instead");
}

static void check(struct scalar_loop *loop)
{
    for (int writes = 1; writes >= 0; writes--) {
        list_each (access, loop->nest->accesses) {
            struct value *index = (*access)->writes == writes && (*access)->offset
                                      ? index_load(loop, access_irregular_symbol(*access))
                                      : NULL;
            if (index) {
                report(loop, *access, index);
                return;
            }
        }
    }
}

const struct rule rule_vec_indirect = {.id = "vec-indirect",
                                       .summary = "an indirect subscript keeps a loop scalar",
                                       .check_scalar_loop = check};
