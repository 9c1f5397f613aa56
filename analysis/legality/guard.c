/* A guard is evaluated even if the loop then does nothing, so it may read only what the loop would
   surely read in one iteration, and only after a test that there is one. It computes in `long`. */
#include "analysis/legality/guard.h"

#include "analysis/legality/naming.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_GUARDS = 8, LONGEST_CLAUSE = 400 };

struct guard {
    const struct parallel_loop *loop;
    struct arena *arena;
    struct ranging ranging;
    bool reads_memory;
};

static bool is_fortran(const struct guard *guard)
{
    return guard->loop->unit->language == LANGUAGE_FORTRAN;
}

static bool can_evaluate(struct guard *guard, struct value *value)
{
    struct nest *nest = guard->loop->nest;
    value = pointer_of(value_unconverted(value)).base;
    if (value->op != OP_LOAD || !loop_defines(nest->loop, value))
        return true;
    const struct value *holder = pointer_of(value->operands[0]).base;
    if (holder->op == OP_ADDRESS || (holder->op == OP_PARAMETER && holder->type->is_reference))
        return true;
    guard->reads_memory |= value->block != nest->loop->header;
    return value->block == nest->loop->header ||
           (value->block->loop == nest->loop && loop_always_runs(nest->loop, value->block)) ||
           (value->block == value->block->loop->header &&
            value->block->loop->parent == nest->loop && loop_always_runs(nest->loop, value->block));
}

/* Of the terms with that sign, without it; "0" if there are none. */
static const char *name_terms(struct guard *guard, const struct poly *poly, int sign)
{
    text_list terms = {0};
    int count = 0;
    for (int i = 0; i < poly->count; i++)
        count += (poly->terms[i].coefficient < 0) == (sign < 0);
    for (const struct term *term = poly->terms + poly->count; term-- > poly->terms;) {
        text_list factors = {0};
        bool is_plain =
            term_degree(term) < 2 && llabs(term->coefficient) == 1 && (count == 1 || terms.count);
        if ((term->coefficient < 0) != (sign < 0))
            continue;
        for (int i = 0; i < term_degree(term); i++) {
            struct symbol *symbol = term->factors[i];
            const char *name = name_poly(guard->loop, poly_symbol(guard->arena, symbol));
            if (!name || symbol->kind != SYMBOL_VALUE || !can_evaluate(guard, symbol->value))
                return NULL;
            bool is_signed = symbol->value->type->kind == TYPE_SIGNED &&
                             value_unconverted(symbol->value)->type->kind == TYPE_SIGNED;
            if (!is_fortran(guard) && (!is_signed || (!is_plain && i == 0)))
                name = arena_format(guard->arena, "(long)%s", name);
            else if (!is_plain && i == 0)
                name = arena_format(guard->arena, "int(%s, 8)", name);
            list_push(guard->arena, factors, name);
        }
        if (llabs(term->coefficient) != 1 || !factors.count)
            list_push(guard->arena, factors,
                      arena_format(guard->arena, "%lld", llabs(term->coefficient)));
        list_push(guard->arena, terms, text_list_join(guard->arena, &factors, " * "));
    }
    return terms.count ? text_list_join(guard->arena, &terms, " + ") : "0";
}

static const char *comparison(struct guard *guard, const struct poly *poly, const char *sign)
{
    const char *left = poly ? name_terms(guard, poly, 1) : NULL;
    const char *right = left ? name_terms(guard, poly, -1) : NULL;
    return right ? arena_format(guard->arena, "%s %s %s", left, sign, right) : NULL;
}

/* The bytes of an object, counted from a pointer that has a name above the loop. */
struct stretch {
    struct value *start;
    const char *name;
    struct range bytes;
};

static struct value *start_of(const struct nest *nest, const struct access *access)
{
    struct value *pointer = access->pointer;
    while (pointer && loop_defines(nest->loop, pointer) && pointer_previous(pointer) &&
           pointer->op != OP_FIELD)
        pointer = pointer_previous(pointer);
    return pointer;
}

/* With one thread, the loop is the serial one only if no clause copies the object, and nothing that
   the directive computes beforehand is read from it. */
