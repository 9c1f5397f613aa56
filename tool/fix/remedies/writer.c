/* A statement owns the comments above it and those after it on its line. A comment that no
   statement took along is put above the new text, so none is ever lost. */
#include "tool/fix/remedies/writer.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

const char *spell_changed(const struct site *site, struct range range, const change_list *changes)
{
    text_list pieces = {0};
    for (int at = range.begin;;) {
        const struct change *next = NULL;
        for (int i = 0; changes && i < changes->count; i++) {
            const struct change *change = &changes->items[i];
            if (change->range.begin >= at && change->range.end <= range.end &&
                (!next || change->range.begin < next->range.begin))
                next = change;
        }
        struct range kept = {at, next ? next->range.begin : range.end};
        list_push(site->arena, pieces, text_slice(site->text, kept));
        if (!next)
            return text_list_join(site->arena, &pieces, "");
        list_push(site->arena, pieces, next->text);
        at = next->range.end;
    }
}

const char *spell_node(const struct site *site, const struct node *node)
{
    return text_slice(site->text, node->range);
}

/* How much further the line of `inner` is indented than `indent`, or null. */
static const char *deeper(const struct text *text, const char *indent, int inner)
{
    const char *more = text_indent(text, inner);
    return text_starts_line(text, inner) && g_str_has_prefix(more, indent) ? more + strlen(indent)
                                                                           : NULL;
}

struct writer writer_start(struct site *site, const struct for_loop *loop)
{
    const char *indent = text_indent(site->text, loop->range.begin);
    const char *unit = deeper(site->text, indent, loop->statements.items[0]->range.begin);
    const char *outside = text_indent(site->text, loop->node->parent->range.begin);
    if (!unit || !*unit)
        unit = deeper(site->text, outside, loop->range.begin);
    bool braced = loop->body->kind == CXCursor_CompoundStmt;
    return (struct writer){.site = site,
                           .loop = loop,
                           .indent = indent,
                           .unit = unit && *unit ? unit : (strchr(indent, '\t') ? "\t" : "    "),
                           .brace =
                               braced ? deeper(site->text, indent, loop->body->range.begin) : NULL};
}

/* Adds text whose later lines were written below a line with the indentation `was`. */
static void write_moved(struct writer *writer, const char *text, const char *was)
{
    struct arena *arena = writer->site->arena;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++) {
        bool moves = line == lines || g_str_has_prefix(*line, was);
        const char *rest = *line + (moves && line != lines ? strlen(was) : 0);
        list_push(arena, writer->lines,
                  arena_format(arena, "%s%s", moves && *rest ? writer->indent : "", rest));
    }
    writer->statements += writer->depth == 0;
}

void write_line(struct writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_moved(writer, arena_vformat(writer->site->arena, format, arguments), "");
    va_end(arguments);
}

void write_open(struct writer *writer, const char *header, bool promised)
{
    struct arena *arena = writer->site->arena;
    const char *brace = !*header ? "{" : (writer->brace ? "" : " {");
    write_moved(writer, arena_format(arena, "%s%s%s", promised ? MARK : "", header, brace),
                text_indent(writer->site->text, writer->loop->range.begin));
    writer->depth++;
    if (!*brace)
        write_line(writer, "%s{", writer->brace);
    writer->indent = arena_format(arena, "%s%s", writer->indent, writer->unit);
}

void write_close(struct writer *writer)
{
    writer->indent = arena_copy_n(writer->site->arena, writer->indent,
                                  strlen(writer->indent) - strlen(writer->unit));
    write_line(writer, "%s}", writer->brace ? writer->brace : "");
    writer->depth--;
}

void write_statement(struct writer *writer, const struct node *statement,
                     const change_list *changes)
{
    const struct site *site = writer->site;
    const struct token *tokens = site->syntax->tokens.items;
    struct range range = syntax_statement(site->syntax, statement);
    int first = syntax_token_index(site->syntax, range.begin);
    while (tokens[first - 1].is_comment &&
           text_starts_line(site->text, tokens[first - 1].range.begin))
        range.begin = tokens[--first].range.begin;
    for (int next = syntax_token_index(site->syntax, range.end);
         tokens[next].is_comment && tokens[next].range.end <= writer->loop->range.end &&
         tokens[next].range.begin < text_line_stop(site->text, range.end);
         next++)
        range.end = tokens[next].range.end;
    write_moved(writer, spell_changed(site, range, changes), text_indent(site->text, range.begin));
}

void write_loop(struct writer *writer, const char *header, bool promised,
                const struct for_loop *body, const change_list *changes)
{
    write_open(writer, header, promised);
    list_each (statement, body->statements)
        write_statement(writer, *statement, changes);
    write_close(writer);
}

