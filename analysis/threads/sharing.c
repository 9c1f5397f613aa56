/* Evaluates values as sharing.h describes. First the creator's stores up to the start are noted,
   in order, and then those of the threads. A load by a thread finds what the creator left, unless
   the threads write that memory too. */
#include "analysis/threads/sharing.h"

#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/symbolic/origin.h"
#include "analysis/threads/sharing_memory.h"

#include <string.h>

enum { MAX_DEPTH = 200, HEAP_ALIGN = 16, HEAP_HEADER = 8, HEAP_SMALLEST = 32, ARRAY_ALIGN = 16 };

struct sharing {
    struct thread_start *start;
    struct memory memory;
    struct map of_creator, of_threads; /* the values seen so far */
    int depth;
};

/* Where a value is looked at: in a frame, or else in the creator. There the iterations of `index`
   stand for the threads. */
struct scope {
    struct sharing *sharing;
    struct frame *frame;
    const struct loop *index;
};

static const struct datum differing = {.loose = LOOSE_DIFFERS};
static const struct datum anything = {.loose = LOOSE_DIFFERS | LOOSE_JUMPS};

static struct datum evaluate(struct scope scope, struct value *value);

static struct scope creator_scope(struct sharing *sharing)
{
    return (struct scope){sharing, NULL, sharing->start->loop};
}

/* Whether there is only one thread, or one iteration, to compute the value. */
static bool is_serial(struct scope scope)
{
    return scope.frame ? scope.frame->start->kind == START_CREATOR : !scope.index;
}

static struct datum from_origin(struct scope scope, const void *key, int64_t part,
                                struct origin wanted)
{
    struct threads *threads = scope.sharing->start->threads;
    const int64_t bytes[] = {(intptr_t)key, part, wanted.kind};
    void **slot = map_at_bytes(threads->check->arena, &threads->origins, bytes, sizeof bytes);
    if (!*slot) {
        *slot = arena_new(threads->check->arena, struct origin);
        *(struct origin *)*slot = wanted;
    }
    return (struct datum){.origin = *slot};
}

/* A value that is unknown, but the same for all. */
static struct datum common(struct scope scope, struct value *value, const void *key, int64_t part)
{
    if (value->type->kind != TYPE_POINTER)
        return (struct datum){.loose = LOOSE_SHIFT};
    return from_origin(scope, key, part, (struct origin){.kind = ORIGIN_OTHER, .value = value});
}

static bool construct_privatizes(const struct construct *construct, const struct variable *variable)
{
    for (enum clause_kind kind = CLAUSE_PRIVATE; kind <= CLAUSE_LINEAR; kind++)
        if (construct_clause(construct, kind, variable))
            return true;
    return false;
}

static bool construct_within(const struct construct *construct, const struct construct *region)
{
    while (construct && construct != region)
        construct = construct->parent;
    return construct == region;
}

static bool is_own(struct scope scope, const struct variable *variable)
{
    if (variable->storage == STORAGE_THREAD)
        return true;
    bool local = variable->storage == STORAGE_LOCAL;
    const struct frame *frame = scope.frame;
    if (frame) {
        list_each (construct, frame->function->constructs)
            if (construct_within(*construct, frame->region) &&
                construct_privatizes(*construct, variable))
                return true;
        if (!frame->region)
            return local && (frame->caller || frame->start->kind != START_CREATOR);
        if (local && variable->scope && construct_within(variable->scope->construct, frame->region))
            return true;
        scope = creator_scope(scope.sharing);
    }
    return local && scope.index && loop_declares(scope.index, variable);
}

static struct datum of_variable(struct scope scope, struct value *address)
{
    const struct variable *variable = address->variable;
    struct origin origin = {ORIGIN_VARIABLE, address, variable->type->size, variable->align};
    if (variable->type->kind == TYPE_ARRAY && origin.size >= ARRAY_ALIGN &&
        origin.align < ARRAY_ALIGN)
        origin.align = ARRAY_ALIGN; /* the x86-64 ABI asks for this */
    struct datum datum = from_origin(scope, variable, 0, origin);
    datum.own = is_own(scope, variable);
    return datum;
}

