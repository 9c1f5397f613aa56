#include "analysis/legality/stack.h"

#include "analysis/legality/naming.h"
#include "analysis/library/library.h"
#include "analysis/source/loop_text.h"
#include "analysis/symbolic/range.h"

#include <inttypes.h>
#include <string.h>

/* In bytes: for all that has a fixed size, and for each array that has none. */
enum { FIXED_ROOM = 1 << 20, VARYING_ROOM = 256 << 10, GFORTRAN_STACK_LIMIT = 32 << 10 };

struct stack {
    struct parallel_loop *loop;
    struct map callees;
    int64_t bytes, largest;
    const char *largest_name;
};

static void add_fixed(struct stack *stack, const char *name, int64_t bytes)
{
    stack->bytes += bytes < FIXED_ROOM ? bytes : FIXED_ROOM + 1;
    if (bytes > stack->largest) {
        stack->largest = bytes;
        stack->largest_name = name ? name : "...";
    }
}

static struct obligation fits(struct stack *stack, const char *name)
{
    return obligation_of(stack->loop->nest, OBLIGATION_STACK, OPERANDS(operand_named(name)));
}

static void add_unknown(struct stack *stack, const char *name)
{
    obligation_add(stack->loop->unit->arena, &stack->loop->obligations, fits(stack, name));
}

static bool is_alloca(const struct value *value)
{
    return value->op == OP_CALL && (library_is(value->function, "alloca") ||
                                    library_is(value->function, "alloca_with_align"));
}

/* "m <= 32768", where the size grows with one variable. Without a team it is where it always was.
 */
static const char *guard_for(const struct parallel_loop *loop, const struct poly *size)
{
    const struct term *term = &size->terms[size->count - 1];
    int64_t rest = poly_constant_term(size);
    if (size->count != 1 + (rest != 0) || term_degree(term) != 1 || term->coefficient <= 0 ||
        term->coefficient > VARYING_ROOM - rest)
        return NULL;
    const char *name = name_poly(loop, poly_symbol(loop->unit->arena, term->factors[0]));
    return name && name_is_plain(name) ? arena_format(loop->unit->arena, "%s <= %" PRId64, name,
                                                      (VARYING_ROOM - rest) / term->coefficient)
                                       : NULL;
}

static void add_varying(struct stack *stack, struct value *call)
{
    struct nest *nest = stack->loop->nest;
    const char *name = call->name ? call->name : call->function->name;
    struct ranging ranging = {.nest = nest};
    const struct poly *size = range_limit(
        &ranging, poly_unclamped(nest, nest_poly_at(nest, call->operands[0], call->block)),
        call->block, true);
    int64_t bytes;
    if (!size || ranging.positive.count) {
        add_unknown(stack, name);
    } else if (poly_is_constant(size, &bytes)) {
        add_fixed(stack, name, bytes);
    } else {
        struct obligation obligation = fits(stack, name);
        obligation.condition = quantity_of(
            nest, poly_sub(nest->arena, poly_constant(nest->arena, VARYING_ROOM), size));
        obligation.guard = guard_for(stack->loop, size);
        obligation_add(nest->arena, &stack->loop->obligations, obligation);
        stack->bytes += VARYING_ROOM / 2;
    }
}

/* Frames that are never there at the same time are added up all the same. */
static void add_code(struct stack *stack, const struct loop *code, int depth)
{
    struct unit *unit = stack->loop->unit;
    bool is_own = code == stack->loop->nest->loop;
    list_each (at, code->function->locals)
        if (!(*at)->promoted && (!is_own || loop_declares(code, *at)))
            add_fixed(stack, (*at)->name, (*at)->type->size);
    for_each_value (value, code->blocks) {
        struct function *callee = value->op == OP_CALL ? value->function : NULL;
        if (is_alloca(value) && is_own)
            add_varying(stack, value);
        else if (is_alloca(value))
            add_unknown(stack, value->name ? value->name : callee->name);
        if (!callee || !callee->root || library_find(callee) || depth > DEEPEST_CALLS)
            continue;
        void **state = map_at(unit->arena, &stack->callees, (uintptr_t)callee);
        if (*state == stack)
            add_unknown(stack, callee->name);
        if (*state)
            continue;
        *state = stack;
        add_code(stack, callee->root, depth + 1);
        *map_at(unit->arena, &stack->callees, (uintptr_t)callee) = callee;
    }
}

bool stack_allows(struct parallel_loop *loop)
{
    for_each_value (value, loop->nest->loop->blocks)
        if (library_is(value->op == OP_CALL ? value->function : NULL, "alloca") && !value->inlined)
            return parallel_refuse(loop, PARALLEL_UNKNOWN,
                                   "the memory from 'alloca' at line %d would end with the loop",
                                   value->place.line);
    struct stack stack = {.loop = loop};
    list_each (scoped, loop->scoped)
        if (scoped->stack_bytes < 0)
            add_unknown(&stack, scoped->item);
        else
            add_fixed(&stack, scoped->item, scoped->stack_bytes);
    add_code(&stack, loop->nest->loop, 0);
    if (stack.bytes > FIXED_ROOM)
        add_unknown(&stack, stack.largest_name ? stack.largest_name : "...");
    return true;
}

bool stack_takes_with_openmp(struct unit *unit, const struct variable *variable)
{
    const struct function *host = variable->host;
    return unit->language == LANGUAGE_FORTRAN && !unit->openmp && host && !variable->initialized &&
           variable->storage == STORAGE_STATIC && !variable->artificial &&
           variable->type->size > GFORTRAN_STACK_LIMIT && host->symbol &&
           strcmp(host->symbol, "MAIN__") != 0 && host->place.file &&
           !lines_use_name(unit, host->place.file, host->place.line, host->last_line, "save");
}

static const struct variable *largest_moved(struct unit *unit)
{
    const struct variable *largest = NULL;
    if (unit->language != LANGUAGE_FORTRAN || unit->openmp)
        return NULL;
    list_each (function, unit->functions)
        for_each_value (value, (*function)->blocks)
            for (int i = 0; i < value->operand_count; i++) {
                const struct value *operand = value->operands[i];
                if (operand->op == OP_ADDRESS &&
                    operand->variable->type->size > (largest ? largest->type->size : FIXED_ROOM) &&
                    stack_takes_with_openmp(unit, operand->variable))
                    largest = operand->variable;
            }
    return largest;
}

void stack_note_openmp_flag(struct unit *unit, struct finding *finding)
{
    const struct variable *array = largest_moved(unit);
    if (array)
        finding_note(unit->arena, finding, array->place,
                     "-fopenmp implies -frecursive, which moves '%s' (%.1f MB) to the stack, where "
                     "it may overflow: make it allocatable, or give it 'save' if only one thread "
                     "at a time calls '%s'",
                     array->name, (double)array->type->size / 1e6, array->host->title);
}
