/* Values as polynomials. What is no polynomial becomes a symbol, and equal operations on equal
   operands share one. Loads are first all trusted to be functions of their addresses; those that
   the nest turns out to overwrite are marked, and it starts again. */
#include "analysis/library/library.h"
#include "analysis/symbolic/access.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_EXPRESSION = 400, LONGEST_CHAIN = 200, MOST_ATTEMPTS = 4, LARGE_SCALE = 32 };

/* A larger factor is a hash function, which counts on overflow. */
static const int64_t LARGEST_WRAPPING_FACTOR = 1 << 20;

static bool encloses(const struct loop *outer, const struct loop *inner)
{
    return loop_contains(outer, inner->header) && inner->depth >= outer->depth;
}

struct symbol *nest_new_symbol(struct nest *nest, struct value *value, bool varies)
{
    struct symbol *symbol = arena_new(nest->arena, struct symbol);
    *symbol = (struct symbol){.id = nest->symbol_count++, .value = value, .varies = varies};
    return symbol;
}

struct symbol_key {
    int64_t kind, number;
    const void *identity;
    int64_t first_count;
    struct term terms[2 * POLY_MAX_TERMS];
};

/* The symbol for this key and operands. A new one varies if an operand does. */
static struct symbol *intern(struct nest *nest, int64_t kind, int64_t number, const void *identity,
                             struct value *value, const struct poly *first,
                             const struct poly *second)
{
    struct symbol_key key;
    key.kind = kind;
    key.number = number;
    key.identity = identity;
    key.first_count = first ? first->count : 0;
    size_t count = key.first_count + (second ? second->count : 0);
    if (first)
        memcpy(key.terms, first->terms, first->count * sizeof *key.terms);
    if (second)
        memcpy(key.terms + key.first_count, second->terms, second->count * sizeof *key.terms);
    void **slot = map_at_bytes(nest->arena, &nest->symbols, &key,
                               offsetof(struct symbol_key, terms) + count * sizeof *key.terms);
    if (!*slot) {
        struct symbol *symbol = *slot =
            nest_new_symbol(nest, value, poly_varies(first) || poly_varies(second));
        symbol->operands[0] = first;
        symbol->operands[1] = second;
    }
    return *slot;
}

enum { KEY_ITSELF = -1, KEY_COUNTER = -2, KEY_TRIPS = -3, KEY_AFTER_LOOP = -4, KEY_MERGE = -5 };

static const struct poly *itself(struct nest *nest, struct value *value, int64_t kind,
                                 int64_t number)
{
    const void *identity = value->op == OP_ADDRESS ? (void *)value->variable : (void *)value;
    if (value->op == OP_CONSTANT) {
        number = value->number;
        identity = NULL;
    }
    struct symbol *symbol = intern(nest, kind, number, identity, value, NULL, NULL);
    symbol->varies = loop_defines(nest->loop, value) && value->op != OP_PARAMETER;
    return poly_symbol(nest->arena, symbol);
}

struct symbol *nest_symbol_for(struct nest *nest, struct value *value)
{
    return poly_as_symbol(itself(nest, value, KEY_ITSELF, 0));
}

const struct poly *nest_function_of(struct nest *nest, struct value *value,
                                    const struct poly *inputs)
{
    return poly_symbol(nest->arena, intern(nest, KEY_MERGE, 0, value, value, inputs, NULL));
}

struct symbol *nest_counter(struct nest *nest, struct loop *loop)
{
    struct symbol *counter = intern(nest, KEY_COUNTER, 0, loop, NULL, NULL, NULL);
    counter->kind = SYMBOL_COUNTER;
    counter->loop = loop;
    counter->varies = encloses(nest->loop, loop);
    return counter;
}

static bool symbol_varies_in(struct nest *nest, const struct symbol *symbol,
                             const struct loop *loop)
{
    if (symbol->kind == SYMBOL_COUNTER)
        return encloses(loop, symbol->loop);
    if (loop == nest->loop || (!symbol->varies && encloses(nest->loop, loop)))
        return symbol->varies;
    bool reads_memory =
        symbol->value && symbol->value->op == OP_LOAD && !encloses(nest->loop, loop);
    if (symbol->operands[0] && !reads_memory)
        return nest_varies_in(nest, symbol->operands[0], loop) ||
               nest_varies_in(nest, symbol->operands[1], loop);
    return !symbol->value || loop_defines(loop, symbol->value);
}

