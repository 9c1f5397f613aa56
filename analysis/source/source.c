#include "analysis/source/source.h"

#include "base/map.h"

#include <stdio.h>
#include <sys/stat.h>

const char *source_real_path(const struct unit *unit, const char *file)
{
    const char *real = unit->real_paths ? map_get_text(unit->real_paths, file) : NULL;
    return real ? real : file;
}

static void read_file(struct unit *unit, const char *path, struct source_text *source)
{
    struct stat status;
    FILE *stream = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rb") : NULL;
    if (!stream)
        return;
    char *text = arena_alloc(unit->arena, status.st_size + 1);
    size_t size = fread(text, 1, status.st_size, stream);
    fclose(stream);
    source->digest = hash_bytes(text, size);
    source->names_product = memmem(text, size, "paradvise:", strlen("paradvise:"));
    source->lines = lines_split(unit->arena, text, size, unit->dialect);
}

struct source_text *source_read(struct unit *unit, const char *file)
{
    if (!file)
        return NULL;
    if (!unit->sources)
        unit->sources = arena_new(unit->arena, struct map);
    struct source_text *source = map_get_text(unit->sources, file);
    if (!source) {
        source = *map_at_text(unit->arena, unit->sources, file) =
            arena_new(unit->arena, struct source_text);
        read_file(unit, source_real_path(unit, file), source);
    }
    return source->digest ? source : NULL;
}

const char *source_line(struct unit *unit, const char *file, int line)
{
    const struct source_text *source = source_read(unit, file);
    return source && line >= 1 && line <= source->lines.count ? source->lines.items[line - 1] : "";
}

const struct lexed *source_lexed(struct unit *unit, const char *file)
{
    static struct token edges[] = {{0}, {.line = LAST_LINE}};
    static const struct lexed empty = {.code = {edges, COUNT_OF(edges), COUNT_OF(edges)}};
    struct source_text *source = source_read(unit, file);
    if (source && !source->lexed.code.count)
        source->lexed = lex(unit->arena, &source->lines, unit->dialect);
    return source ? &source->lexed : &empty;
}

const struct token *source_token(struct unit *unit, struct place place)
{
    const struct token *token =
        token_from(source_lexed(unit, place.file), place.line, place.column);
    return token->line == place.line && token->column == place.column ? token : NULL;
}

struct span source_span(struct unit *unit, const char *file, int first, int last)
{
    const struct lexed *lexed = source_lexed(unit, file);
    const struct token *begin = token_from(lexed, first, 0);
    return (struct span){begin, last < first ? begin : token_from(lexed, last, INT_MAX)};
}
