#include "analysis/legality/form.h"

#include "analysis/source/loop_text.h"

#include <stdlib.h>
#include <string.h>

static bool is_tested(struct nest *nest, const struct scalar *scalar)
{
    return scalar->kind == SCALAR_INDUCTION &&
           value_depends_on(nest, nest_bound(nest, nest->loop)->test, scalar->phi);
}

/* Whether the other side of the loop's test stays put, as OpenMP evaluates it only once. */
static bool limit_is_fixed(struct nest *nest, const struct scalar *counter)
{
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar != counter && scalar->phi->variable && is_tested(nest, scalar))
            return false;
    return is_tested(nest, counter);
}

static int assignment_count(const struct loop *loop, const struct variable *variable)
{
    int count = 0;
    for_each_value (value, loop->blocks)
        count += value->op == OP_ASSIGN && value->variable == variable;
    return count;
}

static bool is_canonical(struct nest *nest, const struct scalar *counter, struct loop_header header)
{
    if (header.syntax == SYNTAX_OTHER || !counter)
        return false;
    const struct variable *variable = counter->phi->variable;
    if (header.counter && (!variable->name || strcmp(variable->name, header.counter) != 0))
        return false;
    if (nest->unit->language == LANGUAGE_FORTRAN)
        return true;
    const struct type *type = variable->type;
    int assignments = assignment_count(nest->loop, variable);
    if (type->kind == TYPE_RECORD)
        return type->name && strstr(type->name, "__normal_iterator") && assignments <= 1 &&
               limit_is_fixed(nest, counter);
    int64_t step, one = type->kind == TYPE_POINTER ? type->target->size : 1;
    bool by_one = poly_is_constant(counter->step, &step) && llabs(step) == one;
    return header.syntax == SYNTAX_RANGE ||
           (assignments == 1 && limit_is_fixed(nest, counter) && (by_one || !header.until_equal));
}

void form_check_counter(struct parallel_loop *loop, const struct scalar *counter)
{
    if (!is_canonical(loop->nest, counter, loop_text_header(loop->unit, loop->source)))
        parallel_needs_rewrite(loop, loop->unit->language == LANGUAGE_FORTRAN
                                         ? "write it as a counted 'do' loop"
                                         : "write it out as 'for (i = start; i < end; i += step)', "
                                           "with one counter");
}

void form_check_clauses(struct parallel_loop *loop)
{
    struct loop_header header = loop_text_header(loop->unit, loop->source);
    /* The limits would be computed from a thread's own copy. */
    list_each (scoped, loop->scoped) {
        const char *name =
            arena_copy_n(loop->nest->arena, scoped->item, strcspn(scoped->item, "[(.-%"));
        bool counts = loop->counter && strcmp(name, loop->counter->name) == 0;
        if (!counts && text_uses_name(loop->unit, header.text, name))
            parallel_needs_rewrite(loop, "take '%s' out of the loop's header", name);
    }
}
