/* A line is a row of fields: numbers, words and signs. A time often shares its line with a result,
   so what varies is marked field by field. Spaces count only in a line that is compared exactly. */
#include "tool/fix/project/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NUMBER = 400, LONGEST_QUOTE = 100 };

struct span {
    const char *begin, *end;
};

struct field {
    struct span text;
    bool is_number;
    double value;
};

/* For one line, a set of field numbers. */
typedef GHashTable field_set;
enum { WHOLE_LINE = -1 };

static struct span span_of(GBytes *bytes)
{
    gsize size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? (struct span){data, data + size} : (struct span){0};
}

static bool spans_equal(struct span a, struct span b)
{
    return a.end - a.begin == b.end - b.begin && memcmp(a.begin, b.begin, a.end - a.begin) == 0;
}

static GBytes *read_output(const char *path)
{
    char *text;
    gsize size;
    return g_file_get_contents(path, &text, &size, NULL) ? g_bytes_new_take(text, size)
                                                         : g_bytes_new("", 0);
}

/* Takes the next line that is not ignored, with its line feed, off the rest. */
static bool next_line(const struct results *results, struct span *rest, struct span *line)
{
    while (rest->begin < rest->end) {
        const char *feed = memchr(rest->begin, '\n', rest->end - rest->begin);
        *line = (struct span){rest->begin, feed ? feed + 1 : rest->end};
        rest->begin = line->end;
        if (!results->ignored ||
            !g_regex_match_full(results->ignored, line->begin,
                                (feed ? feed : line->end) - line->begin, 0, 0, NULL, NULL))
            return true;
    }
    return false;
}

static const char *after_digits(const char *at, const char *end)
{
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at;
}

/* Decimal, with Fortran's D for an exponent too. It returns `at` if no number begins there. */
static const char *after_number(const char *at, const char *end)
{
    const char *whole = at + (*at == '-' || *at == '+'), *stop = after_digits(whole, end);
    bool has_point = stop < end && *stop == '.';
    stop = has_point ? after_digits(stop + 1, end) : stop;
    if (stop - whole == has_point)
        return at;
    if (end - stop < 2 || !*stop || !strchr("eEdD", *stop))
        return stop;
    const char *exponent = stop + 1 + (stop[1] == '-' || stop[1] == '+');
    return after_digits(exponent, end) > exponent ? after_digits(exponent, end) : stop;
}

static bool next_field(struct span *rest, struct field *field)
{
    while (rest->begin < rest->end && g_ascii_isspace(*rest->begin))
        rest->begin++;
    if (rest->begin == rest->end)
        return false;
    const char *at = rest->begin, *stop = after_number(at, rest->end);
    field->is_number = stop > at && stop - at < LONGEST_NUMBER;
    if (field->is_number) {
        char digits[LONGEST_NUMBER] = "";
        memcpy(digits, at, stop - at);
        field->value = g_ascii_strtod(g_strdelimit(digits, "dD", 'e'), NULL);
    } else if (stop == at) {
        for (stop++; g_ascii_isalpha(*at) && stop < rest->end && g_ascii_isalnum(*stop);)
            stop++;
    }
    field->text = (struct span){at, stop};
    rest->begin = stop;
    return true;
}

static bool fields_agree(const struct results *results, struct field a, struct field b)
{
    return spans_equal(a.text, b.text) ||
           (results->tolerance > 0 && a.is_number && b.is_number && isfinite(a.value - b.value) &&
            fabs(a.value - b.value) <= results->tolerance * fmax(fabs(a.value), fabs(b.value)));
}

static bool varies(field_set *set, int field)
{
    return set && (g_hash_table_contains(set, GINT_TO_POINTER(field)) ||
                   g_hash_table_contains(set, GINT_TO_POINTER(WHOLE_LINE)));
}

/* A rate such as 998,000 has more commas once the program is faster. */
static void skip_thousands(struct span *rest, struct field field)
{
    if (!field.is_number || memchr(field.text.begin, '.', field.text.end - field.text.begin))
        return;
    while (rest->begin < rest->end && *rest->begin == ',' &&
           after_digits(rest->begin + 1, rest->end) == rest->begin + strlen(",000"))
        rest->begin += strlen(",000");
}

