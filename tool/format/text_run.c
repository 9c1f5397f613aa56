#include "tool/format/text_run.h"

#include "analysis/profile/join.h"
#include "tool/format/devices.h"
#include "tool/format/hot_loops.h"
#include "tool/format/probes.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum {
    CHART_COLUMNS = 60,
    CHART_ROWS = 4,
    BEST_CHANGES = 3,
    ROWS = 6,
    PLACES = 4,
    COMMAND_WIDTH = 60
};
static const double SMALLEST_SHARE = 0.01;

static const char *where(struct arena *arena, const char *function, struct place place)
{
    if (!place.file)
        return function;
    return arena_format(arena, "%s:%d in %s", place.file, place.line, function);
}

static double busy_in_column(const struct run *run, int column)
{
    int first = column * run->slice_count / CHART_COLUMNS;
    int end = MAX(first + 1, (column + 1) * run->slice_count / CHART_COLUMNS);
    double sum = 0;
    for (int i = first; i < end; i++)
        sum += run->busy[i];
    return sum / (end - first);
}

static void print_chart(const struct console *console, const struct report *report)
{
    static const char *const eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const struct run *run = report->run;
    for (int row = CHART_ROWS - 1; row >= 0; row--) {
        g_autoptr(GString) bars = g_string_new("");
        for (int column = 0; column < CHART_COLUMNS; column++) {
            double height = round(8 * (CHART_ROWS * busy_in_column(run, column) / run->cpus - row));
            g_string_append(bars, eighths[(int)CLAMP(height, 0, 8)]);
        }
        const char *label = row == CHART_ROWS - 1 ? arena_format(report->arena, "%.4g", run->cpus)
                            : row                 ? ""
                                                  : "0";
        console_print(console, STYLE_FAINT, "%6s |", label);
        console_print(console, STYLE_GOOD, "%s", bars->str);
        console_print(console, STYLE_FAINT, "|\n");
    }
    console_print(console, STYLE_FAINT, "%8s%-*s%*s\n", "", CHART_COLUMNS - 12,
                  "cores at work over time", 12, duration_text(report->arena, run->wall_s));
}

static bool same_line(const struct finding *a, const struct finding *b)
{
    return a->place.file && a->place.line == b->place.line &&
           g_strcmp0(a->place.file, b->place.file) == 0;
}

/* The changes of one rule share a line. */
static void print_plan(const struct console *console, const struct report *report)
{
    struct arena *arena = report->arena;
    const finding_list *plan = &report->plan.findings;
    console_print(console, STYLE_BOLD, "Together, these %d changes should make it ", plan->count);
    console_print(console, STYLE_GOOD, "%.2fx", report->plan.gain);
    console_print(console, STYLE_BOLD, " as fast:\n");
    text_list rules = {0};
    list_each (finding, *plan)
        text_list_add(arena, &rules, (*finding)->rule);
    list_each (rule, rules) {
        text_list places = {0};
        int more = 0;
        list_each (slot, *plan) {
            struct place place = (*slot)->place;
            if (strcmp((*slot)->rule, *rule) != 0 || !place.file)
                continue;
            if (places.count < PLACES)
                list_push(arena, places, arena_format(arena, "%s:%d", place.file, place.line));
            else
                more++;
        }
        console_print(console, STYLE_PLAIN, "  [%s] %s%s\n", *rule,
                      text_list_join(arena, &places, ", "),
                      more ? arena_format(arena, " and %d more", more) : "");
    }
}

/* Defects rank above gains, so the best gains are looked for. Each line appears once. */
static void print_best_changes(const struct console *console, const struct report *report)
{
    const struct finding *best[BEST_CHANGES];
    int count = 0;
    for (; count < BEST_CHANGES; count++) {
        best[count] = NULL;
        list_each (finding, report->findings) {
            bool taken = false;
            for (int i = 0; i < count; i++)
                taken |= best[i] == *finding || same_line(best[i], *finding);
            if (!taken && fmax((*finding)->gain, (*finding)->gain_at_most) >= WORTHWHILE_GAIN &&
                !(*finding)->partial && (!best[count] || (*finding)->gain > best[count]->gain))
                best[count] = *finding;
        }
        if (!best[count])
            break;
    }
    bool leads = report->plan.findings.count > 1 &&
                 report->plan.gain >= WORTHWHILE_GAIN * (count ? best[0]->gain : 1);
    if (leads)
        print_plan(console, report);
    if (count || !leads)
        console_print(
            console, STYLE_BOLD, "%s\n",
            count ? "Best changes, with the speed-up that each should give the whole program:"
                  : "No change was found that would make it noticeably faster.");
    for (int i = 0; i < count; i++) {
        const struct finding *finding = best[i];
        console_print(console, STYLE_GOOD, "  %d. %s  ", i + 1, gain_text(report->arena, finding));
        if (finding->place.file)
            console_print(console, STYLE_BOLD, "%s:%d: ", finding->place.file, finding->place.line);
        console_print(console, STYLE_PLAIN, "%s [%s]\n", finding->message, finding->rule);
    }
}

