#include "analysis/legality/naming.h"

#include "analysis/source/loop_text.h"
#include "analysis/symbolic/spelling.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_SUBSCRIPT = 12 };

static size_t name_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' || (text[length] & 0x80))
        length++;
    return length;
}

bool name_is_plain(const char *text)
{
    return *text && !isdigit((unsigned char)*text) && !text[name_length(text)];
}

static bool loop_uses_name(const struct parallel_loop *loop, const char *name)
{
    const struct source_loop *source = loop->source;
    return lines_use_name(loop->unit, source->place.file, source->place.line, source->last_line,
                          name);
}

static bool is_users_scalar(const struct value *value)
{
    const struct variable *variable = value->variable;
    return (value->op == OP_ASSIGN || value->op == OP_PHI) && variable && variable->name &&
           !variable->artificial && type_is_integer(variable->type);
}

/* How the loop's own text refers to something with that value; or null. */
static const char *name_in_loop(const struct parallel_loop *loop, const struct poly *poly)
{
    struct nest *nest = loop->nest;
    for_each_value (value, nest->loop->blocks) {
        for (int i = 0; value->op != OP_PHI && i < value->operand_count; i++) {
            struct value *used = value->operands[i];
            bool inside = loop_defines(nest->loop, used);
            bool loaded =
                inside && used->op == OP_LOAD && !used->inlined && type_is_integer(used->type);
            if ((!loaded && (inside || !is_users_scalar(used))) ||
                !poly_equal(nest_poly(nest, used), poly))
                continue;
            const char *text = loaded ? spell_value(loop->unit, used) : used->variable->name;
            if (!strpbrk(text, "[(") &&
                loop_uses_name(loop, arena_copy_n(nest->arena, text + (*text == '*'),
                                                  name_length(text + (*text == '*')))))
                return text;
        }
    }
    return NULL;
}

static const char *name_symbol(const struct parallel_loop *loop, struct symbol *symbol)
{
    struct arena *arena = loop->unit->arena;
    int64_t step;
    if (symbol->kind != SYMBOL_TRIPS)
        return name_in_loop(loop, poly_symbol(arena, symbol));
    const char *span = poly_is_constant(symbol->operands[1], &step) && step == 1
                           ? name_poly(loop, symbol->operands[0])
                           : NULL;
    if (!span)
        return NULL;
    return loop->unit->language == LANGUAGE_FORTRAN
               ? arena_format(arena, "max(%s, 0)", span)
               : arena_format(arena, "(%s > 0 ? %s : 0)", span, span);
}

const char *name_term(const struct parallel_loop *loop, const struct term *term,
                      symbol_namer *namer)
{
    struct arena *arena = loop->unit->arena;
    text_list factors = {0};
    if (llabs(term->coefficient) != 1 || term_degree(term) == 0)
        list_push(arena, factors, arena_format(arena, "%lld", llabs(term->coefficient)));
    for (int i = 0; i < term_degree(term); i++) {
        list_push(arena, factors, namer(loop, term->factors[i]));
        if (!list_last(factors))
            return NULL;
    }
    return text_list_join(arena, &factors, " * ");
}

const char *name_poly(const struct parallel_loop *loop, const struct poly *poly)
{
    struct arena *arena = loop->unit->arena;
    int64_t number;
    if (poly_is_constant(poly, &number))
        return arena_format(arena, "%" PRId64, number);
    const char *whole = poly && !poly_varies(poly) ? name_in_loop(loop, poly) : NULL;
    if (whole || !poly || poly_varies(poly))
        return whole;
    const char *sum = "";
    for (const struct term *term = poly->terms + poly->count; term-- > poly->terms;) {
        const char *product = name_term(loop, term, name_symbol);
        if (!product)
            return NULL;
        const char *sign = term->coefficient < 0 ? (*sum ? " - " : "-") : *sum ? " + " : "";
        sum = arena_format(arena, "%s%s%s", sum, sign, product);
    }
    return sum;
}

