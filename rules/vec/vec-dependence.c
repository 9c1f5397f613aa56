/* One iteration needs another, through memory or through a variable. A vector runs each statement
   for several iterations at once, so a dependence matters if it points backwards in the text, or
   has no fixed distance. On a cycle of data it is a recurrence; otherwise a rewrite removes it. */
#include "analysis/dependence/flow.h"
#include "rules/vec/scalar_loop.h"

#include <inttypes.h>

enum { MOST_EXAMINED = 24 };

static const char RECORD_REMEDY[] = "if it is a best value so far, a plain minimum or maximum in a "
                                    "loop of its own can be vectorized";

static bool has_one_distance(const struct dependence *dependence)
{
    return dependence->uniform ||
           access_is_fixed(dependence->source) == access_is_fixed(dependence->sink);
}

static const char *iterations(struct scalar_loop *loop, const struct dependence *dependence)
{
    const char *count =
        dependence->distance == 1
            ? "one iteration"
            : arena_format(loop->arena, "%" PRId64 " iterations", dependence->distance);
    return has_one_distance(dependence) ? count
                                        : arena_format(loop->arena, "as little as %s", count);
}

static bool blocks(struct scalar_loop *loop, const struct dependence *dependence)
{
    const struct access *source = dependence->source, *sink = dependence->sink;
    if (dependence->certainty != DEPENDENCE_PROVED || source->value->is_volatile ||
        source->value->op == OP_CALL || sink->value->op == OP_CALL)
        return false;
    /* GCC keeps a fixed place in a register, where it is like any variable. */
    enum op op;
    bool is_librarys = source->value->inlined && source->value->inlined->callee->system;
    if (access_is_fixed(source) && access_is_fixed(sink))
        return dependence->kind == DEPENDENCE_FLOW && !is_librarys &&
               sink->value->id < source->value->id &&
               !store_accumulates(loop->nest, source->value, &op);
    return dependence->distance < loop_lanes(loop) &&
           (!dependence->uniform || sink->value->id < source->value->id);
}

/* A store that is on no cycle, and whose value is not. */
static struct access *independent_store(struct scalar_loop *loop)
{
    int examined = 0;
    list_each (slot, loop->nest->accesses) {
        struct access *store = *slot;
        if (store->value->op == OP_STORE && !access_is_fixed(store) &&
            !access_irregular_symbol(store) && examined++ < MOST_EXAMINED &&
            loop_always_runs(loop->loop, store->value->block) &&
            !flow_reaches(loop->nest, store->value, store->value, FLOW_AND_ORDER)) {
            struct value *stored = value_plain(store->value->operands[1]);
            bool needs_variable = loop_defines(loop->loop, stored) &&
                                  flow_reaches(loop->nest, stored, stored, FLOW_OF_DATA);
            list_each (scalar, nest_scalars(loop->nest)->list)
                needs_variable |= scalar->kind != SCALAR_INDUCTION &&
                                  value_depends_on(loop->nest, store->value, scalar->phi);
            if (!needs_variable)
                return store;
        }
    }
    return NULL;
}

static void explain_recurrence(struct scalar_loop *loop, struct finding *finding,
                               struct access *independent, struct place place)
{
    finding_note(loop->arena, finding, place,
                 "this is a true recurrence: no reordering removes it, only another algorithm");
    if (independent)
        finding_note(loop->arena, finding, independent->value->place,
                     "this statement is independent: distribute the loop, and in a loop of its own "
                     "it can vectorize");
}

