/* Work that moves from each iteration to just before the loop: a reciprocal, a call on unchanged
   data, an allocation. */
#include "tool/fix/remedies/remedies.h"
#include "tool/fix/remedies/writer.h"

#include <string.h>

/* The innermost loop around the finding, if new lines can stand above it. */
static struct for_loop *loop_around(struct site *site)
{
    struct node *node = syntax_node_at(site->syntax, site->offset), *function = node_function(node);
    while (node && node != function && !node_is_loop(node))
        node = node->parent;
    struct for_loop *loop = node ? for_loop_read(site, node) : NULL;
    return loop && for_loop_is_editable(site, loop) ? loop : NULL;
}

/* Where the loop is the only statement of another, both come into braces. */
static void put_around(struct site *site, struct patch *patch, const struct for_loop *loop,
                       const char *above, const char *below)
{
    const char *indent = text_indent(site->text, loop->range.begin);
    struct token before = syntax_token_before(site->syntax, loop->range.begin);
    bool needs_braces = loop->node->parent->kind != CXCursor_CompoundStmt;
    if (needs_braces)
        patch_replace(site, patch, before.range,
                      arena_format(site->arena, "%s {", before.spelling));
    patch_insert_lines(site, patch, loop->range.begin, above);
    struct token next =
        site->syntax->tokens.items[syntax_token_index(site->syntax, loop->range.end)];
    int end = next.is_comment && next.range.end == text_line_stop(site->text, loop->range.end)
                  ? next.range.end
                  : loop->range.end;
    if (below)
        patch_insert(site, patch, end, arena_format(site->arena, "\n%s%s", indent, below));
    if (needs_braces)
        patch_insert(
            site, patch, end,
            arena_format(site->arena, "\n%s}", text_indent(site->text, before.range.begin)));
    patch->claim = loop->range;
    patch->comment_at = loop->range.begin;
}

static void finish(struct site *site, struct patch *patch)
{
    obligations_add(site->arena, &patch->obligations, &site->finding->obligations);
    patch->licences |= site->finding->licences;
    patch_offer(site, patch);
}

static bool is_exact_divisor(const struct node *divisor)
{
    int64_t value;
    return node_constant(divisor, &value) && value > 0 && (value & (value - 1)) == 0;
}

static bool can_invert(struct site *site, const struct for_loop *loop, const struct node *division,
                       struct patch *patch)
{
    const struct node *divisor = child(division, 1);
    bool divides = node_is_binary(division, "/") || node_is_binary(division, "/=");
    return divides && type_is_real(divisor->used_type) && !division->in_macro &&
           !division->tangled && !divisor->tangled && !is_exact_divisor(divisor) &&
           for_loop_keeps(loop, divisor) && !node_has_effects(divisor) &&
           for_loop_can_read(site, loop, divisor) &&
           (node_is_plain(divisor, false) ||
            (!loop->evidence.opaque &&
             evidence_reads_are_stable(site->arena, &loop->evidence, divisor->range,
                                       &patch->obligations)));
}

void offer_reciprocals(struct site *site)
{
    struct arena *arena = site->arena;
    const struct for_loop *loop =
        site->finding->licences & LICENCE_FORMULA ? loop_around(site) : NULL;
    struct patch *patch = patch_create(site, PROMISE_SILENCE, "multiply by the reciprocal");
    text_list lines = {0};
    struct map names = {0};
    const struct node *last = NULL;
    for_each_node (node, loop ? loop->body : NULL) {
        if ((last && node_within(node, last)) || !can_invert(site, loop, node, patch))
            continue;
        const struct node *divisor = last = child(node, 1);
        const char *type = type_name(site->syntax, divisor->used_type),
                   *text = spell_operand(site->syntax, divisor);
        const char **name =
            (const char **)map_at_text(arena, &names, arena_format(arena, "%s %s", type, text));
        if (!*name) {
            const char *wish = node_variable(divisor)
                                   ? arena_format(arena, "per_%s", name_stem(divisor))
                                   : arena_format(arena, "reciprocal%d", lines.count + 1);
            *name = site_new_name(site, wish);
            list_push(arena, lines,
                      arena_format(arena, "const %s %s = %s / %s;", type, *name,
                                   types_alike(divisor->type, divisor->used_type)
                                       ? "1"
                                       : arena_format(arena, "(%s)1", type),
                                   text));
        }
        struct token sign = syntax_token_before(site->syntax, divisor->range.begin);
        patch_replace(site, patch, sign.range, sign.spelling[1] ? "*=" : "*");
        patch_replace(site, patch, divisor->range, *name);
    }
    if (!lines.count)
        return;
    patch_insert(site, patch,
                 text_offset(site->text, (struct place){.line = site->finding->place.line}), MARK);
    put_around(site, patch, loop, text_list_join(arena, &lines, "\n"), NULL);
    finish(site, patch);
}

/* Whether the loop evaluates it even if its body never runs. */
static bool is_in_test(const struct for_loop *loop, const struct node *call)
{
    const struct node *test = loop->test                               ? loop->test
                              : loop->node->kind == CXCursor_WhileStmt ? child(loop->node, 0)
                                                                       : NULL;
    return test && node_within(call, test) && !node_is_conditional(call, test);
}

