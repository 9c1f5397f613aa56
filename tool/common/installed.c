#include "tool/common/installed.h"

#include <glib.h>

const char *installed_path(const char *relative)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *from_self = g_build_filename("..", "..", relative, NULL);
    g_autofree char *path = g_canonicalize_filename(from_self, self);
    return g_intern_string(path);
}
