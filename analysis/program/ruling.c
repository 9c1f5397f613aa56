/* What the sets of points_to.h leave undecided is taken to each caller in turn. Two pointers go as
   a pair, which keeps `step(a, b); step(b, a)` apart, and finds the call that passes one array
   twice. */
#include "analysis/program/ruling.h"

#include "analysis/program/reach.h"

#include <stdlib.h>

enum { MOST_STEPS = 2000, NEAR_BYTES = 64 };

struct search {
    struct program *program;
    struct arena *scratch;
    struct map visited;
    int steps;
    bool may_coincide;
};

static const struct ruling HOLDS = {STANDING_HOLDS, {0}}, OPEN = {STANDING_OPEN, {0}};

/* How it stands before any call is looked at. */
static struct ruling without_callers(const struct definition *definition)
{
    const struct routine *routine = definition->routine;
    return routine->open || routine->disputed ||
                   (!routine->callers.count && !definition->summary->inlined)
               ? OPEN
               : HOLDS;
}

static struct ruling witnessed(struct ruling ruling, struct call_site site)
{
    if (ruling.standing > STANDING_OPEN && !ruling.witness.line)
        ruling.witness = (struct place){site.caller->summary->place.file, site.call->line, 0, 0};
    return ruling;
}

static bool is_first_visit(struct search *search, const struct definition *definition, uint64_t a,
                           uint64_t b)
{
    const uint64_t key[] = {(uintptr_t)definition, a, b};
    void **visited = map_at_bytes(search->scratch, &search->visited, key, sizeof key);
    bool is_first = !*visited;
    *visited = search;
    return is_first;
}

static bool is_variable(const struct path *path)
{
    return !path->loads &&
           (path->root == ROOT_GLOBAL || path->root == ROOT_STATIC || path->root == ROOT_LOCAL);
}

static bool is_same_base(struct rooted a, struct rooted b)
{
    for (int i = 0; i < a.path.loads; i++)
        if (a.path.offsets[i] == ANY_OFFSET)
            return false;
    return a.path.root != ROOT_UNKNOWN &&
           effects_share_base(&(struct effect){.place = a}, &(struct effect){.place = b});
}

static struct ruling relate(struct search *search, struct rooted a, struct rooted b)
{
    if (a.path.root == ROOT_NULL || b.path.root == ROOT_NULL)
        return HOLDS;
    if (is_same_base(a, b)) {
        int64_t first = path_offset(&a.path), second = path_offset(&b.path);
        bool is_exact = first != ANY_OFFSET && second != ANY_OFFSET;
        /* Two loads from one place may find two pointers. */
        if (is_exact && first == second && search->may_coincide)
            return a.path.loads ? OPEN : HOLDS;
        bool is_shifted = is_exact && first != second && llabs(first - second) <= NEAR_BYTES;
        return (struct ruling){is_shifted && !a.path.loads ? STANDING_BROKEN : STANDING_DOUBTED,
                               {0}};
    }
    if (is_variable(&a.path) && is_variable(&b.path) && a.definition == b.definition)
        return HOLDS;
    if (points_apart(search->program, a, b))
        return HOLDS;
    if (a.path.root != ROOT_PARAMETER && b.path.root == ROOT_PARAMETER)
        return relate(search, b, a);
    struct definition *callee = a.definition;
    if (callee == b.definition && !callee->routine->callers.count)
        return without_callers(callee);
    bool goes_along = b.path.root == ROOT_PARAMETER && b.definition == callee;
    if (a.path.root != ROOT_PARAMETER || ++search->steps > MOST_STEPS ||
        (!goes_along && b.path.root != ROOT_GLOBAL && b.path.root != ROOT_STATIC))
        return OPEN;
    if (!is_first_visit(search, callee, path_hash(&a.path), path_hash(&b.path)))
        return HOLDS;
    struct ruling ruling = without_callers(callee);
    for (int i = 0; i < callee->routine->callers.count && ruling.standing < STANDING_BROKEN; i++) {
        struct call_site site = callee->routine->callers.items[i];
        struct rooted first = {site.caller, path_at_call(&a.path, site.call)};
        struct rooted second =
            goes_along ? (struct rooted){site.caller, path_at_call(&b.path, site.call)} : b;
        ruling = ruling_worse(ruling, witnessed(relate(search, first, second), site));
        if (++search->steps > MOST_STEPS)
            return ruling_worse(ruling, OPEN);
    }
    return ruling;
}

struct ruling program_pointers_apart(struct program *program, struct rooted a, struct rooted b,
                                     bool may_coincide)
{
    struct search search = {program, arena_create(), .may_coincide = may_coincide};
    points_to_solve(program);
    struct ruling ruling = relate(&search, a, b);
    arena_destroy(search.scratch);
    return ruling;
}

static struct ruling holds_for_callers(struct search *search, struct definition *callee,
                                       const struct poly *condition, bool nonzero, int depth)
{
    int64_t number;
    /* A number that fails refutes nothing: the callee may treat it apart, and not run the loop. */
    if (poly_is_constant(condition, &number))
        return (nonzero ? number != 0 : number >= 0) ? HOLDS : OPEN;
    if (!condition || depth == 0)
        return OPEN;
    struct ruling ruling = without_callers(callee);
    for (int i = 0; i < callee->routine->callers.count; i++) {
        struct call_site site = callee->routine->callers.items[i];
        const struct poly *least = poly_at_call(search->program, condition, site, false);
        if (++search->steps > MOST_STEPS)
            return ruling_worse(ruling, OPEN);
        if (!poly_equal(least, poly_at_call(search->program, condition, site, true)))
            least = NULL;
        ruling =
            ruling_worse(ruling, holds_for_callers(search, site.caller, least, nonzero, depth - 1));
    }
    return ruling;
}

/* What lies in memory may change between the call and the loop. */
static bool has_only_parameters(const struct quantity *condition)
{
    list_each (term, condition->terms)
        list_each (factor, term->factors)
            if (factor->root != ROOT_PARAMETER || factor->loads)
                return false;
    return true;
}

struct ruling program_rule_on(struct program *program, const struct record *record,
                              const struct obligation *obligation)
{
    enum { DEEPEST_CALLERS = 8 };
    struct definition *definition = program_definition(program, record, obligation->function);
    const struct operand *operands = obligation->operands.items;
    if (!definition || record->stale)
        return OPEN;
    if (obligation->kind == OBLIGATION_APART && obligation->operands.count == 2)
        return program_pointers_apart(program, (struct rooted){definition, operands[0].path},
                                      (struct rooted){definition, operands[1].path},
                                      obligation->may_coincide);
    bool nonzero = obligation->kind == OBLIGATION_NONZERO;
    bool is_inequality = nonzero || obligation->kind == OBLIGATION_AT_LEAST ||
                         obligation->kind == OBLIGATION_AT_MOST;
    if (!is_inequality || !obligation->condition || !has_only_parameters(obligation->condition))
        return OPEN;
    points_to_solve(program);
    return holds_for_callers(&(struct search){.program = program}, definition,
                             poly_of_quantity(program, record, obligation->condition), nonzero,
                             DEEPEST_CALLERS);
}
