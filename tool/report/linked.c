/* Reads DT_NEEDED and the run path, and searches in the loader's order. */
#include "tool/report/linked.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct needs {
    text_list names;
    const char *rpath, *runpath;
};

static void read_dynamic(struct arena *arena, Elf *elf, Elf_Scn *section, struct needs *needs)
{
    GElf_Shdr about;
    if (!gelf_getshdr(section, &about) || about.sh_type != SHT_DYNAMIC)
        return;
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Dyn entry;
    for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
        const char *text = elf_strptr(elf, about.sh_link, entry.d_un.d_val);
        if (text && entry.d_tag == DT_NEEDED)
            list_push(arena, needs->names, arena_copy(arena, text));
        else if (text && entry.d_tag == DT_RPATH)
            needs->rpath = arena_copy(arena, text);
        else if (text && entry.d_tag == DT_RUNPATH)
            needs->runpath = arena_copy(arena, text);
    }
}

static struct needs read_needs(struct arena *arena, const char *path)
{
    struct needs needs = {.rpath = "", .runpath = ""};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return needs;
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        read_dynamic(arena, elf, section, &needs);
    elf_end(elf);
    close(descriptor);
    return needs;
}

/* The real path of a regular file, or null. */
static const char *existing(struct arena *arena, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return real && g_file_test(real, G_FILE_TEST_IS_REGULAR) ? arena_copy(arena, real) : NULL;
}

static const char *find_library(struct arena *arena, const char *name, const struct needs *needs,
                                const char *origin)
{
    if (strchr(name, '/'))
        return existing(arena, name);
    const char *from_environment = getenv("LD_LIBRARY_PATH");
    g_autofree char *search = g_strjoin(":", needs->rpath, from_environment ? from_environment : "",
                                        needs->runpath, "/usr/local/lib", "$ORIGIN", NULL);
    g_auto(GStrv) folders = g_strsplit(search, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GString) path = g_string_new(*folder);
        g_string_replace(path, "${ORIGIN}", "$ORIGIN", 0);
        g_string_replace(path, "$ORIGIN", origin, 0);
        const char *found =
            **folder ? existing(arena, arena_format(arena, "%s/%s", path->str, name)) : NULL;
        if (found)
            return found;
    }
    return NULL;
}

text_list linked_libraries(struct arena *arena, const char *path)
{
    text_list libraries = {0};
    path = existing(arena, path);
    for (int next = 0; path; path = next < libraries.count ? libraries.items[next++] : NULL) {
        struct needs needs = read_needs(arena, path);
        g_autofree char *origin = g_path_get_dirname(path);
        list_each (name, needs.names) {
            const char *found = find_library(arena, *name, &needs, origin);
            if (found)
                text_list_add(arena, &libraries, found);
        }
    }
    return libraries;
}
