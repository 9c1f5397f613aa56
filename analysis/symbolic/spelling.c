/* Spelling works back from the operations, and stops at the first variable of the user's. A
   subscript is first collected as a sum, so that the scaling to bytes, and the flattening of a
   Fortran array, can be undone. */
#include "analysis/symbolic/spelling.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST = 12, MOST_PARTS = 8, MOST_RANK = 7 };
enum precedence { LOOSE, SUM, PRODUCT, UNARY, TIGHT };

static const char UNSPELLED[] = "...";

struct speller {
    struct arena *arena;
    bool fortran;
    int depth;
};

struct part {
    struct value *value;
    struct value *stride; /* of a Fortran array, or null */
    int64_t factor;
};

struct sum {
    struct part parts[MOST_PARTS];
    int count;
    int64_t constant;
    bool overflowed;
};

static const char *expression(struct speller speller, struct value *value, enum precedence context);
static const char *memory(struct speller speller, struct value *pointer);

static bool is_users(const struct variable *variable)
{
    return variable && variable->name && !variable->artificial &&
           strncmp(variable->name, "__", 2) != 0;
}

/* An inlined callee's parameter is better spelled as the argument. */
static bool is_named(const struct value *value)
{
    return (value->op == OP_ASSIGN || value->op == OP_PHI || value->op == OP_PARAMETER) &&
           is_users(value->variable) &&
           !(value->inlined && value->op == OP_ASSIGN && value->variable->is_parameter);
}

static struct value *visible(struct value *value)
{
    while (!is_named(value) && (value->op == OP_ASSIGN || value->op == OP_CONVERT))
        value = value->operands[0];
    return value;
}

static void collect(struct speller speller, struct sum *sum, struct value *value, int64_t factor,
                    struct value *stride)
{
    if (speller.fortran && value_has_role(value, "offset"))
        return;
    value = visible(value);
    struct value *left = value->operand_count == 2 ? value->operands[0] : NULL,
                 *right = left ? value->operands[1] : NULL;
    bool is_open = speller.depth++ < DEEPEST && left && !is_named(value);
    if (value->op == OP_CONSTANT && !stride) {
        sum->constant +=
            (int64_t)((uint64_t)factor *
                      (uint64_t)(value->type->size == 4 ? (int32_t)value->number : value->number));
    } else if (is_open && (value->op == OP_ADD || value->op == OP_SUB) && !stride) {
        /* GCC moves a variable to the front of a sum; people write the product there. */
        bool turns =
            value->op == OP_ADD && visible(right)->op == OP_MUL && visible(left)->op != OP_MUL;
        collect(speller, sum, turns ? right : left, factor, NULL);
        collect(speller, sum, turns ? left : right, value->op == OP_ADD ? factor : -factor, NULL);
    } else if (is_open && value->op == OP_MUL && !stride && visible(right)->op == OP_CONSTANT &&
               llabs(factor) < INT32_MAX && llabs(visible(right)->number) < INT32_MAX) {
        collect(speller, sum, left, factor * visible(right)->number, NULL);
    } else if (is_open && value->op == OP_MUL && speller.fortran && !stride &&
               (value_has_role(left, "stride") || value_has_role(right, "stride"))) {
        collect(speller, sum, value_has_role(left, "stride") ? right : left, factor,
                value_has_role(left, "stride") ? left : right);
    } else if (sum->count < MOST_PARTS) {
        sum->parts[sum->count++] = (struct part){value, stride, factor};
    } else {
        sum->overflowed = true;
    }
}

static const char *add_text(struct arena *arena, const char *text, int64_t factor, const char *term)
{
    const char *sign = factor < 0 ? (*text ? " - " : "-") : *text ? " + " : "";
    if (!term)
        return factor || !*text ? arena_format(arena, "%s%s%lld", text, sign, llabs(factor)) : text;
    return llabs(factor) == 1
               ? arena_format(arena, "%s%s%s", text, sign, term)
               : arena_format(arena, "%s%s%lld * %s", text, sign, llabs(factor), term);
}

