/* Any bytes as a baseline, compared with a report of one loop and one finding. */
#include "tool/format/baseline.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct report report = {.arena = arena_create()};
    struct baseline *baseline;
    if (!baseline_parse(report.arena, (const char *)bytes, size, &baseline)) {
        struct loop_entry loop = {.place = {"smooth.c", 3, 5, 0}, .function = "scale", .depth = 1};
        list_push(report.arena, report.loops, &loop);
        finding_add(report.arena, &report.findings, "vec-dependence", loop.place, "scale", "why");
        baseline_compare(baseline, &report);
    }
    arena_destroy(report.arena);
    return 0;
}