static int64_t constant_operand(struct scope scope, struct value *call, int position)
{
    if (position < 0 || position >= call->operand_count)
        return 0;
    struct datum datum = evaluate(scope, call->operands[position]);
    return datum_is_constant(datum) ? datum.offset : 0;
}

static bool calls_only(const struct loop *loop, const struct value *call)
{
    for_each_value (other, loop->blocks)
        if (other->op == OP_CALL && other != call &&
            !(other->function && library_is(other->function, "memset")))
            return false;
    return true;
}

/* Null unless its arguments give the size. */
static const struct library_function *allocator_of(const struct value *call)
{
    const struct library_function *row = library_row(call->function);
    return row && library_argument(row, 'k') >= 0 ? row : NULL;
}

static struct datum of_allocation(struct scope scope, struct value *call)
{
    const struct library_function *allocator = allocator_of(call);
    struct origin origin = {.kind = ORIGIN_HEAP, .value = call};
    if (allocator) {
        origin.align = HEAP_ALIGN;
        origin.size = 1;
        for (int i = 0; allocator->arguments[i] && i < call->operand_count; i++) {
            if (allocator->arguments[i] == 's')
                origin.align = (int)constant_operand(scope, call, i);
            else if (allocator->arguments[i] == 'k' &&
                     __builtin_mul_overflow(origin.size, constant_operand(scope, call, i),
                                            &origin.size))
                origin.size = 0;
        }
    }
    /* glibc lays blocks end to end, unless something in between allocates: a thread's start does.
     */
    bool in_a_row = !scope.frame && scope.index && origin.size > 0 && origin.align == HEAP_ALIGN &&
                    calls_only(scope.index, call);
    origin.kind = in_a_row ? ORIGIN_BLOCKS : ORIGIN_HEAP;
    struct datum datum = from_origin(scope, call, 0, origin);
    if (in_a_row) {
        int64_t chunk = (origin.size + HEAP_HEADER + HEAP_ALIGN - 1) / HEAP_ALIGN * HEAP_ALIGN;
        datum.stride = chunk < HEAP_SMALLEST ? HEAP_SMALLEST : chunk;
    }
    datum.own = !in_a_row && !is_serial(scope);
    return datum;
}

/* The result of an operation that is not linear. */
static struct datum of_operands(struct scope scope, struct value *value, unsigned loose)
{
    for (int i = 0; i < value->operand_count; i++) {
        struct datum operand = evaluate(scope, value->operands[i]);
        loose |= datum_moves(operand) ? LOOSE_JUMPS : 0;
        bool given = operand.origin && operand.origin->kind == ORIGIN_ARGUMENT;
        loose |=
            operand.stride || operand.own || given ? LOOSE_DIFFERS : operand.loose & LOOSE_DIFFERS;
    }
    if (value->type->kind != TYPE_POINTER && (loose & LOOSE_JUMPS))
        loose = LOOSE_JUMPS;
    return loose ? (struct datum){.loose = loose} : common(scope, value, value, 0);
}

/* Whether each thread computes it once. */
static bool happens_once(struct scope scope, const struct value *value)
{
    return scope.frame && !scope.frame->caller && !value->block->loop->parent &&
           start_is_call(scope.frame->start);
}

static struct datum of_call(struct scope scope, struct value *call)
{
    const struct function *callee = call->function;
    enum call_role role = call_role(call);
    if (role == ROLE_THREAD_NUMBER)
        return scope.frame && !start_is_call(scope.frame->start) && !is_serial(scope)
                   ? (struct datum){.stride = 1,
                                    .loose = scope.frame->start->many ? 0 : LOOSE_DIFFERS}
                   : differing;
    /* A ticket that each thread draws numbers the threads too. */
    if (role == ROLE_ATOMIC_UPDATE && strstr(callee->name, "add") && happens_once(scope, call) &&
        scope.frame->start->many && constant_operand(scope, call, 1) == 1)
        return (struct datum){.stride = 1, .loose = LOOSE_SHIFT};
    if (callee && library_is(callee, "omp_get_num_threads"))
        return common(scope, call, call, 0);
    if ((value_is_allocation(call) || allocator_of(call)) && call->type->kind == TYPE_POINTER)
        return of_allocation(scope, call);
    if (is_serial(scope) && !(scope.frame && call->block->loop->parent))
        return common(scope, call, call, 0);
    return of_operands(scope, call, LOOSE_DIFFERS);
}

