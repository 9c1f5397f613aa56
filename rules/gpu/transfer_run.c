#include "rules/gpu/transfer_run.h"

#include "analysis/profile/join.h"
#include "model/machine.h"
#include "runtime/abi/device_table.h"

#include <math.h>
#include <string.h>

enum { REPEATED = 8, MANY_WAITS = 100 };

static const double DOMINANT_SHARE = 0.2; /* of the time that the device works or is waited for */
static const double LONGEST_ROUND_TRIP_S = 100e-6;

/* The sites of one kind on one line, in all processes. */
struct line {
    const struct run_frame *frame;
    const char *name;
    uint64_t count, bytes;
    double seconds;
    bool estimated;
};
typedef LIST(struct line) line_list;

static bool is_copy(const struct run_site *site)
{
    return strcmp(site->name, DEVICE_COPY_TO) == 0 || strcmp(site->name, DEVICE_COPY_FROM) == 0;
}

static bool is_wait(const struct run_site *site)
{
    return site->cause == STATE_DEVICE && !site->blamed;
}

static bool is_fallback(const struct run_site *site)
{
    return strcmp(site->name, DEVICE_FALLBACK) == 0;
}

static line_list lines_of(struct report *report, bool (*wanted)(const struct run_site *))
{
    struct map numbers = {0};
    line_list lines = {0};
    list_each (entry, report->run->sites) {
        const struct run_site *site = *entry;
        if (!wanted(site) || !site->count)
            continue;
        const struct run_frame *frame = stack_user_frame(&site->stack);
        uintptr_t *number = (uintptr_t *)map_at(report->arena, &numbers, frame_key(frame, BY_LINE));
        if (!*number) {
            list_push(report->arena, lines, (struct line){frame, .name = site->name});
            *number = lines.count;
        }
        struct line *line = &lines.items[*number - 1];
        line->count += site->count;
        line->bytes += site->bytes;
        line->estimated |= site->total_s == 0;
        line->seconds += site->total_s > 0
                             ? site->total_s
                             : (double)site->bytes / default_machine.device.link_bytes_per_s;
    }
    return lines;
}

static double total_of(line_list lines)
{
    double seconds = 0;
    list_each (line, lines)
        seconds += line->seconds;
    return seconds;
}

static double gain_without(const struct run *run, double seconds)
{
    return 1 / (1 - fmin(0.99, seconds / run->ranks / run->wall_s));
}

static void report_copies(struct report *report, const struct line *line, double saved_s,
                          double kernels_s)
{
    struct arena *arena = report->arena;
    double gain = gain_without(report->run, saved_s);
    if (gain < WORTHWHILE_GAIN)
        return;
    const char *copies =
        arena_format(arena, "%lu copies move %.1f MB %s", line->count, (double)line->bytes / 1e6,
                     line->estimated ? "here, which takes about" : "here, in");
    const char *cost = duration_text(arena, line->seconds);
    struct finding *finding = finding_confirm(report, "gpu-transfer", line->frame, gain);
    if (finding) {
        finding_note(arena, finding, finding->place, "%s %s", copies, cost);
        return;
    }
    finding = finding_measure(report, "gpu-transfer", line->frame, gain,
                              "transfers starve the device: %s %s", copies, cost);
    if (kernels_s > 0)
        finding_note(arena, finding, finding->place, "all the kernels together ran for %s",
                     duration_text(arena, kernels_s));
    finding_note(arena, finding, finding->place,
                 "keep the data on the device between steps, and copy only what has changed");
    text_list_add(arena, &finding->premises, "the data need not cross in every step");
}

static void report_waits(struct report *report, const struct line *line, double saved_s)
{
    struct arena *arena = report->arena;
    double gain = gain_without(report->run, saved_s);
    if (gain < least_gain_from_waits(report->run))
        return;
    struct finding *finding = finding_measure(
        report, "gpu-transfer", line->frame, gain,
        "blocking calls starve the device: the host waits for it %lu times in '%s', for %s",
        line->count, line->name, duration_text(arena, line->seconds));
    finding_note(arena, finding, finding->place,
                 "the device idles for most of that time; queue many steps, and wait once");
    text_list_add(arena, &finding->premises, "the host does not need each step's result at once");
}

void transfers_check_run(struct report *report)
{
    if (report->run->too_short)
        return;
    line_list copies = lines_of(report, is_copy), waits = lines_of(report, is_wait);
    double kernels_s = 0, waited_s = total_of(waits), copies_s = total_of(copies);
    list_each (site, report->run->sites)
        kernels_s += device_is_kernel((*site)->name) ? (*site)->total_s : 0;
    /* A copy costs time only in so far as the host waits. */
    list_each (line, copies)
        if (line->count >= REPEATED &&
            line->seconds >= DOMINANT_SHARE * (kernels_s > 0 ? kernels_s + copies_s : waited_s))
            report_copies(report, line, fmin(line->seconds, waited_s), kernels_s);
    double idle_s = kernels_s > 0 ? waited_s - kernels_s - copies_s : 0;
    list_each (line, waits)
        if (line->count >= MANY_WAITS && idle_s > waited_s / 2 && line->seconds > waited_s / 3 &&
            !strstr(line->name, "Kernel"))
            report_waits(
                report, line,
                fmin(fmin(idle_s, line->seconds), (double)line->count * LONGEST_ROUND_TRIP_S));
}

void fallbacks_check_run(struct report *report)
{
    line_list lines = lines_of(report, is_fallback);
    list_each (line, lines) {
        struct finding *finding = finding_measure(
            report, "gpu-offload", line->frame, 1,
            "target region fell back to the host %lu time%s, for %s", line->count,
            line->count == 1 ? "" : "s", duration_text(report->arena, line->seconds));
        finding_note(report->arena, finding, finding->place,
                     "libgomp found no device, or the program has no code for it; check the driver "
                     "and -foffload, and set OMP_TARGET_OFFLOAD=mandatory to make this an error");
    }
}
