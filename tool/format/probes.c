#include "tool/format/probes.h"

#include "analysis/profile/join.h"
#include "tool/format/json.h"

#include <glib.h>

enum { ROWS = 10 };

static json_t *json_count(uint64_t count)
{
    return json_integer((json_int_t)MIN(count, INT64_MAX));
}

static json_t *json_of_function(const struct probed *function)
{
    return json_pack("{so so si so so so sf sf sb}", "name", json_text(function->name), "file",
                     json_text(function->place.file), "line", function->place.line, "calls",
                     json_count(function->count), "inlined", json_count(function->inlined), "timed",
                     json_count(function->timed), "total_s", function->total_s, "self_s",
                     function->self_s, "throttled", function->throttled);
}

static json_t *json_of_trips(const struct probed *loop)
{
    return json_pack("{so so si so so so sf so}", "function", json_text(loop->name), "file",
                     json_text(loop->place.file), "line", loop->place.line, "entries",
                     json_count(loop->count), "finished", json_count(loop->finished), "least",
                     json_count(loop->least), "mean", mean_trips(loop), "greatest",
                     json_count(loop->most));
}

static json_t *json_of_region(const struct probed *region)
{
    return json_pack("{so so sf}", "name", json_text(region->name), "count",
                     json_count(region->count), "total_s", region->total_s);
}

static json_t *json_of_rows(const probed_list *rows, json_t *(*json_of_row)(const struct probed *))
{
    json_t *array = json_array();
    list_each (row, *rows)
        json_array_append_new(array, json_of_row(*row));
    return array;
}

void probes_add_json(json_t *object, const struct run *run)
{
    const struct run_probes *probes = run->probes;
    if (probes)
        json_object_update_new(object,
                               json_pack("{so so so sf so}", "probed_functions",
                                         json_of_rows(&probes->functions, json_of_function),
                                         "trip_counts", json_of_rows(&probes->loops, json_of_trips),
                                         "regions", json_of_rows(&probes->regions, json_of_region),
                                         "probe_cost_s", probes->cost_s, "probe_exclusions",
                                         json_text(probes->exclusions ? probes->exclusions : "")));
}

static const char *function_row(struct arena *arena, const struct probed *function)
{
    const char *remark = function->throttled                 ? "  (throttled)"
                         : function->timed < function->count ? "  (not every call timed)"
                                                             : "";
    return arena_format(arena, "%14lu %10s %10s  %s%s", function->count,
                        function->timed ? duration_text(arena, function->total_s) : "-",
                        function->self_s > 0 ? duration_text(arena, function->self_s) : "-",
                        function->name, remark);
}

static const char *loop_row(struct arena *arena, const struct probed *loop)
{
    return arena_format(arena, "%14lu %10lu %10.1f %10lu  %s:%d in %s", loop->count, loop->least,
                        mean_trips(loop), loop->most, loop->place.file ? loop->place.file : "",
                        loop->place.line, loop->name);
}

static const char *region_row(struct arena *arena, const struct probed *region)
{
    return arena_format(arena, "%14lu %10s  %s", region->count,
                        duration_text(arena, region->total_s), region->name);
}

void probes_print(const struct console *console, const struct report *report, bool all)
{
    const struct run_probes *probes = report->run->probes;
    if (!probes)
        return;
    const struct {
        const char *title, *columns;
        const probed_list *rows;
        const char *(*text_of)(struct arena *, const struct probed *);
    } tables[] = {
        {"Functions", "         calls      total       self", &probes->functions, function_row},
        {"Trip counts", "       entries      least       mean   greatest", &probes->loops,
         loop_row},
        {"Regions", "         count      total", &probes->regions, region_row}};
    for (int i = 0; i < COUNT_OF(tables); i++) {
        const probed_list *rows = tables[i].rows;
        if (!rows->count)
            continue;
        console_print(console, STYLE_BOLD, "%s\n", tables[i].title);
        console_print(console, STYLE_FAINT, "%s\n", tables[i].columns);
        int left_out = 0;
        for (int row = 0; row < rows->count; row++)
            if (all || row < ROWS || rows->items[row]->throttled)
                console_print(console, STYLE_PLAIN, "%s\n",
                              tables[i].text_of(report->arena, rows->items[row]));
            else
                left_out++;
        if (left_out)
            console_print(console, STYLE_FAINT, "%14s %d more; --all lists them\n", "", left_out);
        console_print(console, STYLE_PLAIN, "\n");
    }
    console_print(console, STYLE_PLAIN, "The probes themselves took about %s of CPU time.\n",
                  duration_text(report->arena, probes->cost_s));
    if (probes->exclusions) {
        g_autofree char *quoted = g_shell_quote(probes->exclusions);
        console_print(console, STYLE_PLAIN,
                      "To leave out the throttled functions, compile with\n"
                      "  -fplugin-arg-paradvise-inst-exclude=%s\n",
                      quoted);
    }
    console_print(console, STYLE_PLAIN, "\n");
}
