/* The text report. Findings have the shape of compiler diagnostics, so editors can jump to them. */
#include "tool/format/text.h"

#include "tool/format/format.h"
#include "tool/format/hot_loops.h"
#include "tool/format/text_run.h"
#include "tool/report/source_text.h"

#include <glib.h>
#include <string.h>

enum { BEST = 10, LONGEST_QUOTE = 300 };

void print_place(const struct console *console, struct place place)
{
    if (!place.file)
        console_print(console, STYLE_BOLD, "paradvise: ");
    else if (place.column)
        console_print(console, STYLE_BOLD, "%s:%d:%d: ", place.file, place.line, place.column);
    else
        console_print(console, STYLE_BOLD, "%s:%d: ", place.file, place.line);
}

static const char *verdict_of_run(struct arena *arena, const struct finding *finding)
{
    if (finding->status == STATUS_COLD)
        return "cold: it cost little in this run, or never ran";
    const char *status = finding_status_name(finding->status);
    if (finding->futile)
        return "nothing to gain here in this run";
    return finding->gain < 1.005 && !finding_has_range(finding)
               ? arena_format(arena, "%s in this run", status)
               : arena_format(arena, "%s in this run; predicted gain for the whole program: %s",
                              status, gain_text(arena, finding));
}

note_list notes_to_show(struct arena *arena, const struct finding *finding)
{
    note_list notes = {0};
    list_append(arena, notes, finding->notes);
    note_list assumed = finding_assumption_notes(arena, finding);
    list_append(arena, notes, assumed);
    if (finding->status != STATUS_STATIC)
        list_push(arena, notes, (struct note){finding->place, verdict_of_run(arena, finding)});
    return notes;
}

const char *loop_totals(struct report *report)
{
    int vector = 0, scalar = 0, pending = 0, parallel = 0, could = 0;
    list_each (loop, report->loops) {
        vector += loop_is_vectorized(*loop);
        scalar += (*loop)->fate == FATE_SCALAR;
        pending += (*loop)->fate == FATE_PENDING;
        parallel += (*loop)->parallel == PARALLEL_ALREADY;
        could += (*loop)->parallel == PARALLEL_YES;
    }
    const struct {
        int count;
        const char *words;
    } parts[] = {{vector, "vectorized"},
                 {scalar, "scalar"},
                 {report->loops.count - vector - scalar - pending, "optimized away"},
                 {pending, "pending until a link with the plugin"},
                 {parallel, "parallel"},
                 {could, "could be parallel"}};
    text_list list = {0};
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (parts[i].count)
            list_push(report->arena, list,
                      arena_format(report->arena, "%d %s", parts[i].count, parts[i].words));
    int units = 0;
    list_each (record, report->records)
        units += !(*record)->link_time;
    return arena_format(report->arena, "%d loop%s in %d unit%s%s%s", report->loops.count,
                        plural(report->loops.count), units, plural(units), list.count ? ": " : "",
                        text_list_join(report->arena, &list, ", "));
}

static void quote_source(const struct console *console, struct report *report, struct place place)
{
    const char *line = source_line_at(report, place);
    if (!line || strnlen(line, LONGEST_QUOTE) == LONGEST_QUOTE)
        return;
    g_autofree char *shown = printable_expanded(line);
    console_print(console, STYLE_FAINT, "%5d | ", place.line);
    console_print(console, STYLE_PLAIN, "%s\n", shown);
    if (place.column < 1)
        return;
    g_autofree char *before = g_strndup(line, MIN(place.column - 1, LONGEST_QUOTE));
    g_autofree char *indent = printable_expanded(before);
    console_print(console, STYLE_FAINT, "      | ");
    console_print(console, STYLE_WARNING, "%*s^\n", (int)g_utf8_strlen(indent, -1), "");
}

static void print_finding(const struct console *console, struct report *report,
                          const struct finding *finding)
{
    print_place(console, finding->place);
    if (finding->futile)
        console_print(console, STYLE_NOTE, "remark: ");
    else
        console_print(console, STYLE_WARNING, "warning: ");
    console_print(console, STYLE_PLAIN, "%s ", finding->message);
    console_print(console, STYLE_WARNING, "[paradvise:%s]\n", finding->rule);
    quote_source(console, report, finding->place);
    note_list notes = notes_to_show(report->arena, finding);
    list_each (note, notes) {
        print_place(console, note->place);
        console_print(console, STYLE_NOTE, "note: ");
        console_print(console, STYLE_PLAIN, "%s\n", note->message);
    }
    fputc('\n', console->out);
}

static void print_stale_sources(const struct console *console, struct report *report, bool all)
{
    source_list stale = stale_sources(report);
    int shown = all ? stale.count : MIN(stale.count, BEST);
    for (int i = 0; i < shown; i++)
        console_print(console, STYLE_BAD, "%s %s\n", stale.items[i]->name,
                      source_state_phrase(stale.items[i]->text->state));
    if (shown < stale.count)
        console_print(console, STYLE_BAD, "and %d more missing or changed\n", stale.count - shown);
    shown = all ? report->gaps.count : MIN(report->gaps.count, BEST);
    for (int i = 0; i < shown; i++)
        console_print(console, STYLE_PLAIN, "some loops stay undecided: %s\n",
                      report->gaps.items[i]);
}

void write_text(const struct output *output)
{
    struct report *report = output->report;
    struct console console = console_on(output->out);
    int count = report->findings.count, shown = output->all ? count : MIN(count, BEST);
    if (report->run) {
        print_run_summary(&console, report);
        print_hot_loops(&console, report, output->all);
    }
    for (int i = 0; i < shown; i++)
        print_finding(&console, report, report->findings.items[i]);
    if (report->run)
        print_run_tables(&console, report, output->all);

    print_stale_sources(&console, report, output->all);
    if (report->records.count)
        console_print(&console, STYLE_BOLD, "%s\n", loop_totals(report));
    int more = count - shown + report->minor.count;
    if (more)
        console_print(&console, STYLE_PLAIN,
                      "%d %s finding%s not shown; see 'paradvise report --all'\n", more,
                      shown ? "more" : "minor", plural(more));
    else if (!shown)
        console_print(&console, STYLE_PLAIN, "no findings\n");
}