static struct finding *report_pair(struct scalar_loop *loop, const struct dependence *dependence,
                                   enum weight weight, enum remedy remedy)
{
    const char *first = spell_access(loop->unit, dependence->source),
               *second = spell_access(loop->unit, dependence->sink);
    const char *apart = iterations(loop, dependence);
    bool is_next = dependence->distance == 1 && has_one_distance(dependence);
    const char *problem =
        dependence->kind == DEPENDENCE_FLOW
            ? arena_format(loop->arena, "%s iteration needs '%s' from %s",
                           is_next || dependence->uniform ? "each" : "an", second,
                           is_next               ? "the one before"
                           : dependence->uniform ? arena_format(loop->arena, "%s before", apart)
                                                 : "an earlier one")
            : arena_format(loop->arena, "'%s' must be %s before a later iteration overwrites it",
                           first, dependence->kind == DEPENDENCE_ANTI ? "read" : "written");
    struct finding *finding = add_blocker(loop, "vec-dependence", weight, remedy, "%s", problem);
    finding_note(loop->arena, finding, dependence->source->value->place, "'%s' is %s here", first,
                 dependence->source->writes ? "written" : "read");
    finding_note(loop->arena, finding, dependence->sink->value->place,
                 "and %s here as '%s', %s later (distance %" PRId64 ")",
                 dependence->sink->writes ? "written" : "read", second, apart,
                 dependence->distance);
    return finding;
}

/* The store that ends the access's statement, or null. */
static struct value *statement_of(struct scalar_loop *loop, const struct access *access)
{
    list_each (store, loop->nest->accesses)
        if ((*store)->writes && value_depends_on(loop->nest, (*store)->value, access->value))
            return (*store)->value;
    return NULL;
}

/* Whether the source's statement can go before the sink's: nothing in that one leads to it. */
static bool can_reorder(struct scalar_loop *loop, const struct dependence *dependence)
{
    struct value *later = statement_of(loop, dependence->source),
                 *earlier = statement_of(loop, dependence->sink);
    if (!later || !earlier)
        return false;
    list_each (part, loop->nest->accesses)
        if (value_depends_on(loop->nest, earlier, (*part)->value) &&
            flow_reaches(loop->nest, (*part)->value, later, FLOW_AND_ORDER))
            return false;
    return true;
}

static void report_removable(struct scalar_loop *loop, const struct dependence *dependence)
{
    struct arena *arena = loop->arena;
    struct access *source = dependence->source, *sink = dependence->sink;
    struct finding *finding = report_pair(loop, dependence, WEIGHT_DEPENDENCE, REMEDY_KNOWN);
    const struct access *fixed = access_is_fixed(source) ? source
                                 : access_is_fixed(sink) ? sink
                                                         : NULL;
    if (!dependence->uniform && fixed && access_is_fixed(source) != access_is_fixed(sink))
        finding_note(arena, finding, fixed->value->place,
                     "only one iteration touches '%s': peel it off or split the loop there, and "
                     "keep the value in a variable",
                     spell_access(loop->unit, fixed));
    else if (!dependence->uniform && !fixed)
        finding_note(
            arena, finding, finding->place,
            "split the loop where the two subscripts cross: within each part they never meet");
    else if (can_reorder(loop, dependence))
        finding_note(arena, finding, source->value->place,
                     "reorder the statements so that this one comes before line %d, or give it a "
                     "loop of its own first",
                     sink->value->place.line);
    else if (dependence->kind == DEPENDENCE_ANTI)
        finding_note(arena, finding, source->value->place,
                     "load '%s' into a temporary at the top of the body (node splitting)",
                     spell_access(loop->unit, source));
    else
        finding_note(
            arena, finding, source->value->place, "%s",
            dependence->kind == DEPENDENCE_OUTPUT
                ? "only the last of these stores lasts: pass the value on in a variable, and peel "
                  "off the last iteration"
                : "compute these values first, in a loop of their own and into a temporary array");
}

/* Subscripts that cross, or a moving one that passes a fixed one, meet only across one point. */
static bool splits_at_one_point(struct scalar_loop *loop, const struct dependence *dependence)
{
    const struct poly *first = nest_step(loop->nest, dependence->source->offset, loop->loop),
                      *second = nest_step(loop->nest, dependence->sink->offset, loop->loop);
    const struct poly *sum = poly_add(loop->arena, first, second);
    return sum && (first->count || second->count) &&
           (!first->count || !second->count || !sum->count);
}

