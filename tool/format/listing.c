/* The listing: each source file with a margin that brackets and marks its loops.

       12  41.0% Sp +-<   for (int row = 0; row < rows; row++) {
       13  40.2% V32 | +-<    for (int i = 0; i < n; i++)
       14            | +->        out[row][i] *= 2;
       15            +->  }                                                                    */
#include "tool/format/batches.h"
#include "tool/format/format.h"
#include "tool/format/text.h"
#include "tool/report/annotate.h"

#include <glib.h>
#include <string.h>

enum { DEEPEST_DRAWN = 12 };

struct listing {
    struct console console;
    struct report *report;
    struct arena *arena;
    struct annotations annotations;
    const struct annotated_file *file;
    int marks_width, levels;
    int next_loop, next_finding;
    const struct annotated_loop *innermost; /* of those that have started and not ended */
};

/* The loops that start on a line are first to next_loop. The last of them owns the margin. */
static void print_marks(struct listing *listing, int line, int first)
{
    const struct annotated_file *file = listing->file;
    const struct annotated_loop *loop = first < listing->next_loop ? listing->innermost : NULL;
    console_print(&listing->console, STYLE_FAINT, "%5d ", line);
    if (listing->report->run) {
        double share = loop ? loop->share : file->line_share ? file->line_share[line - 1] : 0;
        if (share >= 0.0005)
            console_print(&listing->console, loop ? STYLE_BOLD : STYLE_FAINT, "%5.1f%% ",
                          100 * share);
        else
            fprintf(listing->console.out, "%7s", "");
    }
    enum style style = !loop                             ? STYLE_PLAIN
                       : loop_is_vectorized(loop->entry) ? STYLE_GOOD
                       : loop->blocked                   ? STYLE_BAD
                                                         : STYLE_BOLD;
    console_print(&listing->console, style, "%-*s ", listing->marks_width,
                  loop ? loop_marks(listing->arena, loop) : "");
}

/* With line 0, draws only the bars of the loops that go on. */
static void print_brackets(struct listing *listing, int line)
{
    char margin[2 * DEEPEST_DRAWN + 2] = "";
    int width = 2 * listing->levels + 1;
    memset(margin, ' ', width);
    for (const struct annotated_loop *loop = listing->innermost; loop; loop = loop->parent) {
        if (loop->level >= DEEPEST_DRAWN)
            continue;
        bool starts = loop->entry->place.line == line, ends = loop->last_line == line;
        char *at = margin + 2 * loop->level;
        *at = starts || ends ? '+' : '|';
        if (!starts && !ends)
            continue;
        for (at++; at < margin + width - 1; at++)
            *at = *at == ' ' ? '-' : *at;
        if (*at == ' ')
            *at = starts && ends ? '=' : starts ? '<' : '>';
    }
    console_print(&listing->console, STYLE_FAINT, "%s ", margin);
}

static void start_remark(struct listing *listing)
{
    if (listing->file->text->state != SOURCE_CURRENT) {
        fputs("  ", listing->console.out);
        return;
    }
    fprintf(listing->console.out, "%*s", 7 + listing->marks_width + (listing->report->run ? 7 : 0),
            "");
    print_brackets(listing, 0);
}

static void print_finding(struct listing *listing, const struct finding *finding, const char *lead)
{
    const struct console *console = &listing->console;
    console_print(console, STYLE_WARNING, "%s%s: ", lead, finding->rule);
    console_print(console, STYLE_BOLD, "%s\n", finding->message);
    note_list notes = notes_to_show(listing->arena, finding);
    list_each (note, notes) {
        if (listing->file)
            start_remark(listing);
        fputs("    ", console->out);
        if (g_strcmp0(note->place.file, finding->place.file) != 0)
            print_place(console, note->place);
        else if (note->place.line != finding->place.line)
            console_print(console, STYLE_NOTE, "line %d: ", note->place.line);
        console_print(console, STYLE_PLAIN, "%s\n", note->message);
    }
}

