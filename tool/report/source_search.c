#include "tool/report/source_search.h"

#include "tool/report/source_text.h"

#include <glib.h>
#include <string.h>

static const char *search_upwards(struct arena *arena, const char *start, const char *ending,
                                  uint64_t digest)
{
    g_autofree char *folder = g_canonicalize_filename(start, NULL);
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder, '/')) {
        *end = '\0';
        g_autofree char *path = g_strconcat(folder, ending, NULL);
        if (source_has_digest(path, digest))
            return arena_copy(arena, path);
    }
    return NULL;
}

static const char *search(struct arena *arena, const char *binary, const char *path,
                          uint64_t digest)
{
    g_autofree char *folder = g_path_get_dirname(binary ? binary : ".");
    const char *found = NULL;
    for (const char *ending = path; ending && !found; ending = strchr(ending + 1, '/')) {
        found = search_upwards(arena, folder, ending, digest);
        found = found ? found : search_upwards(arena, ".", ending, digest);
    }
    return found ? found : path;
}

void sources_search(struct report *report)
{
    struct arena *arena = report->arena;
    list_each (record, report->records) {
        list_each (file, (*record)->files) {
            const char *path = source_path(arena, (*record)->directory, file->path);
            if (file->digest && !map_get_text(&report->found_paths, path))
                *map_at_text(arena, &report->found_paths, path) =
                    (void *)(g_file_test(path, G_FILE_TEST_EXISTS)
                                 ? path
                                 : search(arena, (*record)->binary, path, file->digest));
            const char *found = map_get_text(&report->found_paths, path);
            if (found && file == (*record)->files.items && (*record)->summarized)
                (*record)->stale = g_file_test(found, G_FILE_TEST_EXISTS) &&
                                   !source_has_digest(found, file->digest);
        }
    }
}
