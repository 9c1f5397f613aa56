/* Where a call was inlined, the copy of the loop has the real arguments in it, and the dependence
   analysis simply runs again. Where a call remains, the assumption is carried to its arguments. */
#include "analysis/legality/settle.h"

#include "analysis/dependence/scalars.h"
#include "analysis/ir/callers.h"
#include "analysis/legality/apart.h"
#include "analysis/legality/lists.h"
#include "analysis/symbolic/spelling.h"

enum { CALL_DEPTH = 4 };

const char *dependence_reason(struct unit *unit, const struct dependence *dependence)
{
    const char *source = spell_access(unit, dependence->source);
    const char *sink = spell_access(unit, dependence->sink);
    if (dependence->certainty != DEPENDENCE_PROVED)
        return arena_format(unit->arena, "iterations may meet in '%s': %s",
                            dependence->source->writes ? source : sink,
                            dependence->doubt ? dependence->doubt
                                              : "the subscripts are not affine");
    const char *earlier =
        dependence->uniform && dependence->distance > 1
            ? arena_format(unit->arena, "%lld iterations earlier", (long long)dependence->distance)
            : "in an earlier iteration";
    return arena_format(unit->arena, "'%s' %s what '%s' %s %s", sink,
                        dependence->sink->writes ? "overwrites" : "reads", source,
                        dependence->source->writes ? "wrote" : "read", earlier);
}

/* The polynomial over a function's parameters, in the terms of one caller; or null. */
static const struct poly *at_call(struct unit *unit, const struct poly *poly, struct value *call)
{
    struct nest *caller = nest_of(unit, callers_host(call)->root);
    const struct poly *sum = poly_constant(unit->arena, 0);
    for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
        const struct poly *product = poly_constant(unit->arena, term->coefficient);
        for (int i = 0; i < term_degree(term); i++) {
            const struct symbol *symbol = term->factors[i];
            struct value *value =
                symbol->kind == SYMBOL_VALUE ? value_unconverted(symbol->value) : NULL;
            if (!value || value->op != OP_PARAMETER || value->number >= call->operand_count)
                return NULL;
            product = poly_mul(unit->arena, product,
                               nest_poly_at(caller, call->operands[value->number], call->block));
        }
        sum = poly_add(unit->arena, sum, product);
    }
    return sum;
}

static struct ruling stride_holds(struct unit_check *check, struct function *function,
                                  const struct poly *condition, bool nonzero, int depth)
{
    int64_t number;
    if (condition && poly_is_constant(condition, &number))
        return (struct ruling){
            (nonzero ? number != 0 : number >= 0) ? STANDING_HOLDS : STANDING_BROKEN, {0}};
    if (!condition || depth == 0)
        return (struct ruling){STANDING_OPEN, {0}};
    struct ruling ruling = {callers_hidden(check, function) ? STANDING_OPEN : STANDING_HOLDS, {0}};
    list_each (call, *callers_calls(check, function)) {
        if (callers_all_inlined(check, callers_host(*call)))
            continue;
        struct ruling found = stride_holds(
            check, callers_host(*call), at_call(check->unit, condition, *call), nonzero, depth - 1);
        if (!found.witness.file)
            found.witness = value_outer_place(*call);
        ruling = ruling_worse(ruling, found);
    }
    return ruling;
}

bool settle_contradicts(struct unit_check *check, struct function *function,
                        const struct poly *condition)
{
    return stride_holds(check, function, condition, false, CALL_DEPTH).standing > STANDING_OPEN;
}

static struct ruling judge(struct unit_check *check, struct nest *nest,
                           const struct dependence *dependence)
{
    const struct assumption *assumption = &dependence->assumption;
    switch (assumption->kind) {
    case ASSUME_NO_OVERLAP:
        return objects_are_apart(
            check, dependence->source->object, dependence->sink->object,
            objects_may_coincide(nest, dependence->source->object, dependence->sink->object));
    case ASSUME_DISTINCT_ROWS:
        return rows_are_distinct(check, dependence->source->writes ? dependence->source
                                                                   : dependence->sink);
    case ASSUME_RISING:
    case ASSUME_NO_REPEATS:
        return list_is_as_assumed(check, nest, assumption);
    case ASSUME_WITHIN_ROW:
        return (struct ruling){STANDING_OPEN, {0}};
    default:
        return stride_holds(check, nest->loop->function, assumption->condition, assumption->nonzero,
                            CALL_DEPTH);
    }
}

static bool refuse_contradicted(struct parallel_loop *loop, struct nest *nest,
                                const struct dependence *dependence, struct ruling ruling)
{
    obligation_list contradicted = {0};
    dependence_oblige(nest, dependence, &contradicted);
    text_list texts = obligations_texts(nest->arena, &contradicted);
    const char *culprit = ruling.witness.line
                              ? arena_format(loop->nest->arena, "line %d", ruling.witness.line)
                              : "other code";
    bool broken = ruling.standing == STANDING_BROKEN;
    return parallel_refuse(loop, broken ? PARALLEL_NO : PARALLEL_UNKNOWN,
                           "it is parallel only if %s, which %s %s",
                           text_list_join(nest->arena, &texts, ", and "), culprit,
                           broken ? "contradicts" : "may contradict");
}

static bool is_scoped(const struct parallel_loop *loop, const struct object *object)
{
    list_each (scoped, loop->scoped)
        if (scoped->object == object)
            return true;
    return false;
}