/* Null unless the sum is a multiple of the unit. */
static const char *sum_text(struct speller speller, const struct sum *sum, int64_t unit)
{
    const char *text = "";
    if (sum->overflowed || !unit || sum->constant % unit)
        return NULL;
    bool constant_leads = sum->count && sum->constant > 0 && sum->parts[0].factor < 0;
    if (constant_leads)
        text = add_text(speller.arena, text, sum->constant / unit, NULL);
    for (const struct part *part = sum->parts; part < sum->parts + sum->count; part++) {
        if (part->factor % unit)
            return NULL;
        bool alone = sum->count == 1 && part->factor == unit;
        text = add_text(speller.arena, text, part->factor / unit,
                        expression(speller, part->value,
                                   alone && !sum->constant ? LOOSE
                                   : alone                 ? SUM
                                                           : PRODUCT));
    }
    return constant_leads ? text : add_text(speller.arena, text, sum->constant / unit, NULL);
}

static const char *subscript(struct speller speller, struct value *index, int64_t unit)
{
    struct sum sum = {0};
    collect(speller, &sum, index, 1, NULL);
    const char *text = sum_text(speller, &sum, unit);
    return text ? text : UNSPELLED;
}

/* Strides are made, or kept in a descriptor, in the order of their dimensions. */
static int64_t stride_order(struct value *stride)
{
    while (stride->op == OP_CONVERT)
        stride = stride->operands[0];
    if (stride->op != OP_LOAD)
        return stride->name ? stride->number : atoi(strchr(stride->variable->name, '.') + 1);
    int64_t dimension = 0;
    const struct value *element = stride->operands[0]->operands[0];
    if (element->op == OP_ELEMENT)
        value_is_constant(element->operands[1], &dimension);
    return dimension;
}

static int by_stride(const void *left, const void *right)
{
    const struct part *a = left, *b = right;
    return a->stride && b->stride ? (int)(stride_order(a->stride) - stride_order(b->stride))
                                  : !b->stride - !a->stride;
}

static const char *fortran_subscripts(struct speller speller, struct value *index,
                                      const struct shape *shape)
{
    struct sum flat = {0}, dimensions[MOST_RANK] = {0};
    collect(speller, &flat, index, 1, NULL);
    flat.constant -= shape ? shape->offset : 0;
    int rank = 1;
    while (shape && rank < shape->rank && rank < MOST_RANK && shape->strides[rank])
        rank++;
    qsort(flat.parts, flat.count, sizeof *flat.parts, by_stride);
    text_list texts = {0};
    const char *strided[MOST_PARTS];
    int strided_count = 0;
    for (const struct part *part = flat.parts; part < flat.parts + flat.count; part++) {
        int at = rank - 1;
        while (at && part->factor % shape->strides[at])
            at--;
        if (part->stride)
            strided[strided_count++] = subscript(speller, part->value, 1);
        else
            dimensions[at].parts[dimensions[at].count++] = *part;
    }
    for (int at = rank - 1; at > 0; at--) {
        int64_t stride = shape->strides[at], half = flat.constant < 0 ? -stride / 2 : stride / 2;
        bool below_is_constant = at == 1 && !dimensions[0].count;
        dimensions[at].constant =
            (flat.constant + (below_is_constant ? -1 : half)) / stride * stride;
        flat.constant -= dimensions[at].constant;
    }
    dimensions[0].constant = flat.constant;
    for (int at = 0; at < rank; at++) {
        const char *text = sum_text(speller, &dimensions[at], at ? shape->strides[at] : 1);
        if (!strided_count || dimensions[at].count || dimensions[at].constant)
            list_push(speller.arena, texts, text ? text : UNSPELLED);
    }
    for (int i = 0; i < strided_count; i++)
        list_push(speller.arena, texts, strided[i]);
    return flat.overflowed || (shape && shape->rank != texts.count)
               ? UNSPELLED
               : text_list_join(speller.arena, &texts, ", ");
}

