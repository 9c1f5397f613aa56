/* A carried variable is judged by its chain: the values on the way from the header's phi to the
   value for the next iteration. A reduction's chain has only merges and one kind of operation, and
   nothing else in the loop reads it, but for the comparison of a minimum or maximum. */
#include "analysis/dependence/scalars.h"

#include "analysis/library/library.h"

#include <fnmatch.h>
#include <string.h>
#include <strings.h>

enum { TAINTED = 1, ON_CHAIN = 2, GUARD = 4 };

struct chain {
    struct nest *nest;
    struct arena *scratch;
    struct value *phi;
    struct map marks;
    struct map deciders; /* the branch behind each merge of && or || */
    value_list values, guards;
    struct scalar *scalar;
    bool mixed;    /* more than one kind of operation, or one that is no reduction */
    bool replaced; /* on some path it gets a value that does not come from its own */
};

static bool has_mark(const struct chain *chain, const struct value *value, uintptr_t mark)
{
    return value->block && ((uintptr_t)map_get(&chain->marks, value->id) & mark);
}

static bool add_mark(struct chain *chain, const struct value *value, uintptr_t mark)
{
    void **marks = map_at(chain->scratch, &chain->marks, value->id);
    bool is_new = !((uintptr_t)*marks & mark);
    *marks = (void *)((uintptr_t)*marks | mark);
    return is_new;
}

static bool heads(const struct loop *loop, const struct value *value)
{
    return value->op == OP_PHI && value->block == loop->header;
}

static bool has_effect(const struct value *value)
{
    const struct library_function *known =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return value->op > OP_LOAD && !(known && known->kind == LIBRARY_MATH);
}

static bool only_computes_between(const struct block *fork, const struct block *join, bool branches)
{
    for (int id = fork->id + 1; id < join->id; id++) {
        const struct block *block = fork->loop->function->blocks.items[id];
        list_each (slot, block->values) {
            const struct value *value = *slot;
            if (has_effect(value) &&
                !(branches && value->op == OP_BRANCH && block->loop == join->loop))
                return false;
        }
    }
    return true;
}

/* The value whose truth the branch tests, and the successor that it takes if that is false. */
static struct value *tested_truth(struct value *branch, int *if_false)
{
    struct test test = test_of(branch->operands[0], true);
    int64_t number;
    *if_false = test.op == OP_OPAQUE ? test.holds : test.op == OP_NE;
    if (test.op == OP_OPAQUE)
        return test.value;
    bool with_zero =
        test.op >= OP_EQ && value_is_constant(test.value->operands[1], &number) && !number;
    return with_zero ? test.value->operands[0] : NULL;
}

/* `x && y` is a branch on x, and a phi that can be true only by way of its true side; `x || y` is
   the reverse. Returns that phi and sets *op, if the branch decides nothing else; or null. */
static struct value *short_circuit(struct value *branch, enum op *op)
{
    int if_false;
    for (int side = 0; side < 2 && tested_truth(branch, &if_false); side++) {
        const struct block *join = branch->block->successors.items[side];
        const struct block *other = branch->block->successors.items[!side];
        while (!join->values.count && join->successors.count == 1 &&
               join->successors.items[0]->id > join->id)
            join = join->successors.items[0];
        struct value *merge = join->values.count ? join->values.items[0] : NULL;
        bool decides = merge && merge->op == OP_PHI && join != join->loop->header &&
                       other->predecessors.count == 1 &&
                       (join->values.count == 1 || join->values.items[1]->op != OP_PHI) &&
                       only_computes_between(join->dominator, join, true);
        for (int i = 0; decides && i < merge->operand_count; i++) {
            int64_t number;
            decides = merge->operands[i]->op == OP_CONSTANT &&
                      value_is_constant(merge->operands[i], &number) &&
                      (number == (side != if_false) ||
                       (number == (side == if_false) &&
                        block_dominates(other, join->predecessors.items[i])));
        }
        if (decides) {
            *op = side == if_false ? OP_AND : OP_OR;
            return merge;
        }
    }
    return NULL;
}