/* If `next` is `previous` plus a constant, returns that; otherwise 0. */
static int64_t constant_step(struct value *next, struct value *previous)
{
    int64_t step;
    next = value_unconverted(next);
    if ((next->op != OP_ADD && next->op != OP_SUB) || !values_match(next->operands[0], previous) ||
        !value_is_constant(next->operands[1], &step))
        return 0;
    return next->op == OP_ADD ? step : -step;
}

/* `value` is the load, or the parameter that gets what is at the address. */
static struct datum load_from(struct scope scope, struct datum address, struct value *value)
{
    struct memory *memory = &scope.sharing->memory;
    int64_t size = value->type->size;
    if (datum_moves(address))
        return value->type->kind == TYPE_POINTER ? anything : (struct datum){.loose = LOOSE_JUMPS};
    if (!address.origin || (address.loose & LOOSE_DIFFERS))
        return differing;
    if (scope.frame && memory_written_by_threads(memory, address, size))
        return anything;

    struct datum content = {0};
    if (!address.loose && memory_load(memory, address, size, scope.index, &content))
        return content;
    if (address.stride || address.own || address.origin->kind == ORIGIN_ARGUMENT)
        return differing;
    return address.loose ? common(scope, value, value, 0)
                         : common(scope, value, address.origin, address.offset);
}

/* What a routine's parameter gets from std::thread, which copies the value at `argument`. */
static struct datum of_copied_argument(struct scope creator, struct value *argument,
                                       struct value *parameter)
{
    struct datum address = evaluate(creator, argument);
    struct value *plain = value_unconverted(argument);
    const struct type *type =
        plain->op == OP_ADDRESS ? plain->variable->type : argument->type->target;
    if (!type || type->kind == TYPE_ARRAY || plain->op == OP_FUNCTION)
        return address;
    if (type->name && strstr(type->name, "std::reference_wrapper"))
        return load_from(creator, address, parameter);
    if (type->kind != TYPE_RECORD && !parameter->type->is_reference)
        return load_from(creator, address, parameter);
    address.own = true;
    return address;
}

static bool is_stop_token(const struct value *parameter)
{
    const struct type *target = parameter->type->target;
    return target && target->name && strstr(target->name, "stop_token");
}

/* A std::jthread passes a stop_token before the arguments, if the routine takes one. */
static bool stop_token_precedes(const struct function *routine, int64_t position)
{
    list_each (value, routine->blocks.items[0]->values)
        if ((*value)->op == OP_PARAMETER && (*value)->number < position && is_stop_token(*value))
            return true;
    return false;
}

static struct datum of_parameter(struct scope scope, struct value *parameter)
{
    struct frame *frame = scope.frame;
    struct thread_start *start = scope.sharing->start;
    int64_t position = parameter->number;
    if (frame && frame->caller) {
        if (position >= frame->call->operand_count)
            return anything;
        return evaluate((struct scope){scope.sharing, frame->caller, NULL},
                        frame->call->operands[position]);
    }
    if (!frame || frame->region || start->kind == START_CREATOR)
        return common(scope, parameter, parameter, 0);
    if (start->kind == START_ELSEWHERE)
        return parameter->type->kind != TYPE_POINTER
                   ? differing
                   : from_origin(scope, parameter, 0,
                                 (struct origin){.kind = ORIGIN_ARGUMENT, .value = parameter});
    position -= stop_token_precedes(frame->function, position);
    if (is_stop_token(parameter) || position >= start->arguments.count)
        return differing;
    struct value *argument = start->arguments.items[position];
    return start->kind <= START_C11
               ? evaluate(creator_scope(scope.sharing), argument)
               : of_copied_argument(creator_scope(scope.sharing), argument, parameter);
}