void print_run_summary(const struct console *console, const struct report *report)
{
    const struct run *run = report->run;
    bool cut = strlen(run->command) > COMMAND_WIDTH;
    console_print(console, STYLE_BOLD, "%.*s%s used %.1f of %.4g core%s for %s", COMMAND_WIDTH,
                  run->command, cut ? "..." : "", run->cores_used, run->cpus,
                  run->cpus == 1 ? "" : "s", duration_text(report->arena, run->wall_s));
    if (run->exit_status)
        console_print(console, STYLE_BAD, ", and ended with status %d", run->exit_status);
    console_print(console, STYLE_PLAIN, "\n");
    if (!run->too_short)
        print_chart(console, report);
    list_each (warning, run->warnings) {
        console_print(console, STYLE_BAD, "caution: ");
        console_print(console, STYLE_PLAIN, "%s\n", *warning);
    }
    if (!run->too_short)
        print_best_changes(console, report);
    list_each (note, run->notes) {
        console_print(console, STYLE_NOTE, "note: ");
        console_print(console, STYLE_PLAIN, "%s\n", *note);
    }
    console_print(console, STYLE_PLAIN, "\n");
}

struct table {
    const struct console *console;
    struct arena *arena;
    const struct run *run;
    bool all;
    const char *title; /* printed before the first row */
    int rows;
};

static void begin_table(struct table *table, const char *title)
{
    table->title = title;
    table->rows = 0;
}

static bool wants_row(struct table *table, double seconds)
{
    if (seconds <= 0 ||
        (!table->all && (table->rows == ROWS || seconds < SMALLEST_SHARE * table->run->model_s)))
        return false;
    if (table->rows++ == 0)
        console_print(table->console, STYLE_BOLD, "%s\n", table->title);
    console_print(table->console, STYLE_PLAIN, "%10s  ", duration_text(table->arena, seconds));
    return true;
}

static void end_table(const struct table *table)
{
    if (table->rows)
        console_print(table->console, STYLE_PLAIN, "\n");
}

static int by_running(const void *left, const void *right)
{
    const struct run_thread *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->seconds[STATE_RUNNING] < b->seconds[STATE_RUNNING]) -
           (a->seconds[STATE_RUNNING] > b->seconds[STATE_RUNNING]);
}

static void print_threads(struct table *table)
{
    struct arena *arena = table->arena;
    const struct run *run = table->run;
    LIST(const struct run_thread *) threads = {0};
    list_append(arena, threads, run->threads);
    list_sort(threads, by_running);
    begin_table(table, "Threads, by time running");
    list_each (entry, threads) {
        const struct run_thread *thread = *entry;
        if (!wants_row(table, thread->seconds[STATE_RUNNING]))
            continue;
        text_list rest = {0};
        for (int state = STATE_QUEUED; state < STATE_COUNT; state++)
            if (thread->seconds[state] >= SMALLEST_SHARE * run->wall_s)
                list_push(arena, rest,
                          arena_format(arena, "%s %s", thread_state_name(state),
                                       duration_text(arena, thread->seconds[state])));
        console_print(table->console, STYLE_PLAIN, "%s%s %d%s%s%s\n",
                      run->ranks > 1 ? arena_format(arena, "rank %d ", thread->process->rank) : "",
                      thread->name, thread->tid,
                      thread->count > 1 ? arena_format(arena, " and %d like it", thread->count - 1)
                                        : "",
                      rest.count ? ": " : "", text_list_join(arena, &rest, ", "));
    }
    end_table(table);
}

static int by_seconds(const void *left, const void *right)
{
    const struct run_segment *a = left, *b = right;
    return (a->seconds < b->seconds) - (a->seconds > b->seconds);
}

/* The threads are added up. */
static void print_path(struct table *table)
{
    struct arena *arena = table->arena;
    const struct run *run = table->run;
    struct map numbers = {0};
    LIST(struct run_segment) lines = {0};
    list_each (segment, run->segments) {
        const char *label = where(arena, segment->function, segment->place);
        if (segment->blocked && *segment->function != '[')
            label = arena_format(arena, "%s: waiting here, or asleep after it", label);
        uintptr_t *number = (uintptr_t *)map_at_text(arena, &numbers, label);
        if (!*number) {
            list_push(arena, lines, (struct run_segment){.function = label});
            *number = lines.count;
        }
        lines.items[*number - 1].seconds += segment->seconds;
    }
    list_sort(lines, by_seconds);
    begin_table(table, arena_format(arena, "Critical path: %s", duration_text(arena, run->path_s)));
    list_each (line, lines)
        if (wants_row(table, line->seconds))
            console_print(table->console, STYLE_PLAIN, "%3.0f%%  %s\n",
                          100 * line->seconds / run->path_s, line->function);
    end_table(table);

    begin_table(table, "Hot, but off the critical path");
    list_each (function, run->functions)
        if (function->critical_s < function->run_s / 10 && function->run_s > run->work_s / 10 &&
            wants_row(table, function->run_s))
            console_print(table->console, STYLE_PLAIN, "%s\n",
                          where(arena, function->name, function->place));
    end_table(table);
}

