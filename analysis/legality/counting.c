#include "analysis/legality/counting.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/effects.h"
#include "analysis/symbolic/origin.h"
#include "analysis/symbolic/range.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_BOUND = 6 };

struct count {
    struct parallel_loop *loop;
    struct nest *nest;
    const struct bound *bound;
    struct value *phi, *start, *limit;
    bool rises, by_one;
};

static bool is_at_least(const struct parallel_loop *loop, const struct poly *poly, int64_t least)
{
    struct nest *nest = loop->nest;
    return range_proves(nest, poly, poly_constant(nest->arena, least),
                        nest->loop->header->dominator);
}

bool counting_surely_runs(const struct parallel_loop *loop)
{
    const struct bound *bound = nest_bound(loop->nest, loop->nest->loop);
    return !bound->tests_first || is_at_least(loop, bound->span, 1);
}

void counting_oblige_to_run(struct parallel_loop *loop, const char *name)
{
    struct nest *nest = loop->nest;
    if (counting_surely_runs(loop))
        return;
    struct obligation runs = obligation_of(nest, OBLIGATION_RUNS, OPERANDS(operand_named(name)));
    runs.condition =
        quantity_of(nest, poly_offset(nest->arena, nest_bound(nest, nest->loop)->span, -1));
    obligation_add(nest->arena, &loop->obligations, runs);
}

static void require_at_least(struct parallel_loop *loop, const struct poly *poly, int64_t least)
{
    if (is_at_least(loop, poly, least))
        return;
    if (!poly || poly_is_constant(poly, NULL))
        parallel_needs_rewrite(loop, "count it with a signed counter of its limit's type");
    else
        oblige_inequality(loop->nest, &loop->obligations,
                          poly_offset(loop->nest->arena, poly, -least), false);
}

static const struct poly *poly_above(const struct count *count, struct value *value)
{
    return nest_poly_at(count->nest, value, count->bound->exit->from);
}

static void require_not_negative(const struct count *count, struct value *value)
{
    if (value_unwidened(value)->type->kind == TYPE_SIGNED)
        require_at_least(count->loop, poly_above(count, value), 0);
}

static void oblige_to_fit(const struct count *count, enum obligation_kind kind)
{
    oblige(count->nest, &count->loop->obligations, kind,
           OPERANDS(operand_of_value(count->nest, count->limit),
                    operand_of_variable(count->nest, count->phi->variable)));
}

static bool is_huge(int64_t number, const struct type *type)
{
    int64_t huge = INT64_C(1) << (type->size >= 8 ? 62 : 8 * type->size - 2);
    return number >= huge || number <= -huge;
}

/* Whether it is no larger than a number of the type, but for a small constant. */
static bool is_as_narrow(struct value *value, const struct type *type, int depth)
{
    value = value_unwidened(value);
    if (value->op == OP_CONSTANT)
        return !is_huge(value->number / 2, type);
    if (value->type->size <= type->size)
        return true;
    bool keeps = value->op == OP_MIN || value->op == OP_MAX || value->op == OP_DIV ||
                 ((value->op == OP_ADD || value->op == OP_SUB) &&
                  value_is_constant(value->operands[1], NULL));
    return keeps && depth > 0 && is_as_narrow(value->operands[0], type, depth - 1) &&
           (value->op == OP_DIV || is_as_narrow(value->operands[1], type, depth - 1));
}

/* Whether it can be seen to come from the end of the type's range, as the bounds of nothing do. */
static bool may_be_huge(struct value *value, const struct type *type, int depth)
{
    value = value_unconverted(value);
    if (value->op == OP_CONSTANT)
        return is_huge(value->number, type);
    bool passes = value->op == OP_PHI || value->op == OP_SELECT || value->op == OP_MIN ||
                  value->op == OP_MAX || (value->op == OP_ADD && value->type->kind == TYPE_SIGNED);
    for (int i = 0; passes && depth > 0 && i < value->operand_count && i < 4; i++)
        if (type_is_integer(value->operands[i]->type) &&
            may_be_huge(value->operands[i], type, depth - 1))
            return true;
    return false;
}

/* The limit is converted to the counter's type, and the two are compared as that. */
static void check_conversion(const struct count *count)
{
    const struct type *own = count->phi->type, *compared = count->limit->type;
    if (own->kind == TYPE_SIGNED && compared->kind == TYPE_UNSIGNED) {
        require_not_negative(count, count->start);
        if (!count->rises && !value_is_constant(count->limit, NULL))
            oblige_to_fit(count, OBLIGATION_LIMIT_FITS);
    } else if (compared->size <= own->size) {
        return;
    } else if (own->kind == TYPE_UNSIGNED && count->rises) {
        require_not_negative(count, count->limit);
    } else if (!is_as_narrow(count->limit, own, DEEPEST_BOUND) &&
               !(count->rises && is_at_least(count->loop, poly_above(count, count->limit), 0))) {
        oblige_to_fit(count, OBLIGATION_LIMIT_FITS);
    }
}

static bool is_end_of_range(struct value *value, const struct type *type, bool upper)
{
    int64_t number;
    uint64_t mask = type->size >= 8 ? UINT64_MAX : (UINT64_C(1) << 8 * type->size) - 1;
    return value_is_constant(value, &number) && ((uint64_t)number & mask) == (upper ? mask : 0);
}

/* != is taken for < or >, so an unsigned counter must not have to wrap round to reach its limit. */
static void check_wrapping(const struct count *count)
{
    const struct type *type = count->phi->type;
    enum op op = count->bound->test->op;
    if (type->kind != TYPE_UNSIGNED || (op != OP_NE && op != OP_EQ) ||
        is_end_of_range(count->limit, type, count->rises) ||
        is_end_of_range(count->start, type, !count->rises))
        return;
    if (may_be_huge(count->limit, type, 0))
        parallel_needs_rewrite(count->loop, "count it with a signed counter, which need not wrap");
    else
        require_at_least(count->loop, count->bound->span, 0);
}

