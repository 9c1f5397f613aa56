/* Bytes are never decoded, so a file keeps its encoding. Columns count bytes, as GCC's do. */
#include "tool/fix/syntax/text.h"

#include "analysis/source/lexer.h"

#include <glib.h>
#include <string.h>

struct text *text_create(struct arena *arena, const char *bytes, int size, struct dialect dialect)
{
    struct text *text = arena_new(arena, struct text);
    *text = (struct text){arena, arena_copy_n(arena, bytes, size), size, .dialect = dialect};
    list_push(arena, text->line_starts, 0);
    for (int at = 0; at < size;) {
        int ending = line_end_length(text->bytes + at, dialect);
        at += MAX(ending, 1);
        if (ending)
            list_push(arena, text->line_starts, at);
    }
    text->origins = arena_array(arena, int, text->line_starts.count);
    for (int line = 0; line < text->line_starts.count; line++)
        text->origins[line] = line + 1;
    return text;
}

int text_line(const struct text *text, int offset)
{
    int low = 0, high = text->line_starts.count;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(text->line_starts.items[middle] <= offset ? &low : &high) = middle;
    }
    return low + 1;
}

int text_origin(const struct text *text, int line)
{
    return text->origins[CLAMP(line, 1, text->line_starts.count) - 1];
}

int text_line_start(const struct text *text, int offset)
{
    return text->line_starts.items[text_line(text, offset) - 1];
}

int text_line_stop(const struct text *text, int offset)
{
    return offset + (int)strcspn(text->bytes + offset, "\r\n");
}

static int first_word(const struct text *text, int offset)
{
    int start = text_line_start(text, offset);
    return start + (int)strspn(text->bytes + start, " \t");
}

int text_offset(const struct text *text, struct place place)
{
    int start = text->line_starts.items[CLAMP(place.line, 1, text->line_starts.count) - 1];
    bool inside = place.column > 0 && start + place.column <= text_line_stop(text, start);
    return inside ? start + place.column - 1 : first_word(text, start);
}

bool text_starts_line(const struct text *text, int offset)
{
    return offset <= first_word(text, offset);
}

const char *text_indent(const struct text *text, int offset)
{
    return text_slice(text,
                      (struct range){text_line_start(text, offset), first_word(text, offset)});
}

char *text_slice(const struct text *text, struct range range)
{
    char *slice = arena_alloc(text->arena, MAX(range.end - range.begin, 0) + 1), *to = slice;
    for (int at = range.begin; at < range.end; at++)
        if (text->bytes[at] != '\r' || text->bytes[at + 1] != '\n')
            *to++ = text->bytes[at];
    return slice;
}

static int compare_edits(const void *a, const void *b, void *unused)
{
    (void)unused;
    struct range x = (*(struct edit *const *)a)->range, y = (*(struct edit *const *)b)->range;
    return x.begin != y.begin ? x.begin - y.begin : x.end - y.end;
}

static void append_edit(GString *out, const struct text *text, struct edit *edit)
{
    bool crlf = text->bytes[text_line_stop(text, edit->range.begin)] == '\r';
    edit->marks.count = 0;
    for (const char *at = edit->text; *at; at++) {
        if (*at == *MARK) {
            list_push(text->arena, edit->marks, (int)out->len);
            continue;
        }
        if (*at == '\n' && crlf)
            g_string_append_c(out, '\r');
        g_string_append_c(out, *at);
    }
}

static bool repeats_earlier(const edit_list *edits, int index)
{
    const struct edit *edit = edits->items[index];
    for (int i = index - 1; i >= 0 && !compare_edits(&edits->items[i], &edit, NULL); i--)
        if (strcmp(edits->items[i]->text, edit->text) == 0 && !strchr(edit->text, *MARK))
            return true;
    return false;
}

/* A line that an edit wrote comes from the line where the edit began. */
static void trace_origins(struct text *after, const struct text *before, const edit_list *edits)
{
    int next = 0, shift = 0;
    for (int line = 0; line < after->line_starts.count; line++) {
        int start = after->line_starts.items[line];
        for (; next < edits->count &&
               edits->items[next]->range.end + edits->items[next]->shift <= start;
             next++)
            shift = edits->items[next]->shift;
        int was = next < edits->count ? MIN(start - shift, edits->items[next]->range.begin)
                                      : start - shift;
        after->origins[line] = text_origin(before, text_line(before, was));
    }
}

struct text *text_edit(const struct text *text, edit_list *edits)
{
    g_qsort_with_data(edits->items, edits->count, sizeof *edits->items, compare_edits, NULL);
    g_autoptr(GString) out = g_string_sized_new(text->size);
    int copied = 0;
    for (int i = 0; i < edits->count; i++) {
        struct edit *edit = edits->items[i];
        if (!repeats_earlier(edits, i)) {
            g_string_append_len(out, text->bytes + copied, MAX(edit->range.begin - copied, 0));
            append_edit(out, text, edit);
            copied = MAX(copied, edit->range.end);
        }
        edit->shift = (int)out->len - copied;
    }
    g_string_append_len(out, text->bytes + copied, text->size - copied);
    struct text *after = text_create(text->arena, out->str, (int)out->len, text->dialect);
    trace_origins(after, text, edits);
    return after;
}

int edits_move(const edit_list *edits, int offset)
{
    int shift = 0;
    list_each (edit, *edits) {
        if (range_holds((*edit)->range, offset))
            return -1;
        if ((*edit)->range.end <= offset)
            shift = (*edit)->shift;
    }
    return offset + shift;
}
