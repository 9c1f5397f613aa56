/* Every thread updates one atomic object in every iteration, and none looks at the result. An
   update whose result is used hands out tickets or work, and has to be shared. A count of
   references cannot be gathered either, but the references are seldom needed. */
#include "analysis/library/thread_calls.h"
#include "rules/share/site.h"
#include "rules/share/slots.h"

#include <string.h>

enum { LOST = 100, MAX_TABLE_BYTES = 2048 };

static const struct share_rule atomic;

static bool is_used(const struct value *value, int depth)
{
    list_each (user, value->users)
        if (!op_is_pure((*user)->op) || depth > 4 || is_used(*user, depth + 1))
            return true;
    return false;
}

/* The operator of an `omp atomic` update whose result is not captured; or null. */
static const char *directive_operator(struct value *store)
{
    static const char *const signs[] = {
        [OP_ADD] = "+",   [OP_SUB] = "+", [OP_MUL] = "*", [OP_MIN] = "min",
        [OP_MAX] = "max", [OP_AND] = "&", [OP_OR] = "|",  [OP_XOR] = "^"};
    struct value *load = NULL, *result = value_plain(store->operands[1]);
    list_each (value, store->block->values) {
        if ((*value)->op == OP_LOAD && (*value)->is_atomic)
            load = *value;
        else if (((*value)->op == OP_STORE && *value != store) || (*value)->op == OP_ASSIGN)
            return NULL;
    }
    if (!load || load->users.count != 1 || store->operands[1]->users.count != 1)
        return NULL;
    while (result->op == OP_CONVERT)
        result = value_plain(result->operands[0]);
    return (int)result->op < COUNT_OF(signs) ? signs[result->op] : NULL;
}

/* Floating-point numbers are added by compare-and-swap. */
static bool adds_by_exchange(struct value *call)
{
    const struct loop *loop = call->block->loop;
    if (loop_retried_exchange(loop) != call || loop->exits.count != 1)
        return false;
    for_each_value (value, loop->blocks)
        if ((value->op == OP_ADD || value->op == OP_SUB) && type_is_floating(value->type))
            return true;
    return false;
}

static const char *operator_of(struct value *value)
{
    if (value->op == OP_STORE)
        return value->is_atomic && construct_find(value->block->construct, CONSTRUCT_ATOMIC)
                   ? directive_operator(value)
                   : NULL;
    enum call_role role = call_role(value);
    if (role == ROLE_ATOMIC_COMPARE)
        return adds_by_exchange(value) ? "+" : NULL;
    if (role != ROLE_ATOMIC_UPDATE || is_used(value, 0))
        return NULL;
    const char *name = value->function->name;
    return strstr(name, "add") || strstr(name, "sub") ? "+"
           : strstr(name, "xor")                      ? "^"
           : strstr(name, "_or")                      ? "|"
                                                      : "&";
}

/* A count that goes up and down again, as of references or of busy threads, or that the loop reads,
   cannot wait until the loop has ended. */
static bool is_watched(const struct site *site)
{
    struct value *update = site->value;
    const struct loop *loop = site_loop(site) ? site_loop(site) : site->frame->function->root;
    if (call_role(update) != ROLE_ATOMIC_UPDATE)
        return false;
    for_each_value (other, loop->blocks)
        if (role_is_atomic(call_role(other)) &&
            (other->function != update->function || is_used(other, 0)) &&
            values_match(other->operands[0], update->operands[0]))
            return true;
    return false;
}

static bool adds_one(struct value *call)
{
    int64_t number;
    return call_role(call) == ROLE_ATOMIC_UPDATE && call->operand_count > 1 &&
           strstr(call->function->name, "add") && value_is_constant(call->operands[1], &number) &&
           number == 1;
}

static bool is_shared_ptr_count(struct value *update)
{
    struct value *address = value_unconverted(update->operands[0]);
    return address->op == OP_FIELD && address->name && strcmp(address->name, "_M_use_count") == 0;
}

/* It rises by one, and the same iteration lowers it and looks at what is left. */
static bool counts_references(const struct site *site)
{
    struct value *update = site->value;
    const struct loop *loop = site_loop(site) ? site_loop(site) : site->frame->function->root;
    if (!adds_one(update) || is_shared_ptr_count(update))
        return adds_one(update);
    for_each_value (other, loop->blocks)
        if (call_role(other) == ROLE_ATOMIC_UPDATE && !adds_one(other) && is_used(other, 0) &&
            values_match(other->operands[0], update->operands[0]))
            return true;
    return false;
}