/* The distance between the bounds must be a number of the counter's type too. */
static void check_distance(const struct count *count)
{
    const struct type *type = count->phi->type;
    int64_t start;
    bool from_zero = count->rises && value_is_constant(count->start, &start) &&
                     (start == 0 || (start > 0 && value_is_constant(count->limit, NULL)));
    if (count->by_one && (from_zero || type->kind == TYPE_UNSIGNED))
        return;
    if (type->size < 4 || may_be_huge(count->start, type, DEEPEST_BOUND) ||
        may_be_huge(count->limit, type, DEEPEST_BOUND))
        oblige_to_fit(count, OBLIGATION_COUNT_FITS);
}

static bool is_own_variable(const struct variable *variable)
{
    return variable->storage == STORAGE_LOCAL &&
           (variable->artificial || (variable->scope && variable->scope->inlined));
}

static bool changes_something(const struct count *count, struct value *value)
{
    if (value->op == OP_ASSIGN) {
        struct place declared = value->variable->place, start = count->loop->source->place;
        bool in_header = declared.line > start.line ||
                         (declared.line == start.line && declared.column >= start.column);
        return value->variable != count->phi->variable && !in_header &&
               !is_own_variable(value->variable);
    }
    if (value->op >= OP_STORE && value->op <= OP_CLEAR) {
        const struct value *base = pointer_of(value->operands[0]).base;
        return base->op != OP_ADDRESS || !is_own_variable(base->variable);
    }
    if (value->op != OP_CALL)
        return value->op == OP_ASM || value->is_volatile || value->is_atomic;
    const struct library_function *library = library_find(value->function);
    if (library || !value->function)
        return !library || library->kind != LIBRARY_MATH;
    return !value->function->is_const && !value->function->is_noreturn;
}

/* A thread that starts late must still find what the first one found. */
static bool stays_put(const struct count *count, struct value *load)
{
    struct nest *nest = count->nest;
    struct address address = nest_address(nest, load->operands[0], load->block);
    struct access read = {load,
                          load->operands[0],
                          address.object,
                          address.offset,
                          poly_constant(nest->arena, load->type->size),
                          load->any_type ? NULL : load->type,
                          .writes = false};
    bool is_compared = false;
    list_each (access, nest->accesses)
        is_compared |= (*access)->object == read.object && (*access)->type == read.type;
    list_each (at, nest->accesses) {
        const struct access *write = *at;
        if (!write->writes || write->object->fresh)
            continue;
        if (objects_are_kin(write->object, read.object)) {
            if (!accesses_plainly_apart(nest, &read, write))
                return false;
        } else if (!is_compared && accesses_may_alias(nest, &read, write)) {
            oblige_apart(nest, &count->loop->obligations, write->object, read.object);
        }
    }
    return true;
}

static bool stands_in_loop(const struct source_loop *loop, const struct value *value)
{
    struct place at = value_outer_place(value);
    return at.file && strcmp(at.file, loop->place.file) == 0 && at.line <= loop->last_line &&
           (at.line > loop->place.line ||
            (at.line == loop->place.line && at.column >= loop->place.column));
}

/* The first part of a `for` is what stands in the loop's text, and comes before its header. */
static bool start_can_repeat(const struct count *count)
{
    const struct block *header = count->nest->loop->header;
    bool is_past = false;
    for (int id = header->id - 1; id >= 0 && !is_past; id--) {
        const struct block *block = header->loop->function->blocks.items[id];
        list_each (at, block->values) {
            struct value *value = *at;
            if (value->op == OP_PHI)
                continue;
            if (!stands_in_loop(count->loop->source, value))
                is_past |= block_dominates(block, header);
            else if (changes_something(count, value) ||
                     (value->op == OP_LOAD && !stays_put(count, value)))
                return false;
        }
    }
    return true;
}

static bool test_only_tests(const struct count *count)
{
    for_each_value (value, count->nest->loop->blocks)
        if (value->block->id <= count->bound->exit->from->id && changes_something(count, value))
            return false;
    return true;
}

void counting_check(struct parallel_loop *loop, const struct scalar *counter)
{
    struct nest *nest = loop->nest;
    const struct bound *bound = nest_bound(nest, nest->loop);
    struct value **sides = bound->test->operands;
    int64_t step;
    struct count count = {loop,
                          nest,
                          bound,
                          counter->phi,
                          loop_initial_value(nest->loop, counter->phi),
                          sides[value_depends_on(nest, sides[0], counter->phi)],
                          .rises = poly_equal(counter->step, bound->step),
                          .by_one = poly_is_constant(counter->step, &step) && llabs(step) == 1};
    bool is_number = type_is_integer(counter->phi->type) && count.start;
    /* Fortran itself counts a loop before it starts. */
    if (loop->unit->language == LANGUAGE_FORTRAN) {
        if (is_number && value_depends_on(nest, bound->test, counter->phi))
            check_distance(&count);
        return;
    }
    if (!start_can_repeat(&count))
        parallel_needs_rewrite(loop, "work out its start above the loop, as each thread would "
                                     "do that again");
    if (!test_only_tests(&count))
        parallel_needs_rewrite(loop, "take what its test changes out of the loop's header");
    /* Even a loop that does not run divides by its step. */
    require_at_least(loop, bound->step, 1);
    if (!is_number)
        return;
    check_conversion(&count);
    check_wrapping(&count);
    check_distance(&count);
}
