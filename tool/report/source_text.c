#include "tool/report/source_text.h"

#include "analysis/source/lexer.h"

#include <glib.h>
#include <string.h>
#include <sys/stat.h>

enum { LARGEST_SOURCE = 256 << 20 };

static const struct {
    const char *name, *phrase;
} states[] = {
    [SOURCE_CURRENT] = {"current", "is as it was compiled"},
    [SOURCE_MISSING] = {"missing", "is missing or cannot be read"},
    [SOURCE_CHANGED] = {"changed", "has changed since it was compiled; compile it again"},
    [SOURCE_UNVERIFIED] = {"unverified", "cannot be checked against what was compiled"},
    [SOURCE_TOO_LARGE] = {"too-large", "is larger than the limit of 256 MiB"},
};

const char *source_state_name(enum source_state state)
{
    return states[state].name;
}

const char *source_state_phrase(enum source_state state)
{
    return states[state].phrase;
}

/* 0 if there is no such file. */
static double time_of_change(const char *path)
{
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return 0;
    return (double)status.st_mtim.tv_sec + 1e-9 * (double)status.st_mtim.tv_nsec;
}

bool source_has_digest(const char *path, uint64_t digest)
{
    struct stat status;
    g_autofree char *bytes = NULL;
    gsize size;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size <= LARGEST_SOURCE && g_file_get_contents(path, &bytes, &size, NULL) &&
           hash_bytes(bytes, size) == digest;
}

/* Without a record there is no digest: the source must be older than the binary and the run. */
static enum source_state read_if_current(const struct report *report, const struct source *source,
                                         const char *path, text_list *lines)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return SOURCE_MISSING;
    if (status.st_size > LARGEST_SOURCE)
        return SOURCE_TOO_LARGE;
    double built =
        source->digest ? 0 : MIN(time_of_change(source->binary), time_of_change(report->profile));
    if (!source->digest && built == 0)
        return SOURCE_UNVERIFIED;

    g_autofree char *bytes = NULL;
    gsize size;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return SOURCE_MISSING;
    if (source->conflicting ||
        (source->digest ? source->digest != hash_bytes(bytes, size) : time_of_change(path) > built))
        return SOURCE_CHANGED;
    *lines = lines_split(report->arena, arena_copy_n(report->arena, bytes, size), size,
                         dialect_of_name(path));
    return SOURCE_CURRENT;
}

const struct source_text *source_text_of(struct report *report, struct source *source)
{
    if (source->text)
        return source->text;
    struct source_text *text = source->text = arena_new(report->arena, struct source_text);
    text->state = read_if_current(report, source, source->path, &text->lines);

    /* This may be a copy of the project. The digest vouches for a file found here. */
    if (text->state != SOURCE_CURRENT && source->digest &&
        read_if_current(report, source, source->name, &text->lines) == SOURCE_CURRENT)
        text->state = SOURCE_CURRENT;
    return text;
}

static const text_list *lines_of(struct report *report, const char *file)
{
    static const text_list none;
    return file ? &source_text_of(report, report_source(report, file))->lines : &none;
}

void sources_read_all(struct report *report)
{
    list_each (loop, report->loops)
        lines_of(report, (*loop)->place.file);
    list_each (finding, report->findings) {
        lines_of(report, (*finding)->place.file);
        list_each (note, (*finding)->notes)
            lines_of(report, note->place.file);
    }
}

const char *source_line_at(struct report *report, struct place place)
{
    const text_list *lines = lines_of(report, place.file);
    return place.line >= 1 && place.line <= lines->count ? lines->items[place.line - 1] : NULL;
}

int source_character_column(struct report *report, struct place place)
{
    const char *line = source_line_at(report, place);
    if (!line || place.column < 1)
        return place.column;
    size_t length = strnlen(line, place.column - 1);
    if (g_str_is_ascii(line))
        return (int)length + 1;
    g_autofree char *before = g_utf8_make_valid(line, (gssize)length);
    return (int)g_utf8_strlen(before, -1) + 1;
}

uint64_t source_code_digest(struct report *report, const char *file, int first, int last)
{
    const text_list *lines = lines_of(report, file);
    if (first < 1 || first > lines->count)
        return 0;
    last = CLAMP(last, first, lines->count);
    g_autofree char *code =
        g_malloc(strchr(lines->items[last - 1], '\0') - lines->items[first - 1] + 1);
    char *end = code;
    for (int i = first - 1; i < last; i++)
        for (const char *at = lines->items[i]; *at; at++) {
            *end = *at;
            end += !g_ascii_isspace(*at);
        }
    return hash_bytes(code, end - code);
}

static void add_if_stale(struct report *report, struct map *seen, source_list *stale,
                         const char *file)
{
    struct source *source = report_source(report, file);
    if (!source || map_get(seen, (uintptr_t)source))
        return;
    *map_at(report->arena, seen, (uintptr_t)source) = source;
    enum source_state state = source_text_of(report, source)->state;
    if (state == SOURCE_MISSING || state == SOURCE_CHANGED)
        list_push(report->arena, *stale, source);
}

source_list stale_sources(struct report *report)
{
    source_list stale = {0};
    struct map seen = {0};
    list_each (finding, report->findings)
        add_if_stale(report, &seen, &stale, (*finding)->place.file);
    list_each (loop, report->loops)
        add_if_stale(report, &seen, &stale, (*loop)->place.file);
    return stale;
}
