/* A copy has each file under its whole path, so `..` leads to the copy too. Links, and the
   project's own paths in text files, commands and the environment, are turned to the place where
   copies run. That is one place for all, so that a program may print its folder. What this misses,
   such as a path inside a binary, is stopped by the fence. */
#include "tool/fix/project/mirror.h"

#include "tool/fix/project/fence.h"
#include "tool/fix/project/recipe.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { HOME_LIMIT_GIB = 4, LINKED_LIMIT_GIB = 1, MOST_LINKS_IN_A_ROW = 40 };

static bool is_copied(const struct mirror *mirror, const char *path)
{
    list_each (root, mirror->roots)
        if (path_is_within(path, *root))
            return true;
    return false;
}

/* Where a path leads, even if nothing is there yet. */
static const char *destination(struct arena *arena, const char *path, int links_left)
{
    g_autofree char *real = realpath(path, NULL);
    if (real || strcmp(path, "/") == 0)
        return arena_copy(arena, real ? real : path);
    g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *link = links_left ? g_file_read_link(path, NULL) : NULL;
    const char *folder = destination(arena, parent, links_left - (link != NULL));
    g_autofree char *next = g_canonicalize_filename(link ? link : name, folder);
    return link ? destination(arena, next, links_left - 1) : arena_copy(arena, next);
}