/* The object of the loop's own nest that an access of a copy stands for; null if not just one. */
static const struct object *original_object(const struct parallel_loop *loop,
                                            const struct access *copied)
{
    const struct object *object = NULL;
    struct place place = copied->value->place;
    list_each (at, loop->nest->accesses) {
        const struct access *access = *at;
        if (access->value->place.line != place.line ||
            access->value->place.column != place.column || access->writes != copied->writes)
            continue;
        if (object && object != access->object)
            return NULL;
        object = access->object;
    }
    return object;
}

static int count_scalars(struct nest *nest, enum scalar_kind first, enum scalar_kind last)
{
    int count = 0;
    list_each (scalar, nest_scalars(nest)->list)
        count += scalar->kind >= first && scalar->kind <= last;
    return count;
}

/* False if the loop was refused. Otherwise adds to *open what the copy leaves unsettled. */
static bool judge_copy(struct unit_check *check, struct parallel_loop *loop, struct loop *copy,
                       obligation_list *open)
{
    struct nest *nest = loop->nest->without_calls ? nest_without_calls(check->unit, copy)
                                                  : nest_of(check->unit, copy);
    int line =
        copy->header->inlined ? copy->header->inlined->place.line : copy->function->place.line;
    /* What an argument points to may be a variable of the caller, and so no longer memory. */
    if (count_scalars(nest, SCALAR_RUNNING, SCALAR_RECURRENCE) > 0)
        return parallel_refuse(loop, PARALLEL_NO, "the call at line %d passes one variable twice",
                               line);
    const struct dependences *dependences = nest_dependences(nest);
    if (dependences->incomplete)
        return parallel_refuse(loop, PARALLEL_UNKNOWN, "as called at line %d, %s", line,
                               dependences->incomplete);
    if (count_scalars(nest, SCALAR_INDUCTION, SCALAR_INDUCTION) >
        count_scalars(loop->nest, SCALAR_INDUCTION, SCALAR_INDUCTION))
        oblige(nest, open, OBLIGATION_STATED, NO_OPERANDS);
    list_each (dependence, dependences->list) {
        if (!dependence->carried)
            continue;
        if (dependence->certainty == DEPENDENCE_ASSUMED) {
            struct ruling ruling = judge(check, nest, dependence);
            if (ruling.standing > STANDING_OPEN)
                return refuse_contradicted(loop, nest, dependence, ruling);
            if (ruling.standing == STANDING_OPEN)
                dependence_oblige(nest, dependence, open);
            continue;
        }
        /* Two objects that have no names here are the subject of an assumption all the same. */
        const struct object *first = dependence->source->object, *second = dependence->sink->object;
        if (!objects_are_kin(first, second) &&
            objects_are_apart(check, first, second, false).standing <= STANDING_OPEN) {
            oblige_apart(nest, open, first, second);
            continue;
        }
        const struct object *object = original_object(loop, dependence->source);
        if (!object || object != original_object(loop, dependence->sink) ||
            !is_scoped(loop, object))
            return parallel_refuse(
                loop, dependence->certainty == DEPENDENCE_PROVED ? PARALLEL_NO : PARALLEL_UNKNOWN,
                "as called at line %d, %s", line, dependence_reason(check->unit, dependence));
    }
    return true;
}

static int count_objects(const struct nest *nest)
{
    struct map objects = {0};
    list_each (access, nest->accesses)
        if (poly_varies((*access)->offset))
            *map_at(nest->arena, &objects, (uintptr_t)(*access)->object) = *access;
    return (int)objects.count;
}

/* Whether the caller may pass one array for two that `restrict`, or Fortran, declares apart. */
static bool breaks_a_promise(const struct parallel_loop *loop, struct loop *copy)
{
    bool promises = false;
    list_each (access, loop->nest->accesses)
        promises |= (*access)->object->is_restrict;
    return promises && count_objects(nest_of(loop->unit, copy)) < count_objects(loop->nest);
}

bool settle_by_sizes(struct unit_check *check, const struct parallel_loop *loop)
{
    if (!callers_all_inlined(check, loop->source->function))
        return false;
    struct parallel_loop trial = *loop;
    int judged = 0;
    list_each (copy, *callers_copies(check, loop->source)) {
        if (callers_all_inlined(check, (*copy)->function))
            continue;
        obligation_list open = {0};
        if (!judge_copy(check, &trial, *copy, &open) || open.count)
            return false;
        judged++;
    }
    return judged > 0;
}

bool settle_assumptions(struct unit_check *check, struct parallel_loop *loop)
{
    obligation_list all = {0}, open = {0};
    list_each (dependence, nest_dependences(loop->nest)->list) {
        if (!dependence->carried || dependence->certainty != DEPENDENCE_ASSUMED)
            continue;
        struct ruling ruling = judge(check, loop->nest, dependence);
        if (ruling.standing > STANDING_OPEN)
            return refuse_contradicted(loop, loop->nest, dependence, ruling);
        dependence_oblige(loop->nest, dependence, &all);
        if (ruling.standing == STANDING_OPEN)
            dependence_oblige(loop->nest, dependence, &open);
    }
    obligation_list of_copies = {0};
    list_each (copy, *callers_copies(check, loop->source))
        if (!callers_all_inlined(check, (*copy)->function) &&
            (all.count > 0 || breaks_a_promise(loop, *copy)) &&
            !judge_copy(check, loop, *copy, &of_copies))
            return false;
    obligations_add(check->arena, &loop->obligations, of_copies.count ? &all : &open);
    list_each (obligation, of_copies) {
        obligation->of_copy = true;
        if (all.count)
            obligation_add(check->arena, &loop->obligations, *obligation);
    }
    return true;
}