static void print_findings_up_to(struct listing *listing, int line)
{
    const finding_list *findings = &listing->file->findings;
    for (; listing->next_finding < findings->count; listing->next_finding++) {
        const struct finding *finding = findings->items[listing->next_finding];
        if (finding->place.line > line)
            break;
        start_remark(listing);
        print_finding(listing, finding,
                      finding->place.line == line
                          ? "^ "
                          : arena_format(listing->arena, "line %d: ", finding->place.line));
    }
}

static void print_line(struct listing *listing, int line)
{
    const struct annotated_file *file = listing->file;
    int first = listing->next_loop;
    while (listing->next_loop < file->loops.count &&
           file->loops.items[listing->next_loop]->entry->place.line <= line)
        listing->innermost = file->loops.items[listing->next_loop++];

    g_autofree char *text = printable_expanded(file->text->lines.items[line - 1]);
    print_marks(listing, line, first);
    print_brackets(listing, line);
    console_print(&listing->console, STYLE_PLAIN, "%s\n", text);

    while (listing->innermost && listing->innermost->last_line <= line)
        listing->innermost = listing->innermost->parent;
    for (int i = first; i < listing->next_loop - 1; i++) {
        start_remark(listing);
        console_print(&listing->console, STYLE_NOTE, "^ the loop at column %d: %s\n",
                      file->loops.items[i]->entry->place.column,
                      loop_verdict(listing->arena, file->loops.items[i]));
    }
    print_findings_up_to(listing, line);
}

static void print_file(struct listing listing)
{
    const struct annotated_file *file = listing.file;
    console_print(&listing.console, STYLE_BOLD, "==== %s\n", file->source->name);
    if (file->text->state != SOURCE_CURRENT)
        console_print(&listing.console, STYLE_BAD, "%s %s\n", file->source->name,
                      source_state_phrase(file->text->state));
    list_each (loop, file->loops) {
        int width = (int)strlen(loop_marks(listing.arena, *loop));
        listing.marks_width = MAX(listing.marks_width, width);
        listing.levels = CLAMP((*loop)->level + 1, listing.levels, DEEPEST_DRAWN);
    }
    for (int line = 1; line <= file->text->lines.count; line++)
        print_line(&listing, line);
    print_findings_up_to(&listing, INT_MAX);
    fputc('\n', listing.console.out);
}

static void print_files(const struct batch *batch)
{
    struct listing listing = *(const struct listing *)batch->context;
    listing.console.out = batch->out;
    listing.arena = batch->scratch;
    for (int i = batch->first; i < batch->end; i++) {
        listing.file = listing.annotations.files.items[i];
        print_file(listing);
    }
}

static void print_legend(const struct console *console, const struct report *report)
{
    console_print(console, STYLE_BOLD, "Legend\n");
    fputs("  +-<  +->  a loop's first and last line; +-= is a loop on one line\n", console->out);
    for (const struct legend_entry *entry = loop_legend; entry->mark; entry++)
        fprintf(console->out, "  %-9s %s\n", entry->mark, entry->meaning);
    if (report->run)
        fputs("  12.5%     share of the computing time: a loop's with all that it calls, or a "
              "line's own\n",
              console->out);
}

void write_listing(const struct output *output)
{
    struct report *report = output->report;
    struct listing listing = {.console = console_on(output->out),
                              .report = report,
                              .arena = report->arena,
                              .annotations = annotate(report)};
    list_each (finding, report->findings)
        if (!(*finding)->place.file) {
            print_finding(&listing, *finding, "");
            fputc('\n', output->out);
        }
    print_in_batches(output->out, report, listing.annotations.files.count, print_files, &listing);
    print_legend(&listing.console, report);
    if (report->records.count)
        console_print(&listing.console, STYLE_BOLD, "\n%s\n", loop_totals(report));
    if (report->minor.count)
        fprintf(output->out, "%d minor finding%s not shown; see 'paradvise report --all'\n",
                report->minor.count, plural(report->minor.count));
}
