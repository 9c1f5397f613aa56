/* Arithmetic that a constant or a function carries into a wider type, and whose result is narrowed
   again. From a run, also the time that quadruple precision takes. */
#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/profile/calls.h"
#include "analysis/symbolic/access.h"
#include "analysis/symbolic/spelling.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>

enum { MOST_VALUES = 64 };

static const double CONVERSION_WORK = 1.5, WIDER_CALL_SHARE = 0.4, VECTOR_SPEEDUP = 1.5,
                    NOTABLE_SPEEDUP = 1.3;

/* The wide part of one expression. */
struct promotion {
    const struct value *constant, *call;
    int widenings, values;
    double waste;
    bool wanted; /* it takes in a variable of the wide type */
};

static void trace(struct unit *unit, struct promotion *promotion, struct value *value, int64_t size)
{
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    bool computes = (value->op >= OP_ADD && value->op <= OP_MAX) || value->op == OP_NEG ||
                    value->op == OP_ABS || (row && row->kind == LIBRARY_MATH);
    if (value->type->kind != TYPE_REAL)
        return;
    if (value->op == OP_CONSTANT) {
        promotion->constant = promotion->constant ? promotion->constant : value;
    } else if (value->op == OP_CONVERT) {
        const struct type *from = value->operands[0]->type;
        promotion->widenings += from->kind == TYPE_REAL && from->size == size;
        promotion->wanted |= from->kind == TYPE_REAL && from->size > size;
    } else if (value->op == OP_ASSIGN && !value_has_users_name(value)) {
        trace(unit, promotion, value->operands[0], size);
    } else if (!computes || ++promotion->values > MOST_VALUES) {
        promotion->wanted = true;
    } else {
        promotion->call = row && row->cost > 2 ? value : promotion->call;
        promotion->waste +=
            row || value->op == OP_DIV ? WIDER_CALL_SHARE * value_work(unit, value) : 0;
        for (int i = 0; i < value->operand_count; i++)
            trace(unit, promotion, value->operands[i], size);
    }
}

static bool has_wide_data(struct unit *unit, struct loop *loop, int64_t size)
{
    list_each (access, nest_of(unit, loop)->accesses)
        if ((*access)->type && (*access)->type->kind == TYPE_REAL && (*access)->type->size > size)
            return true;
    return false;
}

static void advise(struct unit *unit, struct finding *finding, const struct promotion *promotion,
                   bool is_single)
{
    const char *cure =
        unit->language == LANGUAGE_FORTRAN ? "give the constants the kind of the variables"
        : !is_single                       ? "write the constants and functions for 'double'"
        : promotion->call
            ? arena_format(unit->arena, "call '%sf'%s", promotion->call->function->name,
                           promotion->constant ? ", and give each constant the suffix 'f'" : "")
            : "give each constant the suffix 'f'";
    finding_note(unit->arena, finding, finding->place, "%s; the last digits may differ", cure);
}

static void check_narrowing(struct unit_check *check, struct value *narrowing)
{
    struct unit *unit = check->unit;
    struct loop *loop = narrowing->block->loop;
    struct promotion promotion = {0};
    int64_t size = narrowing->type->size;
    trace(unit, &promotion, narrowing->operands[0], size);
    if (promotion.wanted || !promotion.widenings || !promotion.values ||
        (!promotion.constant && !promotion.call))
        return;
    bool is_single = size < (int64_t)sizeof(double),
         is_vector = loop->source && loop->source->entry.fate == FATE_VECTOR;
    double waste = promotion.waste + CONVERSION_WORK * (promotion.widenings + 1),
           work = loop_iteration_work(unit, loop) + waste;
    const char *cause =
        promotion.call ? arena_format(check->arena, "'%s'", promotion.call->function->name)
                       : arena_format(check->arena, "the constant %g", promotion.constant->real);
    struct finding *finding =
        check_report_value(check, "op-precision", narrowing, work,
                           "%s makes this arithmetic %s, though its data and its result are %s",
                           cause, is_single ? "double precision" : "wider than double precision",
                           is_single ? "single" : "double");
    finding->speedup = work / (work - waste) * (is_vector ? VECTOR_SPEEDUP : 1);
    advise(unit, finding, &promotion, is_single);
    finding->worthwhile = finding->speedup >= NOTABLE_SPEEDUP && is_single &&
                          statement_matters(check, narrowing, waste) &&
                          !has_wide_data(unit, loop, size) && !loop_only_generates(unit, loop);
}

static void check_unit(struct unit_check *check)
{
    for_each_own_value (value, check)
        if (value->op == OP_CONVERT && value->type->kind == TYPE_REAL &&
            value->block->loop->parent && value->operands[0]->type->kind == TYPE_REAL &&
            value->operands[0]->type->size > value->type->size)
            check_narrowing(check, value);
}

static void check_run(struct report *report)
{
    report_calls(report, "op-precision", SPENT_ON_PRECISION);
}

const struct rule rule_op_precision = {.id = "op-precision",
                                       .summary = "arithmetic is wider than its data need",
                                       .check_unit = check_unit,
                                       .check_run = check_run};