bool nest_varies_in(struct nest *nest, const struct poly *poly, const struct loop *loop)
{
    if (poly)
        for_each_symbol (symbol, poly)
            if (symbol_varies_in(nest, symbol, loop))
                return true;
    return false;
}

const struct poly *nest_step(struct nest *nest, const struct poly *poly, struct loop *loop)
{
    struct symbol *counter = nest_counter(nest, loop);
    const struct poly *step = poly_coefficient(nest->arena, poly, counter);
    if (!step || nest_varies_in(nest, step, loop))
        return NULL;
    for_each_symbol (symbol, poly)
        if (symbol->kind != SYMBOL_COUNTER && symbol_varies_in(nest, symbol, loop))
            return NULL;
    return step;
}

/* How many times the loop goes round, or null if it may also end in another way. */
static const struct poly *trips_of(struct nest *nest, struct loop *loop)
{
    const struct bound *bound = nest_bound(nest, loop);
    list_each (exit, loop->exits)
        if (!bound || (exit != bound->exit && !exit->aborts))
            return NULL;
    int64_t trips;
    if (!bound || poly_is_constant(bound->trips, &trips))
        return bound ? poly_constant(nest->arena, trips > 0 ? trips : 0) : NULL;
    struct symbol *symbol = intern(nest, KEY_TRIPS, 0, NULL, NULL, bound->span, bound->step);
    symbol->kind = SYMBOL_TRIPS;
    symbol->loop = loop;
    return poly_symbol(nest->arena, symbol);
}

const struct poly *nest_poly_at(struct nest *nest, struct value *value, const struct block *block)
{
    const struct poly *poly = nest_poly(nest, value);
    for (struct loop *loop = value->block ? value->block->loop : NULL;
         block && loop && !loop_contains(loop, block); loop = loop->parent) {
        if (!nest_varies_in(nest, poly, loop))
            continue;
        poly =
            nest_step(nest, poly, loop)
                ? poly_substitute(nest->arena, poly, nest_counter(nest, loop), trips_of(nest, loop))
                : NULL;
        if (!poly)
            return itself(nest, value, KEY_AFTER_LOOP, block->loop->header->id);
    }
    return poly;
}

/* GCC writes `u - 1` as the addition of a huge constant, which wraps round. */
static const struct poly *operand(struct nest *nest, struct value *value, int index)
{
    struct value *from = value->operands[index];
    int64_t number;
    bool wraps = (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_MUL) &&
                 from->type->kind == TYPE_UNSIGNED && from->type->size == 4;
    if (wraps && value_is_constant(from, &number))
        return poly_constant(nest->arena, (int32_t)number);
    return nest_poly_at(nest, from, value->block);
}