/* Whether the loop does nothing with the value but to compare it, or to carry it on. */
static bool is_only_compared(const struct loop *loop, const struct value *value)
{
    list_each (user, value->users)
        if (loop_defines(loop, *user) && (*user)->op != OP_PHI && !op_is_comparison((*user)->op))
            return false;
    return true;
}

static bool keeps_record(struct scalar_loop *loop, const struct dependence *dependence)
{
    const struct value *load = dependence->sink->value;
    list_each (user, load->users)
        if ((*user)->op == OP_PHI)
            return false;
    return access_is_fixed(dependence->source) && access_is_fixed(dependence->sink) &&
           is_only_compared(loop->loop, load) &&
           !loop_always_runs(loop->loop, dependence->source->value->block);
}

/* Whether every iteration adds into the same elements, and nothing else reads them. */
static bool only_accumulates(struct scalar_loop *loop, const struct dependence *dependence)
{
    const struct access *store = dependence->source;
    int reads = 0;
    enum op op;
    list_each (access, loop->nest->accesses)
        if ((*access)->object == store->object)
            reads += !(*access)->writes - !!store_accumulates(loop->nest, (*access)->value, &op);
    return reads == 0 && store->offset && !access_irregular_symbol(store) &&
           !poly_has(store->offset, nest_counter(loop->nest, loop->loop)) &&
           store_accumulates(loop->nest, store->value, &op) == dependence->sink->value;
}

static bool check_memory(struct scalar_loop *loop, bool wants_recurrence)
{
    int examined = 0;
    list_each (dependence, nest_dependences(loop->nest)->list) {
        if (!blocks(loop, dependence) || examined++ == MOST_EXAMINED)
            continue;
        bool splits = !dependence->uniform && splits_at_one_point(loop, dependence);
        bool is_plain = splits || dependence->uniform ||
                        (access_is_fixed(dependence->source) && access_is_fixed(dependence->sink));
        bool is_recurrence = !splits && dependence->kind == DEPENDENCE_FLOW &&
                             flow_reaches(loop->nest, dependence->sink->value,
                                          dependence->source->value, FLOW_OF_DATA);
        if (is_recurrence && wants_recurrence && keeps_record(loop, dependence)) {
            finding_note(loop->arena, report_pair(loop, dependence, WEIGHT_DEPENDENCE, REMEDY_NONE),
                         dependence->source->value->place, RECORD_REMEDY);
        } else if (is_recurrence && wants_recurrence && only_accumulates(loop, dependence)) {
            finding_note(loop->arena, report_pair(loop, dependence, WEIGHT_REDUCTION, REMEDY_KNOWN),
                         dependence->source->value->place,
                         "it only gathers terms: keep it in local variables during the loop, "
                         "which can then be reduced");
        } else if (is_recurrence && wants_recurrence) {
            struct access *independent = independent_store(loop);
            explain_recurrence(
                loop, report_pair(loop, dependence, WEIGHT_RECURRENCE, independent != NULL),
                independent, dependence->source->value->place);
        } else if (!wants_recurrence && is_plain) {
            report_removable(loop, dependence);
        } else if (!wants_recurrence) {
            finding_note(loop->arena, report_pair(loop, dependence, WEIGHT_DEPENDENCE, REMEDY_NONE),
                         dependence->source->value->place,
                         "the distance changes as the loop goes on; writing to a second array "
                         "removes the dependence only if the old values are meant");
        } else {
            continue;
        }
        return true;
    }
    return false;
}

static struct place update_place(const struct scalar *scalar)
{
    return scalar->updates.count && scalar->updates.items[0]->op != OP_PHI
               ? scalar->updates.items[0]->place
               : (struct place){0};
}

