/* Variables that live in SSA values. One that the loop assigns but does not carry is private;
   scalars.h tells what the carried ones do. */
#include "analysis/legality/scoping.h"

#include "analysis/dependence/scalars.h"
#include "analysis/legality/counting.h"
#include "analysis/legality/form.h"
#include "analysis/legality/naming.h"
#include "analysis/legality/reduction.h"
#include "analysis/legality/stack.h"
#include "analysis/source/loop_text.h"
#include "analysis/symbolic/spelling.h"

#include <string.h>

/* What the loop does with one variable that is declared outside it. */
struct usage {
    struct variable *variable;
    value_list assignments;
    LIST(const struct scalar *) carried; /* several for the members of an aggregate */
    bool live_after;
};
typedef LIST(struct usage *) usage_list;

enum scope scoping_last_value(const struct parallel_loop *loop)
{
    int64_t span;
    bool runs = poly_is_constant(nest_bound(loop->nest, loop->nest->loop)->span, &span) && span > 0;
    return runs ? SCOPE_LASTPRIVATE : SCOPE_FIRST_AND_LAST;
}

void scoping_by_hand(struct parallel_loop *loop, struct scoped scoped)
{
    scoped.by_hand = true;
    list_push(loop->unit->arena, loop->scoped, scoped);
    oblige(loop->nest, &loop->obligations, OBLIGATION_OWN_COPY,
           OPERANDS(operand_named(scoped.item)));
}

void scoping_needs_local(struct parallel_loop *loop, const char *member)
{
    parallel_needs_rewrite(
        loop, "keep '%s' in a local variable during the loop, and name that in the clause", member);
}

static const char *scalar_name(struct unit *unit, const struct scalar *scalar)
{
    return spell_value(unit, scalar->phi);
}

bool scoping_allows_scalars(struct parallel_loop *loop)
{
    static const char *const reasons[] = {
        [SCALAR_RUNNING] = "each iteration uses the running value of",
        [SCALAR_WRAP_AROUND] = "an iteration can read what an earlier one left in",
        [SCALAR_RECURRENCE] = "each iteration needs the one before for",
    };
    list_each (scalar, nest_scalars(loop->nest)->list) {
        if (!reasons[scalar->kind])
            continue;
        parallel_refuse(loop, PARALLEL_NO, "%s '%s'", reasons[scalar->kind],
                        scalar_name(loop->unit, scalar));
        if (!loop->obstacles)
            return false;
    }
    return true;
}

/* A way out on an error is still part of the iteration. */
static bool is_on_way_out(const struct loop *loop, const struct block *block)
{
    list_each (exit, loop->exits)
        if (exit->aborts && block_dominates(exit->to, block))
            return true;
    return false;
}

static bool used_after(const struct loop *loop, const struct value *value)
{
    list_each (user, value->users)
        if (!loop_defines(loop, *user) && !is_on_way_out(loop, (*user)->block))
            return true;
    return false;
}

static struct usage *usage_of(struct arena *arena, usage_list *usages, struct variable *variable)
{
    list_each (usage, *usages)
        if ((*usage)->variable == variable)
            return *usage;
    struct usage *usage = arena_new(arena, struct usage);
    usage->variable = variable;
    list_push(arena, *usages, usage);
    return usage;
}

/* The variable of a range-based for is born anew in each iteration, though GCC declares it once. */
static bool is_declared_in_header(const struct source_loop *loop, const struct variable *variable)
{
    struct place at = variable->place;
    return at.file && strcmp(at.file, loop->place.file) == 0 && at.line <= loop->last_line &&
           (at.line > loop->place.line ||
            (at.line == loop->place.line && at.column > loop->place.column));
}

static usage_list collect_usages(struct nest *nest)
{
    usage_list usages = {0};
    for_each_value (value, nest->loop->blocks) {
        if ((value->op != OP_ASSIGN && value->op != OP_PHI) || !value->variable ||
            loop_declares(nest->loop, value->variable))
            continue;
        struct usage *usage = usage_of(nest->arena, &usages, value->variable);
        usage->live_after |= used_after(nest->loop, value);
        if (value->op == OP_ASSIGN)
            list_push(nest->arena, usage->assignments, value);
    }
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->phi->variable) {
            struct usage *usage = usage_of(nest->arena, &usages, scalar->phi->variable);
            list_push(nest->arena, usage->carried, scalar);
        }
    return usages;
}

static bool is_aggregate(const struct variable *variable)
{
    return variable->type->kind == TYPE_RECORD || variable->type->kind == TYPE_ARRAY;
}

