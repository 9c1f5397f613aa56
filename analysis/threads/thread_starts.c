/* Reads a start's routine, arguments and number of threads off the call or construct. */
#include "analysis/threads/thread_starts.h"

#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"

#include <string.h>

enum { LAUNCH_DEFERRED = 2, MAX_WRAPPER_DEPTH = 4 };

static const struct type *type_behind(struct value *address)
{
    struct value *plain = value_unconverted(address);
    return plain->op == OP_ADDRESS ? plain->variable->type : address->type->target;
}

/* The kind of thread that the call constructs with a routine; false for a move. */
static bool constructs_thread(const struct value *call, enum start_kind *kind)
{
    if (call->op != OP_CALL || !call->function || call->operand_count < 2)
        return false;
    if (function_is(call->function, "std::thread", "thread"))
        *kind = START_STD_THREAD;
    else if (function_is(call->function, "std::jthread", "jthread"))
        *kind = START_STD_JTHREAD;
    else
        return false;
    const struct type *first = type_behind(call->operands[1]);
    return !first || !first->name ||
           (strncmp(first->name, "std::thread", 11) != 0 &&
            strncmp(first->name, "std::jthread", 12) != 0);
}

/* Whether a function of the library, such as emplace_back, comes down to such a constructor. */
static bool wraps_constructor(struct unit *unit, struct function *function, enum start_kind *kind,
                              int depth)
{
    if (!function || !function->system || depth > MAX_WRAPPER_DEPTH ||
        !body_prepare(unit, function))
        return false;
    for_each_value (value, function->blocks)
        if (value->op == OP_CALL && (constructs_thread(value, kind) ||
                                     wraps_constructor(unit, value->function, kind, depth + 1)))
            return true;
    return false;
}

/* The one function that the creator stores in a pointer, or a pointer to a member. */
static struct function *function_stored_at(struct function *creator, struct value *address)
{
    struct function *found = NULL;
    address = value_unconverted(address);
    if (address->op != OP_ADDRESS)
        return NULL;
    for_each_value (store, creator->blocks) {
        if (store->op != OP_STORE || store->type->kind != TYPE_POINTER ||
            !pointer_is_member_of(store->operands[0], address))
            continue;
        struct value *stored = value_unconverted(store->operands[1]);
        if (stored->op != OP_FUNCTION || (found && found != stored->function))
            return NULL;
        found = stored->function;
    }
    return found;
}

static struct function *call_operator_of(struct unit *unit, const struct type *type)
{
    struct function *found = NULL;
    list_each (function, unit->functions) {
        if (!type || (*function)->owner != type || (*function)->system ||
            strcmp((*function)->name, "operator()") != 0)
            continue;
        if (found)
            return NULL;
        found = *function;
    }
    return found;
}

/* The callable is the operand `first` of the call, and its arguments follow. */
static void read_callable(struct unit *unit, struct thread_start *start, int first)
{
    struct value *callable = start->call->operands[first], *plain = value_unconverted(callable);
    if (plain->op == OP_FUNCTION)
        start->routine = plain->function;
    else if ((start->routine = call_operator_of(unit, type_behind(callable))))
        list_push(unit->arena, start->arguments, callable);
    else
        start->routine = function_stored_at(start->creator, callable);
    for (int i = first + 1; i < start->call->operand_count; i++)
        list_push(unit->arena, start->arguments, start->call->operands[i]);
}

static void read_c_call(struct unit *unit, struct thread_start *start, int routine_at)
{
    struct value **operands = start->call->operands;
    struct value *routine = value_unconverted(operands[routine_at]);
    start->handle = operands[0];
    start->routine = routine->op == OP_FUNCTION ? routine->function : NULL;
    list_push(unit->arena, start->arguments, operands[routine_at + 1]);
}

static bool read_async(struct unit *unit, struct thread_start *start)
{
    struct value *call = start->call;
    bool has_policy = type_is_integer(call->operands[0]->type);
    int64_t policy;
    if (has_policy && (call->operand_count < 2 || (value_is_constant(call->operands[0], &policy) &&
                                                   policy == LAUNCH_DEFERRED)))
        return false;
    start->kind = START_STD_ASYNC;
    read_callable(unit, start, has_policy);
    return true;
}

static bool comes_through_emplace(const struct value *call)
{
    for (const struct inlining *step = call->inlined; step; step = step->inner)
        if (step->callee->system && strncmp(step->callee->name, "emplace", 7) == 0)
            return true;
    return false;
}

static bool read_call(struct unit *unit, struct thread_start *start)
{
    struct value *call = start->call;
    struct function *callee = call->function;
    if (library_is(callee, "pthread_create") && call->operand_count == 4) {
        start->kind = START_POSIX;
        start->attributes = call->operands[1];
        read_c_call(unit, start, 2);
    } else if (library_is(callee, "thrd_create") && call->operand_count == 3) {
        start->kind = START_C11;
        read_c_call(unit, start, 1);
    } else if (function_is(callee, "std", "async")) {
        return read_async(unit, start);
    } else if (constructs_thread(call, &start->kind)) {
        start->handle = call->operands[0];
        start->in_container = comes_through_emplace(call);
        read_callable(unit, start, 1);
    } else if (strncmp(callee->name, "emplace_", 8) == 0 && call->operand_count > 1 &&
               wraps_constructor(unit, callee, &start->kind, 0)) {
        start->in_container = true;
        read_callable(unit, start, 1);
    } else {
        return false;
    }
    return true;
}