/* Marks what is computed from the source in one iteration, or in any number of them. */
static void taint(struct chain *chain, struct value *source, bool across_iterations)
{
    struct loop *loop = chain->nest->loop;
    value_list pending = {0};
    add_mark(chain, source, TAINTED);
    list_push(chain->scratch, pending, source);
    while (pending.count) {
        struct value *value = pending.items[--pending.count];
        list_each (user, value->users)
            if (loop_defines(loop, *user) && (across_iterations || !heads(loop, *user)) &&
                add_mark(chain, *user, TAINTED))
                list_push(chain->scratch, pending, *user);
        enum op op;
        struct value *merge =
            chain->phi && value->op == OP_BRANCH ? short_circuit(value, &op) : NULL;
        if (merge && add_mark(chain, merge, TAINTED)) {
            *map_at(chain->scratch, &chain->deciders, merge->id) = value;
            list_push(chain->scratch, pending, merge);
        }
    }
}

static bool is_tainted(struct nest *nest, struct value *value, struct value *source,
                       bool across_iterations)
{
    struct chain chain = {.nest = nest, .scratch = arena_create()};
    taint(&chain, source, across_iterations);
    bool depends = has_mark(&chain, value, TAINTED);
    arena_destroy(chain.scratch);
    return depends;
}

bool value_depends_on(struct nest *nest, struct value *value, struct value *source)
{
    return value == source || (source->block && is_tainted(nest, value, source, false));
}

/* Of a built-in operation or a library's function; else null. */
static const char *operation_name(const struct value *value)
{
    return value->op == OP_OPAQUE                                  ? value->name
           : value->op == OP_CALL && library_find(value->function) ? value->function->name
                                                                   : NULL;
}

/* The operation of a reduction that the value applies, or OP_OPAQUE. */
static enum op combining_op(const struct value *value)
{
    const char *name = operation_name(value);
    if (name && value->operand_count == 2)
        return strncasecmp(name, "fmax", 4) == 0   ? OP_MAX
               : strncasecmp(name, "fmin", 4) == 0 ? OP_MIN
                                                   : OP_OPAQUE;
    bool combines = (value->op >= OP_ADD && value->op <= OP_MUL) ||
                    (value->op >= OP_MIN && value->op <= OP_XOR);
    return !combines ? OP_OPAQUE : value->op == OP_SUB ? OP_ADD : value->op;
}

static void apply(struct chain *chain, enum op op, struct value *update, struct value *term)
{
    struct scalar *scalar = chain->scalar;
    chain->mixed |= op == OP_OPAQUE || (scalar->updates.count && scalar->op != op);
    scalar->op = op;
    scalar->fixed_terms &= term && !poly_varies(nest_poly(chain->nest, term));
    scalar->conditional |= !loop_always_runs(update->block->loop, update->block);
    list_push(chain->nest->arena, scalar->updates, update);
}

/* The condition under which a merge takes its operand `index`, where one test decides that. */
static bool choice_of(struct value *merge, int index, struct test *test)
{
    if (merge->op == OP_SELECT) {
        *test = test_of(merge->operands[0], index == 1);
        return true;
    }
    const struct block *fork = merge->block->dominator,
                       *from = merge->block->predecessors.items[index];
    struct value *branch = block_terminator(fork);
    if (merge->operand_count != 2 || !branch || branch->op != OP_BRANCH)
        return false;
    const struct block *taken = fork->successors.items[0];
    *test = test_of(branch->operands[0],
                    from == fork ? taken == merge->block
                                 : taken != merge->block && block_dominates(taken, from));
    return true;
}

/* Whether every number of the second type is one of the first. */
static bool type_holds(const struct type *type, const struct type *other)
{
    if (type_is_floating(type) || type_is_floating(other))
        return type_is_floating(type) && type->size >= other->size + type_is_integer(other);
    return other->kind == TYPE_BOOL || (type->kind == other->kind && type->size >= other->size) ||
           (type->kind == TYPE_SIGNED && type->size > other->size);
}

struct value *value_unwidened(struct value *value)
{
    while (value->op == OP_ASSIGN ||
           (value->op == OP_CONVERT && type_holds(value->type, value->operands[0]->type)))
        value = value->operands[0];
    return value;
}

static bool same_value(struct nest *nest, struct value *a, struct value *b)
{
    a = value_unwidened(a);
    b = value_unwidened(b);
    return a == b || (type_holds(a->type, b->type) && type_holds(b->type, a->type) &&
                      poly_equal(nest_poly(nest, a), nest_poly(nest, b)));
}

