/* A link is followed, so that it is the file behind it that is replaced. */
#include "tool/fix/project/files.h"

#include "analysis/source/lexer.h"
#include "tool/common/console.h"
#include "tool/fix/project/process.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_MIB = 16 };

const char *file_load(struct recipe *recipe, const struct text **text)
{
    struct arena *arena = recipe->arena;
    g_autofree char *path = realpath(recipe->name, NULL);
    struct stat status;
    if (!path || stat(path, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return "it is not a regular file";
    if (status.st_size > LARGEST_MIB << 20)
        return arena_format(arena, "it is larger than the limit of %d MiB", LARGEST_MIB);
    g_autofree char *bytes = NULL;
    g_autoptr(GError) error = NULL;
    gsize size;
    if (!g_file_get_contents(path, &bytes, &size, &error))
        return arena_copy(arena, error->message);
    if (strcspn(bytes, MARK) != size)
        return "it is not text";
    recipe->path = arena_copy(arena, path);
    *text = text_create(arena, bytes, (int)size, dialect_of_name(path));
    return NULL;
}

static void print_for_terminal(const char *diff)
{
    struct console console = console_on(stdout);
    g_auto(GStrv) lines = g_strsplit(diff, "\n", 0);
    for (char **line = lines; *line && line[1]; line++)
        console_print(&console,
                      **line == '+' ? STYLE_GOOD : (**line == '-' ? STYLE_BAD : STYLE_PLAIN),
                      "%.*s\n", (int)strcspn(*line, "\r"), *line);
}

const char *file_print_diff(const struct recipe *recipe, const struct text *original,
                            const struct text *result, const char *top)
{
    struct arena *arena = recipe->arena;
    const char *before = scratch_path(arena, "before"), *after = scratch_path(arena, "after");
    if (!g_file_set_contents(before, original->bytes, original->size, NULL) ||
        !g_file_set_contents(after, result->bytes, result->size, NULL))
        return "cannot write to the scratch folder";
    const char *name = recipe->path + strlen(top) + (strcmp(top, "/") != 0);
    const char *end = strchr(name, ' ') ? "\t" : ""; /* tells patch(1) where such a name ends */
    struct outcome compared = process_run(
        arena,
        COMMAND("diff", "--text", "--unified", "--label", arena_format(arena, "a/%s%s", name, end),
                "--label", arena_format(arena, "b/%s%s", name, end), before, after),
        NULL, 0);
    if (compared.status != 1)
        return arena_format(arena, "diff %s",
                            compared.failure ? compared.failure : "saw no change");
    if (isatty(STDOUT_FILENO))
        print_for_terminal(file_text(arena, compared.output));
    else
        fputs(file_text(arena, compared.output), stdout);
    return fflush(stdout) == 0 ? NULL
                               : arena_format(arena, "cannot print its patch: %s", strerror(errno));
}

static bool write_like(int descriptor, const struct text *text, const struct stat *status)
{
    FILE *out = fdopen(descriptor, "w");
    /* Only root may give a file away, so anyone else keeps just its group, or neither. */
    bool owned = fchown(descriptor, status->st_uid, status->st_gid) == 0 ||
                 fchown(descriptor, -1, status->st_gid) == 0 || errno == EPERM;
    bool written = owned && fchmod(descriptor, status->st_mode & ALLPERMS) == 0 &&
                   fwrite(text->bytes, 1, text->size, out) == (size_t)text->size &&
                   fflush(out) == 0 && fsync(descriptor) == 0;
    return fclose(out) == 0 && written;
}

static const char *cannot_replace(struct arena *arena, const struct replacement *file)
{
    return arena_format(arena, "%s cannot be replaced: %s", file->name, strerror(errno));
}

static const char *write_beside(struct arena *arena, struct replacement *file)
{
    const char *path = file->path;
    char *temporary =
        arena_format(arena, "%.*s/.paradvise-XXXXXX", (int)(strrchr(path, '/') - path), path);
    struct stat status;
    int descriptor = stat(path, &status) == 0 ? mkstemp(temporary) : -1;
    file->temporary = descriptor >= 0 ? temporary : NULL;
    if (descriptor < 0 || !write_like(descriptor, file->result, &status))
        return cannot_replace(arena, file);
    return strcmp(file_text(arena, path), file->original->bytes) == 0
               ? NULL
               : arena_format(arena, "%s changed while its patches were being proved", file->name);
}

const char *files_replace(struct arena *arena, const replacement_list *files)
{
    const char *error = NULL;
    list_each (file, *files)
        error = error ? error : write_beside(arena, file);
    list_each (file, *files) {
        if (!error && rename(file->temporary, file->path) != 0)
            error = cannot_replace(arena, file);
        if (error && file->temporary)
            unlink(file->temporary);
    }
    return error;
}