/* The members through which a container or a descriptor holds its data are not the user's. */
static bool is_hidden_member(struct speller speller, const struct value *field)
{
    return !field->name || strncmp(field->name, "_M_", 3) == 0 ||
           (speller.fortran && (strcmp(field->name, "data") == 0 || field->name[0] == '_'));
}

/* The container whose buffer the pointer is, or null. */
static const char *container(struct speller speller, struct value *pointer)
{
    struct value *field = pointer->op == OP_LOAD ? visible(pointer->operands[0]) : NULL;
    return field && field->op == OP_FIELD && is_hidden_member(speller, field)
               ? memory(speller, field)
               : NULL;
}

static const char *member(struct speller speller, struct value *field)
{
    struct value *whole = visible(field->operands[0]);
    if (is_hidden_member(speller, field))
        return memory(speller, whole);
    if (strncmp(field->name, "__", 2) == 0)
        return field->name + 2; /* a capture of a lambda */
    if (whole->op == OP_ADDRESS && !is_users(whole->variable))
        return field->name;
    const char *outer = memory(speller, whole);
    if (strcmp(outer, "*this") == 0 || strcmp(outer, UNSPELLED) == 0)
        return field->name;
    if (*outer == '*')
        return arena_format(speller.arena, "%s->%s", outer + 1, field->name);
    return arena_format(speller.arena, "%s%s%s", outer, speller.fortran ? "%" : ".", field->name);
}

static const char *indexed(struct speller speller, const char *array, const char *index)
{
    return arena_format(speller.arena,
                        speller.fortran ? "%s(%s)"
                        : *array == '*' ? "(%s)[%s]"
                                        : "%s[%s]",
                        array, index);
}

static const char *memory(struct speller speller, struct value *pointer)
{
    if (speller.depth++ > DEEPEST)
        return UNSPELLED;
    pointer = visible(pointer);
    if (pointer->op == OP_ADDRESS)
        return is_users(pointer->variable) ? pointer->variable->name : UNSPELLED;
    if (pointer->op == OP_CALL && pointer->name)
        return pointer->name;
    if (pointer->op == OP_FIELD)
        return member(speller, pointer);
    if (pointer->op == OP_ELEMENT) {
        const char *array = memory(speller, pointer->operands[0]);
        return indexed(speller, array,
                       speller.fortran ? fortran_subscripts(speller, pointer->operands[1],
                                                            pointer->array->shape)
                                       : subscript(speller, pointer->operands[1], 1));
    }
    if (pointer->op == OP_ADD) {
        struct value *base = visible(pointer->operands[0]);
        const struct type *target = pointer->operands[0]->type->target;
        const char *array = container(speller, base);
        array = array                                            ? array
                : base->op == OP_ADDRESS || base->op == OP_FIELD ? memory(speller, base)
                                                                 : expression(speller, base, TIGHT);
        struct value *bytes = visible(pointer->operands[1]);
        if (speller.fortran && bytes->op == OP_MUL) {
            /* An array with a descriptor: index * size, where the size may be a member. */
            bool index_is_second = value_has_role(bytes->operands[0], "span");
            return indexed(speller, array,
                           fortran_subscripts(speller, bytes->operands[index_is_second], NULL));
        }
        if (target && !target->size && bytes->op == OP_MUL && target->kind == TYPE_ARRAY) {
            /* A row of a variable-length array: (index * length) * size, or index * size. */
            while (bytes->op == OP_MUL)
                bytes = visible(bytes->operands[0]);
            return indexed(speller, array, subscript(speller, bytes, 1));
        }
        return indexed(speller, array,
                       subscript(speller, bytes, target && target->size ? target->size : 1));
    }
    const char *whole = container(speller, pointer),
               *text = whole ? whole : expression(speller, pointer, UNARY);
    if (speller.fortran ||
        (pointer->type->is_reference && (is_named(pointer) || pointer->op == OP_LOAD)) ||
        strcmp(text, UNSPELLED) == 0)
        return text;
    return whole ? indexed(speller, whole, "0") : arena_format(speller.arena, "*%s", text);
}