static void print_blame(struct table *table, const struct run_blame *blame)
{
    if (!wants_row(table, blame->wait_s))
        return;
    console_print(table->console, STYLE_PLAIN, "%s: %s",
                  where(table->arena, blame->frame->function, blame->frame->place), blame->name);
    if (blame->cause == STATE_LOCK)
        console_print(table->console, STYLE_PLAIN, ", taken %lu time%s", blame->acquired,
                      plural((long)blame->acquired));
    const struct run_frame *waiter = blame->waiters.items[0].frame;
    if (frame_key(waiter, BY_LINE) != frame_key(blame->frame, BY_LINE))
        console_print(table->console, STYLE_FAINT, "; awaited at %s",
                      where(table->arena, waiter->function, waiter->place));
    console_print(table->console, STYLE_PLAIN, "\n");
}

static void print_libraries(struct table *table)
{
    begin_table(table, "Libraries");
    list_each (library, table->run->libraries) {
        if (!wants_row(table, library->module->run_s))
            continue;
        console_print(table->console, STYLE_PLAIN, "%s, with %.1f threads at work",
                      run_module_name(library->module), library->module->parallelism);
        const struct run_caller *caller = library->callers.items;
        if (caller)
            console_print(table->console, STYLE_FAINT, "; %s from %s",
                          caller->entry ? caller->entry : "called",
                          where(table->arena, caller->frame->function, caller->frame->place));
        console_print(table->console, STYLE_PLAIN, "\n");
    }
    end_table(table);
}

static int by_total(const void *left, const void *right)
{
    const struct run_call *a = left, *b = right;
    return (a->total_s < b->total_s) - (a->total_s > b->total_s);
}

/* A finding speaks of one rank, so each line has the figures of the rank that spent most there. */
static void print_calls(struct table *table)
{
    struct arena *arena = table->arena;
    struct map seen = {0};
    run_call_list lines = {0};
    list_append(arena, lines, table->run->between.lines);
    list_sort(lines, by_total);
    begin_table(table, table->run->ranks == 1 ? "Calls"
                       : table->all           ? "Calls, by rank"
                                              : "Calls, on the rank that spent most in each");
    list_each (line, lines) {
        g_autofree char *key =
            g_strdup_printf("%lx %s", frame_key(line->frame, BY_LINE), line->name);
        g_autofree char *size = g_format_size(line->bytes);
        void **earlier = map_at_text(arena, &seen, key);
        if ((table->all || !*earlier) && wants_row(table, line->total_s))
            console_print(
                table->console, STYLE_PLAIN, "%s: %s, %lu call%s, %s, idle %s%s\n",
                where(arena, line->frame->function, line->frame->place), line->name, line->count,
                plural((long)line->count), size, duration_text(arena, line->idle_s),
                table->run->ranks > 1 ? arena_format(arena, ", on rank %d", line->rank) : "");
        *earlier = line;
    }
    end_table(table);
}

static int by_bytes(const void *left, const void *right)
{
    const struct run_flow *a = *(void *const *)left, *b = *(void *const *)right;
    return a->bytes != b->bytes ? COMPARE(b->bytes, a->bytes) : COMPARE(a, b);
}

static void print_traffic(struct table *table)
{
    LIST(const struct run_flow *) flows = {0};
    list_each (flow, table->run->between.flows)
        list_push(table->arena, flows, flow);
    list_sort(flows, by_bytes);
    for (; table->rows < flows.count && (table->all || table->rows < ROWS); table->rows++) {
        const struct run_flow *flow = flows.items[table->rows];
        g_autofree char *size = g_format_size(flow->bytes);
        if (!table->rows)
            console_print(table->console, STYLE_BOLD, "%s\n", table->title);
        console_print(table->console, STYLE_PLAIN, "%10s  rank %d to rank %d, in %lu transfer%s\n",
                      size, flow->from, flow->to, flow->count, plural((long)flow->count));
    }
    end_table(table);
}

void print_run_tables(const struct console *console, const struct report *report, bool all)
{
    const struct run *run = report->run;
    struct table table = {.console = console, .arena = report->arena, .run = run, .all = all};
    probes_print(console, report, all);
    if (run->too_short && !all)
        return;
    print_threads(&table);
    print_path(&table);
    begin_table(&table, "Waiting for locks, by the line that held them");
    list_each (blame, run->locks)
        print_blame(&table, blame);
    end_table(&table);
    begin_table(&table, "Other waiting, by the line that ended it");
    list_each (blame, run->waits)
        print_blame(&table, blame);
    end_table(&table);
    devices_print(console, report, all);
    print_calls(&table);
    begin_table(&table, "Traffic");
    print_traffic(&table);
    print_libraries(&table);
}
