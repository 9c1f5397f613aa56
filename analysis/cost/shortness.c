#include "analysis/cost/shortness.h"

#include "analysis/symbolic/range.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

/* A name shorter than TELLING_NAME, such as `n`, means something else in each function. */
enum { MOST_SHORT_TRIPS = 15, TELLING_NAME = 4, MOST_MERGES = 32, LARGEST_CASE = 4 };

bool loop_is_proved_short(struct nest *nest, const struct bound *bound)
{
    struct block *header = nest->loop->header;
    return poly_is_constant(bound->step, NULL) && header->dominator &&
           range_proves(nest, poly_scale(nest->arena, bound->step, MOST_SHORT_TRIPS), bound->span,
                        header);
}

/* The variable or member that the value is read from or put into; or null. */
static const char *name_of(const struct value *value)
{
    const struct value *holder = value->op == OP_LOAD ? value->operands[0] : value;
    bool has_variable = holder->op == OP_ASSIGN || holder->op == OP_PHI ||
                        holder->op == OP_PARAMETER || holder->op == OP_ADDRESS;
    if (holder->op == OP_FIELD || (has_variable && holder->name))
        return holder->name;
    return has_variable && holder->variable && !holder->variable->artificial
               ? holder->variable->name
               : NULL;
}

/* For each name, the numbers that it is tested for, as bits. */
static void **cases_of(struct unit *unit, const struct function *function, const char *name)
{
    const uint64_t key[] = {hash_bytes(name, strlen(name)),
                            strlen(name) < TELLING_NAME ? (uintptr_t)function : 0};
    return map_at_bytes(unit->arena, unit->small_cases, key, sizeof key);
}

static uintptr_t cases_tested(struct value *test)
{
    int64_t number;
    if (test->op == OP_SWITCH)
        return UINTPTR_MAX;
    bool tests_case = (test->op == OP_EQ || test->op == OP_NE) &&
                      value_is_constant(test->operands[1], &number) && number >= 1 &&
                      number <= LARGEST_CASE;
    return tests_case ? (uintptr_t)1 << number : 0;
}

static void gather_cases(struct unit *unit, const struct function *function)
{
    for_each_value (test, function->blocks) {
        uintptr_t tested = test->inlined ? 0 : cases_tested(test);
        for (const struct value *at = tested ? test->operands[0] : NULL; at;
             at = value_renamed(at)) {
            /* A loop's counter is tested for its first or last values, however long the loop. */
            if (at->op == OP_PHI && at->block == at->block->loop->header)
                break;
            if (name_of(at)) {
                void **cases = cases_of(unit, function, name_of(at));
                *cases = (void *)((uintptr_t)*cases | tested);
            }
        }
    }
}

struct search {
    struct unit *unit;
    const struct function *function;
    bool within_element; /* the loop is innermost, and directly inside a flattened one */
    const struct value *merges[MOST_MERGES];
    int merge_count;
};

static bool names_parts(const char *name)
{
    static const char *const patterns[] = {"*channels", "*comp", "*comps", "*components"};
    for (int i = 0; i < COUNT_OF(patterns); i++)
        if (fnmatch(patterns[i], name, FNM_CASEFOLD) == 0)
            return true;
    return false;
}

static bool is_treated_as_small(const struct search *search, const struct value *value)
{
    const uintptr_t three = 1 << 3;
    const char *name = name_of(value);
    uintptr_t cases = name ? (uintptr_t)*cases_of(search->unit, search->function, name) : 0;
    return ((cases & three) && cases != three) ||
           (name && search->within_element && names_parts(name));
}

/* Whether every value that it can take is small. One that comes round a loop unchanged is. */
static bool seems_small(struct search *search, struct value *value, bool shifted)
{
    for (; !is_treated_as_small(search, value) && value_renamed(value);
         value = value_renamed(value)) {
    }
    int64_t number;
    if (is_treated_as_small(search, value) || value->op == OP_UNDEFINED)
        return true;
    if (value_is_constant(value, &number))
        return number >= -MOST_SHORT_TRIPS && number <= MOST_SHORT_TRIPS;
    if (value->op == OP_ADD || value->op == OP_SUB)
        return !shifted && seems_small(search, value->operands[0], true) &&
               seems_small(search, value->operands[1], true);
    if ((value->op != OP_PHI && value->op != OP_SELECT) || search->merge_count == MOST_MERGES)
        return false;
    for (int i = 0; i < search->merge_count; i++)
        if (search->merges[i] == value)
            return true;
    search->merges[search->merge_count++] = value;
    bool repeats = value->op == OP_PHI && value->block == value->block->loop->header;
    for (int i = value->op == OP_SELECT; i < value->operand_count; i++)
        if (!seems_small(search, value->operands[i], shifted || repeats))
            return false;
    return true;
}

/* Whether the value is what an earlier loop, with steps longer than `step`, left in its counter. */
static bool is_left_over(struct nest *nest, struct value *value, int64_t step, int *budget)
{
    while (value_renamed(value) ||
           (value->op == OP_ADD && value_is_constant(value->operands[1], NULL)))
        value = value->operands[0];
    if (value->op != OP_PHI || --*budget < 0)
        return false;
    struct loop *earlier = value->block->loop;
    if (value->block != earlier->header) {
        for (int i = 0; i < value->operand_count; i++)
            if (is_left_over(nest, value->operands[i], step, budget))
                return true;
        return false;
    }
    if (loop_contains(earlier, nest->loop->header))
        return false;
    struct nest *own = nest_of(nest->unit, earlier);
    int64_t longer;
    return poly_is_constant(nest_step(own, nest_poly(own, value), earlier), &longer) &&
           llabs(longer) > llabs(step);
}

static bool takes_over_counter(struct nest *nest, struct value *counter)
{
    counter = value_unconverted(counter);
    struct value *start = counter->op == OP_PHI && counter->block == nest->loop->header
                              ? loop_initial_value(nest->loop, counter)
                              : NULL;
    int64_t step;
    return start &&
           poly_is_constant(nest_step(nest, nest_poly(nest, counter), nest->loop), &step) &&
           is_left_over(nest, start, step, &(int){MOST_MERGES});
}

bool loop_is_flattened(struct nest *nest, struct loop *loop)
{
    const struct bound *bound = loop->parent ? nest_bound(nest, loop) : NULL;
    for (int i = 0; bound && i < bound->span->count; i++)
        if (term_degree(&bound->span->terms[i]) > 1)
            return true;
    return false;
}

bool loop_seems_short(struct nest *nest, const struct bound *bound)
{
    struct unit *unit = nest->unit;
    if (!unit->small_cases) {
        unit->small_cases = arena_new(unit->arena, struct map);
        list_each (function, unit->functions)
            if ((*function)->state == BODY_READY && !(*function)->system)
                gather_cases(unit, *function);
    }
    struct loop *loop = nest->loop;
    bool within_element = !loop->children.count && loop_is_flattened(nest, loop->parent);
    for (int side = 0; side < 2; side++) {
        struct value *end = bound->test->operands[side];
        if (takes_over_counter(nest, bound->test->operands[!side]))
            return true;
        const struct poly *counted = nest_poly(nest, bound->test->operands[!side]);
        bool starts_fixed =
            poly_is_constant(poly_without(nest->arena, counted, nest_counter(nest, loop)), NULL);
        if (starts_fixed && !value_is_constant(end, NULL) &&
            seems_small(&(struct search){.unit = unit,
                                         .function = loop->function,
                                         .within_element = within_element},
                        end, false))
            return true;
    }
    return false;
}
