#include "analysis/legality/thread_state.h"

#include "analysis/legality/state_reach.h"
#include "analysis/library/thread_calls.h"

#include <string.h>
#include <sys/resource.h>
#include <sys/syscall.h>

enum {
    /* Any team clashes with these. */
    TEAM_CLASHES = USE_FORKS | USE_JUMPS | USE_MASKS_SIGNALS | USE_LIMITS | USE_CANCELS,
    FLOATING_CLASHES = USE_READS_FLAGS | USE_SETS_MODES | USE_SETS_TRAPS,
    /* A new thread gets these from the one that starts it, and a child has no team to miss. */
    INHERITED = USE_SETS_CTYPE | USE_SETS_MODES | USE_SETS_TRAPS | USE_MASKS_SIGNALS | USE_FORKS,
    NOTED = TEAM_CLASHES | FLOATING_CLASHES | USE_READS_ERRNO | USE_SETS_LOCALE | USE_SETS_CTYPE |
            USE_HANDLES_SIGNALS,
    DEEPEST_USE = 8,
    AMPLE_STACK = 2 << 20,
    LARGEST_THREAD_VARIABLE = 512 << 10
};

static bool is_floating(const struct type *type)
{
    return type && (type_is_floating(type) || type->kind == TYPE_VECTOR);
}

static bool rounds_or_signals(const struct value *value)
{
    if (value->op != OP_CALL &&
        (!op_is_pure(value->op) || value->op == OP_ASSIGN || value->op == OP_NEG ||
         value->op == OP_ABS || value->op == OP_SELECT))
        return false;
    bool floating = is_floating(value->type);
    for (int i = 0; i < value->operand_count; i++)
        floating |= is_floating(value->operands[i]->type);
    return floating;
}

static void *new_map(struct unit_check *check)
{
    return arena_new(check->arena, struct map);
}

static unsigned clashes_of_blocks(struct unit_check *check, const block_list *blocks, int depth);

static unsigned clashes_of_call(struct unit_check *check, const struct value *call, int depth)
{
    const unsigned any = FLOATING_CLASHES | USE_READS_ERRNO | USE_SETS_LOCALE | USE_SETS_CTYPE;
    const struct function *callee = call->function;
    const struct library_function *row = library_row(callee);
    if (row && (row->kind != LIBRARY_OTHER || !callee->blocks.count))
        return (row->state & USE_SETS_ERRNO ? USE_READS_ERRNO : 0) |
               (row->state & USE_READS_LOCALE ? USE_SETS_LOCALE : 0) |
               (row->state & USE_READS_CTYPE ? USE_SETS_CTYPE : 0) |
               (strpbrk(row->arguments, "Dc") ? FLOATING_CLASHES : 0);
    if (!callee || !callee->blocks.count || depth > DEEPEST_CALLS)
        return callee && callee->is_const ? FLOATING_CLASHES : any;
    struct map *known = check_shared(check, new_map);
    unsigned *clashes = map_get(known, (uintptr_t)callee);
    if (!clashes) {
        clashes = *map_at(check->arena, known, (uintptr_t)callee) =
            arena_new(check->arena, unsigned);
        *clashes = any; /* for a call of itself */
        *clashes = clashes_of_blocks(check, &callee->blocks, depth + 1);
    }
    return *clashes;
}

static unsigned clashes_of_blocks(struct unit_check *check, const block_list *blocks, int depth)
{
    unsigned clashes = 0;
    for_each_value (value, *blocks) {
        clashes |= rounds_or_signals(value) ? FLOATING_CLASHES : 0;
        clashes |= value->op == OP_CALL ? clashes_of_call(check, value, depth) : 0;
        for (int i = 0; i < value->operand_count; i++)
            if (value->operands[i]->op == OP_ADDRESS &&
                value->operands[i]->variable->storage == STORAGE_THREAD)
                clashes |= USE_THREAD_DATA;
    }
    return clashes;
}

int thread_state_clashes(struct unit_check *check, const struct loop *loop)
{
    return (int)(TEAM_CLASHES | clashes_of_blocks(check, &loop->blocks, 0));
}

/* Missing a use is worse than seeing one too many, so here a declaration of the user's counts. */
static unsigned uses_of_function(const struct function *function)
{
    const struct library_function *row = library_row(function);
    if (!row && function && !function->blocks.count && !function->too_large && function->symbol)
        row = library_named("", function->symbol);
    return row ? row->state & NOTED : 0;
}

static unsigned uses_of_assembly(const char *text)
{
    static const struct {
        const char *word;
        unsigned uses;
    } words[] = {{"ldmxcsr", USE_SETS_MODES},  {"fldcw", USE_SETS_MODES},
                 {"fldenv", USE_SETS_MODES},   {"fpcr", USE_SETS_MODES},
                 {"stmxcsr", USE_READS_FLAGS}, {"stsw", USE_READS_FLAGS},
                 {"fpsr", USE_READS_FLAGS}};
    unsigned uses = 0;
    for (int i = 0; text && i < COUNT_OF(words); i++)
        uses |= strcasestr(text, words[i].word) ? words[i].uses : 0;
    return uses;
}

/* glibc's printf shows errno for %m. */
static bool formats_errno(const struct value *call)
{
    for (int i = 0; library_has(call->function, TRAIT_FORMATS) && i < call->operand_count; i++) {
        const struct value *text = call->operands[i];
        while (op_is_pure(text->op) && text->operand_count)
            text = text->operands[0];
        if (text->op == OP_ADDRESS && text->variable->text && strstr(text->variable->text, "%m"))
            return true;
    }
    return false;
}