/* An extreme is kept in any order only if it is compared, and stored, as the number that it is. */
static bool keeps_order(struct value *extreme, const struct type *whole)
{
    if (extreme->op == OP_PHI || extreme->op == OP_SELECT || type_is_floating(whole))
        return true;
    for (int i = 0; i < extreme->operand_count; i++) {
        struct value *term = value_unwidened(extreme->operands[i]);
        bool is_small = term->op == OP_CONSTANT && term->number >= 0 && term->number <= INT8_MAX;
        bool is_extreme = term->op == extreme->op && keeps_order(term, whole);
        if (!is_small && !is_extreme && !type_holds(whole, term->type))
            return false;
    }
    return true;
}

/* Marks the way from the test to the choice that it makes. */
static void mark_guard(struct chain *chain, struct value *merge, const struct value *test)
{
    struct value *step =
        merge->op == OP_SELECT ? merge->operands[0] : block_terminator(merge->block->dominator);
    for (; add_mark(chain, step, GUARD), step != test; step = step->operands[0])
        list_push(chain->scratch, chain->guards, step);
    list_push(chain->scratch, chain->guards, step);
}

/* Recognises `if (x > best) best = x` and `best = x > best ? x : best`. */
static bool keeps_extreme(struct chain *chain, struct value *merge, int index)
{
    struct test test;
    if (!choice_of(merge, index, &test) || test.op < OP_LT || test.op > OP_GE ||
        (merge->op == OP_PHI &&
         !only_computes_between(merge->block->dominator, merge->block, false)))
        return false;
    struct value *kept = merge->operands[merge->op == OP_SELECT ? 3 - index : 1 - index];
    for (int side = 0; side < 2; side++) {
        if (!same_value(chain->nest, test.value->operands[side], merge->operands[index]) ||
            !same_value(chain->nest, test.value->operands[!side], kept))
            continue;
        mark_guard(chain, merge, test.value);
        chain->scalar->takes_nans |= !test.holds;
        apply(chain, (test.op == OP_GT || test.op == OP_GE) == !side ? OP_MAX : OP_MIN, merge,
              merge->operands[index]);
        return true;
    }
    return false;
}

static void follow(struct chain *chain, struct value *value)
{
    if (add_mark(chain, value, ON_CHAIN))
        list_push(chain->scratch, chain->values, value);
}

/* Whether the merge chooses between an update that was computed anyway and the old value. */
static bool may_drop_update(const struct chain *chain, struct value *merge)
{
    struct value **sides = merge->operands + (merge->op == OP_SELECT);
    return merge->operand_count == 2 + (merge->op == OP_SELECT) &&
           merge->block != merge->block->loop->header && has_mark(chain, sides[0], TAINTED) &&
           has_mark(chain, sides[1], TAINTED) && (sides[0] == chain->phi || sides[1] == chain->phi);
}

static void visit_merge(struct chain *chain, struct value *merge)
{
    chain->scalar->conditional |= may_drop_update(chain, merge);
    for (int i = merge->op == OP_SELECT; i < merge->operand_count; i++) {
        if (has_mark(chain, merge->operands[i], TAINTED))
            follow(chain, merge->operands[i]);
        else if (!keeps_extreme(chain, merge, i))
            chain->replaced = true;
    }
}

static bool tests_truth(struct value *value)
{
    int64_t number;
    return value->op == OP_NE && value_is_constant(value->operands[1], &number) && number == 0;
}

static void visit_short_circuit(struct chain *chain, struct value *merge, struct value *branch)
{
    enum op op = OP_OPAQUE;
    int if_false;
    short_circuit(branch, &op);
    apply(chain, op, merge, NULL);
    chain->scalar->logical = true;
    struct value *tested = tested_truth(branch, &if_false);
    for (struct value *step = branch; step != tested; step = step->operands[0]) {
        add_mark(chain, step, GUARD);
        list_push(chain->scratch, chain->guards, step);
    }
    follow(chain, tested);
}

