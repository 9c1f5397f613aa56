/* A floating-point reduction, which vectors would take in another order. GCC reports a plain sum as
   vectorized, and then still adds its terms one by one. */
#include "analysis/legality/directive.h"
#include "analysis/legality/form.h"
#include "analysis/legality/naming.h"
#include "rules/vec/scalar_loop.h"

#include <string.h>

struct reduction {
    const char *name;
    enum op op;
    struct place place;
    int terms; /* in one iteration */
    bool is_variable, is_complex;
    const struct scalar *scalar;
};

static const struct {
    const char *noun, *sign;
} words[] = {[OP_ADD] = {"sum", "+"},
             [OP_MUL] = {"product", "*"},
             [OP_MIN] = {"minimum", "min"},
             [OP_MAX] = {"maximum", "max"}};

static bool may_reorder(const struct scalar_loop *loop, enum op op)
{
    const struct construct *simd = loop->source->construct;
    if (simd && simd->kind == CONSTRUCT_SIMD)
        for (; simd; simd = simd->parent)
            if (construct_clause(simd, CLAUSE_REDUCTION, NULL))
                return true;
    return op == OP_MIN || op == OP_MAX ? loop->flags->finite_math : loop->flags->associative_math;
}

static const struct scalar *follower_of(struct scalar_loop *loop, const struct scalar *scalar)
{
    list_each (other, nest_scalars(loop->nest)->list)
        if (scalar && other->follows == scalar)
            return other;
    return NULL;
}

/* Returns the words that lead up to the pragma in a note. */
static const char *add_pragma(struct scalar_loop *loop, struct finding *finding,
                              const struct parallel_loop *lanes, const char *pragma)
{
    if (!form_suits_simd(loop->nest)) {
        detail_add(loop->arena, &finding->details, "pragma_once_counted", "%s", pragma);
        return loop->source->place.handle
                   ? "write out the macro as a loop with a plain index, then "
                   : "count the loop with a plain index, then ";
    }
    if (lanes->rewrite)
        return arena_format(loop->arena, "%s, then ", lanes->rewrite);
    directive_insert(loop->unit, finding, loop->source->place, pragma);
    return "";
}

/* The copy that GCC makes of a loop for a stride of 1 loses the directive's vectors, and then runs
   more slowly than the loop without the directive. */
static bool needs_single_version(struct scalar_loop *loop)
{
    list_each (access, loop->nest->accesses) {
        const struct poly *offset = (*access)->offset,
                          *step = offset ? nest_step(loop->nest, offset, loop->loop) : NULL;
        if (step && !poly_is_constant(step, NULL))
            return loop->flags->versions_strides;
    }
    return false;
}

static const char *flags_wanted(struct scalar_loop *loop, struct finding *finding)
{
    text_list flags = {0};
    if (!loop->unit->openmp_simd)
        list_push(loop->arena, flags, "-fopenmp-simd");
    if (needs_single_version(loop)) {
        list_push(loop->arena, flags,
                  "-fno-version-loops-for-strides (or it runs slower where the stride is 1)");
        detail_add(loop->arena, &finding->details, "caution", "%s",
                   "Runs slower where the stride is 1, unless it is compiled with "
                   "-fno-version-loops-for-strides.");
    }
    return flags.count ? arena_format(loop->arena, " and compile with %s",
                                      text_list_join(loop->arena, &flags, " "))
                       : "";
}

static bool names_variables(const struct parallel_loop *lanes)
{
    list_each (scoped, lanes->scoped)
        if (!name_is_plain(scoped->item))
            return false;
    return true;
}

static void add_remedy(struct scalar_loop *loop, struct finding *finding,
                       const struct reduction *reduction)
{
    struct arena *arena = loop->arena;
    const struct scalar *follower = follower_of(loop, reduction->scalar);
    const char *cost = reduction->op == OP_ADD || reduction->op == OP_MUL
                           ? "rounding may change"
                           : "a NaN or the sign of a zero may then come out differently";
    const char *flag = flags_wanted(loop, finding);
    const char *sentinel = loop->unit->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp";
    /* The directive also promises that no iteration needs another. */
    const struct parallel_loop *lanes = reduction->is_variable && !loop->source->implicit
                                            ? parallel_for_lanes(loop->check, loop->source)
                                            : NULL;
    const char *clauses = lanes && parallel_is_legal(lanes) && names_variables(lanes)
                              ? directive_scoping(lanes)
                              : NULL;
    if (follower) {
        finding_note(arena, finding, reduction->place,
                     "'%s' follows it, so use two loops: a 'simd' reduction for the %s, then a "
                     "search for where it is",
                     spell_value(loop->unit, follower->phi), words[reduction->op].noun);
    } else if (reduction->is_complex && reduction->op == OP_ADD) {
        finding_note(arena, finding, reduction->place,
                     "a complex reduction gains nothing from 'simd': add up the real and imaginary "
                     "parts in two real variables, under '%s simd reduction(+:...)'%s; %s",
                     sentinel, flag, cost);
    } else if (clauses && loop->source->construct) {
        finding_note(arena, finding, loop->source->construct->place,
                     "add 'simd' to this directive%s; %s", flag, cost);
    } else if (clauses) {
        const char *pragma = arena_format(arena, "%s simd %s", sentinel, clauses);
        finding->obligations = lanes->obligations;
        finding->licences |= LICENCE_REORDER;
        finding_note(arena, finding, finding->place, "%sallow another order with '%s'%s; %s",
                     add_pragma(loop, finding, lanes, pragma), pragma, flag, cost);
    } else if (loop->source->implicit) {
        finding_note(arena, finding, finding->place,
                     "write the loop out, under '%s simd reduction(%s:...)'%s; %s", sentinel,
                     words[reduction->op].sign, flag, cost);
    } else {
        finding_note(arena, finding, reduction->place, "%s under '%s simd reduction(%s:...)'%s; %s",
                     reduction->is_variable
                         ? "once nothing else ties the iterations together, put the loop"
                         : "gather it in a local variable, in a loop",
                     sentinel, words[reduction->op].sign, flag, cost);
    }
}

