/* The otf2 format in a build without the library. */
#include "tool/format/format.h"

const char *save_otf2(struct report *report, const char *path)
{
    (void)report, (void)path;
    return "this paradvise was built without OTF2; install its library, and build again";
}
