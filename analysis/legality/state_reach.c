#include "analysis/legality/state_reach.h"

#include "analysis/ir/callers.h"
#include "analysis/library/library.h"

#include <limits.h>
#include <string.h>

enum { MOST_STEPS = 2000, DEEPEST_TEST = 6, LONGEST_CHILD = 64 };

/* A call that runs none of the user's code. */
static bool calls_library(const struct value *call)
{
    const struct function *callee = call->function;
    const struct library_function *row = library_row(callee);
    return row ? library_argument(row, 'c') < 0 && row->kind != LIBRARY_SYNCHRONIZE &&
                     (row->kind != LIBRARY_OTHER || !callee->blocks.count)
               : callee && callee->system && !callee->blocks.count &&
                     (!callee->header || library_is(callee, callee->name) || *callee->scope);
}

/* The value itself; or for a load, what its block has just stored there. */
static struct value *behind_store(struct value *value)
{
    value = value_unconverted(value);
    struct value *stored = value;
    for (int i = 0; value->op == OP_LOAD && value->block->values.items[i] != value; i++) {
        struct value *earlier = value->block->values.items[i];
        if (earlier->op == OP_STORE && values_match(earlier->operands[0], value->operands[0]))
            stored = value_unconverted(earlier->operands[1]);
    }
    return stored;
}

/* The call whose result the test compares, or null. */
static struct value *tested_call(struct value *test)
{
    struct value *call = behind_store(op_is_comparison(test->op) ? test->operands[0] : test);
    return call->op == OP_CALL ? call : NULL;
}

/* What the test gives if its call returns `result`. `bound` stands for what is no constant. */
static bool test_holds(const struct value *test, int64_t result, int64_t bound)
{
    if (!op_is_comparison(test->op))
        return result != 0;
    value_is_constant(test->operands[1], &bound);
    const bool holds[] = {result<bound, result <= bound, result> bound, result >= bound,
                          result == bound, result != bound};
    return holds[test->op - OP_LT];
}

/* A call that sets errno whenever its result shows a failure. */
static bool reports_by_errno(const struct value *call)
{
    const struct library_function *row = library_row(call->function);
    return call->function && call->function->system && !call->function->is_pure &&
           !call->function->is_const && !*call->function->scope &&
           (!row || (row->kind > LIBRARY_MEMORY && row->kind != LIBRARY_STATE &&
                     !(row->state & (USE_READS_FLAGS | USE_READS_LOCALE))));
}

/* The earliest call that has failed, if the test comes out that way because one has; or null. */
static const struct value *failed_call(struct value *test, bool holds, int depth)
{
    test = value_unconverted(test);
    int64_t number;
    if (depth == DEEPEST_TEST)
        return NULL;
    if (test->op == OP_NOT)
        return failed_call(test->operands[0], !holds, depth + 1);
    if (test->op == (holds ? OP_OR : OP_AND) && test->type->kind == TYPE_BOOL) {
        const struct value *a = failed_call(test->operands[0], holds, depth + 1);
        const struct value *b = failed_call(test->operands[1], holds, depth + 1);
        return a && b ? (a->id < b->id ? a : b) : NULL;
    }
    struct value *call = tested_call(test);
    if (call && library_is(call->function, "expect") && op_is_comparison(test->op) &&
        value_is_constant(test->operands[1], &number))
        return failed_call(call->operands[0], holds == test_holds(test, 1, 0), depth + 1);
    if (!call || !reports_by_errno(call))
        return NULL;
    int64_t failure = call->type->kind == TYPE_SIGNED ? -1 : 0;
    if (call->type->kind == TYPE_POINTER && op_is_comparison(test->op) &&
        value_is_constant(test->operands[1], &number) && number == -1)
        failure = -1; /* MAP_FAILED */
    return test_holds(test, failure, INT_MAX) == holds ? call : NULL;
}

/* A search backwards from a use, for code that may have run on a team. */
struct search {
    struct unit_check *check;
    bool for_errno;
    struct map seen;
    int steps;
};

static bool is_errno(struct value *address)
{
    address = value_unconverted(address);
    return address->op == OP_CALL && library_is(address->function, "__errno_location");
}