static bool is_only_walked(const struct parallel_loop *loop, const struct access *access)
{
    list_each (scoped, loop->scoped)
        if (scoped->object == access->object)
            return false;
    return !access->value->inlined && access->offset && !access->object->base->varies &&
           access->value->op != OP_CALL &&
           (poly_varies(access->offset) || (access->type && type_is_floating(access->type)));
}

static bool find_stretch(struct guard *guard, const struct object *object, struct stretch *stretch)
{
    struct nest *nest = guard->loop->nest;
    *stretch = (struct stretch){0};
    list_each (at, nest->accesses) {
        const struct access *access = *at;
        if (access->object != object)
            continue;
        struct value *start = start_of(nest, access);
        if (!start || !is_only_walked(guard->loop, access) || start->op == OP_FIELD ||
            (stretch->start &&
             !poly_equal(nest_poly(nest, start), nest_poly(nest, stretch->start))))
            return false;
        struct range bytes = range_of_access(&guard->ranging, access);
        bytes = stretch->start ? range_join(&guard->ranging, stretch->bytes, bytes) : bytes;
        const char *name =
            start->op == OP_ADDRESS ? start->variable->name : spell_value(nest->unit, start);
        bool is_pointer = start->op != OP_ADDRESS || start->variable->type->kind == TYPE_ARRAY;
        if (!bytes.first || !name || !is_pointer || object->owned || strpbrk(name, "[(&*+ ") ||
            strstr(name, "...") || !name_reaches(guard->loop, name, access) ||
            !can_evaluate(guard, start))
            return false;
        *stretch = (struct stretch){start, name, bytes};
    }
    if (!stretch->start)
        return false;
    const struct poly *offset = nest_address(nest, stretch->start, nest->loop->header).offset;
    stretch->bytes.first = poly_sub(guard->arena, stretch->bytes.first, offset);
    stretch->bytes.last = poly_sub(guard->arena, stretch->bytes.last, offset);
    return stretch->bytes.first && stretch->bytes.last;
}

static const struct type *element_of(const struct stretch *stretch)
{
    const struct type *target = stretch->start->type->target;
    return stretch->start->op == OP_ADDRESS ? target->target : target;
}

/* "a + n", in elements of that size. A size of 1 counts bytes, whatever the pointer's type. */
static const char *name_limit(struct guard *guard, const struct stretch *stretch, bool is_end,
                              int64_t size)
{
    const struct poly *offset = poly_divide_exactly(
        guard->arena,
        is_end ? poly_offset(guard->arena, stretch->bytes.last, 1) : stretch->bytes.first, size);
    const char *added = offset ? name_terms(guard, offset, 1) : NULL;
    const char *taken = added ? name_terms(guard, poly_scale(guard->arena, offset, -1), 1) : NULL;
    if (!taken)
        return NULL;
    bool takes = strcmp(taken, "0") != 0, adds = strcmp(added, "0") != 0;
    return arena_format(guard->arena, "%s%s%s%s%s%s%s", size == 1 ? "(const char *)" : "",
                        stretch->name, adds ? " + " : "", adds ? added : "",
                        !takes               ? ""
                        : strchr(taken, '+') ? " - ("
                                             : " - ",
                        takes ? taken : "", strchr(taken, '+') ? ")" : "");
}

static const char *test_apart(struct guard *guard, const struct dependence *dependence)
{
    struct stretch a, b;
    if (is_fortran(guard) || !find_stretch(guard, dependence->source->object, &a) ||
        !find_stretch(guard, dependence->sink->object, &b))
        return NULL;
    const struct type *one = element_of(&a), *other = element_of(&b);
    bool are_alike = one->kind == TYPE_REAL && other->kind == TYPE_REAL &&
                     one->size == other->size && one->size <= (int64_t)sizeof(double);
    int64_t size = are_alike ? one->size : 1;
    const char *limits[] = {name_limit(guard, &a, true, size), name_limit(guard, &b, false, size),
                            name_limit(guard, &b, true, size), name_limit(guard, &a, false, size)};
    for (int i = 0; i < COUNT_OF(limits); i++)
        if (!limits[i])
            return NULL;
    return arena_format(guard->arena, "%s <= %s || %s <= %s", limits[0], limits[1], limits[2],
                        limits[3]);
}

