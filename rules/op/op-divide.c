/* Divisions in a loop whose divisor stays the same. */
#include "analysis/cost/locality.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/invariant.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>

/* Of a division's work, what does not overlap with the rest of the iteration. */
static const double SAVED_SHARE = 0.5, LEAST_SPEEDUP = 1.1, NOTABLE_SPEEDUP = 1.4;

struct divisions {
    struct value *first;
    int count;
    text_list divisors;
    obligation_list obligations;
};

static bool is_power_of_two(const struct value *value)
{
    int exponent;
    return value->op == OP_CONSTANT && fabs(frexp(value->real, &exponent)) == 0.5;
}

static struct value *unrenamed(struct value *value)
{
    while (value_renamed(value))
        value = value_renamed(value);
    return value;
}

/* GCC multiplies where that is exact, and with -ffast-math always. */
static bool stays_a_division(const struct loop *loop, const struct value *value)
{
    const struct value *divisor = unrenamed(value->operands[1]);
    return type_is_floating(value->type)
               ? !loop->function->flags.associative_math && !is_power_of_two(divisor)
               : divisor->op != OP_CONSTANT;
}

static struct divisions find_divisions(struct unit_check *check, struct loop *loop, bool reals)
{
    struct divisions found = {0};
    struct nest *nest = nest_of(check->unit, loop);
    for_each_value (value, loop->blocks) {
        if ((value->op != OP_DIV && value->op != OP_MOD) || !value_is_own(value) ||
            type_is_floating(value->type) != reals || value->inlined || !value->place.file ||
            !loop_always_runs(loop, value->block) || !stays_a_division(loop, value) ||
            value_is_invariant(nest, value->operands[0], &(obligation_list){0}) ||
            !value_is_invariant(nest, value->operands[1], &found.obligations))
            continue;
        found.first = found.first ? found.first : value;
        found.count++;
        const char *text = spell_value(check->unit, value->operands[1]);
        if (spelling_is_whole(text))
            text_list_add(check->arena, &found.divisors, text);
    }
    return found;
}

static bool follows_counter(struct unit *unit, struct loop *loop, const struct value *division)
{
    struct nest *nest = nest_of(unit, loop);
    int64_t step;
    return poly_is_constant(nest_step(nest, nest_poly(nest, division->operands[0]), loop), &step) &&
           step;
}

static void report(struct unit_check *check, struct loop *loop, const struct divisions *found)
{
    struct unit *unit = check->unit;
    struct value *first = found->first;
    bool is_real = type_is_floating(first->type),
         counts = !is_real && follows_counter(unit, loop, first);
    double work = loop_iteration_work(unit, loop),
           saved = SAVED_SHARE * found->count * value_work(unit, first);
    if (!found->divisors.count || work / (work - saved) < LEAST_SPEEDUP)
        return;
    struct finding *finding = check_report_value(
        check, "op-divide", first, work, "each iteration %s by '%s', which the loop never changes",
        first->op == OP_MOD ? "takes a remainder" : "divides",
        text_list_join(check->arena, &found->divisors, "' and by '"));
    finding->first_line = loop->source->place.line;
    finding->last_line = loop->source->last_line;
    statement_oblige(check, finding, first, &found->obligations);
    finding->speedup = work / (work - saved);
    finding_note(check->arena, finding, loop->source->place, "%s",
                 is_real  ? "take the reciprocal before this loop, and multiply by that; the last "
                            "digit may differ"
                 : counts ? "keep the result in a variable that counts along, and wrap it round by "
                            "a comparison"
                          : "use a mask or a shift if the divisor is a power of two, or else "
                            "multiply by a reciprocal, as libdivide does");
    finding->licences = is_real ? LICENCE_FORMULA : 0;
    /* A pass that only scales an array waits for memory, not for the divider. */
    finding->worthwhile =
        finding->speedup >= NOTABLE_SPEEDUP && (counts || (is_real && found->count > 1)) &&
        statement_matters(check, first, saved) && !loop_only_generates(unit, loop);
}

static void check_unit(struct unit_check *check)
{
    list_each (source, check->loops) {
        struct loop *loop = (*source)->loop;
        if (!loop || !loop_is_kernel(check->unit, loop) ||
            loop_trips(check->unit, loop, NULL) <= FEW_TRIPS)
            continue;
        for (int reals = 0; reals < 2; reals++) {
            struct divisions found = find_divisions(check, loop, reals);
            if (found.count)
                report(check, loop, &found);
        }
    }
}

static void check_run(struct report *report)
{
    report_calls(report, "op-divide", SPENT_ON_DIVIDING);
}

const struct rule rule_op_divide = {.id = "op-divide",
                                    .summary = "a division that something cheaper can replace",
                                    .check_unit = check_unit,
                                    .weigh = weigh_iterations,
                                    .check_run = check_run};