/* The next step from a pointer towards the variable that it came from; or null. */
static struct value *origin(const struct loop *loop, struct value *pointer)
{
    if (pointer->op == OP_PHI)
        return loop_defines(loop, pointer) && pointer->block == pointer->block->loop->header
                   ? loop_initial_value(pointer->block->loop, pointer)
                   : NULL;
    bool derived = pointer->op == OP_ASSIGN || pointer->op == OP_ADD || pointer->op == OP_CONVERT ||
                   pointer->op == OP_FIELD || pointer->op == OP_ELEMENT || pointer->op == OP_LOAD;
    return derived ? pointer->operands[0] : NULL;
}

static bool is_called(const struct variable *variable, const char *name)
{
    return variable && variable->name && strcmp(variable->name, name) == 0;
}

/* Whether the value binds a reference to a temporary object, such as a closure, that may hold the
   variable's address. What a temporary is given leaves no assignment to look at. */
static bool is_closed_over(const struct loop *loop, struct value *value,
                           const struct variable *variable)
{
    if (value->op != OP_ASSIGN || value->inlined || loop_defines(loop, value))
        return false;
    const struct value *held = value_unconverted(value->operands[0]);
    return value->variable->type->is_reference && !value->variable->artificial &&
           held->op == OP_ADDRESS && held->variable->artificial &&
           held->variable->type->kind == TYPE_RECORD && value->place.line >= variable->place.line;
}

bool name_has_older_pointer(const struct parallel_loop *loop, const struct variable *variable)
{
    const struct loop *whole = loop->nest->loop;
    for_each_value (value, whole->function->blocks) {
        if (is_closed_over(whole, value, variable))
            return true;
        if (value->op != OP_ASSIGN || loop_defines(whole, value) ||
            (value->inlined && value->variable->scope && value->variable->scope->inlined))
            continue;
        struct value *held = value_unconverted(value->operands[0]);
        while (held->op == OP_FIELD || held->op == OP_ELEMENT)
            held = held->operands[0];
        if (held->op == OP_ADDRESS && held->variable == variable)
            return true;
    }
    return false;
}

bool name_reaches(const struct parallel_loop *loop, const char *text, const struct access *access)
{
    const struct loop *whole = loop->nest->loop;
    const char *name = arena_copy_n(loop->unit->arena, text, name_length(text));
    struct value *pointer = access->pointer, *next;
    if (!pointer || (loop->unit->language != LANGUAGE_C && !loop_uses_name(loop, name)))
        return false;
    for (; (next = origin(whole, pointer)); pointer = next) {
        bool named_outside = pointer->op == OP_ASSIGN && !pointer->variable->artificial &&
                             !loop_defines(whole, pointer);
        if (named_outside && pointer->variable->address_taken &&
            name_has_older_pointer(loop, pointer->variable))
            return false;
        if (named_outside)
            return is_called(pointer->variable, name) ||
                   (is_called(pointer->variable, "this") && !access->value->inlined);
    }
    if (pointer->op == OP_PHI)
        return !loop_defines(whole, pointer) &&
               (!pointer->variable || pointer->variable->artificial ||
                is_called(pointer->variable, name));
    if (pointer->op != OP_ADDRESS)
        return !loop_defines(whole, pointer) && (pointer->op == OP_CALL || !access->value->inlined);
    const struct variable *variable = pointer->variable;
    if (variable->has_aliases)
        return false;
    if (variable->storage == STORAGE_LOCAL && !variable->artificial)
        return is_called(variable, name);
    /* A static variable may be named by a callee, or declared where the directive cannot see it. */
    struct place declared = variable->place, start = loop->source->place;
    bool declared_inside =
        declared.file && strcmp(declared.file, start.file) == 0 && declared.line >= start.line &&
        declared.line <= loop->source->last_line && loop->unit->language != LANGUAGE_FORTRAN;
    return !access->value->inlined && access->value->op != OP_CALL && !declared_inside;
}

static bool is_steady(const struct loop *loop, const struct value *value, int depth)
{
    if (!loop_defines(loop, value))
        return true;
    if (depth == 0 || value->inlined || value->op == OP_ASSIGN || value->op == OP_PHI ||
        value->op == OP_CALL)
        return false;
    for (int i = 0; i < value->operand_count; i++)
        if (!is_steady(loop, value->operands[i], depth - 1))
            return false;
    return true;
}

bool name_is_steady(const struct parallel_loop *loop, const struct access *access)
{
    return !access->value->inlined &&
           is_steady(loop->nest->loop, access->pointer, DEEPEST_SUBSCRIPT);
}