static const char *call_text(struct speller speller, const char *name, struct value *value)
{
    text_list arguments = {0};
    for (int i = 0; i < value->operand_count && i < 4; i++)
        list_push(speller.arena, arguments, expression(speller, value->operands[i], LOOSE));
    return arena_format(speller.arena, "%s(%s)", name,
                        text_list_join(speller.arena, &arguments, ", "));
}

static const char *operation(struct speller speller, struct value *value, enum precedence context)
{
    static const struct {
        const char *sign;
        enum precedence precedence;
    } operators[] = {
        [OP_ADD] = {"+", SUM},     [OP_SUB] = {"-", SUM},     [OP_MUL] = {"*", PRODUCT},
        [OP_DIV] = {"/", PRODUCT}, [OP_MOD] = {"%", PRODUCT}, [OP_AND] = {"&", LOOSE},
        [OP_OR] = {"|", LOOSE},    [OP_XOR] = {"^", LOOSE},   [OP_SHL] = {"<<", LOOSE},
        [OP_SHR] = {">>", LOOSE},  [OP_LT] = {"<", LOOSE},    [OP_LE] = {"<=", LOOSE},
        [OP_GT] = {">", LOOSE},    [OP_GE] = {">=", LOOSE},   [OP_EQ] = {"==", LOOSE},
        [OP_NE] = {"!=", LOOSE}};
    if (value->op == OP_MIN || value->op == OP_MAX || (speller.fortran && value->op == OP_MOD))
        return call_text(speller,
                         value->op == OP_MIN   ? "min"
                         : value->op == OP_MAX ? "max"
                                               : "mod",
                         value);
    enum precedence own = operators[value->op].precedence;
    const char *sign = speller.fortran && value->op == OP_NE ? "/=" : operators[value->op].sign;
    const char *text =
        own == SUM && type_is_integer(value->type) && value->operands[0]->type->kind != TYPE_POINTER
            ? subscript(speller, value, 1)
            : arena_format(speller.arena, "%s %s %s",
                           expression(speller, value->operands[0], own ? own : SUM), sign,
                           expression(speller, value->operands[1], own + 1));
    return own < context ? arena_format(speller.arena, "(%s)", text) : text;
}

/* The length of a std::vector is the difference of two of its members, over the element's size. */
static const char *container_size(struct speller speller, struct value *value)
{
    struct value *bytes = value->op == OP_DIV ? visible(value->operands[0]) : value;
    const char *whole =
        bytes->op == OP_SUB ? container(speller, visible(bytes->operands[0])) : NULL;
    return whole ? arena_format(speller.arena, "%s.size()", whole) : NULL;
}