void write_peeled(struct writer *writer, int iterations)
{
    const struct site *site = writer->site;
    struct arena *arena = site->arena;
    const struct for_loop *loop = writer->loop;
    const char *index = loop->index->name, *test = spell_node(site, loop->test);
    int64_t lower, upper, span = iterations * loop->step;
    struct linear end;
    if (node_constant(loop->lower, &lower) && lower >= 0 && span > 0 && *loop->test->op == '<' &&
        clang_Type_getSizeOf(loop->index->type) >= (int)sizeof(int) &&
        !variable_outlives(loop->index, loop->node)) {
        const char *split = arena_format(arena, "%" PRId64, lower + span);
        bool long_enough =
            for_loop_end(site, loop, &end) && linear_value(end, &upper) && upper >= lower + span;
        const char *first = long_enough ? split : arena_format(arena, "%s && %s", split, test);
        write_loop(writer, for_loop_header(site, loop, NULL, first), false, loop, NULL);
        write_open(writer, for_loop_header(site, loop, split, NULL), true);
        return;
    }
    /* The index goes on from where the first loop left it, so no bound can overflow. */
    const char *advance = spell_node(site, loop->advance);
    const char *left = site_new_name(writer->site, "first");
    if (loop->declares_index)
        write_open(writer, "", false);
    write_line(writer, "%s%s%s = %s;",
               loop->declares_index ? type_name(site->syntax, loop->index->type) : "",
               loop->declares_index ? " " : "", index, spell_node(site, loop->lower));
    write_loop(writer,
               arena_format(arena, "for (int %s = 0; %s < %d && %s; %s++, %s)", left, left,
                            iterations, test, left, advance),
               false, loop, NULL);
    write_open(writer, arena_format(arena, "for (; %s; %s)", test, advance), true);
}

static bool was_written(const struct writer *writer, const char *comment)
{
    const char *opening = arena_copy_n(writer->site->arena, comment, strcspn(comment, "\n"));
    list_each (line, writer->lines)
        if (strstr(*line, opening))
            return true;
    return false;
}

/* A comment at the end of a loop's first line goes to the end of the first such line. */
static bool keep_beside_header(struct writer *writer, const struct token *comment)
{
    if (text_starts_line(writer->site->text, comment->range.begin) ||
        strchr(comment->spelling, '\n'))
        return false;
    list_each (line, writer->lines) {
        const char *start = *line + strspn(*line, " \t" MARK);
        if ((g_str_has_prefix(start, "for") || g_str_has_prefix(start, "while")) &&
            (g_str_has_suffix(start, "{") || g_str_has_suffix(start, ")")) &&
            !strstr(start, "//")) {
            *line = arena_format(writer->site->arena, "%s %s", *line, comment->spelling);
            return true;
        }
    }
    return false;
}

static const char *lost_comments(struct writer *writer)
{
    const struct syntax *syntax = writer->site->syntax;
    const char *lost = "";
    for (const struct token *token =
             &syntax->tokens.items[syntax_token_index(syntax, writer->loop->range.begin)];
         token->range.end < writer->loop->range.end; token++)
        if (token->is_comment && !was_written(writer, token->spelling) &&
            !keep_beside_header(writer, token))
            lost = arena_format(syntax->arena, "%s%s\n%s", lost, token->spelling, writer->indent);
    return lost;
}

void writer_offer(struct writer *writer, struct patch *patch)
{
    struct site *site = writer->site;
    const struct for_loop *loop = writer->loop;
    while (writer->depth > 0)
        write_close(writer);
    const char *lost = lost_comments(writer);
    const char *text = text_list_join(site->arena, &writer->lines, "\n") + strlen(writer->indent);
    text = arena_format(site->arena, "%s%s", lost, text);

    const struct node *parent = loop->node->parent;
    struct range range = loop->range;
    bool could_take_else = g_str_has_prefix(text + strlen(lost), "if");
    if ((could_take_else || writer->statements > 1) && parent->kind != CXCursor_CompoundStmt) {
        struct token before = syntax_token_before(site->syntax, range.begin);
        patch_replace(site, patch, before.range,
                      arena_format(site->arena, "%s {", before.spelling));
        text =
            arena_format(site->arena, "%s\n%s}", text, text_indent(site->text, before.range.begin));
    }
    if (!text_starts_line(site->text, range.begin) && *text == '#')
        text = arena_format(site->arena, "\n%s%s", writer->indent, text);
    patch_replace(site, patch, range, text);
    patch->claim = range;
    patch->comment_at = range.begin;
    patch_offer(site, patch);
}