static bool is_induction(const struct usage *usage)
{
    return usage->carried.count == 1 && usage->carried.items[0]->kind == SCALAR_INDUCTION;
}

static bool is_tested(struct nest *nest, const struct usage *usage)
{
    return is_induction(usage) &&
           value_depends_on(nest, nest_bound(nest, nest->loop)->test, usage->carried.items[0]->phi);
}

static struct usage *find_counter(struct nest *nest, const usage_list *usages, const char *name)
{
    list_each (usage, *usages)
        if (name && (*usage)->variable->name && strcmp((*usage)->variable->name, name) == 0 &&
            is_induction(*usage))
            return *usage;
    list_each (usage, *usages)
        if (is_tested(nest, *usage))
            return *usage;
    return NULL;
}

/* A clause rebinds only the name. A pointer, a reference or a closure that was made before the loop
   would go on reaching the shared variable. */
static bool is_reached_by_name(const struct parallel_loop *loop, const struct usage *usage)
{
    const struct variable *variable = usage->variable;
    list_each (place, variable->callee_uses)
        if (variable->captured && place->line >= loop->source->place.line &&
            place->line <= loop->source->last_line)
            return false;
    if (!variable->address_taken)
        return true;
    list_each (assignment, usage->assignments) {
        struct place place = value_outer_place(*assignment);
        if (!place.file ||
            !lines_use_name(loop->unit, place.file, place.line, place.line, variable->name))
            return false;
    }
    return !name_has_older_pointer(loop, variable);
}

static void add(struct parallel_loop *loop, enum scope scope, const char *item, const char *word)
{
    list_push(loop->unit->arena, loop->scoped,
              (struct scoped){.scope = scope, .item = item, .word = word});
}

/* The place of an extreme, or whatever else is set together with it. */
static bool scope_follower(struct parallel_loop *loop, const struct scalar *scalar)
{
    const char *name = scalar_name(loop->unit, scalar);
    const char *extreme = scalar_name(loop->unit, scalar->follows);
    parallel_needs_rewrite(
        loop,
        "keep '%s' and '%s' together in a record, and declare a reduction for it "
        "that takes the better pair, and of equal ones that which the serial "
        "loop would keep",
        extreme, name);
    list_push(loop->unit->arena, loop->scoped,
              (struct scoped){SCOPE_REDUCTION, name, .by_hand = true});
    oblige(loop->nest, &loop->obligations, OBLIGATION_PAIRED,
           OPERANDS(operand_named(extreme), operand_named(name)));
    return true;
}

static bool has_follower(struct nest *nest, const struct scalar *extreme)
{
    list_each (scalar, nest_scalars(nest)->list)
        if (scalar->follows == extreme)
            return true;
    return false;
}

static bool scope_reduction(struct parallel_loop *loop, const struct scalar *scalar,
                            const char *name)
{
    const struct type *type = scalar->phi->type;
    const char *word = reduction_operator(loop->unit, scalar->op, scalar->logical, type);
    if (!word)
        return parallel_refuse(loop, PARALLEL_NO, "OpenMP has no reduction for the update of '%s'",
                               name);
    add(loop, SCOPE_REDUCTION, name, word);
    list_last(loop->scoped).by_hand = has_follower(loop->nest, scalar);
    reduction_check_scalar(loop, scalar);
    return true;
}

static bool scope_induction(struct parallel_loop *loop, const struct scalar *scalar,
                            const char *name)
{
    const struct type *type = scalar->phi->type;
    const struct poly *step = scalar->step;
    if (type->kind == TYPE_POINTER)
        step = type->target->size ? poly_divide_exactly(loop->unit->arena, step, type->target->size)
                                  : NULL;
    const char *text = name_poly(loop, step);
    if (!text)
        return parallel_refuse(loop, PARALLEL_UNKNOWN,
                               "'%s' moves by a step that has no name above the loop", name);
    add(loop, SCOPE_LINEAR, name, text);
    /* The clause reads its step, through whatever pointer, even if no iteration would. */
    if ((strstr(text, "->") || *text == '*') && !counting_surely_runs(loop))
        oblige(loop->nest, &loop->obligations, OBLIGATION_EXISTS, OPERANDS(operand_named(text)));
    return true;
}

