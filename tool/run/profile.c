/* The files that a profile refers to: the programs that ran, and the tables that they left. */
#include "tool/common/binary.h"
#include "tool/run/code/image.h"
#include "tool/run/part.h"
#include "tool/run/symbols.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

struct symbols *loading_file(struct loading *loading, const char *path, const char *identity)
{
    struct report *report = loading->report;
    struct arena *arena = report->arena;
    g_autofree char *key = g_strconcat(identity, " ", path, NULL);
    struct symbols *symbols = map_get_text(&loading->symbols_of_file, key);
    if (symbols)
        return symbols;

    const char *found = file_identity(loading->scratch, path);
    bool usable = *identity && strcmp(found, identity) == 0;
    if (*identity && !usable)
        text_list_add(arena, &loading->run->notes,
                      arena_format(arena,
                                   "%s %s since the run, so its lines and advice are left out",
                                   path, *found ? "has been rebuilt" : "has been removed"));
    int records_before = report->records.count;
    const char *error = usable ? binary_read_records(arena, path, &report->records, NULL) : NULL;
    if (error)
        text_list_add(arena, &loading->run->notes, arena_format(arena, "%s: %s", path, error));

    struct run_module *module = arena_new(arena, struct run_module);
    module->path = path;
    module->usable = usable;
    module->has_records = report->records.count > records_before;
    module->user = module->has_records || map_get_text(&loading->programs, path);
    list_push(arena, loading->run->modules, module);
    symbols = symbols_create(arena, module, usable);
    *map_at_text(loading->scratch, &loading->symbols_of_file, key) = symbols;
    list_push(loading->scratch, loading->symbols, symbols);
    return symbols;
}

void *profile_table(struct arena *arena, const struct run_process *process, const char *name,
                    size_t size)
{
    g_autofree char *path = g_strdup_printf("%s/%s.%s.table", process->folder, process->key, name);
    FILE *in = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "re") : NULL;
    if (!in)
        return NULL;
    void *table = arena_alloc(arena, size); /* the file leaves out the zeros at its end */
    bool failed = fread(table, 1, size, in) < size && ferror(in);
    fclose(in);
    return failed ? NULL : table;
}
