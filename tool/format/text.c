/* The text report. Findings have the shape of compiler diagnostics, so editors can jump to them. */
#include "tool/common/console.h"
#include "tool/format/format.h"

enum { BEST = 10 };

static void print_place(const struct console *console, struct place place)
{
    if (!place.file)
        console_print(console, STYLE_BOLD, "paradvise: ");
    else if (place.column)
        console_print(console, STYLE_BOLD, "%s:%d:%d: ", place.file, place.line, place.column);
    else
        console_print(console, STYLE_BOLD, "%s:%d: ", place.file, place.line);
}

static void print_note(const struct console *console, struct place place, const char *lead,
                       const char *text)
{
    print_place(console, place);
    console_print(console, STYLE_NOTE, "note: ");
    console_print(console, STYLE_PLAIN, "%s%s\n", lead, text);
}

static void print_finding(const struct console *console, const struct finding *finding)
{
    print_place(console, finding->place);
    console_print(console, STYLE_WARNING, "warning: ");
    console_print(console, STYLE_PLAIN, "%s ", finding->message);
    console_print(console, STYLE_WARNING, "[paradvise:%s]\n", finding->rule);
    list_each (note, finding->notes)
        print_note(console, note->place, "", note->message);
    list_each (assumption, finding->assumes)
        print_note(console, finding->place, "this assumes that ", *assumption);
    fputc('\n', console->out);
}

void write_text(const struct output *output)
{
    const struct report *report = output->report;
    struct console console = console_on(output->out);
    int count = report->findings.count, shown = output->all || count < BEST ? count : BEST;
    for (int i = 0; i < shown; i++)
        print_finding(&console, report->findings.items[i]);
    int more = count - shown + report->minor.count;
    if (more)
        console_print(&console, STYLE_PLAIN, "%d more finding%s; --all shows every one\n", more,
                      plural(more));
}
