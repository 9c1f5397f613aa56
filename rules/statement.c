#include "rules/statement.h"

#include "analysis/cost/prominence.h"
#include "analysis/cost/work.h"
#include "analysis/ir/callers.h"
#include "analysis/symbolic/oblige.h"

#include <string.h>

static const double FAIR_SHARE = 0.2;

bool function_may_repeat(struct unit_check *check, const struct function *function)
{
    bool is_program = function->symbol && (strcmp(function->symbol, "main") == 0 ||
                                           strcmp(function->symbol, "MAIN__") == 0);
    return function_heat(check, function).repeats ||
           (callers_hidden(check, function) && !is_program);
}

bool statement_may_repeat(struct unit_check *check, const struct value *value)
{
    return value_heat(check, value).repeats || function_may_repeat(check, callers_host(value));
}

bool statement_matters(struct unit_check *check, const struct value *value, double waste)
{
    struct loop *loop = value_outer_block(value)->loop;
    return heat_is_high(value_heat(check, value)) &&
           waste >= FAIR_SHARE * loop_iteration_work(check->unit, loop) &&
           !(loop->parent && loop_is_overshadowed(check, loop));
}

struct finding *check_report_value(struct unit_check *check, const char *rule,
                                   const struct value *value, double work, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = check_report(check, rule, value->place, callers_host(value), "%s",
                                           arena_vformat(check->arena, format, arguments));
    va_end(arguments);
    finding->work = work * block_frequency(check->unit, value_outer_block(value));
    return finding;
}

void statement_oblige(struct unit_check *check, struct finding *finding, const struct value *value,
                      const obligation_list *obligations)
{
    obligations_add(check->arena, &finding->obligations, obligations);
    if (obligations->count && callers_inline(check, callers_host(value)))
        oblige_unjudged_copies(check->arena, &finding->obligations);
}

enum answer call_stays_in_loop(const struct value *call)
{
    const struct source_loop *source = call->block->loop->source;
    enum answer answer = ANSWER_UNKNOWN;
    if (source)
        list_each (copy, source->copies) {
            answer = (*copy)->tried ? ANSWER_NO : answer;
            list_each (late, (*copy)->calls)
                if (late->name && late->place.line == call->place.line &&
                    strcmp(late->name, call->function->name) == 0)
                    return ANSWER_YES;
        }
    return answer;
}

void weigh_iterations(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING && claim_is_loops_own(claim, hit->sample))
            claim_as_promised(claim, hit->sample);
    claim_settle(claim);
}