void offer_early_call(struct site *site)
{
    const char *callee = detail_get(&site->finding->details, "callee");
    const struct for_loop *loop = loop_around(site);
    const struct node *call =
        node_enclosing(syntax_node_at(site->syntax, site->offset), CXCursor_CallExpr);
    if (!loop || !call || !callee || !call->declared || call->in_macro || call->tangled ||
        !strstr(callee, call->declared->name) || node_has_effects(call) ||
        !(type_is_real(call->type) || type_is_integral(call->type)) ||
        (loop->node->kind == CXCursor_ForStmt &&
         (!loop->start || !node_is_plain(loop->lower, true))))
        return;
    struct patch *patch = patch_create(site, PROMISE_SILENCE, "call '%s' once, before the loop",
                                       call->declared->name);
    for (const struct node *argument = child(call, 1); argument; argument = argument->next) {
        if (!for_loop_keeps(loop, argument) || node_has(argument, CXCursor_CallExpr)) {
            site_refuse(site, "its arguments are not at hand before the loop");
            return;
        }
        if (!is_in_test(loop, call) &&
            (type_is_pointer(argument->used_type) || !for_loop_can_read(site, loop, argument)))
            patch_oblige(site, patch, OBLIGATION_PRESENT, spell_node(site, argument));
    }
    const char *name = site_new_name(
        site, strstr(callee, "len") ? "length"
                                    : arena_format(site->arena, "%s_%s", call->declared->name,
                                                   name_stem(child(call, 1))));
    patch_replace(site, patch, call->range, arena_format(site->arena, MARK "%s", name));
    put_around(site, patch, loop,
               arena_format(site->arena, "const %s %s = %s;", type_name(site->syntax, call->type),
                            name, spell_node(site, call)),
               NULL);
    finish(site, patch);
}

static const struct node *library_call(const struct node *node, const char *name)
{
    for (node = node_bare(node);
         node->kind == CXCursor_CStyleCastExpr || node->kind == CXCursor_CXXStaticCastExpr;)
        node = node_bare(list_last(node->children));
    return node->kind == CXCursor_CallExpr && node->children.count == 2 && node->declared &&
                   !node->declared->node && strcmp(node->declared->name, name) == 0
               ? node
               : NULL;
}

/* The one statement of the body that frees the pointer, which nothing there changes; or null. */
static const struct node *only_release(const struct for_loop *loop, const struct declared *pointer)
{
    const struct node *release = NULL;
    for_each_node (node, loop->body) {
        if (node->kind == CXCursor_DeclRefExpr && node->declared == pointer && !node->converted &&
            !node_enclosing(node, CXCursor_UnaryExpr))
            return NULL;
        const struct node *call =
            node->kind == CXCursor_CallExpr ? library_call(node, "free") : NULL;
        if (call && node_mentions(call, pointer)) {
            if (release || node->parent != loop->body || node_variable(child(call, 1)) != pointer)
                return NULL;
            release = node;
        }
    }
    return release;
}

/* It may name the new pointer itself, inside a sizeof. */
static bool size_is_steady(const struct for_loop *loop, const struct node *size,
                           const struct declared *pointer)
{
    if (size->kind == CXCursor_UnaryExpr) {
        for_each_node (node, size)
            if (node->declared && node->declared != pointer && node->declared->node &&
                node_within(node->declared->node, loop->node))
                return false;
        return true;
    }
    size = node_bare(size);
    if (node_is_binary(size, "*"))
        return size_is_steady(loop, child(size, 0), pointer) &&
               size_is_steady(loop, child(size, 1), pointer);
    return node_is_plain(size, false) && for_loop_keeps(loop, size);
}

static void remove_statement(struct site *site, struct patch *patch, const struct node *statement)
{
    struct range range = syntax_statement(site->syntax, statement);
    if (text_starts_line(site->text, range.begin) &&
        range.end == text_line_stop(site->text, range.end))
        range = (struct range){
            text_line_stop(site->text, text_line_start(site->text, range.begin) - 1), range.end};
    patch_replace(site, patch, range, "");
}

static int count_of_name(const struct site *site, struct range range, const char *name)
{
    int count = 0;
    list_each (token, site->syntax->tokens)
        count += range_holds(range, token->range.begin) && strcmp(token->spelling, name) == 0;
    return count;
}

/* What malloc returns holds anything, so the last iteration's data will do. */
void offer_early_allocation(struct site *site)
{
    const struct for_loop *loop = loop_around(site);
    int position = loop ? for_loop_statement_at(loop, site->offset) : -1;
    const struct node *statement = position >= 0 ? loop->statements.items[position] : NULL;
    struct node *value;
    const struct declared *pointer = statement && statement->kind == CXCursor_DeclStmt
                                         ? node_definition(statement, &value)
                                         : NULL;
    const struct node *call = pointer ? library_call(value, "malloc") : NULL,
                      *release = call && pointer->is_local_scalar && !pointer->escapes
                                     ? only_release(loop, pointer)
                                     : NULL;
    if (!release || statement->in_macro || release->in_macro)
        return;
    if (node_jumps(loop->body) || !size_is_steady(loop, child(call, 1), pointer) ||
        count_of_name(site, node_function(loop->node)->range, pointer->name) !=
            count_of_name(site, loop->body->range, pointer->name)) {
        site_refuse(site, "the loop has jumps, the size changes, or the name is used elsewhere");
        return;
    }
    struct range file = {0, site->text->size};
    if (count_of_name(site, file, "errno") || count_of_name(site, file, "perror")) {
        site_refuse(site, "the file reads errno, which a malloc that fails sets");
        return;
    }
    struct patch *patch =
        patch_create(site, PROMISE_SILENCE, "allocate '%s' once, before the loop", pointer->name);
    remove_statement(site, patch, statement);
    remove_statement(site, patch, release);
    patch_insert(site, patch, loop->header.end, MARK);
    put_around(site, patch, loop, text_slice(site->text, syntax_statement(site->syntax, statement)),
               text_slice(site->text, syntax_statement(site->syntax, release)));
    finish(site, patch);
}