/* A system call that ends only the calling thread, which the workers would outlive; or that forks.
 */
static bool needs_one_thread(const struct value *call)
{
    int64_t number;
    return library_is(call->function, "syscall") && call->operand_count &&
           value_is_constant(call->operands[0], &number) &&
           (number == SYS_exit || number == SYS_clone || number == SYS_fork);
}

/* The thread that starts a team holds its private copies beside the originals. */
static bool makes_small_stack(const struct value *call)
{
    int64_t bytes;
    if (library_is(call->function, "makecontext"))
        return true;
    return (library_is(call->function, "pthread_attr_setstacksize") ||
            library_is(call->function, "pthread_attr_setstack")) &&
           !(call->operand_count &&
             value_is_constant(call->operands[call->operand_count - 1], &bytes) &&
             bytes >= AMPLE_STACK);
}

/* A register that is read only to be written back, with some bits changed, shows no flag. */
static bool only_sets_modes(const struct value *value, int depth)
{
    list_each (user, value->users)
        if ((*user)->op == OP_CALL ? !(uses_of_function((*user)->function) & USE_SETS_MODES)
                                   : !op_is_pure((*user)->op) || depth == DEEPEST_USE ||
                                         !only_sets_modes(*user, depth + 1))
            return false;
    return depth > 0 || value->users.count > 0;
}

static bool limits_threads(const struct value *call)
{
    int index = library_is(call->function, "setrlimit") || library_is(call->function, "setrlimit64")
                    ? 0
                    : call->operand_count;
    int64_t resource;
    return index >= call->operand_count || !value_is_constant(call->operands[index], &resource) ||
           resource == RLIMIT_AS || resource == RLIMIT_DATA || resource == RLIMIT_NPROC ||
           resource == RLIMIT_CPU;
}

/* Leaves out the uses that cannot tell whether some loop ran on a team. */
static unsigned telling_uses(struct unit_check *check, struct value *call, unsigned uses)
{
    if (uses & USE_READS_ERRNO && !errno_may_be_from_a_loop(check, call))
        uses &= ~(unsigned)USE_READS_ERRNO;
    if (uses & USE_READS_FLAGS && library_is(call->function, "ia32_stmxcsr") &&
        only_sets_modes(call, 0))
        uses &= ~(unsigned)USE_READS_FLAGS;
    if (uses & USE_FORKS && child_runs_no_loop(call))
        uses &= ~(unsigned)USE_FORKS;
    if (uses & USE_LIMITS && !limits_threads(call))
        uses &= ~(unsigned)USE_LIMITS;
    if (uses & INHERITED && !(uses & USE_SETS_LOCALE) && comes_before_any_loop(check, call))
        uses &= ~(unsigned)INHERITED;
    return uses;
}

struct survey {
    struct unit_check *check;
    struct map seen;
    LIST(struct function *) functions;
};

static void reach(struct survey *survey, struct function *function)
{
    void **seen = map_at(survey->check->arena, &survey->seen, (uintptr_t)function);
    if (!*seen && !library_find(function))
        list_push(survey->check->arena, survey->functions, function);
    *seen = function;
}

static void note_value(struct survey *survey, const struct function *host, struct value *value)
{
    struct unit_check *check = survey->check;
    state_notes *notes = &check->record->state;
    unsigned uses = value->op == OP_ASM ? uses_of_assembly(value->name) : 0;
    if (value->op == OP_CALL && value->function) {
        reach(survey, value->function);
        uses = uses_of_function(value->function) | (formats_errno(value) ? USE_READS_ERRNO : 0) |
               (needs_one_thread(value) || makes_small_stack(value) ? USE_LIMITS : 0);
    }
    /* A library's own code reads errno only after its own calls. */
    if (host->system || (value->inlined && value_is_from_library(value)))
        uses &= ~(unsigned)USE_READS_ERRNO;
    uses &= ~state_notes_uses(notes);
    if (uses && host->state == BODY_READY && !host->irregular && !host->too_large)
        uses = telling_uses(check, value, uses);
    for (int i = 0; i < value->operand_count; i++)
        if (value->operands[i]->op == OP_FUNCTION)
            uses |= uses_of_function(value->operands[i]->function);
    state_notes_add(check->arena, notes, uses, value->place);
}

void thread_state_note(struct unit_check *check)
{
    struct survey survey = {.check = check};
    check->record->notes_state = true;
    /* glibc takes each thread's copy of them out of its stack. */
    list_each (variable, check->unit->thread_variables)
        if ((*variable)->type->size > LARGEST_THREAD_VARIABLE)
            state_notes_add(check->arena, &check->record->state, USE_LIMITS, (*variable)->place);
    list_each (function, check->unit->functions)
        if (!(*function)->system || (*function)->address_taken)
            reach(&survey, *function);
    for (int i = 0; i < survey.functions.count; i++) {
        const struct function *function = survey.functions.items[i];
        for_each_value (value, function->blocks)
            note_value(&survey, function, value);
        list_each (call, function->dropped_calls)
            note_value(&survey, function, *call);
    }
    list_each (source, check->loops) {
        struct loop_entry *entry = &(*source)->entry;
        if (entry->parallel != PARALLEL_YES && entry->parallel != PARALLEL_ASSUMING &&
            !entry->suppositions.count)
            continue;
        entry->clashes = thread_state_clashes(check, (*source)->loop);
        state_notes_add(check->arena, &check->record->state, entry->clashes & USE_THREAD_DATA,
                        entry->place);
    }
}
