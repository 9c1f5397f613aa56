/* Any bytes as a profile's part, and whatever follows the first NUL as its trace. */
#include "tool/run/profile.h"
#include "tool/format/format.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

static void put(const char *path, const uint8_t *bytes, size_t size)
{
    g_file_set_contents_full(path, (const char *)bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE,
                             0600, NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *part = g_build_filename(folder, "0.part.json", NULL);
    g_autofree char *trace = g_build_filename(folder, "0.trace", NULL);
    size_t length = strnlen((const char *)bytes, size);
    put(part, bytes, length);
    if (length < size)
        put(trace, bytes + length + 1, size - length - 1);

    struct report report = {.arena = arena_create()};
    if (!profile_load(&report, folder)) {
        FILE *out = fopen("/dev/null", "w");
        report_assemble(&report);
        write_text(&(struct output){.report = &report, .out = out, .all = true});
        write_json(&(struct output){.report = &report, .out = out, .all = true});
        if (!perfetto_refusal(&report))
            write_perfetto(&(struct output){.report = &report, .out = out, .all = true});
        fclose(out);
    }
    arena_destroy(report.arena);
    unlink(part);
    unlink(trace);
    return rmdir(folder);
}
