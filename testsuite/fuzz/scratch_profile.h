/* Puts files into a profile's folder, and reports on it in every format. */
#ifndef PARADVISE_SCRATCH_PROFILE_H
#define PARADVISE_SCRATCH_PROFILE_H

#include "rules/driver/assemble.h"
#include "tool/format/format.h"
#include "tool/report/profile.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

struct scratch_file {
    const char *name;
    const void *bytes;
    size_t size;
};

static int report_on_files(const struct scratch_file *files, int count)
{
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    struct report report = {.arena = arena_create()};
    for (int i = 0; i < count; i++)
        g_file_set_contents_full(arena_format(report.arena, "%s/%s", folder, files[i].name),
                                 files[i].bytes, (gssize)files[i].size, G_FILE_SET_CONTENTS_NONE,
                                 0600, NULL);
    if (!profile_load(&report, folder)) {
        FILE *out = fopen("/dev/null", "w");
        report_assemble(&report);
        for (const struct format *format = formats; format->name; format++)
            if (format->write && !(format->refusal && format->refusal(&report)))
                format->write(&(struct output){.report = &report, .out = out, .all = true});
        fclose(out);
    }
    for (int i = 0; i < count; i++)
        unlink(arena_format(report.arena, "%s/%s", folder, files[i].name));
    arena_destroy(report.arena);
    return rmdir(folder);
}

#endif
