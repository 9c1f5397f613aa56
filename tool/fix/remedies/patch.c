/* Lines are inserted at the start of a line wherever possible, so that a diff shows only them. */
#include "tool/fix/remedies/patch.h"

#include "tool/fix/remedies/for_loop.h"

#include <glib.h>
#include <string.h>

struct patch *patch_create(struct site *site, enum promise promise, const char *format, ...)
{
    struct patch *patch = arena_new(site->arena, struct patch);
    va_list arguments;
    va_start(arguments, format);
    *patch = (struct patch){.version = site->version,
                            .finding = site->finding,
                            .title = arena_vformat(site->arena, format, arguments),
                            .promise = promise,
                            .claim = {site->offset, text_line_stop(site->text, site->offset)},
                            .function = {0, site->text->size},
                            .comment_at = site->offset};
    va_end(arguments);
    struct place last = {.line = site->finding->last_line};
    if (site->loop)
        patch->claim = site->loop->range;
    else if (last.line > site->finding->place.line)
        patch->claim.end = text_line_stop(site->text, text_offset(site->text, last));
    struct node *function =
        site->syntax ? node_function(syntax_node_at(site->syntax, site->offset)) : NULL;
    if (function)
        patch->function = function->range;
    return patch;
}

void patch_replace(struct site *site, struct patch *patch, struct range range, const char *text)
{
    struct edit *edit = arena_new(site->arena, struct edit);
    *edit = (struct edit){.range = range, .text = text};
    list_push(site->arena, patch->edits, edit);
}

void patch_insert(struct site *site, struct patch *patch, int offset, const char *text)
{
    patch_replace(site, patch, (struct range){offset, offset}, text);
}

void patch_insert_lines(struct site *site, struct patch *patch, int offset, const char *lines)
{
    const char *indent = text_indent(site->text, offset);
    bool own_line = text_starts_line(site->text, offset);
    g_autoptr(GString) out = g_string_new(own_line ? "" : "\n");
    g_auto(GStrv) split = g_strsplit(lines, "\n", 0);
    for (char **line = split; *line; line++)
        if (**line)
            g_string_append_printf(out, "%s%s\n", indent, *line);
    if (!own_line)
        g_string_append(out, indent);
    patch_insert(site, patch, own_line ? text_line_start(site->text, offset) : offset,
                 arena_copy(site->arena, out->str));
}

void patch_mark(struct site *site, struct patch *patch)
{
    patch_insert(site, patch, site->offset, MARK);
}

void patch_offer(struct site *site, struct patch *patch)
{
    list_push(site->arena, site->offers, patch);
}

bool site_refuse(struct site *site, const char *reason)
{
    site->obstacle = site->obstacle ? site->obstacle : reason;
    return false;
}

static bool is_taken(const struct site *site, const struct node *function, const char *name)
{
    const struct syntax *syntax = site->syntax;
    for (int i = syntax_token_index(syntax, function->range.begin);
         i < syntax->tokens.count && syntax->tokens.items[i].range.begin < function->range.end; i++)
        if (strcmp(syntax->tokens.items[i].spelling, name) == 0)
            return true;
    for_each_node (node, function)
        if (node->in_macro && node->declared && strcmp(node->declared->name, name) == 0)
            return true;
    return map_get_text(&syntax->macro_names, name) != NULL;
}

const char *site_new_name(struct site *site, const char *wish)
{
    const struct node *function = node_function(syntax_node_at(site->syntax, site->offset));
    for (int number = 1;; number++) {
        const char *name = number > 1 ? arena_format(site->arena, "%s%d", wish, number) : wish;
        const char *key = arena_format(site->arena, "%d %s", function->range.begin, name);
        void **owner = map_at_text(site->arena, &site->version->names, key);
        bool ours = !*owner || GPOINTER_TO_INT(*owner) == site->offset;
        if (ours && !is_taken(site, function, name)) {
            *owner = GINT_TO_POINTER(site->offset);
            return name;
        }
    }
}

const struct loop_entry *version_loop_at(const struct version *version, int offset)
{
    int line = text_line(version->text, offset);
    list_each (entry, version->record->loops)
        if (entry->place.line == line && recipe_owns(version->recipe, entry->place) &&
            text_offset(version->text, entry->place) == offset)
            return entry;
    return NULL;
}

bool patch_writes(const struct patch *patch, const char *text)
{
    list_each (edit, patch->edits)
        if (strstr((*edit)->text, text))
            return true;
    return false;
}

bool patch_adds_threads(const struct patch *patch)
{
    return patch->promise == PROMISE_PARALLEL || patch_writes(patch, "omp parallel") ||
           patch_writes(patch, "schedule(");
}

static bool edits_clash(const struct edit *a, const struct edit *b)
{
    bool equal = a->range.begin == b->range.begin && a->range.end == b->range.end &&
                 strcmp(a->text, b->text) == 0;
    return !equal && ranges_overlap(a->range, b->range);
}

bool patches_clash(const struct patch *a, const struct patch *b)
{
    list_each (x, a->edits)
        list_each (y, b->edits)
            if (edits_clash(*x, *y))
                return true;
    return ranges_overlap(a->claim, b->claim);
}
