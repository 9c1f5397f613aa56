#include "analysis/symbolic/footprint.h"

#include "analysis/library/library.h"
#include "analysis/symbolic/range.h"
#include "analysis/symbolic/spelling.h"

/* Whether each load on the way to the value finds what a callee would find there. */
static bool is_current(struct nest *nest, struct value *value)
{
    struct pointer pointer = pointer_of(value_unconverted(value));
    if (!pointer.exact)
        return false;
    if (pointer.base->op != OP_LOAD)
        return pointer.base->op != OP_PHI && pointer.base->op != OP_SELECT;
    const struct symbol *symbol = poly_as_symbol(nest_poly(nest, pointer.base));
    return symbol && symbol->operands[0] && !symbol->varies &&
           is_current(nest, pointer.base->operands[0]);
}

/* A function's own summary can use only what its callers know too. */
static bool factor_of(struct nest *nest, const struct symbol *symbol, struct path *path)
{
    bool in_loop = nest->loop->parent;
    if (symbol == nest->iteration) {
        *path = (struct path){.root = ROOT_ITERATION};
        return true;
    }
    if (symbol->varies || (!in_loop && symbol->kind != SYMBOL_VALUE))
        return false;
    *path = symbol->kind == SYMBOL_VALUE && symbol->value && is_current(nest, symbol->value)
                ? path_of(nest->loop->function, symbol->value)
                : (struct path){0};
    if (path->root >= ROOT_PARAMETER && path->root <= ROOT_STATIC)
        return true;
    *path = (struct path){.root = ROOT_SYMBOL, .number = symbol->id};
    return in_loop;
}

static const struct quantity *portable(struct nest *nest, const struct poly *poly)
{
    struct quantity *quantity = poly ? arena_new(nest->arena, struct quantity) : NULL;
    for (int at = 0; poly && at < poly->count; at++) {
        struct quantity_term term = {.coefficient = poly->terms[at].coefficient};
        for (int i = 0; i < term_degree(&poly->terms[at]); i++) {
            struct path path;
            if (!factor_of(nest, poly->terms[at].factors[i], &path))
                return NULL;
            list_push(nest->arena, term.factors, path);
        }
        list_push(nest->arena, quantity->terms, term);
    }
    return quantity;
}

/* A limit that holds within one iteration, in terms of that iteration's number. */
static const struct quantity *limit_of(struct nest *nest, const struct poly *poly,
                                       const struct block *block, bool greatest)
{
    struct ranging ranging = {.nest = nest};
    if (poly && nest->loop->parent) {
        if (!nest->iteration)
            nest->iteration = nest_new_symbol(nest, NULL, false);
        poly = poly_substitute(nest->arena, poly, nest_counter(nest, nest->loop),
                               poly_symbol(nest->arena, nest->iteration));
    }
    if (poly_varies(poly))
        poly = range_limit(&ranging, poly, block, greatest);
    return ranging.positive.count ? NULL : portable(nest, poly);
}

static void set_limits(struct nest *nest, struct memory_extent *extent, const struct poly *first,
                       const struct poly *end, const struct block *block)
{
    extent->first = limit_of(nest, first, block, false);
    extent->end = extent->first ? limit_of(nest, end, block, true) : NULL;
    extent->first = extent->end ? extent->first : NULL;
}

static bool is_exclusive(const struct nest *nest, const struct object *object)
{
    const struct variable *variable = object->variable;
    if (object->kind != OBJECT_VARIABLE)
        return object->is_restrict &&
               (object->kind == OBJECT_PARAMETER || nest->unit->language == LANGUAGE_FORTRAN);
    return variable->storage == STORAGE_LOCAL
               ? !variable->escapes && !variable->captured
               : variable->storage == STORAGE_STATIC && !variable->address_taken;
}

static struct memory_extent place_of(struct nest *nest, const struct object *object)
{
    struct function *function = nest->loop->function;
    bool is_variable = object->kind == OBJECT_VARIABLE;
    struct memory_extent extent = {.path = is_variable
                                               ? path_of_variable(function, object->variable)
                                               : path_of(function, object->pointer),
                                   .varies = object->base->varies && !is_variable,
                                   .exclusive = is_exclusive(nest, object),
                                   .owned = object->owned};
    if (!is_variable && !is_current(nest, object->pointer))
        extent.snapshot = object->base->id + 1;
    return extent;
}

struct memory_extent extent_of(struct nest *nest, const struct object *object,
                               const struct poly *offset, const struct poly *size,
                               const struct block *block)
{
    struct memory_extent extent = place_of(nest, object);
    set_limits(nest, &extent, offset, poly_add(nest->arena, offset, size), block);
    bool is_named =
        nest->loop->parent || extent.path.root == ROOT_GLOBAL || extent.path.root == ROOT_STATIC;
    extent.name = is_named ? spell_object(nest->unit, object) : NULL;
    return extent;
}

static int type_class(const struct nest *nest, const struct type *type)
{
    if (!type || !nest->unit->strict_aliasing || type->kind == TYPE_VECTOR ||
        type->kind > TYPE_VECTOR || type->size == 1)
        return 0;
    return type_is_floating(type) ? 1 : type->kind == TYPE_POINTER ? 2 : 2 + (int)type->size;
}

