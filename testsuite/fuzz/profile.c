/* Any bytes as a profile's part, and whatever follows the first NUL as its trace. */
#include "testsuite/fuzz/scratch_profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    size_t length = strnlen((const char *)bytes, size), traced = length < size;
    const struct scratch_file files[] = {
        {"0.part.json", bytes, length},
        {"0.trace", bytes + length + traced, size - length - traced}};
    return report_on_files(files, 1 + (int)traced);
}