/* A few lines of counters, picked by the data, collide nearly as often as one. */
static bool is_small_table(struct datum target)
{
    return target.origin && !target.own && !target.stride && target.loose == LOOSE_JUMPS &&
           target.origin->size > 0 && target.origin->size <= MAX_TABLE_BYTES;
}

static bool is_identifier(const char *text)
{
    return !strpbrk(text, "[(.*-%");
}

/* Where the call into the library's headers began, before the library's own tests. */
static struct block *block_of_users_call(const struct value *value)
{
    struct block *block = value->block;
    while (block->dominator && block_terminator(block->dominator) &&
           value_is_from_library(block_terminator(block->dominator)))
        block = block->dominator;
    return block;
}

/* Outside the hot loop's own text, the reference is dropped by the end of its function. */
static void extend_to_release(struct site *site)
{
    const struct function *holder = site_loop(site) ? NULL : site->frame->function;
    for (const struct inlining *step = site->value->inlined; step; step = step->inner)
        holder = step->callee->system || step->callee->artificial ? holder : step->callee;
    if (holder && holder->place.file == site->place.file && holder->last_line > site->place.line)
        detail_add(site->check->arena, &site->details, "last_line", "%d", holder->last_line);
}

static bool match(struct site *site)
{
    struct unit *unit = site->check->unit;
    const char *sign = operator_of(site->value);
    if (!sign)
        return false;
    site->target = datum_of(site->frame, site->value->operands[0]);
    bool table = is_small_table(site->target);
    bool is_librarys = is_shared_ptr_count(site->value);
    site->block = is_librarys ? block_of_users_call(site->value) : NULL;
    if (!(table || datum_is_fixed(site->target)) || !site_is_hot(site, &atomic, CHANCE_SOMETIMES))
        return false;
    if (!table && counts_references(site) && site->pace.chance >= CHANCE_OFTEN) {
        extend_to_release(site);
        site_detail(site, "references", is_librarys ? "shared_ptr" : "own");
        site_detail(site, "target",
                    is_librarys ? "std::shared_ptr" : spell_shared(unit, site->value->operands[0]));
        return true;
    }
    if (is_librarys || is_watched(site))
        return false;
    const char *name = table ? origin_name(unit, site->target.origin)
                             : spell_shared(unit, site->value->operands[0]);
    site_detail(site, "target", name);
    site_detail(site, "table", table ? "1" : NULL);
    if (site->value->op == OP_STORE && site->frame->region && !site->value->inlined &&
        is_identifier(name) && site->frame->start->kind == START_OMP_PARALLEL &&
        (!table || site->target.origin->kind == ORIGIN_VARIABLE) &&
        (unit->language != LANGUAGE_FORTRAN || !strpbrk(sign, "&|^")))
        detail_add(site->check->arena, &site->details, "clause", "reduction(%s:%s)", sign, name);
    return true;
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *target = detail_get(&finding->details, "target"),
               *clause = detail_get(&finding->details, "clause");
    bool table = detail_get(&finding->details, "table");
    if (!target)
        return false;
    finding->speedup = contention_speedup(finding, LOST);
    if (detail_get(&finding->details, "references")) {
        finding->message = arena_format(
            arena,
            "every thread takes and drops a reference to one object in its hot loop, so the "
            "threads take turns at the count%s '%s'",
            strcmp(detail_get(&finding->details, "references"), "own") == 0 ? "" : " of a", target);
        finding_note(arena, finding, finding->place,
                     "hold one reference around the loop, and inside it pass a plain pointer");
        return true;
    }
    finding->message = arena_format(
        arena,
        "every thread updates %s'%s' atomically in its hot loop, so the threads take turns at %s",
        table ? "the small table " : "", target, table ? "a few cache lines" : "one cache line");
    if (clause)
        finding_note(arena, finding, finding->place,
                     "drop the atomic directive, and add '%s' to the parallel directive", clause);
    else
        finding_note(
            arena, finding, finding->place,
            "accumulate in a local %s, and update '%s' once after the loop, or once for each batch",
            table ? "copy" : "variable", target);
    return true;
}

static const struct share_rule atomic = {"share-atomic", 400, match, NULL, word};

SHARE_RULE(rule_share_atomic, atomic, "share-atomic",
           "every thread updates one atomic object in its hot loop");