static field_set *varying_in(const struct results *results, int line)
{
    return g_hash_table_lookup(results->varying, GINT_TO_POINTER(line));
}

static void mark(const struct results *results, int line, int field)
{
    if (!varying_in(results, line))
        g_hash_table_insert(results->varying, GINT_TO_POINTER(line), g_hash_table_new(NULL, NULL));
    g_hash_table_add(varying_in(results, line), GINT_TO_POINTER(field));
}

/* While learning, what differs is marked, and the lines agree. */
static bool lines_agree(const struct results *results, int number, struct span a, struct span b,
                        bool learns)
{
    field_set *known = varying_in(results, number);
    if (spans_equal(a, b) || varies(known, WHOLE_LINE))
        return true;
    if (!learns && !known && results->tolerance == 0)
        return false;
    struct field x, y;
    for (int i = 0;; i++) {
        int found = next_field(&a, &x) + next_field(&b, &y);
        bool agree =
            found == 0 || (found == 2 && (varies(known, i) || fields_agree(results, x, y)));
        if (!agree && learns)
            mark(results, number, found == 2 ? i : WHOLE_LINE);
        if (found == 2 && varies(varying_in(results, number), i)) {
            skip_thousands(&a, x);
            skip_thousands(&b, y);
        }
        if (found < 2 || !(agree || learns))
            return agree || learns;
    }
}

static const char *quote(struct arena *arena, struct span line)
{
    return g_strstrip(arena_copy_n(arena, line.begin, MIN(line.end - line.begin, LONGEST_QUOTE)));
}

static int count_lines(const struct results *results, struct span rest)
{
    int count = 0;
    for (struct span line; next_line(results, &rest, &line);)
        count++;
    return count;
}

static const char *walk(const struct results *results, const char *output, bool learns)
{
    struct arena *arena = results->arena;
    g_autoptr(GBytes) bytes = read_output(output);
    struct span old = span_of(results->reference), new = span_of(bytes), a, b;
    int had = count_lines(results, old), has = count_lines(results, new);
    if (had != has)
        return arena_format(arena, "%d lines for %d", has, had);
    for (int number = 0; next_line(results, &old, &a) && next_line(results, &new, &b); number++)
        if (!lines_agree(results, number, a, b, learns))
            return arena_format(arena, "'%s' for '%s'", quote(arena, b), quote(arena, a));
    return NULL;
}

const char *results_learn(struct results *results, const char *output)
{
    if (results->reference)
        return walk(results, output, true);
    results->reference = read_output(output);
    results->varying = g_hash_table_new(NULL, NULL);
    return NULL;
}

const char *results_compare(const struct results *results, const char *output)
{
    return walk(results, output, false);
}

static const char *starred(struct arena *arena, struct span line, field_set *set)
{
    g_autoptr(GString) out = g_string_new("");
    const char *done = line.begin;
    struct field field;
    for (int i = 0; next_field(&line, &field); i++) {
        g_string_append(out, field.text.begin > done && out->len ? " " : "");
        if (varies(set, i) && (field.is_number || !varies(set, WHOLE_LINE)))
            g_string_append_c(out, '*');
        else
            g_string_append_len(out, field.text.begin, field.text.end - field.text.begin);
        if (varies(set, i))
            skip_thousands(&line, field);
        done = line.begin;
    }
    return arena_copy_n(arena, out->str, MIN(out->len, LONGEST_QUOTE));
}

text_list results_varying(const struct results *results)
{
    text_list lines = {0};
    struct span rest = span_of(results->reference), line;
    for (int number = 0; next_line(results, &rest, &line); number++)
        if (varying_in(results, number))
            list_push(results->arena, lines,
                      starred(results->arena, line, varying_in(results, number)));
    return lines;
}

bool results_tell(const struct results *results)
{
    struct span rest = span_of(results->reference), line;
    bool all_is_stable = g_hash_table_size(results->varying) == 0;
    struct field field;
    for (int number = 0; next_line(results, &rest, &line); number++)
        for (int i = 0; next_field(&line, &field); i++)
            if (varies(varying_in(results, number), i))
                skip_thousands(&line, field);
            else if (all_is_stable || field.is_number)
                return true;
    return false;
}
