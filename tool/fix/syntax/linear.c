/* Only arithmetic in one type is taken apart, since a conversion may wrap. */
#include "tool/fix/syntax/linear.h"

#include "tool/fix/syntax/node.h"

#include <glib.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LARGEST_FACTOR = 1 << 20 };

static void add_term(const struct syntax *syntax, struct linear *sum, struct linear_term added)
{
    for (int i = 0; i < sum->terms.count; i++) {
        struct linear_term *term = &sum->terms.items[i];
        if (!nodes_alike(syntax, term->part, added.part))
            continue;
        term->factor += added.factor;
        if (term->factor == 0)
            memmove(term, term + 1, (--sum->terms.count - i) * sizeof *term);
        return;
    }
    if (added.factor)
        list_push(syntax->arena, sum->terms, added);
}

static bool is_literal(const struct node *node, int64_t *value)
{
    return node->kind == CXCursor_IntegerLiteral && !node->in_macro &&
           node->type.kind == CXType_Int && node_constant(node, value) && *value < LARGEST_FACTOR;
}

/* Whether each operand can be calculated with, on its own, in the type of the whole. */
static bool has_one_type(const struct node *node)
{
    int64_t value;
    list_each (operand, node->children)
        if (!types_alike((*operand)->type, node->type) && !is_literal(*operand, &value) &&
            (clang_Type_getSizeOf((*operand)->type) >= (int)sizeof(int) ||
             clang_getCanonicalType(node->type).kind != CXType_Int))
            return false;
    return true;
}

static void gather(const struct syntax *syntax, struct linear *sum, struct node *node,
                   int64_t factor, CXType type)
{
    int64_t value;
    struct node *left = child(node, 0), *right = child(node, 1);
    bool open = !node->in_macro && types_alike(node->type, type) && has_one_type(node) &&
                llabs(factor) < LARGEST_FACTOR;
    if (is_literal(node, &value)) {
        sum->constant += factor * value;
    } else if (open && node->kind == CXCursor_ParenExpr) {
        gather(syntax, sum, left, factor, type);
    } else if (open && (node_is_binary(node, "+") || node_is_binary(node, "-"))) {
        gather(syntax, sum, left, factor, type);
        gather(syntax, sum, right, *node->op == '+' ? factor : -factor, type);
    } else if (open && node_is_binary(node, "*") && is_literal(left, &value)) {
        gather(syntax, sum, right, factor * value, type);
    } else if (open && node_is_binary(node, "*") && is_literal(right, &value)) {
        gather(syntax, sum, left, factor * value, type);
    } else {
        add_term(syntax, sum, (struct linear_term){node, factor});
    }
}

struct linear linear_of(const struct syntax *syntax, struct node *node)
{
    struct linear sum = {0};
    gather(syntax, &sum, node, 1, node->type);
    return sum;
}

struct linear linear_add(const struct syntax *syntax, struct linear a, int64_t factor,
                         struct linear b)
{
    struct linear sum = {.constant = a.constant + factor * b.constant};
    list_each (term, a.terms)
        add_term(syntax, &sum, *term);
    list_each (term, b.terms)
        add_term(syntax, &sum, (struct linear_term){term->part, factor * term->factor});
    return sum;
}

int64_t linear_take(struct linear *sum, const struct declared *variable)
{
    for (int i = 0; i < sum->terms.count; i++) {
        struct linear_term *term = &sum->terms.items[i], taken = *term;
        if (node_variable(term->part) == variable) {
            memmove(term, term + 1, (--sum->terms.count - i) * sizeof *term);
            return taken.factor;
        }
    }
    return 0;
}

bool linear_mentions(struct linear sum, const struct declared *variable)
{
    list_each (term, sum.terms)
        if (node_mentions(term->part, variable))
            return true;
    return false;
}

bool linear_value(struct linear sum, int64_t *value)
{
    *value = sum.constant;
    list_each (term, sum.terms) {
        int64_t part;
        if (!node_constant(term->part, &part))
            return false;
        *value += term->factor * part;
    }
    return true;
}

const char *spell_operand(const struct syntax *syntax, const struct node *node)
{
    const char *text = text_slice(syntax->text, node->range);
    bool loose = node->kind == CXCursor_BinaryOperator ||
                 node->kind == CXCursor_CompoundAssignOperator ||
                 node->kind == CXCursor_ConditionalOperator;
    return loose ? arena_format(syntax->arena, "(%s)", text) : text;
}

const char *linear_spell(const struct syntax *syntax, struct linear sum)
{
    g_autoptr(GString) out = g_string_new("");
    if (sum.terms.count == 0 || (sum.terms.items[0].factor < 0 && sum.constant > 0)) {
        g_string_append_printf(out, "%" PRId64, sum.constant);
        sum.constant = 0;
    }
    list_each (term, sum.terms) {
        bool scaled = llabs(term->factor) != 1, first = out->len == 0;
        g_string_append(out, term->factor < 0 ? (first ? "-" : " - ") : (first ? "" : " + "));
        if (scaled)
            g_string_append_printf(out, "%lld * ", llabs(term->factor));
        bool negated = first && term->factor < 0;
        bool binds = !scaled && !negated &&
                     (node_is_binary(term->part, "*") || node_is_binary(term->part, "/"));
        const char *text = text_slice(syntax->text, term->part->range);
        if (negated && term->part->kind == CXCursor_UnaryOperator)
            g_string_append_printf(out, "(%s)", text);
        else
            g_string_append(out, binds ? text : spell_operand(syntax, term->part));
    }
    if (sum.constant)
        g_string_append_printf(out, " %c %lld", sum.constant < 0 ? '-' : '+', llabs(sum.constant));
    return arena_copy(syntax->arena, out->str);
}