/* Cutting a partial result short, or comparing it as another type, makes the order matter. */
static bool distorts(const struct value *value, const struct type *whole, enum op op)
{
    const struct type *type = value->type;
    return type_is_integer(type) && type_is_integer(whole) &&
           (type->size < whole->size ||
            ((op == OP_MIN || op == OP_MAX) && type->kind != whole->kind &&
             (type->size == whole->size || type->kind == TYPE_UNSIGNED)));
}

/* fma(a, b, sum) adds a product to the sum. */
static bool adds_product(const struct chain *chain, const struct value *value)
{
    const char *name = operation_name(value);
    return name && value->operand_count == 3 &&
           fnmatch("fma?([fl])", name, FNM_EXTMATCH | FNM_CASEFOLD) == 0 &&
           !has_mark(chain, value->operands[0], TAINTED) &&
           !has_mark(chain, value->operands[1], TAINTED);
}

static void visit(struct chain *chain, struct value *value)
{
    struct value *branch = map_get(&chain->deciders, value->id);
    if (value == chain->phi)
        return;
    if (branch) {
        visit_short_circuit(chain, value, branch);
    } else if (value->op == OP_PHI || value->op == OP_SELECT) {
        visit_merge(chain, value);
    } else if (value->op == OP_ASSIGN || value->op == OP_CONVERT || tests_truth(value)) {
        chain->mixed |= type_is_floating(value->type) != type_is_floating(value->operands[0]->type);
        chain->scalar->logical |= value->type->kind == TYPE_BOOL;
        follow(chain, value->operands[0]);
    } else if (adds_product(chain, value)) {
        apply(chain, OP_ADD, value, NULL);
        follow(chain, value->operands[2]);
    } else {
        int own = value->operand_count == 2 && has_mark(chain, value->operands[1], TAINTED);
        bool is_plain = value->operand_count == 2 &&
                        !has_mark(chain, value->operands[!own], TAINTED) &&
                        !(own && value->op == OP_SUB);
        apply(chain, is_plain ? combining_op(value) : OP_OPAQUE, value,
              is_plain ? value->operands[!own] : NULL);
        if (is_plain)
            follow(chain, value->operands[own]);
        if (value->op == OP_MIN || value->op == OP_MAX) {
            chain->mixed |= !keeps_order(value, chain->phi->type);
            chain->scalar->takes_nans = true;
        }
    }
}

/* Whether the loop uses the value for anything but the chain. */
static bool is_read(const struct chain *chain, const struct value *value)
{
    list_each (slot, value->users) {
        const struct value *user = *slot;
        if (!loop_defines(chain->nest->loop, user) || has_mark(chain, user, ON_CHAIN | GUARD))
            continue;
        bool only_passes = user->op == OP_CONVERT || (user->op == OP_ASSIGN && user->inlined);
        if (!only_passes || is_read(chain, user))
            return true;
    }
    return false;
}

bool value_is_truth(struct value *value)
{
    int64_t number;
    value = value_unwidened(value);
    if (value->op == OP_PHI && value->block != value->block->loop->header) {
        bool all = true;
        for (int i = 0; i < value->operand_count; i++)
            all = all && value->operands[i]->op != OP_PHI && value_is_truth(value->operands[i]);
        return all;
    }
    return value->type->kind == TYPE_BOOL ||
           (value_is_constant(value, &number) && (number == 0 || number == 1));
}

/* Where some updates make the variable 0 or 1, the others must not use its further bits. */
static bool keeps_truth(const struct scalar *scalar, struct value *update)
{
    bool is_boolean = scalar->phi->type->kind == TYPE_BOOL;
    if ((is_boolean ? scalar->op != OP_XOR : !scalar->logical) || update->op == OP_PHI)
        return true;
    int truths = 0;
    for (int i = 0; i < update->operand_count; i++)
        truths += value_is_truth(update->operands[i]) ||
                  update->operands[i]->variable == scalar->phi->variable;
    return truths == update->operand_count;
}