/* Clauses take whole variables, so members that the loop carries must be moved out first. */
static bool scope_members(struct parallel_loop *loop, const struct usage *usage)
{
    const char *name = usage->variable->name;
    int last_values = 0;
    list_each (at, usage->carried) {
        const struct scalar *scalar = *at;
        const char *member = scalar_name(loop->unit, scalar);
        if (scalar->follows && scope_follower(loop, scalar))
            continue;
        if (scalar->kind == SCALAR_LAST_VALUE && scalar->conditional)
            return parallel_refuse(loop, PARALLEL_NO, "only some iterations set '%s'", member);
        last_values += scalar->kind == SCALAR_LAST_VALUE;
        if (scalar->kind == SCALAR_LAST_VALUE)
            continue;
        if (scalar->kind == SCALAR_REDUCTION ? !scope_reduction(loop, scalar, member)
                                             : !scope_induction(loop, scalar, member))
            return false;
        scoping_needs_local(loop, member);
    }
    if (usage->carried.count > 0 && last_values == 0)
        return true;
    const struct type *type = usage->variable->type;
    if (!type->copies_deeply && type->size <= LARGEST_COPY) {
        add(loop, usage->live_after ? SCOPE_FIRST_AND_LAST : SCOPE_FIRSTPRIVATE, name, NULL);
        list_last(loop->scoped).stack_bytes = type->size;
        return true;
    }
    list_each (assignment, usage->assignments) {
        const char *member = spell_value(loop->unit, *assignment);
        parallel_needs_rewrite(loop, "use a variable of the loop's own in place of '%s'%s", member,
                               usage->live_after ? ", and store its last value afterwards" : "");
        scoping_by_hand(loop, (struct scoped){SCOPE_PRIVATE, .item = member});
    }
    return true;
}

static bool scope_variable(struct parallel_loop *loop, const struct usage *usage)
{
    if (is_aggregate(usage->variable))
        return scope_members(loop, usage);
    const char *name = usage->variable->name;
    const struct scalar *scalar = usage->carried.count ? usage->carried.items[0] : NULL;
    if (scalar && scalar->follows)
        return scope_follower(loop, scalar);
    if (scalar && scalar->kind == SCALAR_REDUCTION)
        return scope_reduction(loop, scalar, name);
    if (scalar && scalar->kind == SCALAR_INDUCTION)
        return scope_induction(loop, scalar, name);
    if (!scalar || !scalar->conditional) {
        struct value *before = scalar ? loop_initial_value(loop->nest->loop, scalar->phi) : NULL;
        bool is_set = scalar && (!before || before->op != OP_UNDEFINED);
        add(loop,
            is_set                        ? scoping_last_value(loop)
            : scalar || usage->live_after ? SCOPE_LASTPRIVATE
                                          : SCOPE_PRIVATE,
            name, NULL);
        return true;
    }
    /* The conditional form sees only plain assignments in the loop's own text. GCC even misses one
       that takes the result of a call. */
    list_each (assignment, usage->assignments)
        if ((*assignment)->inlined || (*assignment)->sets_result ||
            usage->variable->address_taken ||
            (*assignment)->block->construct != loop->nest->loop->header->construct)
            return parallel_refuse(loop, PARALLEL_NO, "only some iterations set '%s'", name);
    add(loop, SCOPE_LAST_ASSIGNED, name, NULL);
    return true;
}

bool scope_scalars(struct parallel_loop *loop)
{
    struct nest *nest = loop->nest;
    struct loop_header header = loop_text_header(loop->unit, loop->source);
    usage_list usages = collect_usages(nest);
    struct usage *counter = find_counter(nest, &usages, header.counter);
    const char *earlier = loop->rewrite;
    loop->rewrite = NULL;
    form_check_counter(loop, counter ? counter->carried.items[0] : NULL);
    if (counter && !loop->rewrite)
        counting_check(loop, counter->carried.items[0]);
    loop->rewrite = earlier ? earlier : loop->rewrite;
    list_each (at, usages) {
        const struct usage *usage = *at;
        const struct variable *variable = usage->variable;
        if (!variable->name || variable->artificial) {
            if (usage->carried.count > 0 && !is_induction(usage))
                return parallel_refuse(loop, PARALLEL_UNKNOWN, "it carries a value with no name");
        } else if (usage->carried.count == 0 && loop->unit->language != LANGUAGE_FORTRAN &&
                   is_declared_in_header(loop->source, variable)) {
            continue;
        } else if (!is_reached_by_name(loop, usage)) {
            return parallel_refuse(
                loop, PARALLEL_NO, "iterations share '%s' through %s", variable->name,
                variable->captured ? "an internal procedure" : "a pointer or a reference");
        } else if (usage == counter) {
            loop->counter = usage->variable;
            if (usage->live_after) {
                add(loop, SCOPE_LASTPRIVATE, variable->name, NULL);
                counting_oblige_to_run(loop, variable->name);
            }
        } else if (!scope_variable(loop, usage)) {
            return false;
        }
    }
    form_check_clauses(loop);
    return true;
}