/* The lesser or the greater, if the two differ by a constant. */
static const struct quantity *outer(const struct quantity *a, const struct quantity *b, int side)
{
    int64_t gap;
    return !a || !b || !quantities_differ_by(a, b, &gap) ? NULL : gap * side >= 0 ? a : b;
}

struct summary_touch *touch_add(struct nest *nest, touch_list *touches, const struct access *access)
{
    struct summary_touch touch = {.extent = extent_of(nest, access->object, access->offset,
                                                      access->size, access->value->block),
                                  .type_class = type_class(nest, access->type),
                                  .writes = access->writes};
    list_each (known, *touches) {
        struct memory_extent *extent = &known->extent;
        if (known->writes != touch.writes || known->type_class != touch.type_class ||
            extent->snapshot != touch.extent.snapshot ||
            !paths_equal(&extent->path, &touch.extent.path))
            continue;
        extent->first = outer(extent->first, touch.extent.first, -1);
        extent->end = extent->first ? outer(extent->end, touch.extent.end, 1) : NULL;
        extent->first = extent->end ? extent->first : NULL;
        return known;
    }
    list_push(nest->arena, *touches, touch);
    return &list_last(*touches);
}

/* The integer that was stored for the call, in a variable of which it is given the address. */
static const struct quantity *target_of(struct nest *nest, struct value *call,
                                        struct value *pointer)
{
    if (pointer->op != OP_ADDRESS || !type_is_integer(pointer->variable->type))
        return NULL;
    struct value *stored = NULL;
    list_each (at, call->block->values) {
        struct value *value = *at;
        if (value == call)
            break;
        if (value->op == OP_STORE && value->operands[0]->op == OP_ADDRESS)
            stored =
                value->operands[0]->variable == pointer->variable ? value->operands[1] : stored;
        else if (value->op >= OP_STORE)
            stored = NULL;
    }
    struct memory_extent limits = {0};
    const struct poly *poly = stored ? nest_poly_at(nest, stored, call->block) : NULL;
    set_limits(nest, &limits, poly, poly, call->block);
    int64_t gap;
    return limits.first && quantities_differ_by(limits.first, limits.end, &gap) && gap == 0
               ? limits.first
               : NULL;
}

static struct summary_argument argument_of(struct nest *nest, struct value *call,
                                           struct value *value)
{
    struct summary_argument argument = {0};
    if (value->type->kind != TYPE_POINTER) {
        const struct poly *poly = nest_poly_at(nest, value, call->block);
        argument.extent.path.root = ROOT_NULL;
        set_limits(nest, &argument.extent, poly, poly, call->block);
        return argument;
    }
    struct address address = nest_address(nest, value, call->block);
    argument.extent =
        extent_of(nest, address.object, address.offset, poly_constant(nest->arena, 0), call->block);
    argument.target = target_of(nest, call, value);
    argument.passing = address.object->fresh ? PASSING_OWN : PASSING_SHARED;
    return argument;
}

/* Offsets are kept in `first` and `end` even without a nest. */
static struct summary_argument plain_argument(struct arena *arena, struct function *function,
                                              struct value *value)
{
    struct summary_argument argument = {.extent.path = {.root = ROOT_NULL}};
    struct memory_extent *extent = &argument.extent;
    int64_t number;
    if (value->type->kind == TYPE_POINTER) {
        extent->path = path_of(function, value);
        number = path_offset(&extent->path);
        extent->path.offsets[extent->path.loads] = 0;
        extent->first = number == ANY_OFFSET ? NULL : quantity_constant(arena, number);
    } else if (value_is_constant(value, &number)) {
        extent->first = quantity_constant(arena, number);
    } else if (value_unconverted(value)->op == OP_PARAMETER) {
        extent->first = quantity_factor(arena, path_of(function, value));
    }
    extent->end = extent->first;
    return argument;
}

struct summary_call call_of(struct arena *arena, struct function *function, struct nest *nest,
                            struct value *value)
{
    const struct function *callee = value->function;
    int count = value->operand_count - !callee;
    struct summary_call call = {.callee = callee ? path_of_function(callee)
                                                 : path_of(function, value->operands[count]),
                                .title = callee ? callee->title : NULL,
                                .number = value->id,
                                .line = value_outer_place(value).line,
                                .system = callee && callee->system && !callee->blocks.count,
                                .pure = callee && callee->is_pure};
    for (int i = 0; i < count; i++) {
        struct value *operand = value->operands[i];
        bool is_pointer = operand->type->kind == TYPE_POINTER;
        if (!is_pointer && !type_is_integer(operand->type))
            continue;
        struct summary_argument argument = nest && !pointer_is_null(value_unconverted(operand))
                                               ? argument_of(nest, value, operand)
                                               : plain_argument(arena, function, operand);
        argument.position = i;
        if (is_pointer || argument.extent.first)
            list_push(arena, call.arguments, argument);
    }
    return call;
}
