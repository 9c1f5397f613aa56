/* Any bytes as the tables of probes and of a device, in a stored profile that has both. */
#include "testsuite/fuzz/scratch_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static char *part;
    static gsize part_size;
    if (!part && !g_file_get_contents("testsuite/data/tables/profile-format-1/0.part.json", &part,
                                      &part_size, NULL))
        g_error("run this from the top of the tree");
    const struct scratch_file files[] = {{"0.part.json", part, part_size},
                                         {"0-0.probes-0.table", bytes, size},
                                         {"0-0.device-1.table", bytes, size}};
    return report_on_files(files, COUNT_OF(files));
}
