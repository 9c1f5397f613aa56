#include "analysis/profile/join.h"

#include "analysis/library/library.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *function_own_name(const char *name)
{
    const char *colon = strrchr(name, ':');
    return colon ? colon + 1 : name;
}

bool frame_within(struct report *report, const struct run_frame *frame, struct place place,
                  int first_line, int last_line)
{
    return frame->place.file && frame->place.line >= first_line && frame->place.line <= last_line &&
           report_source(report, frame->place.file) == report_source(report, place.file);
}

bool frame_lacks_lines(const struct run_frame *frame)
{
    return !frame->place.file && frame->module && frame->module->has_records;
}

bool frame_in_finding(struct report *report, const struct run_frame *frame,
                      const struct finding *finding)
{
    if (frame_lacks_lines(frame))
        return finding->function && strcmp(function_own_name(frame->function),
                                           function_own_name(finding->function)) == 0;
    return frame_within(report, frame, finding->place, finding->first_line, finding->last_line);
}

const struct loop_entry *loop_around(struct report *report, const struct run_frame *frame,
                                     bool parallel)
{
    list_each (loop, report->loops) /* in the order of their lines */
        if ((!parallel || (*loop)->parallel == PARALLEL_ALREADY) &&
            frame_within(report, frame, (*loop)->place, (*loop)->place.line, (*loop)->last_line))
            return *loop;
    return NULL;
}

struct finding *finding_confirm(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain)
{
    struct finding *best = NULL;
    list_each (entry, report->findings) {
        struct finding *finding = *entry;
        if (finding->status != STATUS_MEASURED && strcmp(finding->rule, rule) == 0 &&
            frame_in_finding(report, frame, finding) &&
            (!best || abs(finding->place.line - frame->place.line) <
                          abs(best->place.line - frame->place.line)))
            best = finding;
    }
    if (best) {
        best->status = STATUS_CONFIRMED;
        best->gain = fmax(best->gain, gain);
    }
    return best;
}

struct finding *finding_measure(struct report *report, const char *rule,
                                const struct run_frame *frame, double gain, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding =
        finding_add(report->arena, &report->findings, rule, frame->place, frame->function,
                    arena_vformat(report->arena, format, arguments));
    va_end(arguments);
    finding->status = STATUS_MEASURED;
    finding->worthwhile = true;
    finding->gain = gain;
    return finding;
}

void samples_explain(const sample_list *samples)
{
    list_each (sample, *samples)
        (*sample)->explained = true;
}

double samples_cost(const sample_list *samples)
{
    double seconds = 0;
    list_each (sample, *samples)
        seconds += sample_cost(*sample);
    return seconds;
}

int samples_threads(struct arena *arena, const sample_list *samples)
{
    struct map counts = {0};
    int threads = 0;
    list_each (sample, *samples) {
        uintptr_t *count = (uintptr_t *)map_at(arena, &counts, (uintptr_t)(*sample)->thread);
        if (*count < 2 && (*count += (*sample)->count) >= 2)
            threads += (*sample)->thread->count > 1 ? 2 : 1;
    }
    return threads;
}

int percent_of_run(const struct run *run, double seconds)
{
    return (int)lround(100 * fmin(1, seconds / run->model_s));
}

const char *duration_text(struct arena *arena, double seconds)
{
    if (seconds >= 0.9995)
        return arena_format(arena, "%.2f s", seconds);
    return arena_format(arena, seconds >= 0.00995 ? "%.0f ms" : "%.1f ms", seconds * 1e3);
}

bool frame_calls(const struct run_frame *frame, const char *part)
{
    return frame->callee && strcasestr(frame->callee, part) && library_reserves(frame->callee);
}

bool frame_is_locking(const struct run_frame *frame)
{
    return frame_calls(frame, "_lock") || frame_calls(frame, "_unlock") ||
           frame_calls(frame, "GOMP_critical") || frame_calls(frame, "GOMP_atomic");
}