static const char *expression(struct speller speller, struct value *value, enum precedence context)
{
    if (speller.depth++ > DEEPEST)
        return UNSPELLED;
    value = visible(value);
    if (is_named(value))
        return value->op != OP_PARAMETER && !is_hidden_member(speller, value) &&
                       value->variable->type->kind == TYPE_RECORD && value->name[0] != '_'
                   ? arena_format(speller.arena, "%s%s%s", value->variable->name,
                                  speller.fortran ? "%" : ".", value->name)
               : value->op != OP_PARAMETER && value->variable->type->kind == TYPE_ARRAY &&
                       value->type->size
                   ? indexed(speller, value->variable->name,
                             arena_format(speller.arena, "%" PRId64,
                                          value->number / value->type->size + speller.fortran))
                   : value->variable->name;
    const char *size = container_size(speller, value);
    if (size)
        return size;
    switch (value->op) {
    case OP_CONSTANT:
        return type_is_floating(value->type)
                   ? arena_format(speller.arena, "%g", value->real)
                   : arena_format(speller.arena, "%" PRId64, value->number);
    case OP_FUNCTION:
        return value->function->title;
    case OP_LOAD:
        return memory(speller, value->operands[0]);
    case OP_ADDRESS:
    case OP_FIELD:
    case OP_ELEMENT:
        return arena_format(speller.arena, "%s%s",
                            speller.fortran || value->type->target->kind == TYPE_ARRAY ? "" : "&",
                            memory(speller, value));
    case OP_CALL:
        return value->function ? call_text(speller, value->function->name, value) : UNSPELLED;
    case OP_ABS:
        return call_text(speller,
                         type_is_floating(value->type) && !speller.fortran ? "fabs" : "abs", value);
    case OP_NEG:
        return arena_format(speller.arena, "-%s", expression(speller, value->operands[0], TIGHT));
    default:
        return value->op >= OP_ADD && value->op <= OP_NE ? operation(speller, value, context)
                                                         : UNSPELLED;
    }
}

static struct speller speller_for(struct unit *unit)
{
    return (struct speller){unit->arena, unit->language == LANGUAGE_FORTRAN, 0};
}

const char *spell_value(struct unit *unit, struct value *value)
{
    return expression(speller_for(unit), value, LOOSE);
}

const char *spell_memory(struct unit *unit, struct value *pointer)
{
    return memory(speller_for(unit), pointer);
}

const char *spell_access(struct unit *unit, const struct access *access)
{
    return access->pointer && access->value->op != OP_CALL ? spell_memory(unit, access->pointer)
                                                           : spell_object(unit, access->object);
}

/* The first variable of the user's that the pointer was put into, or null. */
static const char *first_name(const struct value *pointer, int depth)
{
    list_each (slot, pointer->users) {
        struct value *user = *slot;
        const char *name =
            is_named(user) && !user->type->is_reference ? user->variable->name
            : depth < 4 && (user->op == OP_CONVERT || user->op == OP_PHI || user->op == OP_ASSIGN)
                ? first_name(user, depth + 1)
                : NULL;
        if (name)
            return name;
    }
    return NULL;
}

const char *spell_object(struct unit *unit, const struct object *object)
{
    struct speller speller = speller_for(unit);
    struct value *pointer = object->pointer;
    if (object->kind == OBJECT_VARIABLE || (pointer->op == OP_CALL && pointer->name))
        return memory(speller, pointer);
    const char *text = container(speller, pointer);
    if (!text && !is_named(pointer))
        text = first_name(pointer, 0);
    return text ? text : expression(speller, pointer, LOOSE);
}

static const char *symbol_text(struct speller speller, const struct symbol *symbol)
{
    if (!symbol->value)
        return UNSPELLED;
    const char *name = is_named(symbol->value) || symbol->value->op == OP_LOAD
                           ? NULL
                           : first_name(symbol->value, 0);
    return name ? name : expression(speller, symbol->value, PRODUCT);
}

const char *spell_poly(struct unit *unit, const struct poly *poly)
{
    const char *text = "";
    for (int sign = 1; poly && sign >= -1; sign -= 2) {
        for (const struct term *term = poly->terms; term < poly->terms + poly->count; term++) {
            text_list factors = {0};
            for (int i = 0; i < term_degree(term) && (term->coefficient > 0) == (sign > 0); i++)
                list_push(unit->arena, factors, symbol_text(speller_for(unit), term->factors[i]));
            if (factors.count)
                text = add_text(unit->arena, text, term->coefficient,
                                text_list_join(unit->arena, &factors, " * "));
        }
    }
    return poly ? add_text(unit->arena, text, poly_constant_term(poly), NULL) : UNSPELLED;
}

bool value_has_users_name(const struct value *value)
{
    return is_named(value);
}

bool spelling_is_whole(const char *text)
{
    return !strstr(text, UNSPELLED);
}
