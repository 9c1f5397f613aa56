/* How a rule goes through the statements of a unit, and reports one that costs more than it need.
 */
#ifndef PARADVISE_STATEMENT_RULE_H
#define PARADVISE_STATEMENT_RULE_H

#include "analysis/cost/heat.h"
#include "analysis/profile/claim.h"
#include "rules/check.h"

/* Declares `value` as each value of the user's own text in turn. `break` does not leave it. */
#define for_each_own_value(value, check)                                                           \
    list_each (value##_function, (check)->functions)                                               \
        for_each_value (value, (*value##_function)->blocks)                                        \
            if (value->place.file && value_is_own(value))

/* Whether a run can find it hot: a loop is around it, or other units can call its function. */
bool function_may_repeat(struct unit_check *check, const struct function *function);
bool statement_may_repeat(struct unit_check *check, const struct value *value);

/* Whether it deserves advice without a run. It is in a deep or long nest, and what it wastes, in
   simple operations, is a fair part of an iteration. */
bool statement_matters(struct unit_check *check, const struct value *value, double waste);

/* A finding at the value's place, about that much work each time it runs. */
struct finding *check_report_value(struct unit_check *check, const char *rule,
                                   const struct value *value, double work, const char *format, ...)
    __attribute__((format(printf, 5, 6)));

/* Gives the finding about that value obligations that were judged in its function alone. */
void statement_oblige(struct unit_check *check, struct finding *finding, const struct value *value,
                      const obligation_list *obligations);

/* Whether GCC left the call in its loop. Unknown if the vectorizer did not see that. */
enum answer call_stays_in_loop(const struct value *call);

/* For a `weigh` stage: the loop in its lines gains its `speedup`, without the loops inside it. */
void weigh_iterations(struct claim *claim);

#endif
