/* Products in place of pow(), and integer exponents in place of Fortran's real ones. */
#include "tool/fix/remedies/remedies.h"
#include "tool/fix/remedies/writer.h"
#include "tool/fix/syntax/fortran.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_EXPONENT = 16, LONGEST_PRODUCT = 4, LONGEST_FACTOR = 16 };

static void change_fortran(struct site *site, struct patch *patch)
{
    int start = 0;
    exponent_list exponents =
        fortran_real_exponents(fortran_read(site->text), site->finding->place.line, &start);
    list_each (exponent, exponents)
        patch_replace(site, patch, exponent->range,
                      arena_format(site->arena, "%d", exponent->value));
    patch->comment_at =
        text_offset(site->text, (struct place){.line = text_line(site->text, start)});
}

static bool is_power(const struct node *node)
{
    if (node->kind != CXCursor_CallExpr || node->children.count != 3 || !node->declared ||
        node->declared->node || !type_is_real(node->type))
        return false;
    const char *name = node->declared->name;
    return strcmp(name, "pow") == 0 || strcmp(name, "powf") == 0 || strcmp(name, "powl") == 0;
}

/* In halves; 0 unless it is a constant that GCC leaves to the library. */
static int halves_of(const struct node *exponent)
{
    CXEvalResult result =
        node_is_plain(exponent, true) ? clang_Cursor_Evaluate(exponent->cursor) : NULL;
    if (!result)
        return 0;
    CXEvalResultKind kind = clang_EvalResult_getKind(result);
    double value = kind == CXEval_Int     ? (double)clang_EvalResult_getAsLongLong(result)
                   : kind == CXEval_Float ? clang_EvalResult_getAsDouble(result)
                                          : 0;
    clang_EvalResult_dispose(result);
    bool is_known = value == trunc(value) && value >= -1 && value <= 2;
    return 2 * value == trunc(2 * value) && fabs(value) <= LARGEST_EXPONENT && !is_known
               ? (int)(2 * value)
               : 0;
}

static const char *repeated(struct arena *arena, const char *factor, int count, text_list factors)
{
    while (count-- > 0)
        list_push(arena, factors, factor);
    return text_list_join(arena, &factors, " * ");
}

/* The statements of a function of x. `root` is the square root for its type. */
static const char *formula(struct arena *arena, const char *type, int halves, const char *root)
{
    int whole = abs(halves) / 2;
    text_list odd = {0};
    if (abs(halves) % 2)
        list_push(arena, odd, arena_format(arena, "%s(x)", root));
    if (whole > 3 && whole % 2)
        list_push(arena, odd, "x");
    const char *product =
        whole > 3 ? repeated(arena, "square", whole / 2, odd) : repeated(arena, "x", whole, odd);
    return arena_format(arena, halves < 0 ? "%sreturn 1 / (%s);" : "%sreturn %s;",
                        whole > 3 ? arena_format(arena, "const %s square = x * x; ", type) : "",
                        product);
}

/* All patches of a file put their helpers above the first declaration that has a power. */
static int place_for_helpers(const struct site *site)
{
    list_each (declaration, site->syntax->root->children)
        for_each_node (node, *declaration)
            if (is_power(node))
                return text_line_start(site->text,
                                       above_comments(site, (*declaration)->range.begin));
    return 0;
}

static const char *helper_for(struct site *site, struct patch *patch, const struct node *call,
                              int halves)
{
    struct arena *arena = site->arena;
    long long size = clang_Type_getSizeOf(call->type);
    const char *type = size < 8    ? "float"
                       : size == 8 ? "double"
                                   : "long double",
               *suffix = size < 8    ? "f"
                         : size == 8 ? ""
                                     : "l";
    const char *name = arena_format(arena, "power%s_%s%d%s", suffix, halves < 0 ? "minus_" : "",
                                    abs(halves) / 2, halves % 2 ? "_5" : ""),
               *definition = arena_format(
                   arena, "static inline %s %s(%s x) { %s }", type, name, type,
                   formula(arena, type, halves, arena_format(arena, "sqrt%s", suffix)));
    if (strstr(site->text->bytes, definition))
        return name;
    list_each (token, site->syntax->tokens)
        if (strcmp(token->spelling, name) == 0)
            return NULL;
    patch_insert(site, patch, place_for_helpers(site), arena_format(arena, "%s\n\n", definition));
    return name;
}

static void change_call(struct site *site, struct patch *patch, const struct node *call)
{
    const struct node *base = child(call, 1), *exponent = child(call, 2);
    int halves = halves_of(exponent);
    if (!halves || call->in_macro || call->tangled || base->tangled || exponent->tangled)
        return;
    const char *factor = spell_operand(site->syntax, base);
    if (halves > 0 && halves % 2 == 0 && halves <= 2 * LONGEST_PRODUCT &&
        strlen(factor) <= LONGEST_FACTOR && types_alike(base->type, call->type) &&
        !node_has_effects(base) && !node_has(base, CXCursor_CallExpr) &&
        !clang_isVolatileQualifiedType(base->type)) {
        const char *product = repeated(site->arena, factor, halves / 2, (text_list){0});
        bool stands_alone = call->parent->kind == CXCursor_VarDecl ||
                            call->parent->kind == CXCursor_ReturnStmt ||
                            node_is_binary(call->parent, "=") || node_is_binary(call->parent, "+");
        patch_replace(site, patch, call->range,
                      stands_alone ? product : arena_format(site->arena, "(%s)", product));
        return;
    }
    const char *helper = helper_for(site, patch, call, halves);
    if (!helper)
        return;
    patch_replace(site, patch, child(call, 0)->range, helper);
    patch_replace(site, patch, (struct range){base->range.end, call->range.end}, ")");
}

static void change_c(struct site *site, struct patch *patch)
{
    struct node *statement = syntax_node_at(site->syntax, site->offset),
                *function = node_function(statement);
    if (!function)
        return;
    while (statement->parent != function && !clang_isStatement(statement->parent->kind))
        statement = statement->parent;
    for_each_node (node, function)
        if (is_power(node) && text_line(site->text, node->range.begin) == site->finding->place.line)
            change_call(site, patch, node);
    patch->comment_at = text_offset(
        site->text, (struct place){.line = text_line(site->text, statement->range.begin)});
}

void offer_products(struct site *site)
{
    if (!detail_get(&site->finding->details, "exponent"))
        return;
    struct patch *patch = patch_create(site, PROMISE_SILENCE, "multiply in place of the power");
    if (site->syntax)
        change_c(site, patch);
    else if (site->text->dialect.fortran)
        change_fortran(site, patch);
    if (!patch->edits.count)
        return;
    patch->claim.begin = text_line_start(site->text, site->offset);
    patch_insert(site, patch, text_line_stop(site->text, site->offset), MARK);
    patch->licences = site->finding->licences;
    patch_offer(site, patch);
}