/* An OpenMP loop deals its iterations out. With a constant chunk, neighbours are that far apart. */
static struct datum of_dealt_counter(const struct construct *construct, struct datum first,
                                     int64_t step)
{
    const struct clause *schedule = construct_clause(construct, CLAUSE_SCHEDULE, NULL);
    int64_t chunk = schedule && schedule->schedule == SCHEDULE_DYNAMIC;
    if (schedule && schedule->operand >= 0 &&
        (schedule->schedule == SCHEDULE_GUIDED ||
         !value_is_constant(construct->begin->operands[schedule->operand], &chunk)))
        chunk = 0;
    if (chunk <= 0 || !step || construct_clause(construct, CLAUSE_COLLAPSE, NULL))
        return datum_add(first, (struct datum){.loose = LOOSE_STEPS | LOOSE_DIFFERS}, 1);
    return datum_add(first, (struct datum){.stride = step, .loose = LOOSE_STEPS}, chunk);
}

static struct datum of_counter(struct scope scope, struct value *phi)
{
    const struct loop *loop = phi->block->loop;
    struct value *initial = loop_initial_value(loop, phi), *next = loop_next_value(loop, phi);
    if (!scope.frame && loop != scope.index)
        return scope.index ? differing : common(scope, phi, phi, 0);
    next = next ? value_unconverted(next) : NULL;
    if (!initial || !next || (next->op != OP_ADD && next->op != OP_SUB) ||
        value_unconverted(next->operands[0]) != phi)
        return scope.frame ? anything : differing;

    struct datum first = evaluate(scope, initial);
    int64_t step = constant_step(next, phi);
    if (!scope.frame)
        return datum_add(first, step ? (struct datum){.stride = step} : differing, 1);
    struct construct *construct = loop->source ? loop->source->construct : NULL;
    while (construct && construct->kind == CONSTRUCT_SIMD)
        construct = construct->parent;
    if (construct && (construct->kind == CONSTRUCT_FOR || construct->kind == CONSTRUCT_TASKLOOP))
        return of_dealt_counter(construct, first, step);
    return datum_add(first, (struct datum){.loose = LOOSE_STEPS}, 1);
}

/* The operands of a phi or a select, from `first` on. A null pointer is never used as an address.
 */
static struct datum of_choice(struct scope scope, struct value *choice, int first)
{
    struct datum agreed = {0};
    bool found = false;
    for (int i = first; i < choice->operand_count; i++) {
        struct datum operand = evaluate(scope, choice->operands[i]);
        if (value_plain(choice->operands[i])->op == OP_UNDEFINED ||
            (choice->type->kind == TYPE_POINTER && datum_is_constant(operand)))
            continue;
        if (found && !datum_equal(agreed, operand))
            return of_operands(scope, choice, is_serial(scope) ? 0 : LOOSE_DIFFERS);
        agreed = operand;
        found = true;
    }
    return agreed;
}

static struct datum of_product(struct scope scope, struct value *value, struct datum a,
                               struct datum b)
{
    if (datum_is_constant(a) || datum_is_constant(b))
        return datum_add((struct datum){0}, datum_is_constant(a) ? b : a,
                         datum_is_constant(a) ? a.offset : b.offset);
    return of_operands(scope, value, 0);
}

static struct datum of_arithmetic(struct scope scope, struct value *value)
{
    struct datum a = evaluate(scope, value->operands[0]);
    struct datum b = value->operand_count > 1 ? evaluate(scope, value->operands[1]) : a;
    switch (value->op) {
    case OP_ASSIGN:
        return a;
    case OP_CONVERT:
        return value->type->kind == TYPE_BOOL || type_is_floating(value->operands[0]->type)
                   ? of_operands(scope, value, 0)
                   : a;
    case OP_ADD:
        return datum_add(a, b, 1);
    case OP_SUB:
        return datum_add(a, b, -1);
    case OP_NEG:
        return datum_add((struct datum){0}, a, -1);
    case OP_SHL:
        if (!datum_is_constant(b) || b.offset < 0 || b.offset > 30)
            return of_operands(scope, value, 0);
        return datum_add((struct datum){0}, a, 1 << b.offset);
    case OP_MUL:
        return of_product(scope, value, a, b);
    default:
        return of_operands(scope, value, 0);
    }
}

