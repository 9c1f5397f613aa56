/* A general power, where the exponent or the base is a constant that allows something cheaper. */
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/spelling.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>

enum { LARGEST_EXPONENT = 16, LONGEST_PRODUCT = 4 };

static const double PRODUCT_SPEEDUP = 10, ROOT_SPEEDUP = 4, EXPONENTIAL_SPEEDUP = 2;

static bool real_constant(struct value *value, double *number)
{
    while (value_renamed(value))
        value = value_renamed(value);
    *number = value->type->kind == TYPE_REAL ? value->real : (double)value->number;
    return value->op == OP_CONSTANT;
}

static const char *product_text(struct arena *arena, int factors, const char *last)
{
    text_list texts = {0};
    while (factors-- > 0)
        list_push(arena, texts, "x");
    if (last)
        list_push(arena, texts, last);
    return text_list_join(arena, &texts, " * ");
}

/* The power of x, whose exponent is a multiple of a half. */
static const char *formula(struct unit *unit, double exponent)
{
    struct arena *arena = unit->arena;
    int whole = (int)fabs(exponent);
    bool halves = fabs(exponent) != whole, is_fortran = unit->language == LANGUAGE_FORTRAN;
    if (is_fortran && !halves)
        return arena_format(arena, exponent < 0 ? "'x**(%g)'" : "'x**%g'", exponent);
    if (whole > LONGEST_PRODUCT)
        return "products of squares";
    const char *text = product_text(arena, whole, halves ? "sqrt(x)" : NULL);
    return arena_format(arena, exponent > 0 ? "'%s'" : whole ? "'1 / (%s)'" : "'1 / %s'", text);
}

/* In Fortran an integer exponent would leave such a base in its own, narrower type. */
static bool converts_a_base(const struct value *call)
{
    list_each (slot, call->block->values) {
        const struct value *other = *slot;
        if (other->op != OP_CALL || other->place.line != call->place.line ||
            other->operand_count != 2 || other->operands[0]->op != OP_CONVERT)
            continue;
        const struct type *to = other->operands[0]->type,
                          *from = other->operands[0]->operands[0]->type;
        if (from->kind != to->kind || from->size != to->size)
            return true;
    }
    return false;
}

static struct finding *report_exponent(struct unit_check *check, struct value *call,
                                       double exponent)
{
    bool is_whole = exponent == trunc(exponent);
    /* GCC itself knows the powers from -1 to 2, whose results are exact. */
    if (2 * exponent != trunc(2 * exponent) || fabs(exponent) > LARGEST_EXPONENT ||
        (is_whole && exponent >= -1 && exponent <= 2))
        return NULL;
    struct finding *finding = check_report_value(
        check, "op-power", call, value_work(check->unit, call),
        "the power with the exponent %g is a call of '%s'", exponent, call->function->name);
    finding->speedup = is_whole ? PRODUCT_SPEEDUP : ROOT_SPEEDUP;
    finding_note(
        check->arena, finding, call->place, "write it as %s%s; the last digit may differ",
        formula(check->unit, exponent),
        is_whole && check->unit->language == LANGUAGE_FORTRAN ? ", with an integer exponent" : "");
    finding->licences = LICENCE_FORMULA;
    if (check->unit->language != LANGUAGE_FORTRAN || !converts_a_base(call))
        detail_add(check->arena, &finding->details, "exponent", "%g", exponent);
    return finding;
}

static struct finding *report_base(struct unit_check *check, struct value *call, double base)
{
    struct value *exponent = value_plain(call->operands[1]);
    bool counts = exponent->op == OP_CONVERT && type_is_integer(exponent->operands[0]->type);
    bool is_fortran = check->unit->language == LANGUAGE_FORTRAN;
    const char *cure = base == -1 && counts ? "take the sign from the lowest bit of the exponent"
                       : base == 2 && counts
                           ? is_fortran ? "use 'scale'" : "use 'ldexp', or a shift"
                       : fabs(base - M_E) < 1e-6 ? "use 'exp'; the last digits may differ"
                                                 : NULL;
    if (!cure)
        return NULL;
    struct finding *finding =
        check_report_value(check, "op-power", call, value_work(check->unit, call),
                           "the power of %g is a call of '%s'", base, call->function->name);
    finding->speedup = counts ? ROOT_SPEEDUP : EXPONENTIAL_SPEEDUP;
    finding_note(check->arena, finding, call->place, "%s", cure);
    return finding;
}

static void check_unit(struct unit_check *check)
{
    for_each_own_value (call, check) {
        if (call->op != OP_CALL || call->operand_count != 2 ||
            !(library_is(call->function, "pow") || library_is(call->function, "powf") ||
              library_is(call->function, "powl")))
            continue;
        double base, exponent;
        bool has_base = real_constant(call->operands[0], &base),
             has_exponent = real_constant(call->operands[1], &exponent);
        /* With -ffast-math, GCC does all this itself. */
        if (has_base == has_exponent || callers_host(call)->flags.associative_math ||
            !statement_may_repeat(check, call))
            continue;
        struct finding *finding =
            has_base ? report_base(check, call, base) : report_exponent(check, call, exponent);
        if (finding)
            finding->worthwhile = statement_matters(check, call, 2 * value_work(check->unit, call));
    }
}

static void weigh(struct claim *claim)
{
    weigh_calls(claim, SPENT_ON_POWERS);
}

static void check_run(struct report *report)
{
    report_calls(report, "op-power", SPENT_ON_POWERS);
}

const struct rule rule_op_power = {.id = "op-power",
                                   .summary = "a general power where a product would do",
                                   .check_unit = check_unit,
                                   .weigh = weigh,
                                   .check_run = check_run};