bool thread_start_may_end_at(const struct thread_start *start, const struct value *call)
{
    return call_joins_thread(call) ||
           (start->wrapper && call_is_opaque(call) && call->function != start->call->function);
}

/* A join that only some iterations reach, as when a pool is full, leaves several running. */
static bool joins_each_time(const struct thread_start *start, const struct loop *loop)
{
    for_each_value (value, loop->blocks) {
        if (!thread_start_may_end_at(start, value))
            continue;
        const struct block *block = value->block;
        for (const struct loop *inner = block->loop; inner != loop; inner = inner->parent)
            block = inner->header;
        if (loop_always_runs(loop, block))
            return true;
    }
    return false;
}

static void count_by_loop(struct unit *unit, struct thread_start *start)
{
    struct loop *loop = start->call->block->loop;
    start->count = 1;
    if (!loop->parent || joins_each_time(start, loop))
        return;
    bool known;
    double trips = loop_trips(unit, loop, &known);
    start->loop = loop;
    start->count = known && trips < INT32_MAX ? (int)trips : 0;
    start->many = !known || trips > 1;
}

static bool clause_constant(const struct construct *construct, enum clause_kind kind,
                            int64_t *number)
{
    const struct clause *clause = construct_clause(construct, kind, NULL);
    return clause && clause->operand >= 0 &&
           value_is_constant(construct->begin->operands[clause->operand], number);
}

static bool read_construct(struct unit *unit, struct thread_start *start)
{
    struct construct *construct = start->call->block->construct;
    int64_t number;
    if (construct_find(construct, CONSTRUCT_TARGET) ||
        (clause_constant(construct, CLAUSE_IF, &number) && !number))
        return false;
    if (construct->kind == CONSTRUCT_PARALLEL) {
        start->kind = START_OMP_PARALLEL;
        start->count = clause_constant(construct, CLAUSE_NUM_THREADS, &number) ? (int)number : 0;
        start->many = start->count != 1;
    } else if (construct->kind == CONSTRUCT_SECTION) {
        start->kind = START_OMP_SECTION;
        start->count = 1;
    } else if (construct->kind == CONSTRUCT_TASKLOOP) {
        start->kind = START_OMP_TASK;
        start->many = true;
    } else if (construct->kind == CONSTRUCT_TASK) {
        start->kind = START_OMP_TASK;
        if (!construct_clause(construct, CLAUSE_DEPEND, NULL))
            count_by_loop(unit, start);
    } else {
        return false;
    }
    return true;
}

bool thread_start_recognise(struct unit *unit, struct function *creator, struct value *value,
                            struct thread_start *start)
{
    *start = (struct thread_start){.creator = creator, .call = value};
    if (value->op == OP_CONSTRUCT)
        return read_construct(unit, start);
    if (!value->function || !value->operand_count || !read_call(unit, start))
        return false;
    count_by_loop(unit, start);
    return true;
}

static bool takes_one_pointer(const struct function *routine)
{
    if (routine->blocks.count)
        list_each (value, routine->blocks.items[0]->values)
            if ((*value)->op == OP_PARAMETER &&
                ((*value)->number || (*value)->type->kind != TYPE_POINTER))
                return false;
    return !routine->system;
}

static bool points_to_handle(struct value *operand)
{
    const struct type *type = type_behind(operand);
    return type && type->kind == TYPE_UNSIGNED && type->size == sizeof(long);
}

/* The argument is the first pointer after the routine that is not a name. */
bool thread_start_suppose(struct unit *unit, struct function *creator, struct value *value,
                          struct thread_start *start)
{
    if (!call_is_opaque(value) || !value->function || !value->function->symbol)
        return false;
    struct wrapping shape = {WRAPS_START, value->function->symbol, -1, -1, -1};
    for (int i = 0; i < value->operand_count && shape.argument < 0; i++) {
        struct value *operand = value->operands[i];
        const struct variable *variable = pointer_variable(operand);
        if (operand->type->kind != TYPE_POINTER || (variable && variable->text))
            continue;
        if (shape.routine >= 0)
            shape.argument = i;
        else if (value_unconverted(operand)->op == OP_FUNCTION)
            shape.routine = i;
        else if (points_to_handle(operand))
            shape.object = i;
    }
    struct function *routine =
        shape.argument >= 0 ? value_unconverted(value->operands[shape.routine])->function : NULL;
    if (!routine || !takes_one_pointer(routine))
        return false;
    struct wrapping *wrapper = arena_new(unit->arena, struct wrapping);
    *wrapper = shape;
    *start =
        (struct thread_start){.kind = START_POSIX,
                              .creator = creator,
                              .call = value,
                              .routine = routine,
                              .handle = shape.object >= 0 ? value->operands[shape.object] : NULL,
                              .wrapper = wrapper};
    list_push(unit->arena, start->arguments, value->operands[shape.argument]);
    count_by_loop(unit, start);
    return true;
}