static struct datum of_step(struct scope scope, struct value *pointer)
{
    struct datum previous = evaluate(scope, pointer_previous(pointer));
    struct pointer_step step = pointer_step(pointer);
    struct datum added =
        step.index ? evaluate(scope, step.index) : (struct datum){.offset = step.fixed};
    if (step.size)
        added = of_product(scope, step.index, added, evaluate(scope, step.size));
    return datum_add(previous, added, 1);
}

static struct datum compute(struct scope scope, struct value *value)
{
    switch (value->op) {
    case OP_CONSTANT:
        return datum_add((struct datum){0}, (struct datum){.offset = value->number}, 1);
    case OP_ADDRESS:
        return of_variable(scope, value);
    case OP_FUNCTION:
        return from_origin(scope, value->function, 0,
                           (struct origin){.kind = ORIGIN_FUNCTION, .value = value});
    case OP_PARAMETER:
        return of_parameter(scope, value);
    case OP_PHI:
        return value->block->loop->parent && value->block->loop->header == value->block
                   ? of_counter(scope, value)
                   : of_choice(scope, value, 0);
    case OP_SELECT:
        return of_choice(scope, value, 1);
    case OP_LOAD:
        if (value->is_atomic || (value->is_volatile && scope.frame))
            return anything;
        return load_from(scope, evaluate(scope, value->operands[0]), value);
    case OP_CALL:
        return of_call(scope, value);
    default:
        if (value->type->kind == TYPE_POINTER && pointer_previous(value))
            return of_step(scope, value);
        return op_is_pure(value->op) && value->operand_count ? of_arithmetic(scope, value)
                                                             : anything;
    }
}

static struct datum evaluate(struct scope scope, struct value *value)
{
    struct sharing *sharing = scope.sharing;
    if (value->block && scope.frame &&
        !construct_within(value->block->construct, scope.frame->region))
        scope = creator_scope(sharing);
    if (value->block && scope.index && !loop_contains(scope.index, value->block))
        scope.index = NULL;

    const void *key[] = {scope.frame, scope.index, value};
    void **slot =
        map_at_bytes(sharing->memory.arena,
                     scope.frame ? &sharing->of_threads : &sharing->of_creator, key, sizeof key);
    struct datum *datum = *slot;
    if (!datum) {
        datum = *slot = arena_new(sharing->memory.arena, struct datum);
        *datum = anything;
        if (sharing->depth++ < MAX_DEPTH)
            *datum = compute(scope, value);
        sharing->depth--;
    }
    return *datum;
}

/* A call may set any scalar variable whose address it gets. */
static void note_call(struct scope scope, struct value *call, struct cell cell)
{
    const struct library_function *allocator = allocator_of(call);
    enum call_role role = call_role(call);
    for (int i = 0; i < call->operand_count; i++) {
        struct value *operand = value_unconverted(call->operands[i]);
        const struct type *type = operand->op == OP_ADDRESS ? operand->variable->type : NULL;
        if (i == 0 && allocator && *allocator->arguments == 'a') {
            cell.content = of_allocation(scope, call);
            cell.size = sizeof(void *);
        } else if (i == 0 && role_is_atomic(role) && role != ROLE_ATOMIC_LOAD) {
            cell.content = anything;
            cell.size = 1;
        } else if (type && type->kind < TYPE_VECTOR &&
                   !(call->function && call->function->system && *call->function->scope)) {
            cell.content = is_serial(scope) ? (struct datum){.loose = LOOSE_SHIFT} : anything;
            cell.size = type->size;
            if (type->kind == TYPE_POINTER && is_serial(scope))
                cell.content = from_origin(scope, call, i,
                                           (struct origin){.kind = ORIGIN_OTHER, .value = operand});
        } else {
            continue;
        }
        cell.address = evaluate(scope, operand);
        cell.by_threads = scope.frame && !cell.address.own;
        if (!cell.by_threads || role_is_atomic(role))
            memory_store(&scope.sharing->memory, cell);
    }
}

