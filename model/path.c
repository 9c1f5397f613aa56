#include "model/path.h"

#include "base/map.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char ROOT_LETTERS[] = "unpgsflrvik";

struct path path_shifted(struct path path, int64_t bytes)
{
    int32_t *offset = &path.offsets[path.loads];
    if (*offset == ANY_OFFSET || bytes == ANY_OFFSET ||
        __builtin_add_overflow(*offset, bytes, offset))
        *offset = ANY_OFFSET;
    return path;
}

bool path_load(struct path *path)
{
    if (path->loads == DEEPEST_PATH)
        return false;
    path->offsets[++path->loads] = 0;
    return true;
}

bool paths_share_base(const struct path *a, const struct path *b)
{
    return a->root == b->root && a->number == b->number && a->loads == b->loads &&
           (a->symbol == b->symbol ||
            (a->symbol && b->symbol && strcmp(a->symbol, b->symbol) == 0)) &&
           memcmp(a->offsets, b->offsets, a->loads * sizeof *a->offsets) == 0;
}

bool paths_equal(const struct path *a, const struct path *b)
{
    return paths_share_base(a, b) && path_offset(a) == path_offset(b);
}

uint64_t path_hash(const struct path *path)
{
    const uint64_t parts[] = {(uint64_t)path->root << 32 | (uint32_t)path->number,
                              path->symbol ? hash_bytes(path->symbol, strlen(path->symbol)) : 0,
                              hash_bytes(path->offsets, (path->loads + 1) * sizeof *path->offsets)};
    return hash_bytes(parts, sizeof parts);
}

const struct quantity *quantity_constant(struct arena *arena, int64_t number)
{
    struct quantity *quantity = arena_new(arena, struct quantity);
    if (number)
        list_push(arena, quantity->terms, (struct quantity_term){.coefficient = number});
    return quantity;
}

const struct quantity *quantity_factor(struct arena *arena, struct path factor)
{
    struct quantity *quantity = (struct quantity *)quantity_constant(arena, 1);
    list_push(arena, quantity->terms.items[0].factors, factor);
    return quantity;
}

bool quantity_is_constant(const struct quantity *quantity, int64_t *number)
{
    return quantity && quantities_differ_by(quantity, &(struct quantity){0}, number);
}

static bool terms_equal(const struct quantity_term *a, const struct quantity_term *b)
{
    bool equal = a->coefficient == b->coefficient && a->factors.count == b->factors.count;
    for (int i = 0; equal && i < a->factors.count; i++)
        equal = paths_equal(&a->factors.items[i], &b->factors.items[i]);
    return equal;
}

bool quantities_differ_by(const struct quantity *a, const struct quantity *b, int64_t *gap)
{
    int i = a->terms.count && !a->terms.items[0].factors.count;
    int j = b->terms.count && !b->terms.items[0].factors.count;
    bool alike = a->terms.count - i == b->terms.count - j &&
                 !__builtin_sub_overflow(i ? a->terms.items[0].coefficient : 0,
                                         j ? b->terms.items[0].coefficient : 0, gap);
    while (alike && i < a->terms.count)
        alike = terms_equal(&a->terms.items[i++], &b->terms.items[j++]);
    return alike;
}

static bool has_symbol(enum root root)
{
    return root >= ROOT_GLOBAL && root <= ROOT_FUNCTION;
}

const char *path_write(struct arena *arena, const struct path *path)
{
    char text[16 * (DEEPEST_PATH + 2)] = {ROOT_LETTERS[path->root]}, *end = text + 1;
    if (path->number)
        end += sprintf(end, "%d", path->number);
    for (int i = 0; i <= path->loads; i++) {
        if (i)
            *end++ = '*';
        if (path->offsets[i] == ANY_OFFSET)
            end = stpcpy(end, "+?");
        else if (path->offsets[i])
            end += sprintf(end, "%+" PRId32, path->offsets[i]);
    }
    return has_symbol(path->root) ? arena_format(arena, "%s:%s", text, path->symbol)
                                  : arena_copy(arena, text);
}

static bool read_number(const char **text, int64_t least, int64_t most, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(*text, &end, 10);
    bool is_valid = end > *text && !errno && *number >= least && *number <= most;
    *text = end;
    return is_valid;
}

/* The symbol stays in the text. */
bool path_read(const char *text, struct path *path)
{
    const char *letter = *text ? strchr(ROOT_LETTERS, *text++) : NULL;
    int64_t number = 0;
    if (!letter || (*text >= '0' && *text <= '9' && !read_number(&text, 0, INT32_MAX, &number)))
        return false;
    *path = (struct path){.root = (enum root)(letter - ROOT_LETTERS), .number = (int)number};
    do {
        number = 0;
        if (text[0] == '+' && text[1] == '?') {
            number = ANY_OFFSET;
            text += 2;
        } else if ((*text == '+' || *text == '-') &&
                   !read_number(&text, -INT32_MAX, INT32_MAX, &number)) {
            return false;
        }
        path->offsets[path->loads] = (int32_t)number;
    } while (*text == '*' && path_load(path) && ++text);
    path->symbol = *text == ':' ? text + 1 : NULL;
    return has_symbol(path->root) ? path->symbol != NULL : !*text;
}

const char *quantity_write(struct arena *arena, const struct quantity *quantity)
{
    text_list words = {0};
    list_each (term, quantity->terms) {
        list_push(arena, words, arena_format(arena, "%+" PRId64, term->coefficient));
        list_each (factor, term->factors)
            list_push(arena, words, path_write(arena, factor));
    }
    return text_list_join(arena, &words, " ");
}

const struct quantity *quantity_read(struct arena *arena, const char *text)
{
    struct quantity *quantity = arena_new(arena, struct quantity);
    char *words = arena_copy(arena, text);
    for (const char *word; (word = strtok_r(words, " ", &words));) {
        struct quantity_term term = {0};
        struct path factor;
        if (*word == '+' || *word == '-') {
            if (!read_number(&word, -INT64_MAX, INT64_MAX, &term.coefficient) || *word)
                return NULL;
            list_push(arena, quantity->terms, term);
        } else if (quantity->terms.count && path_read(word, &factor)) {
            list_push(arena, list_last(quantity->terms).factors, factor);
        } else {
            return NULL;
        }
    }
    return quantity;
}