static bool may_be_on_a_team(const struct search *search, const struct value *value)
{
    if (value->op == OP_CALL && !calls_library(value))
        return !search->for_errno || !library_find(value->function);
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return value->block->loop->parent &&
           (!search->for_errno ||
            (row && row->kind <= LIBRARY_MEMORY && row->state & USE_SETS_ERRNO));
}

static bool finds_before(struct search *search, const struct block *block, const struct value *end,
                         const struct value *failed);

static bool finds_in_callers(struct search *search, const struct function *function)
{
    if (function->symbol &&
        (strcmp(function->symbol, "main") == 0 || strcmp(function->symbol, "MAIN__") == 0))
        return false;
    /* Other units are trusted to call a reporter of fatal errors only after a call has failed. */
    bool returns = false;
    list_each (block, function->blocks) {
        const struct value *last = block_terminator(*block);
        returns |= last && last->op == OP_RETURN;
    }
    if (callers_hidden(search->check, function) && (returns || !search->for_errno))
        return true;
    list_each (call, *callers_calls(search->check, function))
        if (finds_before(search, (*call)->block, *call, NULL))
            return true;
    return false;
}

/* From just before `end`, or from the end of the block. The search stops at the `failed` call. */
static bool finds_before(struct search *search, const struct block *block, const struct value *end,
                         const struct value *failed)
{
    const void *key[] = {block, end, failed};
    void **seen = map_at_bytes(search->check->arena, &search->seen, (const void *)key, sizeof key);
    if (*seen)
        return false;
    *seen = search;
    if (++search->steps > MOST_STEPS || block->loop->function->irregular)
        return true;
    bool begun = !end;
    for (int i = block->values.count - 1; i >= 0; i--) {
        const struct value *value = block->values.items[i];
        if (begun && search->for_errno &&
            (value == failed || (value->op == OP_STORE && is_errno(value->operands[0]))))
            return false;
        if (begun && may_be_on_a_team(search, value))
            return true;
        begun |= value == end;
    }
    list_each (above, block->predecessors) {
        const struct value *branch = block_terminator(*above), *cause = failed;
        if (search->for_errno && !cause && branch && branch->op == OP_BRANCH)
            cause = failed_call(branch->operands[0], (*above)->successors.items[0] == block, 0);
        if (finds_before(search, *above, NULL, cause))
            return true;
    }
    return !block->predecessors.count && finds_in_callers(search, block->loop->function);
}

bool errno_may_be_from_a_loop(struct unit_check *check, struct value *call)
{
    struct search search = {.check = check, .for_errno = true};
    if (!is_errno(call))
        return finds_before(&search, call->block, call, NULL);
    list_each (slot, call->users) {
        const struct value *user = *slot;
        if (user->op == OP_LOAD ? finds_before(&search, user->block, user, NULL)
                                : user->op != OP_STORE || user->operands[0] != call)
            return true;
    }
    return false;
}

bool comes_before_any_loop(struct unit_check *check, const struct value *value)
{
    return !finds_before(&(struct search){.check = check}, value->block, value, NULL);
}

static bool child_ends(const struct value *fork, const struct block *block, int *steps)
{
    if (++*steps > LONGEST_CHILD)
        return false;
    bool begun = *steps > 1;
    list_each (value, block->values) {
        if (begun && ((*value)->op == OP_RETURN ||
                      ((*value)->op == OP_CALL &&
                       (!calls_library(*value) || library_has((*value)->function, TRAIT_THROWS)))))
            return false;
        begun |= *value == fork;
    }
    const struct value *branch = block_terminator(block);
    struct value *test =
        branch && branch->op == OP_BRANCH ? value_unconverted(branch->operands[0]) : NULL;
    if (test && tested_call(test) == fork &&
        (!op_is_comparison(test->op) || value_is_constant(test->operands[1], &(int64_t){0})))
        return child_ends(fork, block->successors.items[!test_holds(test, 0, 0)], steps);
    list_each (next, block->successors)
        if (!child_ends(fork, *next, steps))
            return false;
    return true;
}

bool child_runs_no_loop(const struct value *call)
{
    /* Going round a loop uses up the steps. */
    return library_is(call->function, "fork") && child_ends(call, call->block, &(int){0});
}