static void note_effect(struct scope scope, struct value *value, bool certain)
{
    struct cell cell = {.index = scope.index, .certain = certain};
    if (value->op == OP_LOAD && !scope.frame) {
        evaluate(scope, value); /* now, before later stores are noted */
    } else if (value->op == OP_CALL) {
        note_call(scope, value, cell);
    } else if (value->op == OP_STORE || value->op == OP_COPY) {
        cell.address = evaluate(scope, value->operands[0]);
        cell.content = evaluate(scope, value->operands[1]);
        cell.size = value->op == OP_STORE ? value->type->size : value->number;
        cell.by_threads = scope.frame && !cell.address.own;
        if (value->op == OP_COPY && !cell.by_threads)
            memory_copy(&scope.sharing->memory, cell.address, cell.content, cell.size);
        else
            memory_store(&scope.sharing->memory, cell);
    }
}

/* A counter whose address is passed to std::thread stays in memory. On entering its loop, what it
   holds becomes the thread's index. */
static void note_counters(struct scope scope)
{
    for_each_value (store, scope.index->blocks) {
        if (store->op != OP_STORE || store->block->loop != scope.index ||
            value_unconverted(store->operands[0])->op != OP_ADDRESS)
            continue;
        struct value *sum = value_unconverted(store->operands[1]);
        struct value *old = sum->operand_count ? value_unconverted(sum->operands[0]) : sum;
        if (old->op != OP_LOAD || !values_match(old->operands[0], store->operands[0]))
            continue;
        int64_t step = constant_step(sum, old);
        struct datum address = evaluate(scope, store->operands[0]);
        struct datum first = load_from(scope, address, old);
        memory_store(&scope.sharing->memory,
                     (struct cell){.address = address,
                                   .content = datum_add(
                                       first, step ? (struct datum){.stride = step} : differing, 1),
                                   .size = store->type->size,
                                   .index = scope.index,
                                   .certain = true});
    }
}

static void note_creator(struct sharing *sharing)
{
    const struct value *start = sharing->start->call;
    list_each (slot, sharing->start->creator->blocks) {
        struct block *block = *slot;
        struct loop *loop = block->loop;
        /* A loop around the start that is not its own runs one team after another. */
        bool serial =
            !loop->parent || (loop != sharing->start->loop && loop_contains(loop, start->block));
        struct scope scope = {sharing, NULL, serial ? NULL : loop};
        bool certain =
            block_dominates(block, start->block) || (!serial && loop_always_runs(loop, block) &&
                                                     block_dominates(loop->header, start->block));
        if (!serial && block == loop->header)
            note_counters(scope);
        list_each (value, block->values) {
            if (*value == start)
                return;
            note_effect(scope, *value, certain);
        }
    }
}

static struct sharing *sharing_of(struct thread_start *start)
{
    if (start->sharing)
        return start->sharing;
    struct sharing *sharing = start->sharing =
        arena_new(start->threads->check->arena, struct sharing);
    sharing->start = start;
    sharing->memory.arena = start->threads->check->arena;
    if (start->creator)
        note_creator(sharing);
    list_each (frame, start->frames)
        for_each_value (value, (*frame)->function->blocks)
            if (frame_runs(*frame, value->block))
                note_effect((struct scope){sharing, *frame, NULL}, value, false);
    sharing->of_threads = (struct map){0};
    return sharing;
}

struct datum datum_of(struct frame *frame, struct value *value)
{
    return evaluate((struct scope){sharing_of(frame->start), frame, NULL}, value);
}

struct datum datum_of_argument(struct thread_start *start, int position)
{
    return evaluate(creator_scope(sharing_of(start)), start->arguments.items[position]);
}

bool datum_is_written(struct thread_start *start, struct datum address, int64_t size)
{
    return memory_written_by_threads(&sharing_of(start)->memory, address, size);
}