/* GCC gathers such elements one by one, which takes as long as adding them in order. */
static void note_gathers(struct scalar_loop *loop, struct finding *finding)
{
    list_each (access, loop->nest->accesses) {
        struct value *index = loop->vectorized ? wrapping_index(loop, *access) : NULL;
        if (index) {
            finding_note(loop->arena, finding, (*access)->value->place,
                         "that gains little while '%s' is 32-bit unsigned and may wrap round: use "
                         "'size_t' or 'int' for the index",
                         spell_value(loop->unit, index));
            loop->may_not_pay = true;
            return;
        }
    }
}

static void report(struct scalar_loop *loop, const struct reduction *reduction)
{
    const char *name = spelling_is_whole(reduction->name)
                           ? arena_format(loop->arena, " '%s'", reduction->name)
                           : "";
    struct finding *finding;
    loop->advises_simd = true;
    if (reduction->op == OP_ADD && (reduction->terms == 1 || loop->vectorized))
        finding = add_blocker(loop, "vec-fp-reduction", WEIGHT_ORDERED_SUM, REMEDY_KNOWN,
                              "%sthe floating-point sum%s is added in order, one term at a time",
                              loop->vectorized ? "loop is vectorized, but " : "", name);
    else
        finding = add_blocker(loop, "vec-fp-reduction", WEIGHT_REDUCTION, REMEDY_KNOWN,
                              "GCC may not reorder the floating-point %s%s",
                              words[reduction->op].noun, name);
    finding_note(loop->arena, finding, reduction->place, "each iteration waits for the %s so far",
                 words[reduction->op].noun);
    add_remedy(loop, finding, reduction);
    note_gathers(loop, finding);
    if (reduction->scalar && scalar_uses_functor(reduction->scalar)) {
        oblige(loop->nest, &finding->obligations, OBLIGATION_FUNCTOR, NO_OPERANDS);
        loop->may_not_pay = true;
    }
}

static bool holds_back(const struct scalar_loop *loop, enum op op, const struct type *type)
{
    return type_is_floating(type) && op <= OP_MAX && !may_reorder(loop, op) &&
           (!loop->vectorized || op == OP_ADD);
}

static bool is_read_elsewhere(struct scalar_loop *loop, const struct access *store,
                              const struct value *old)
{
    list_each (other, loop->nest->accesses)
        if (!(*other)->writes && (*other)->value != old && (*other)->object == store->object &&
            poly_equal((*other)->offset, store->offset))
            return true;
    return false;
}

/* Of several, an extreme whose place is wanted needs the larger change. */
static const struct scalar *hardest_variable(struct scalar_loop *loop)
{
    const struct scalar *first = NULL;
    list_each (scalar, nest_scalars(loop->nest)->list) {
        if (scalar->kind != SCALAR_REDUCTION || !holds_back(loop, scalar->op, scalar->phi->type))
            continue;
        if (follower_of(loop, scalar))
            return scalar;
        first = first ? first : scalar;
    }
    return first;
}

static void check(struct scalar_loop *loop)
{
    if (!nest_bound(loop->nest, loop->loop))
        return;
    const struct scalar *scalar = hardest_variable(loop);
    if (scalar) {
        struct value *update = scalar->updates.items[0];
        struct place place = update->op == OP_PHI
                                 ? block_terminator(update->block->dominator)->place
                                 : update->place;
        report(loop, &(struct reduction){spell_value(loop->unit, scalar->phi), scalar->op, place,
                                         scalar->updates.count, true,
                                         scalar->phi->type->kind == TYPE_COMPLEX, scalar});
        return;
    }
    list_each (slot, loop->nest->accesses) {
        const struct access *access = *slot;
        enum op op;
        struct value *old = access_is_fixed(access) && !access->value->is_atomic
                                ? store_accumulates(loop->nest, access->value, &op)
                                : NULL;
        if (old && !is_read_elsewhere(loop, access, old) &&
            holds_back(loop, op, access->value->type)) {
            report(loop,
                   &(struct reduction){spell_access(loop->unit, access), op, access->value->place,
                                       1, false, access->value->type->kind == TYPE_COMPLEX, NULL});
            return;
        }
    }
}

const struct rule rule_vec_fp_reduction = {
    .id = "vec-fp-reduction",
    .summary = "a floating-point reduction must keep its order",
    .check_scalar_loop = check,
    .check_vector_loop = check,
};
