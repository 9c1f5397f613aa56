/* The functions of pthreads return a positive error number, and not -1 as system calls do. A test
   for a negative result never sees a failure. */
#include "analysis/ir/body.h"
#include "rules/check.h"
#include "rules/rule.h"

#include <fnmatch.h>

enum { MAX_COPY_DEPTH = 8 };

/* pthread_barrier_wait does return -1, to one of the threads. */
static bool returns_error_number(const struct function *callee)
{
    return callee && callee->system && !*callee->scope && callee->result->kind == TYPE_SIGNED &&
           fnmatch("@(pthread_!(barrier_wait|equal|getconcurrency|gettid_np)|thrd_@(create|join|"
                   "detach)|mtx_*|cnd_*)",
                   callee->name, FNM_EXTMATCH) == 0;
}

/* Whether the comparison has the same outcome for 0 and for every positive number. */
static bool is_blind(const struct value *test, const struct value *result)
{
    int64_t number;
    bool comes_first = test->operands[0] == result;
    if (result->type->kind != TYPE_SIGNED ||
        !value_is_constant(test->operands[comes_first], &number))
        return false;
    return number < 0 || (number == 0 && (comes_first ? test->op == OP_LT || test->op == OP_GE
                                                      : test->op == OP_GT || test->op == OP_LE));
}

struct tests {
    const struct value *blind;
    bool sees; /* some other test may catch the failure */
};

static void find_tests(const struct value *result, struct tests *tests, int depth)
{
    list_each (slot, result->users) {
        const struct value *user = *slot;
        if (op_is_comparison(user->op) && is_blind(user, result))
            tests->blind = tests->blind ? tests->blind : user;
        else if (value_renamed(user) && depth < MAX_COPY_DEPTH)
            find_tests(user, tests, depth + 1);
        else
            tests->sees |= op_is_comparison(user->op) || user->op == OP_SWITCH ||
                           user->op == OP_BRANCH || user->op == OP_PHI || user->op == OP_NEG;
    }
}

static void check(struct unit_check *unit)
{
    list_each (function, unit->functions)
        for_each_value (call, (*function)->blocks) {
            struct tests tests = {0};
            if (call->op == OP_CALL && returns_error_number(call->function))
                find_tests(call, &tests, 0);
            if (!tests.blind || tests.sees)
                continue;
            struct finding *finding = check_report(
                unit, "thread-error-check", call->place, *function,
                "a failure of '%s' goes unseen: it returns a positive number, never a negative one",
                call->function->name);
            finding->defect = finding->worthwhile = true;
            finding_note(
                unit->arena, finding, tests.blind->place, "%s",
                *call->function->name == 'p'
                    ? "test for '!= 0', and pass the result to 'strerror': 'errno' is not set"
                    : "test for '!= thrd_success'");
        }
}

const struct rule rule_thread_error_check = {
    .id = "thread-error-check",
    .summary = "the result of a thread call is tested for a negative number, which it never is",
    .check_unit = check,
};