static enum scalar_kind judge(struct chain *chain, struct value *next)
{
    struct scalar *scalar = chain->scalar;
    bool is_carried = has_mark(chain, next, TAINTED), read = false;
    follow(chain, chain->phi);
    if (is_carried)
        follow(chain, next);
    for (int i = 0; i < chain->values.count; i++)
        visit(chain, chain->values.items[i]);
    list_each (value, chain->values)
        read |= is_read(chain, *value);
    list_each (guard, chain->guards)
        read |= is_read(chain, *guard);
    scalar->logical &= scalar->updates.count && (scalar->op == OP_AND || scalar->op == OP_OR);
    if (!scalar->updates.count) {
        scalar->conditional = is_carried;
        bool feeds_itself = !is_carried && is_tainted(chain->nest, next, chain->phi, true);
        return !read ? SCALAR_LAST_VALUE : feeds_itself ? SCALAR_RECURRENCE : SCALAR_WRAP_AROUND;
    }
    list_each (value, chain->values)
        chain->mixed |= !scalar->logical && (((*value)->type->kind == TYPE_BOOL) !=
                                                 (chain->phi->type->kind == TYPE_BOOL) ||
                                             distorts(*value, chain->phi->type, scalar->op));
    list_each (update, scalar->updates)
        chain->mixed |= !keeps_truth(scalar, *update);
    return chain->mixed || chain->replaced ? SCALAR_RECURRENCE
           : read                          ? SCALAR_RUNNING
                                           : SCALAR_REDUCTION;
}

static void list_assignments(struct nest *nest, struct scalar *scalar)
{
    scalar->updates.count = 0;
    for_each_value (value, nest->loop->blocks)
        if (value->op == OP_ASSIGN && value->variable == scalar->phi->variable &&
            value->number == scalar->phi->number)
            list_push(nest->arena, scalar->updates, value);
}

static struct scalar classify(struct nest *nest, struct value *phi)
{
    struct scalar scalar = {.kind = SCALAR_RECURRENCE, .phi = phi, .fixed_terms = true};
    struct value *next = loop_next_value(nest->loop, phi);
    scalar.step = nest_step(nest, nest_poly(nest, phi), nest->loop);
    if (scalar.step) {
        scalar.kind = SCALAR_INDUCTION;
    } else if (next) {
        struct chain chain = {
            .nest = nest, .scratch = arena_create(), .phi = phi, .scalar = &scalar};
        taint(&chain, phi, false);
        scalar.kind = judge(&chain, next);
        arena_destroy(chain.scratch);
    }
    if (scalar.kind != SCALAR_REDUCTION && scalar.kind != SCALAR_RUNNING) {
        scalar.fixed_terms = false;
        list_assignments(nest, &scalar);
    }
    return scalar;
}

/* Whatever else the test of a minimum or maximum decides, depends on its partial results. */
static void find_followers(struct scalars *scalars, struct scalar *extreme)
{
    list_each (update, extreme->updates) {
        list_each (slot, (*update)->block->values) {
            struct value *merge = *slot;
            if ((*update)->op != OP_PHI || merge->op != OP_PHI || merge == *update ||
                merge->variable == extreme->phi->variable)
                continue;
            struct scalar *follower = NULL;
            list_each (other, scalars->list)
                if (other->kind == SCALAR_LAST_VALUE && other->phi->variable == merge->variable &&
                    other->phi->number == merge->number)
                    follower = other;
            if (follower)
                follower->follows = extreme;
            else
                extreme->kind = SCALAR_RUNNING;
        }
    }
}

const struct scalars *nest_scalars(struct nest *nest)
{
    if (nest->scalars)
        return nest->scalars;
    struct scalars *scalars = nest->scalars = arena_new(nest->arena, struct scalars);
    list_each (value, nest->loop->header->values)
        if ((*value)->op == OP_PHI)
            list_push(nest->arena, scalars->list, classify(nest, *value));
    list_each (scalar, scalars->list)
        if (scalar->kind == SCALAR_REDUCTION)
            find_followers(scalars, scalar);
    return scalars;
}

static struct value *through_sole_uses(struct value *value, const struct type *whole)
{
    while (value->users.count == 1 &&
           (value->op == OP_ASSIGN ||
            (value->op == OP_CONVERT && !distorts(value, whole, OP_ADD) &&
             type_is_floating(value->type) == type_is_floating(value->operands[0]->type))))
        value = value->operands[0];
    return value;
}

static bool loads_from(struct nest *nest, const struct value *load, const struct value *store)
{
    return load->op == OP_LOAD && load->type->size == store->type->size &&
           poly_equal(nest_poly_at(nest, load->operands[0], load->block),
                      nest_poly_at(nest, store->operands[0], store->block));
}