/* The value may also come back to itself through memory. */
static bool only_delays(struct scalar_loop *loop, const struct scalar *scalar)
{
    return scalar->kind == SCALAR_WRAP_AROUND && !scalar->conditional &&
           !flow_reaches(loop->nest, scalar->phi, scalar->phi, FLOW_OF_DATA);
}

/* `if (a[i] > a[best]) best = i` */
static bool indexes_record(struct scalar_loop *loop, const struct scalar *scalar)
{
    bool indexes = false;
    list_each (access, loop->nest->accesses) {
        if (!(*access)->pointer || !value_depends_on(loop->nest, (*access)->pointer, scalar->phi))
            continue;
        if ((*access)->writes || !is_only_compared(loop->loop, (*access)->value))
            return false;
        indexes = true;
    }
    return indexes;
}

/* `if (keep) out[count++] = x` */
static bool packs(struct scalar_loop *loop, const struct scalar *scalar)
{
    list_each (update, scalar->updates)
        if (loop_always_runs(loop->loop, (*update)->block))
            return false;
    list_each (access, loop->nest->accesses)
        if ((*access)->writes && (*access)->pointer &&
            value_depends_on(loop->nest, (*access)->pointer, scalar->phi))
            return true;
    return false;
}

/* `k += n - i`, as in the walk of a packed triangle. */
static bool steps_follow_index(struct scalar_loop *loop, const struct scalar *scalar)
{
    struct value *next = loop_next_value(loop->loop, scalar->phi);
    return next && type_is_integer(next->type) &&
           nest_step(loop->nest,
                     poly_sub(loop->arena, nest_poly(loop->nest, next),
                              nest_poly(loop->nest, scalar->phi)),
                     loop->loop);
}

static bool stores_anything(const struct scalar_loop *loop)
{
    list_each (access, loop->nest->accesses)
        if ((*access)->writes)
            return true;
    return false;
}

static void report_variable(struct scalar_loop *loop, const struct scalar *scalar, const char *name)
{
    struct arena *arena = loop->arena;
    struct place place = update_place(scalar);
    bool is_sum = scalar->kind == SCALAR_RUNNING && scalar->op == OP_ADD;
    bool has_formula = is_sum && scalar->fixed_terms && !scalar->conditional,
         is_delay = only_delays(loop, scalar);
    bool is_record = scalar->kind == SCALAR_WRAP_AROUND && scalar->conditional &&
                     (is_only_compared(loop->loop, scalar->phi) || indexes_record(loop, scalar));
    bool is_extreme = is_record && is_only_compared(loop->loop, scalar->phi) &&
                      type_is_integer(scalar->phi->type) && !stores_anything(loop);
    loop->may_not_pay |= is_extreme;
    bool is_polynomial = is_sum && !has_formula && steps_follow_index(loop, scalar);
    struct access *independent = has_formula || is_delay ? NULL : independent_store(loop);
    struct finding *finding = add_blocker(
        loop, "vec-dependence",
        has_formula || is_delay || is_record || is_polynomial ? WEIGHT_DEPENDENCE
                                                              : WEIGHT_RECURRENCE,
        has_formula || is_delay || is_extreme || independent, "each iteration needs '%s' from %s",
        name, scalar->conditional ? "the last one that set it" : "the one before");
    finding_note(arena, finding, place,
                 "'%s' is written here, and read one iteration later (distance 1)", name);
    if (is_delay)
        finding_note(arena, finding, place,
                     "it only delays a value: peel off the first iteration and compute that value "
                     "again where it is needed, or keep it in an array");
    else if (is_extreme)
        finding_note(arena, finding, place,
                     "if it is a best value so far, make it a plain minimum or maximum on which no "
                     "other test depends, as one does after an 'else'");
    else if (is_record)
        finding_note(arena, finding, place, RECORD_REMEDY);
    else if (has_formula)
        finding_note(arena, finding, place,
                     "it grows by a fixed step: compute it from the loop's index instead%s",
                     type_is_floating(scalar->phi->type) ? "; rounding may change" : "");
    else if (is_polynomial)
        finding_note(arena, finding, place,
                     "its step follows the loop's index, so a formula can give it; but what it "
                     "indexes is then still not side by side");
    else if (is_sum && scalar->fixed_terms && packs(loop, scalar))
        finding_note(arena, finding, place,
                     "it advances only under a condition, a true recurrence: packing elements "
                     "takes a compress instruction, which GCC does not use");
    else if (is_sum && !scalar->conditional && !independent)
        finding_note(arena, finding, place,
                     "the loop uses the partial sums, a true recurrence: only a scan algorithm "
                     "vectorizes it, for little gain");
    else
        explain_recurrence(loop, finding, independent, place);
}