static bool is_address_or_integer(const struct type *type)
{
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

static bool conversion_keeps_value(const struct value *value)
{
    const struct type *from = value->operands[0]->type, *to = value->type;
    return is_address_or_integer(from) && is_address_or_integer(to) &&
           (to->size >= 4 ||
            (to->size > from->size && (to->kind == TYPE_SIGNED || from->kind != TYPE_SIGNED)) ||
            (to->size == from->size && to->kind == from->kind)) &&
           (to->kind != TYPE_BOOL || from->kind == TYPE_BOOL);
}

/* What the operation adds to its operand `index`, if that is all it does. */
static const struct poly *addend(struct nest *nest, struct value *value, int index)
{
    struct arena *arena = nest->arena;
    switch (value->op) {
    case OP_ADD:
        return operand(nest, value, !index);
    case OP_SUB:
        return poly_scale(arena, operand(nest, value, 1), -1);
    case OP_FIELD:
        return poly_constant(arena, value->number);
    case OP_ELEMENT:
        return poly_mul(arena, operand(nest, value, 1), operand(nest, value, 2));
    default:
        return poly_constant(arena, 0);
    }
}

static bool is_addition(const struct value *value)
{
    if (value->op == OP_CONVERT)
        return conversion_keeps_value(value);
    return value->op == OP_ASSIGN ||
           (value->type->size >= 4 && is_address_or_integer(value->type) &&
            (value->op == OP_ADD || value->op == OP_SUB || value->op == OP_FIELD ||
             value->op == OP_ELEMENT));
}

struct chain {
    struct nest *nest;
    struct value *phi;
    int steps;
};

static const struct poly *increment(struct chain *chain, struct value *value);

/* The step of a header's phi, or null. */
static const struct poly *step_of(struct nest *nest, struct value *phi, int steps)
{
    struct loop *loop = phi->block->loop;
    struct value *next = loop_next_value(loop, phi);
    struct chain chain = {nest, phi, steps};
    const struct poly *step = next && loop_initial_value(loop, phi) && !loop->irreducible
                                  ? increment(&chain, next)
                                  : NULL;
    return nest_varies_in(nest, step, loop) ? NULL : step;
}

static const struct poly *increment_through_phi(struct chain *chain, struct value *phi)
{
    struct nest *nest = chain->nest;
    struct loop *inner = phi->block->loop;
    if (phi->block == inner->header) {
        const struct poly *step =
            inner != chain->phi->block->loop ? step_of(nest, phi, chain->steps) : NULL;
        const struct poly *before = step ? increment(chain, loop_initial_value(inner, phi)) : NULL;
        return before ? poly_add(nest->arena, before,
                                 poly_mul(nest->arena, step, trips_of(nest, inner)))
                      : NULL;
    }
    const struct poly *common = increment(chain, phi->operands[0]);
    for (int i = 1; common && i < phi->operand_count; i++)
        common = poly_equal(common, increment(chain, phi->operands[i])) ? common : NULL;
    return common;
}

/* How much the value exceeds the chain's phi, or null if it is not the phi plus something. */
static const struct poly *increment(struct chain *chain, struct value *value)
{
    if (value == chain->phi)
        return poly_constant(chain->nest->arena, 0);
    if (++chain->steps > LONGEST_CHAIN || !loop_defines(chain->phi->block->loop, value))
        return NULL;
    if (value->op == OP_PHI)
        return increment_through_phi(chain, value);
    for (int i = 0; is_addition(value) && i <= (value->op == OP_ADD); i++) {
        const struct poly *before = increment(chain, value->operands[i]);
        if (before)
            return poly_add(chain->nest->arena, before, addend(chain->nest, value, i));
    }
    return NULL;
}

static const struct poly *phi_poly(struct nest *nest, struct value *phi)
{
    struct loop *loop = phi->block->loop;
    if (phi->block == loop->header) {
        const struct poly *step = is_address_or_integer(phi->type) ? step_of(nest, phi, 0) : NULL;
        if (!step)
            return NULL;
        return poly_add(
            nest->arena, nest_poly_at(nest, loop_initial_value(loop, phi), phi->block),
            poly_mul(nest->arena, step, poly_symbol(nest->arena, nest_counter(nest, loop))));
    }
    const struct poly *common = loop->irreducible ? NULL : operand(nest, phi, 0);
    for (int i = 1; common && i < phi->operand_count; i++)
        common = poly_equal(common, operand(nest, phi, i)) ? common : NULL;
    return common ? common : nest_merge(nest, phi);
}

bool division_may_see_overflow(const struct value *division, const struct poly *dividend)
{
    for (int i = 0; division->type->kind == TYPE_UNSIGNED && i < dividend->count; i++)
        if (dividend->terms[i].factors[0] && llabs(dividend->terms[i].coefficient) >= LARGE_SCALE)
            return true;
    return false;
}

static bool hashes(const struct type *type, const struct poly *poly)
{
    int64_t largest = LARGEST_WRAPPING_FACTOR << (type->size > 4 ? 12 : 0);
    for (int i = 0; poly && i < poly->count; i++)
        if (poly->terms[i].factors[0] && llabs(poly->terms[i].coefficient) > largest)
            return true;
    return false;
}

/* Null if the result counts on wrapping round. */
static const struct poly *unless_hashed(const struct value *value, const struct poly *poly)
{
    const struct type *type = value->type;
    if (value->op == OP_CONVERT && value->operands[0]->type->size != type->size) {
        const struct type *from = value->operands[0]->type;
        bool wraps = from->size > type->size || from->kind == TYPE_UNSIGNED;
        return wraps && hashes(from->size < type->size ? from : type, poly) ? NULL : poly;
    }
    bool scales = value->op == OP_MUL || value->op == OP_SHL;
    return scales && type->kind == TYPE_UNSIGNED && hashes(type, poly) ? NULL : poly;
}

static const struct poly *arithmetic(struct nest *nest, struct value *value)
{
    struct arena *arena = nest->arena;
    if (is_addition(value))
        return poly_add(arena, operand(nest, value, 0), addend(nest, value, 0));
    if (!type_is_integer(value->type) || value->type->size < 4 || value->type->kind == TYPE_BOOL)
        return NULL;
    int64_t number = 0;
    bool is_fixed = value->operand_count == 2 && poly_is_constant(operand(nest, value, 1), &number);
    switch (value->op) {
    case OP_MUL:
        return poly_mul(arena, operand(nest, value, 0), operand(nest, value, 1));
    case OP_SHL:
        return is_fixed && number >= 0 && number < 24
                   ? poly_scale(arena, operand(nest, value, 0), 1 << number)
                   : NULL;
    case OP_DIV:
        return is_fixed && !division_may_see_overflow(value, operand(nest, value, 0))
                   ? poly_divide_exactly(arena, operand(nest, value, 0), number)
                   : NULL;
    case OP_NEG:
        return poly_scale(arena, operand(nest, value, 0), -1);
    case OP_NOT:
        return poly_offset(arena, poly_scale(arena, operand(nest, value, 0), -1), -1);
    default:
        return NULL;
    }
}

static bool names_stride(const struct nest *nest, const struct value *value)
{
    return nest->unit->language == LANGUAGE_FORTRAN && value->op != OP_CONVERT &&
           (value_has_role(value, "stride") || value_has_role(value, "span"));
}

static bool is_only_loaded(const struct value *pointer)
{
    list_each (user, pointer->users)
        if ((*user)->op != OP_LOAD && !((*user)->op == OP_ASSIGN && is_only_loaded(*user)))
            return false;
    return true;
}

/* A Fortran argument that the procedure only reads has one value throughout. */
static bool loads_fixed_argument(const struct nest *nest, const struct value *load)
{
    const struct value *pointer = value_plain(load->operands[0]);
    return nest->unit->language == LANGUAGE_FORTRAN && pointer->op == OP_PARAMETER &&
           pointer->type->is_restrict && is_only_loaded(pointer);
}

const struct poly *nest_operation(struct nest *nest, struct value *value)
{
    const void *identity = value->op == OP_OPAQUE ? (const void *)value->name
                           : value->op == OP_CALL ? value->function
                                                  : NULL;
    int64_t kind = value->op | value->type->kind << 8 | value->type->size << 16;
    return poly_symbol(nest->arena,
                       intern(nest, kind, value->number, identity, value, operand(nest, value, 0),
                              value->operand_count == 2 ? operand(nest, value, 1) : NULL));
}

/* The value as a function of its operands, or null if it is more than that. */
static const struct poly *derived(struct nest *nest, struct value *value)
{
    if (value->op == OP_LOAD) {
        bool is_near =
            loop_defines(nest->loop, value) || loads_fixed_argument(nest, value) ||
            (value->id >= nest->settled_from && value->block == nest->loop->header->dominator);
        if (!is_near || value->is_volatile || value->is_atomic || nest->distrusts_loads ||
            map_get(&nest->unstable, value->id))
            return NULL;
        list_push(nest->arena, nest->trusted_loads, value);
    } else if (value->op == OP_CALL) {
        const struct library_function *known = library_find(value->function);
        if (!known || known->kind != LIBRARY_MATH)
            return NULL;
    } else if (!op_is_pure(value->op)) {
        return NULL;
    }
    return value->operand_count == 1 || value->operand_count == 2 ? nest_operation(nest, value)
                                                                  : NULL;
}

/* The stride of a section is a multiple of the array's own. Null for any other stride. */
static const struct poly *inherited_stride(struct nest *nest, struct value *value)
{
    const struct poly *poly = value->op == OP_ASSIGN ? operand(nest, value, 0) : NULL;
    return poly && poly->count == 1 && term_degree(poly->terms) == 1 &&
                   poly->terms[0].factors[0]->is_stride
               ? poly
               : NULL;
}

static const struct poly *compute(struct nest *nest, struct value *value)
{
    bool is_stride = names_stride(nest, value) && !value_is_constant(value, NULL);
    if (is_stride && inherited_stride(nest, value))
        return inherited_stride(nest, value);
    if (value->op == OP_PHI && !is_stride)
        return phi_poly(nest, value);
    if (value->op == OP_SELECT && !is_stride)
        return nest_merge(nest, value);
    const struct poly *poly = is_stride ? NULL : unless_hashed(value, arithmetic(nest, value));
    poly = poly ? poly : derived(nest, value);
    if (is_stride) {
        poly = poly ? poly : itself(nest, value, KEY_ITSELF, 0);
        poly_as_symbol(poly)->is_stride = true;
    }
    return poly;
}

const struct poly *nest_poly(struct nest *nest, struct value *value)
{
    int64_t number;
    if (!value->block)
        return value_is_constant(value, &number) && number != INT64_MIN
                   ? poly_constant(nest->arena, number)
                   : itself(nest, value, KEY_ITSELF, 0);
    const struct poly *poly = map_get(&nest->polys, value->id);
    if (poly)
        return poly;
    /* A phi may be asked for while its own step is being worked out. */
    if (value->op == OP_PHI)
        *map_at(nest->arena, &nest->polys, value->id) = (void *)itself(nest, value, KEY_ITSELF, 0);
    nest->depth++;
    poly = nest->depth < DEEPEST_EXPRESSION ? compute(nest, value) : NULL;
    nest->depth--;
    poly = poly ? poly : itself(nest, value, KEY_ITSELF, 0);
    *map_at(nest->arena, &nest->polys, value->id) = (void *)poly;
    return poly;
}

static int first_settled_value(const struct loop *loop)
{
    const struct block *before = loop->header->dominator;
    if (!before || before->successors.count != 1 || before->successors.items[0] != loop->header)
        return INT32_MAX;
    int first = 0;
    list_each (value, before->values)
        if ((*value)->op > OP_LOAD)
            first = (*value)->id;
    return first;
}

static struct nest *build(struct unit *unit, struct loop *loop, struct nest **cache)
{
    struct nest *nest = *cache = arena_new(unit->arena, struct nest);
    for (int attempt = 1;; attempt++) {
        *nest = (struct nest){.unit = unit,
                              .arena = unit->arena,
                              .loop = loop,
                              .without_calls = cache == &loop->bare_nest,
                              .unstable = nest->unstable,
                              .settled_from = first_settled_value(loop),
                              .distrusts_loads = attempt == MOST_ATTEMPTS};
        nest_collect_accesses(nest);
        /* Every load is judged now, so that later questions get the same answers. */
        for_each_value (value, loop->blocks)
            if (value->op == OP_LOAD && !map_get(&nest->polys, value->id) &&
                nest_overwrites(nest, value))
                *map_at(nest->arena, &nest->unstable, value->id) = value;
        if (loop->header->dominator)
            list_each (value, loop->header->dominator->values)
                if ((*value)->op == OP_LOAD && (*value)->id >= nest->settled_from)
                    nest_poly(nest, *value);
        bool misjudged = false;
        for (int i = 0; i < nest->trusted_loads.count; i++) {
            struct value *load = nest->trusted_loads.items[i];
            if (nest_overwrites(nest, load)) {
                *map_at(nest->arena, &nest->unstable, load->id) = load;
                misjudged = true;
            }
        }
        nest->complete = !misjudged;
        if (nest->complete)
            return nest;
    }
}

struct nest *nest_of(struct unit *unit, struct loop *loop)
{
    return loop->nest ? loop->nest : build(unit, loop, &loop->nest);
}

bool call_needs_summary(const struct value *value)
{
    return value->op == OP_CALL && !library_find(value->function) &&
           !(value->function && value->function->is_const && !value->function->blocks.count);
}

struct nest *nest_without_calls(struct unit *unit, struct loop *loop)
{
    if (loop->bare_nest)
        return loop->bare_nest;
    for_each_value (value, loop->blocks)
        if (call_needs_summary(value))
            return build(unit, loop, &loop->bare_nest);
    return loop->bare_nest = nest_of(unit, loop);
}
