#include "tool/build/database.h"

#include "tool/build/invocation.h"
#include "tool/common/json_text.h"

#include <glib.h>
#include <string.h>

const char *path_from(struct arena *arena, const char *directory, const char *path)
{
    return *path == '/' ? path : arena_format(arena, "%s/%s", directory, path);
}

static const char *text_at(const json_t *entry, const char *key)
{
    return json_string_value(json_object_get(entry, key));
}

/* JSON cannot hold a name that is not UTF-8. Such an entry has its true bytes under this key too,
   as C would escape them. In memory, an entry holds the bytes themselves. */
static const char ESCAPED[] = "escaped";

typedef json_t *text_converter(const char *text);

static json_t *converted(const json_t *value, text_converter *convert)
{
    if (json_is_string(value))
        return convert(json_string_value(value));
    json_t *copy = json_copy((json_t *)value);
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_array_set_new(copy, i, converted(json_array_get(copy, i), convert));
    for (void *at = json_object_iter(copy); at; at = json_object_iter_next(copy, at))
        json_object_iter_set_new(copy, at, converted(json_object_iter_value(at), convert));
    return copy;
}

static json_t *escaped(const char *text)
{
    g_autofree char *plain = g_strescape(text, NULL);
    return json_string(plain);
}

static json_t *unescaped(const char *text)
{
    g_autofree char *bytes = g_strcompress(text);
    return json_string_nocheck(bytes);
}

static json_t *stored(const json_t *entry)
{
    json_t *valid = converted(entry, json_text);
    if (!json_equal(valid, entry))
        json_object_set_new(valid, ESCAPED, converted(entry, escaped));
    return valid;
}

json_t *database_parse(const char *path, json_error_t *error)
{
    json_t *entries = json_load_file(path, 0, error);
    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *exact = json_object_get(json_array_get(entries, i), ESCAPED);
        if (json_is_object(exact))
            json_array_set_new(entries, i, converted(exact, unescaped));
    }
    return entries;
}

static const char *load(struct arena *arena, const char *path, json_t **entries)
{
    json_error_t error;
    *entries = database_parse(path, &error);
    if (!*entries)
        return arena_format(arena, "not a compilation database: %s", error.text);
    bool sound = json_is_array(*entries);
    for (size_t i = 0; i < json_array_size(*entries); i++) {
        const json_t *entry = json_array_get(*entries, i);
        sound &= text_at(entry, "directory") && text_at(entry, "file");
    }
    return sound ? NULL : "not a compilation database";
}

/* Other writers may leave "output" out, and give the command as one text. */
static const char *output_of(struct arena *arena, const json_t *entry)
{
    const char *output = arena_copy(arena, text_at(entry, "output"));
    g_auto(GStrv) words = NULL;
    if (!output && text_at(entry, "command") &&
        g_shell_parse_argv(text_at(entry, "command"), NULL, &words, NULL)) {
        struct invocation call = invocation_of(arena, words + 1);
        output = invocation_output(arena, &call, text_at(entry, "file"));
    }
    return output ? path_from(arena, text_at(entry, "directory"), output) : NULL;
}

const char *database_outputs(struct arena *arena, const char *path, text_list *outputs)
{
    json_auto_t *entries = NULL;
    const char *error = load(arena, path, &entries);
    for (size_t i = 0; !error && i < json_array_size(entries); i++) {
        const char *output = output_of(arena, json_array_get(entries, i));
        if (output)
            list_push(arena, *outputs, output);
    }
    return error;
}

static json_t *entry_of(const struct compile *compile)
{
    json_t *arguments = json_array();
    for (char **word = compile->arguments; *word; word++)
        json_array_append_new(arguments, json_string_nocheck(*word));
    return json_pack("{so so so so}", "directory", json_string_nocheck(compile->directory), "file",
                     json_string_nocheck(compile->file), "output",
                     json_string_nocheck(compile->output), "arguments", arguments);
}

static const char *source_of(struct arena *arena, const json_t *entry)
{
    return path_from(arena, text_at(entry, "directory"), text_at(entry, "file"));
}

static void put(struct arena *arena, json_t *by_key, json_t *entry)
{
    const char *output = output_of(arena, entry);
    json_object_set_nocheck(
        by_key, arena_format(arena, "%s\n%s", source_of(arena, entry), output ? output : ""),
        entry);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

/* Sorted, so that the order in which parallel jobs ran makes no difference. */
static const char *save(struct arena *arena, json_t *by_key)
{
    text_list keys = {0};
    for (void *at = json_object_iter(by_key); at; at = json_object_iter_next(by_key, at))
        list_push(arena, keys, json_object_iter_key(at));
    list_sort(keys, by_text);
    json_auto_t *entries = json_array();
    list_each (key, keys)
        json_array_append_new(entries, stored(json_object_get(by_key, *key)));

    g_autofree char *text = json_dumps(entries, JSON_INDENT(2));
    g_autoptr(GError) failure = NULL;
    g_file_set_contents(DATABASE_NAME, arena_format(arena, "%s\n", text), -1, &failure);
    return failure ? arena_copy(arena, failure->message) : NULL;
}

const char *database_update(struct arena *arena, const compile_list *compiles)
{
    json_auto_t *earlier = NULL, *by_key = json_object();
    const char *error = g_file_test(DATABASE_NAME, G_FILE_TEST_EXISTS)
                            ? load(arena, DATABASE_NAME, &earlier)
                            : NULL;
    if (error)
        return arena_format(arena, "the existing file is left alone, since it is %s", error);

    for (size_t i = 0; i < json_array_size(earlier); i++)
        if (g_file_test(source_of(arena, json_array_get(earlier, i)), G_FILE_TEST_EXISTS))
            put(arena, by_key, json_array_get(earlier, i));
    list_each (compile, *compiles) {
        json_auto_t *entry = entry_of(compile);
        put(arena, by_key, entry);
    }
    return save(arena, by_key);
}
