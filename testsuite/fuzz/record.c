/* Any bytes as the section .paradvise: read, assembled, and printed in every format. */
#include "tool/format/format.h"

#include "rules/driver/assemble.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct report report = {.arena = arena_create()};
    const char *section = arena_copy_n(report.arena, (const char *)bytes, size);
    if (!records_read(report.arena, section, size + 1, &report.records)) {
        report_assemble(&report);
        report_select(&report, NULL, true);
        FILE *out = fopen("/dev/null", "w");
        for (const struct format *format = formats; format->name; format++)
            if (format->write && !format->refusal)
                format->write(&(struct output){.report = &report, .out = out, .all = true});
        fclose(out);
    }
    arena_destroy(report.arena);
    return 0;
}