static bool decides_exit(struct scalar_loop *loop, const struct scalar *scalar)
{
    list_each (exit, loop->loop->exits)
        if (value_depends_on(loop->nest, block_terminator(exit->from), scalar->phi))
            return true;
    return false;
}

static bool check_variables(struct scalar_loop *loop, bool wants_recurrence)
{
    bool is_counted = nest_bound(loop->nest, loop->loop);
    list_each (scalar, nest_scalars(loop->nest)->list) {
        const char *name = spell_value(loop->unit, scalar->phi);
        if (!value_has_users_name(scalar->phi) || (!is_counted && decides_exit(loop, scalar)))
            continue;
        if (scalar->follows && !wants_recurrence && !type_is_floating(scalar->follows->phi->type)) {
            const char *best = spell_value(loop->unit, scalar->follows->phi);
            struct finding *finding = add_blocker(
                loop, "vec-dependence", WEIGHT_DEPENDENCE, REMEDY_KNOWN,
                "whether '%s' is set depends on '%s' from the iteration before", name, best);
            finding_note(loop->arena, finding, update_place(scalar),
                         "use two loops: one for '%s', then a search for where it is", best);
            return true;
        }
        bool is_removable = only_delays(loop, scalar) ||
                            (!scalar->conditional && scalar->op == OP_ADD && scalar->fixed_terms);
        if (scalar->kind >= SCALAR_RUNNING && is_removable != wants_recurrence) {
            report_variable(loop, scalar, name);
            return true;
        }
    }
    return false;
}

static void check_unproved(struct scalar_loop *loop)
{
    list_each (dependence, nest_dependences(loop->nest)->list) {
        const struct symbol *irregular = access_irregular_symbol(dependence->source);
        if (dependence->certainty != DEPENDENCE_POSSIBLE ||
            dependence->source == dependence->sink || (irregular && dependence->source->writes) ||
            (access_irregular_symbol(dependence->sink) && dependence->sink->writes) ||
            !gcc_shows(loop, MAY_DEPEND | MAY_ALIAS))
            continue;
        struct finding *finding =
            add_blocker(loop, "vec-dependence", WEIGHT_DEPENDENCE, REMEDY_NONE,
                        "'%s' and '%s' may be the same element in different iterations",
                        spell_access(loop->unit, dependence->source),
                        spell_access(loop->unit, dependence->sink));
        finding_note(loop->arena, finding, dependence->sink->value->place,
                     "%s; if they never are, say so with '%s simd'", dependence->doubt,
                     loop->unit->language == LANGUAGE_FORTRAN ? "!$omp" : "#pragma omp");
        return;
    }
}

static void check(struct scalar_loop *loop)
{
    if (loop->nest->opaque.count || loop->nest->accesses.count > MOST_COMPARED_ACCESSES)
        return;
    for (int wants_recurrence = 1; wants_recurrence >= 0; wants_recurrence--)
        if (check_memory(loop, wants_recurrence) || check_variables(loop, wants_recurrence))
            return;
    check_unproved(loop);
}

const struct rule rule_vec_dependence = {
    .id = "vec-dependence", .summary = "one iteration needs another", .check_scalar_loop = check};
