#include "analysis/cost/shortness.h"

#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/range.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_SHORT_TRIPS = 15, MOST_MERGES = 32, LARGEST_CASE = 4, DEEPEST_PASSING = 3 };

bool loop_is_proved_short(struct nest *nest, const struct bound *bound)
{
    struct block *header = nest->loop->header;
    return poly_is_constant(bound->step, NULL) && header->dominator &&
           range_proves(nest, poly_scale(nest->arena, bound->step, MOST_SHORT_TRIPS), bound->span,
                        header);
}

/* Stands for the variable or the member that the value is read from or put into; or 0. The copies
   that inlining makes of a variable have one declaration. */
static uint64_t holder_of(const struct value *value)
{
    const struct value *holder = value->op == OP_LOAD ? value->operands[0] : value;
    if (holder->op == OP_FIELD) {
        /* A record with a qualifier is another type, of the same tag. */
        const struct type *record = holder->operands[0]->type->target;
        if (!record)
            return 0;
        const uint64_t key[] = {record->name ? hash_bytes(record->name, strlen(record->name))
                                             : (uintptr_t)record,
                                holder->number};
        return hash_bytes(key, sizeof key);
    }
    bool has_variable = holder->op == OP_ASSIGN || holder->op == OP_PHI ||
                        holder->op == OP_PARAMETER || holder->op == OP_ADDRESS;
    const struct variable *variable = has_variable ? holder->variable : NULL;
    if (!variable || variable->artificial || !variable->name)
        return 0;
    const uint64_t key[] = {(uintptr_t)variable->name, variable->place.line, variable->place.column,
                            variable->type->kind == TYPE_RECORD ? holder->number : 0};
    return hash_bytes(key, sizeof key);
}

/* The numbers that the value's holder is tested for, as bits. */
static uintptr_t cases_of(const struct unit *unit, const struct value *value)
{
    uint64_t holder = holder_of(value);
    return holder ? (uintptr_t)map_get(unit->small_cases, holder) : 0;
}

static void add_cases(struct unit *unit, const struct value *value, uintptr_t cases)
{
    uint64_t holder = cases ? holder_of(value) : 0;
    if (holder)
        *(uintptr_t *)map_at(unit->arena, unit->small_cases, holder) |= cases;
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
        uintptr_t tested = cases_tested(test);
        tested = tested && value_is_from_library(test) ? 0 : tested;
        for (const struct value *at = tested ? test->operands[0] : NULL; at;
             at = value_renamed(at)) {
            /* A loop's counter is tested for its first or last values, however long the loop. */
            if (at->op == OP_PHI && at->block == at->block->loop->header)
                break;
            add_cases(unit, at, tested);
        }
    }
}

static uintptr_t cases_behind(const struct unit *unit, const struct value *value)
{
    uintptr_t cases = 0;
    for (; value; value = value_renamed(value))
        cases |= cases_of(unit, value);
    return cases;
}

static struct value *loop_test(const struct loop *loop)
{
    struct value *branch = loop ? block_terminator(loop->header) : NULL;
    struct value *test =
        branch && branch->op == OP_BRANCH ? value_plain(branch->operands[0]) : NULL;
    return test && op_is_comparison(test->op) ? test : NULL;
}

/* A parameter is tested for what its arguments are. Where the call was inlined, they show in the
   copies of the callee's loops. */
static void pass_cases(struct unit *unit, const struct function *function)
{
    list_each (loop, function->loops) {
        const struct source_loop *source = (*loop)->inlined ? (*loop)->source : NULL;
        struct value *copy = source && !source->function->system ? loop_test(*loop) : NULL;
        struct value *own = copy ? loop_test(source->loop) : NULL;
        for (int side = 0; own && side < 2; side++)
            add_cases(unit, value_unconverted(own->operands[side]),
                      cases_behind(unit, copy->operands[side]));
    }
    for_each_value (value, function->blocks) {
        const struct function *callee = value->op == OP_CALL ? value->function : NULL;
        if (!callee || callee->state != BODY_READY || callee->system || !callee->blocks.count)
            continue;
        list_each (parameter, callee->blocks.items[0]->values)
            if ((*parameter)->op == OP_PARAMETER && (*parameter)->number < value->operand_count)
                add_cases(unit, *parameter,
                          cases_behind(unit, value->operands[(*parameter)->number]));
    }
}

static void find_small_cases(struct unit *unit)
{
    unit->small_cases = arena_new(unit->arena, struct map);
    for (int round = 0; round <= DEEPEST_PASSING && (!round || unit->small_cases->count); round++)
        list_each (function, unit->functions)
            if ((*function)->state == BODY_READY && !(*function)->system)
                (round ? pass_cases : gather_cases)(unit, *function);
}

struct search {
    struct unit *unit;
    const struct value *merges[MOST_MERGES];
    int merge_count;
};

static bool is_treated_as_small(const struct search *search, const struct value *value)
{
    const uintptr_t three = 1 << 3, cases = cases_of(search->unit, value);
    return (cases & three) && cases != three;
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
    if (!unit->small_cases)
        find_small_cases(unit);
    struct loop *loop = nest->loop;
    for (int side = 0; side < 2; side++) {
        struct value *end = bound->test->operands[side];
        if (takes_over_counter(nest, bound->test->operands[!side]))
            return true;
        const struct poly *counted = nest_poly(nest, bound->test->operands[!side]);
        bool starts_fixed =
            poly_is_constant(poly_without(nest->arena, counted, nest_counter(nest, loop)), NULL);
        if (starts_fixed && !value_is_constant(end, NULL) &&
            seems_small(&(struct search){.unit = unit}, end, false))
            return true;
    }
    return false;
}
