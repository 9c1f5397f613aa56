/* A device's totals come from the sites, and its timeline from the table that its process left. */
#include "tool/format/devices.h"

#include "analysis/profile/join.h"
#include "tool/format/json.h"
#include "tool/run/profile.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

enum { ROWS = 8 };

device_list devices_of(struct arena *arena, const struct run *run)
{
    struct map numbers = {0};
    device_list devices = {0};
    list_each (site, run->sites) {
        const struct run_process *process = (*site)->process;
        if ((*site)->cause != STATE_DEVICE)
            continue;
        intptr_t *number = (intptr_t *)map_at(arena, &numbers, (uintptr_t)process);
        const struct device_table *table =
            *number ? NULL : profile_table(arena, process, DEVICE_TABLE, sizeof *table);
        if (table && table->slice_ns && table->first <= table->last) {
            double busy_s = (double)table->busy_ns / 1e9;
            list_push(arena, devices,
                      (struct device){
                          process, table, (double)table->origin / 1e9 - process->clock_s, busy_s,
                          .idle_s = fmax(0, (double)(table->last - table->first) / 1e9 - busy_s)});
            *number = devices.count;
        }
        if (*number > 0)
            devices.items[*number - 1].waited_s += (*site)->total_s;
        else
            *number = -1;
    }
    return devices;
}

typedef LIST(const struct run_site *) site_list;

static int longest_first(const void *left, const void *right)
{
    const struct run_site *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->total_s < b->total_s) - (a->total_s > b->total_s);
}

static site_list work_of(struct arena *arena, const struct run *run)
{
    static const char *const copies[] = {DEVICE_COPY_TO, DEVICE_COPY_FROM, DEVICE_COPY_WITHIN,
                                         NULL};
    site_list work = {0};
    list_each (site, run->sites)
        if (device_is_kernel((*site)->name) || g_strv_contains(copies, (*site)->name))
            list_push(arena, work, *site);
    list_sort(work, longest_first);
    return work;
}

void devices_add_json(json_t *object, const struct run *run)
{
    struct arena *arena = arena_create();
    json_auto_t *totals = json_array(), *rows = json_array();
    device_list devices = devices_of(arena, run);
    list_each (device, devices)
        json_array_append_new(totals,
                              json_pack("{si si sf sf sf}", "rank", device->process->rank, "pid",
                                        device->process->pid, "busy_s", device->busy_s, "idle_s",
                                        device->idle_s, "host_wait_s", device->waited_s));
    site_list work = work_of(arena, run);
    list_each (site, work) {
        const struct run_frame *frame = stack_user_frame(&(*site)->stack);
        json_array_append_new(
            rows, json_pack("{si so so so si sI sI sf}", "rank", (*site)->process->rank, "name",
                            json_text((*site)->name), "function", json_text(frame->function),
                            "file", json_text(frame->place.file), "line", frame->place.line,
                            "count", (json_int_t)(*site)->count, "bytes",
                            (json_int_t)(*site)->bytes, "device_s", (*site)->total_s));
    }
    if (work.count)
        json_object_update_new(object,
                               json_pack("{sO sO}", "devices", totals, "device_work", rows));
    arena_destroy(arena);
}

static json_t *busy_percentages(const struct device *device, const struct run *run)
{
    json_t *percentages = json_array();
    double width_s = (double)device->table->slice_ns / 1e9;
    for (int at = 0; at < run->slice_count; at++) {
        double from = (at * run->slice_s - device->origin_s) / width_s;
        double to = from + run->slice_s / width_s, busy_ns = 0;
        for (int i = (int)CLAMP(from, 0, DEVICE_SLICES); i < to && i < DEVICE_SLICES; i++)
            busy_ns += (double)device->table->slices[i] * (fmin(to, i + 1) - fmax(from, i));
        json_array_append_new(percentages,
                              json_integer(lround(fmin(100, busy_ns / 1e7 / run->slice_s))));
    }
    return percentages;
}

void devices_add_lanes(json_t *lanes, struct arena *arena, const struct run *run)
{
    device_list devices = devices_of(arena, run);
    list_each (device, devices)
        json_array_append_new(lanes, json_pack("{ss si si si sf s{so}}", "name", "device", "tid",
                                               device->process->pid, "rank", device->process->rank,
                                               "count", 1, "critical_s", 0.0, "states",
                                               thread_state_name(STATE_DEVICE),
                                               busy_percentages(device, run)));
}

void devices_print(const struct console *console, const struct report *report, bool all)
{
    struct arena *arena = report->arena;
    device_list devices = devices_of(arena, report->run);
    if (!devices.count)
        return;
    console_print(console, STYLE_BOLD, "Device\n");
    for (int i = 0; i < devices.count && (all || i < ROWS); i++) {
        const struct device *device = &devices.items[i];
        console_print(console, STYLE_PLAIN,
                      "%10s  busy for process %d, and idle for %s; the host waited %s\n",
                      duration_text(arena, device->busy_s), device->process->pid,
                      duration_text(arena, device->idle_s), duration_text(arena, device->waited_s));
    }
    site_list work = work_of(arena, report->run);
    for (int i = 0; i < work.count && (all || i < ROWS); i++) {
        const struct run_site *site = work.items[i];
        const struct run_frame *frame = stack_user_frame(&site->stack);
        g_autofree char *size = g_format_size(site->bytes);
        console_print(console, STYLE_PLAIN, "%10s  %s, %lu time%s%s%s, from %s%s\n",
                      site->total_s > 0 ? duration_text(arena, site->total_s) : "not timed",
                      site->name, site->count, site->count == 1 ? "" : "s", site->bytes ? ", " : "",
                      site->bytes ? size : "", frame->function,
                      frame->place.file
                          ? arena_format(arena, " at %s:%d", frame->place.file, frame->place.line)
                          : "");
    }
    console_print(console, STYLE_PLAIN, "\n");
}