static bool only_decides(const struct value *test)
{
    while (test->users.count == 1 && test->op != OP_BRANCH)
        test = test->users.items[0];
    return test->op == OP_BRANCH;
}

/* Recognises `if (x > *best) *best = x`, where the test decides nothing else. */
static struct value *find_beaten_value(struct nest *nest, struct value *store, enum op *op)
{
    const struct block *block = store->block, *fork = block->dominator;
    struct value *branch = fork ? block_terminator(fork) : NULL;
    if (!branch || branch->op != OP_BRANCH || block->predecessors.count != 1 ||
        block->successors.count != 1)
        return NULL;
    bool is_first = block == fork->successors.items[0];
    const struct block *join = block->successors.items[0],
                       *other = fork->successors.items[is_first];
    struct test test = test_of(branch->operands[0], is_first);
    if (test.op < OP_LT || test.op > OP_GE ||
        (other != join && (other->values.count || other->successors.count != 1 ||
                           other->successors.items[0] != join)))
        return NULL;
    list_each (value, block->values)
        if (*value != store && ((*value)->op == OP_ASSIGN || has_effect(*value)))
            return NULL;
    for (int side = 0; side < 2; side++) {
        struct value *old = through_sole_uses(test.value->operands[!side], store->type);
        if (old->users.count == 1 && loads_from(nest, old, store) &&
            same_value(nest, test.value->operands[!side], old) && only_decides(test.value) &&
            same_value(nest, test.value->operands[side], store->operands[1])) {
            *op = (test.op == OP_GT || test.op == OP_GE) == !side ? OP_MAX : OP_MIN;
            return old;
        }
    }
    return NULL;
}

/* Recognises `*all = *all && x`, for a variable that can only be true or false. */
static struct value *find_tested_value(struct nest *nest, struct value *store, enum op *op)
{
    struct value *merge = through_sole_uses(store->operands[1], store->type);
    if (store->type->kind != TYPE_BOOL || merge->op != OP_PHI || merge->users.count != 1)
        return NULL;
    for (int id = merge->block->dominator->id; id < merge->block->id; id++) {
        struct value *branch = block_terminator(nest->loop->function->blocks.items[id]);
        int if_false;
        struct value *old =
            branch && branch->op == OP_BRANCH ? tested_truth(branch, &if_false) : NULL;
        if (old && old->users.count == 1 && loads_from(nest, old, store) &&
            short_circuit(branch, op) == merge)
            return old;
    }
    return NULL;
}

/* Searches the operands of a tree of one operation for the load of the store's own address. */
static struct value *find_old_value(struct nest *nest, const struct value *store,
                                    struct value *value, enum op op, int depth)
{
    value = through_sole_uses(value, store->type);
    if (value->users.count != 1 || depth > 16)
        return NULL;
    if (value->op == OP_LOAD) {
        return depth && value->block->loop == store->block->loop && loads_from(nest, value, store)
                   ? value
                   : NULL;
    }
    struct value *old = NULL;
    if ((op == OP_MIN || op == OP_MAX) && !keeps_order(value, store->type))
        return NULL;
    for (int i = 0; !old && combining_op(value) == op && i < (value->op == OP_SUB ? 1 : 2); i++)
        old = find_old_value(nest, store, value->operands[i], op, depth + 1);
    return old;
}

bool scalar_uses_functor(const struct scalar *scalar)
{
    const struct function *host = scalar->phi->block->loop->function;
    list_each (update, scalar->updates) {
        const struct function *callee = (*update)->inlined ? (*update)->inlined->callee : NULL;
        if (callee && !scalar->phi->inlined && strcmp(callee->name, "operator()") == 0 &&
            strcmp(callee->title, host->title) != 0)
            return true;
    }
    return false;
}

struct value *store_accumulates(struct nest *nest, struct value *store, enum op *op)
{
    if (store->op != OP_STORE || store->is_volatile)
        return NULL;
    *op = combining_op(through_sole_uses(store->operands[1], store->type));
    struct value *old =
        *op == OP_OPAQUE ? NULL : find_old_value(nest, store, store->operands[1], *op, 0);
    old = old ? old : find_tested_value(nest, store, op);
    return old ? old : find_beaten_value(nest, store, op);
}