static const char *conjunction(struct unit *unit, const text_list *tests)
{
    text_list parts = {0};
    list_each (test, *tests)
        list_push(unit->arena, parts,
                  tests->count > 1 && strstr(*test, "||") && !strstr(*test, "&&")
                      ? arena_format(unit->arena, "(%s)", *test)
                      : *test);
    return text_list_join(unit->arena, &parts,
                          unit->language == LANGUAGE_FORTRAN ? " .and. " : " && ");
}

static const char *guard_of(const struct parallel_loop *loop, const struct dependence *dependence)
{
    struct guard guard = {loop, loop->unit->arena, {.nest = loop->nest}, false};
    const struct assumption *assumption = &dependence->assumption;
    const char *test = assumption->kind == ASSUME_NO_OVERLAP ? test_apart(&guard, dependence)
                       : assumption->kind != ASSUME_STRIDE   ? NULL
                       : !assumption->nonzero ? comparison(&guard, assumption->condition, ">=")
                                              : comparison(&guard, assumption->condition,
                                                           is_fortran(&guard) ? "/=" : "!=");
    text_list tests = {0}, sizes = {0};
    list_each (size, guard.ranging.positive) {
        list_push(guard.arena, sizes, comparison(&guard, *size, ">"));
        test = list_last(sizes) ? test : NULL;
    }
    /* Fortran may evaluate both sides of an .and. */
    if (guard.reads_memory) {
        guard.reads_memory = false;
        list_push(guard.arena, tests,
                  comparison(&guard, nest_bound(loop->nest, loop->nest->loop)->span, ">"));
        test = list_last(tests) && !guard.reads_memory && !is_fortran(&guard) ? test : NULL;
    }
    if (!test)
        return NULL;
    list_each (size, sizes)
        text_list_add(guard.arena, &tests, *size);
    list_push(guard.arena, tests, test);
    return conjunction(loop->unit, &tests);
}

/* A linear clause computes its variable from a step that was read beforehand. The directive counts
   the iterations whatever the guard says, so a guard cannot vouch for the sign of the loop's step.
 */
static bool runs_as_written(const struct parallel_loop *loop)
{
    const struct bound *bound = nest_bound(loop->nest, loop->nest->loop);
    if (!bound || !poly_is_constant(bound->step, NULL))
        return false;
    list_each (scoped, loop->scoped)
        if (scoped->scope == SCOPE_LINEAR)
            return false;
    return true;
}

obligation_list guards_for(const struct parallel_loop *loop)
{
    obligation_list guarded = {0};
    obligations_add(loop->unit->arena, &guarded, &loop->obligations);
    if (!runs_as_written(loop) || guarded.count > 4 * MOST_GUARDS)
        return guarded;
    list_each (dependence, nest_dependences(loop->nest)->list) {
        obligation_list raised = {0};
        if (dependence->carried && dependence->certainty == DEPENDENCE_ASSUMED)
            dependence_oblige(loop->nest, dependence, &raised);
        list_each (obligation, guarded)
            if (raised.count == 1 && obligation->id == raised.items[0].id) {
                /* Two dependences with one obligation would need both their tests. */
                const char *guard = guard_of(loop, dependence);
                bool is_second =
                    obligation->guard && (!guard || strcmp(guard, obligation->guard) != 0);
                if (is_second || !guard)
                    return loop->obligations;
                obligation->guard = guard;
            }
    }
    return guarded;
}

const char *guards_clause(struct unit *unit, const obligation_list *obligations)
{
    text_list tests = {0};
    list_each (obligation, *obligations) {
        if (!obligation->guard && !obligation->of_copy)
            return NULL;
        if (obligation->guard)
            text_list_add(unit->arena, &tests, obligation->guard);
    }
    const char *clause = arena_format(unit->arena, "if(%s)", conjunction(unit, &tests));
    return tests.count && tests.count <= MOST_GUARDS && strlen(clause) <= LONGEST_CLAUSE ? clause
                                                                                         : NULL;
}