/* Takes the tree's size off *room, and adds the ends of its links. False if it does not fit. */
static bool survey(struct arena *arena, const char *root, int64_t *room, text_list *targets)
{
    FTS *tree = fts_open((char *[]){(char *)root, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    int64_t left = *room;
    text_list found = {0};
    for (FTSENT *entry; left >= 0 && (entry = fts_read(tree));) {
        left -= entry->fts_info == FTS_F ? entry->fts_statp->st_blocks * 512 : 0;
        if (entry->fts_info == FTS_SL)
            list_push(arena, found, destination(arena, entry->fts_path, MOST_LINKS_IN_A_ROW));
    }
    fts_close(tree);
    if (left < 0)
        return false;
    *room = left;
    list_append(arena, *targets, found);
    return true;
}

/* A program stays where it is if it can, since it may look for its own files beside it. */
static bool needs_copy(const char *target)
{
    struct stat status;
    if (stat(target, &status) != 0)
        return true;
    bool is_program = S_ISREG(status.st_mode) && status.st_mode & S_IXUSR;
    return (S_ISDIR(status.st_mode) || S_ISREG(status.st_mode)) && access(target, W_OK) == 0 &&
           !(is_program && fence_stands()) && !path_is_within(target, "/dev") &&
           !path_is_within(target, "/proc") && !path_is_within(target, "/sys");
}

static void add_root(struct mirror *mirror, const char *added)
{
    text_list roots = {0};
    list_each (root, mirror->roots)
        if (!path_is_within(*root, added))
            list_push(mirror->arena, roots, *root);
    list_push(mirror->arena, roots, added);
    mirror->roots = roots;
}

static const char *find_roots(struct mirror *mirror)
{
    struct arena *arena = mirror->arena;
    int64_t room = (int64_t)HOME_LIMIT_GIB << 30;
    text_list targets = {0}, left_out = {0};
    if (path_is_within(mirror->work, mirror->home))
        return "the current folder holds the scratch folder; set TMPDIR to another place";
    if (!survey(arena, mirror->home, &room, &targets))
        return arena_format(arena, "the current folder is too large to copy: over %d GiB",
                            HOME_LIMIT_GIB);
    add_root(mirror, mirror->home);
    room = (int64_t)LINKED_LIMIT_GIB << 30;
    for (int i = 0; i < targets.count; i++) {
        const char *target = targets.items[i];
        if (is_copied(mirror, target) || text_list_has(&left_out, target) || !needs_copy(target))
            continue;
        if (!path_is_within(mirror->work, target) && survey(arena, target, &room, &targets))
            add_root(mirror, target);
        else if (fence_stands())
            list_push(arena, left_out, target);
        else
            return arena_format(arena,
                                "a link leads to %s, which is too large to copy, and without "
                                "Landlock this kernel cannot protect it",
                                target);
    }
    return NULL;
}

static bool is_name_byte(char byte)
{
    return g_ascii_isalnum(byte) || (byte & 0x80) || (byte && strchr("._+-@~", byte));
}

/* Whether a path can begin at `at`: not inside another, but perhaps after an option such as -I. */
static bool begins_path(const char *text, const char *at)
{
    const char *word = at;
    while (word > text && is_name_byte(word[-1]))
        word--;
    return (word == at || *word == '-') && (word == text || !strchr("/)}", word[-1]));
}

static void replace_path(GString *text, const char *from, const char *to)
{
    g_autoptr(GString) out = g_string_new("");
    const char *done = text->str;
    for (const char *at = done; (at = strstr(at, from)); at += strlen(from))
        if (begins_path(text->str, at) && !is_name_byte(at[strlen(from)])) {
            g_string_append(g_string_append_len(out, done, at - done), to);
            done = at + strlen(from);
        }
    g_string_assign(text, g_string_append(out, done)->str);
}

/* The text with the copy's paths for the project's. Free it with g_free. */
static char *redirected(const struct mirror *mirror, const char *text)
{
    GString *out = g_string_new(text);
    g_autofree char *as_typed = g_get_current_dir();
    g_autofree char *home = g_strconcat(mirror->work, mirror->home, NULL);
    if (strcmp(as_typed, mirror->home) != 0 && !path_is_within(mirror->work, as_typed))
        replace_path(out, as_typed, home);
    list_each (root, mirror->roots) {
        g_autofree char *copied = g_strconcat(mirror->work, *root, NULL);
        replace_path(out, *root, copied);
    }
    return g_string_free(out, FALSE);
}

/* Fortran's lines have a limit, which a longer path could pass. */
static bool may_redirect(const char *path)
{
    enum language language;
    return !language_of_name(path, &language) || language != LANGUAGE_FORTRAN;
}

static bool overwrite(const char *path, const char *text)
{
    FILE *out = fopen(path, "we");
    return out && (fputs(text, out) >= 0) & (fclose(out) == 0);
}

/* The file keeps its time, so that the build finds no more to do than in the original. */
static bool redirect_file(const struct mirror *mirror, const FTSENT *entry)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(entry->fts_path, FALSE, NULL);
    const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
    if (!bytes || memchr(bytes, '\0', g_mapped_file_get_length(file)) ||
        !may_redirect(entry->fts_name))
        return true;
    g_autofree char *before = g_strndup(bytes, g_mapped_file_get_length(file));
    g_autofree char *after = redirected(mirror, before);
    const struct timespec times[] = {entry->fts_statp->st_atim, entry->fts_statp->st_mtim};
    return strcmp(before, after) == 0 || (overwrite(entry->fts_path, after) &&
                                          utimensat(AT_FDCWD, entry->fts_path, times, 0) == 0);
}

static bool redirect_link(const struct mirror *mirror, const char *link, const char *original)
{
    const char *target = destination(mirror->arena, original, MOST_LINKS_IN_A_ROW);
    g_autofree char *to = g_strconcat(is_copied(mirror, target) ? mirror->work : "", target, NULL);
    return unlink(link) == 0 && symlink(to, link) == 0;
}

static const char *redirect_all(const struct mirror *mirror, const char *top)
{
    const char *error = NULL;
    FTS *tree = fts_open((char *[]){(char *)top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; !error && (entry = fts_read(tree));) {
        const char *original = entry->fts_path + strlen(top);
        if ((entry->fts_info == FTS_F && !redirect_file(mirror, entry)) ||
            (entry->fts_info == FTS_SL && !redirect_link(mirror, entry->fts_path, original)))
            error = arena_format(mirror->arena, "cannot copy %s: %s", original, strerror(errno));
    }
    fts_close(tree);
    return error;
}

static const char *copy_tree(struct arena *arena, const char *from, const char *to)
{
    struct outcome copied =
        process_run(arena, COMMAND("cp", "-a", "--reflink=auto", "-T", "--", from, to), NULL, 0);
    if (!copied.failure)
        copied = process_run(arena, COMMAND("chmod", "-R", "u+w", "--", to), NULL, 0);
    return copied.failure ? outcome_explain(arena, "copying the current folder", copied) : NULL;
}

const char *mirror_create(struct mirror *mirror, struct arena *arena, const char *home,
                          const char *copy)
{
    *mirror = (struct mirror){.arena = arena, .home = home, .work = scratch_path(arena, "work")};
    const char *error = find_roots(mirror);
    for (int i = 0; !error && i < mirror->roots.count; i++) {
        const char *root = mirror->roots.items[i];
        const char *to = scratch_path(arena, arena_format(arena, "%s%s", copy, root));
        error = g_file_test(root, G_FILE_TEST_EXISTS) ? copy_tree(arena, root, to) : NULL;
    }
    if (error)
        return error;
    mirror->environment = g_get_environ();
    for (char **setting = mirror->environment; *setting; setting++) {
        g_autofree char *before = *setting;
        *setting = redirected(mirror, before);
    }
    return redirect_all(mirror, scratch_path(arena, copy));
}

static const char *place_of(const struct mirror *mirror, const char *copy)
{
    return g_strcmp0(copy, mirror->in_use) == 0 ? mirror->work : scratch_path(mirror->arena, copy);
}

void mirror_use(struct mirror *mirror, const char *copy)
{
    if (g_strcmp0(copy, mirror->in_use) == 0)
        return;
    if (mirror->in_use)
        rename(mirror->work, scratch_path(mirror->arena, mirror->in_use));
    rename(scratch_path(mirror->arena, copy), mirror->work);
    mirror->in_use = copy;
}

static const char *cleared(struct mirror *mirror, const char *copy)
{
    process_run(mirror->arena, COMMAND("rm", "-rf", "--", place_of(mirror, copy)), NULL, 0);
    if (g_strcmp0(copy, mirror->in_use) == 0)
        mirror->in_use = NULL;
    return place_of(mirror, copy);
}

const char *mirror_duplicate(struct mirror *mirror, const char *from, const char *to)
{
    return copy_tree(mirror->arena, place_of(mirror, from), cleared(mirror, to));
}

void mirror_rename(struct mirror *mirror, const char *from, const char *to)
{
    cleared(mirror, to);
    mirror_use(mirror, from);
    mirror->in_use = to;
}

const char *mirror_path(const struct mirror *mirror, const char *path)
{
    return arena_format(mirror->arena, "%s%s", mirror->work, path);
}

const char *mirror_original(const struct mirror *mirror, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && path_is_within(real, mirror->work)
               ? arena_copy(mirror->arena, real + strlen(mirror->work))
               : NULL;
}

const char *mirror_text(const struct mirror *mirror, const char *path, const char *text)
{
    g_autofree char *stored = may_redirect(path) ? redirected(mirror, text) : g_strdup(text);
    return arena_copy(mirror->arena, stored);
}

const char *mirror_write(struct mirror *mirror, const char *copy, const char *path,
                         const struct text *version)
{
    mirror_use(mirror, copy);
    return overwrite(mirror_path(mirror, path), mirror_text(mirror, path, version->bytes))
               ? NULL
               : arena_format(mirror->arena, "the scratch copy cannot be written: %s",
                              strerror(errno));
}

/* One time for all, so that no source is newer than another that is generated from it. */
void mirror_touch_sources(struct mirror *mirror, const char *copy)
{
    struct timespec times[2];
    clock_gettime(CLOCK_REALTIME_COARSE, &times[0]);
    times[1] = times[0];
    FTS *tree = fts_open((char *[]){(char *)place_of(mirror, copy), NULL},
                         FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    enum language language;
    for (FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_info == FTS_F && language_of_name(entry->fts_name, &language))
            utimensat(AT_FDCWD, entry->fts_path, times, 0);
    fts_close(tree);
}

/* The fence knows only what exists, so a new file opens its folder. */
void mirror_allow_named(const struct mirror *mirror, const char *command)
{
    g_autofree char *text = redirected(mirror, command);
    g_auto(GStrv) words = NULL;
    g_shell_parse_argv(text, NULL, &words, NULL);
    for (char **word = words; word && *word; word++) {
        g_auto(GStrv) parts = g_strsplit_set(*word, "<>=;|&()", 0);
        for (char **path = parts; *path; path++) {
            g_autofree char *folder = g_path_get_dirname(*path);
            if (**path == '/' && !g_file_test(*path, G_FILE_TEST_IS_DIR) && !fence_allow(*path) &&
                strcmp(folder, "/") != 0)
                fence_allow(folder);
        }
    }
}

struct outcome mirror_run(struct mirror *mirror, const char *copy, text_list launcher,
                          const char *command, char **environment, double limit_s)
{
    g_autofree char *text = redirected(mirror, command);
    text_list words = {0}, shell = COMMAND("/bin/sh", "-c", text);
    list_append(mirror->arena, words, launcher);
    list_append(mirror->arena, words, shell);
    mirror_use(mirror, copy);
    return process_run_with(mirror->arena, words, environment ? environment : mirror->environment,
                            mirror_path(mirror, mirror->home), limit_s);
}
