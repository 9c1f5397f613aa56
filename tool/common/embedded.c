#include "tool/common/embedded.h"

#include <glib.h>
#include <string.h>

static const struct embedded {
    const char *path, *text;
} files[] = {
#include "embedded.def"
    {NULL, NULL}};

const char *embedded_file(const char *path)
{
    const struct embedded *file = files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    return file->text;
}

const char *embedded_rule_page(const char *id)
{
    g_autofree char *path = g_strdup_printf("docs/rules/%s.md", id);
    return embedded_file(path);
}
