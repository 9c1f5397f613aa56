/* The HTML report: html/report.html, with its style, its script and the data put in at the lines
   that name them. The script builds the page with text nodes, so users' text is never markup. */
#include "rules/driver/registry.h"
#include "tool/common/embedded.h"
#include "tool/format/batches.h"
#include "tool/format/format.h"
#include "tool/format/json.h"
#include "tool/format/text.h"
#include "tool/format/timeline.h"
#include "tool/report/annotate.h"

#include <glib.h>
#include <string.h>

struct page {
    struct report *report;
    struct annotations annotations;
    FILE *out;
};

/* Without "<", data can neither end its script element nor start a comment. */
static void print_after(FILE *out, const char *lead, json_t *value)
{
    g_autofree char *text = json_dumps(value, JSON_COMPACT | JSON_REAL_PRECISION(6));
    json_decref(value);
    fputs(lead, out);
    for (char *rest = text; rest;) {
        fputs(strsep(&rest, "<"), out);
        fputs(rest ? "\\u003c" : "", out);
    }
}

/* Says which of the page's files an item's place is in. */
static void link_to_source(const struct page *page, json_t *item, struct place place)
{
    const struct annotated_file *file =
        annotated_file_of(page->report, &page->annotations, place.file);
    if (file)
        json_object_set_new(item, "source", json_integer(file->number));
}

static json_t *json_of_cache_line(const detail_list *details)
{
    const char *bytes = detail_get(details, "line_bytes");
    if (!bytes)
        return NULL;
    json_t *slots = json_array();
    list_each (detail, *details) {
        if (strcmp(detail->key, "slot") != 0)
            continue;
        char *rest;
        json_int_t offset = strtoll(detail->value, &rest, 10), size = strtoll(rest, &rest, 10);
        json_array_append_new(slots, json_pack("{sI sI so}", "offset", offset, "size", size,
                                               "label", json_text(rest + strspn(rest, " "))));
    }
    return json_pack("{sI so so}", "bytes", (json_int_t)strtoll(bytes, NULL, 10), "object",
                     json_text(detail_get(details, "object")), "slots", slots);
}

static json_t *finding_of(const struct page *page, const struct finding *finding)
{
    json_t *object = json_of_finding(page->report, finding);
    link_to_source(page, object, finding->place);
    for (int i = 0; i < finding->notes.count; i++)
        link_to_source(page, json_array_get(json_object_get(object, "notes"), i),
                       finding->notes.items[i].place);
    json_object_set_new(object, "cache_line", json_of_cache_line(&finding->details));
    json_object_set_new(object, "defect", json_boolean(finding->defect));
    return object;
}

static json_t *loop_of(struct arena *arena, const struct annotated_loop *loop)
{
    return json_pack("{si si si ss ss sf}", "line", loop->entry->place.line, "last",
                     loop->last_line, "level", loop->level, "marks", loop_marks(arena, loop),
                     "verdict", loop_verdict(arena, loop), "share", loop->share);
}

static json_t *file_of(struct arena *arena, const struct annotated_file *file)
{
    json_t *lines = json_array(), *loops = json_array(), *shares = json_object();
    for (int i = 0; i < file->text->lines.count; i++) {
        json_array_append_new(lines, json_text(file->text->lines.items[i]));
        if (file->line_share && file->line_share[i] > 0)
            json_object_set_new(shares, arena_format(arena, "%d", i + 1),
                                json_real(file->line_share[i]));
    }
    list_each (loop, file->loops)
        json_array_append_new(loops, loop_of(arena, *loop));
    enum source_state state = file->text->state;
    return json_pack("{so so ss* so so so}", "name", json_text(file->source->name), "path",
                     json_text(file->source->path), "problem",
                     state == SOURCE_CURRENT ? NULL : source_state_phrase(state), "lines", lines,
                     "loops", loops, "shares", shares);
}

static json_t *reference_of(struct report *report)
{
    json_t *pages = json_object(), *legend = json_array();
    list_each (finding, report->findings) {
        const char *id = (*finding)->rule;
        if (!json_object_get(pages, id) && rule_find(id))
            json_object_set_new(pages, id, json_text(embedded_rule_page(id)));
    }
    for (const struct legend_entry *entry = loop_legend; entry->mark; entry++)
        json_array_append_new(legend, json_pack("[ss]", entry->mark, entry->meaning));
    return json_pack("{so so ss}", "pages", pages, "legend", legend, "totals", loop_totals(report));
}

static void print_findings(const struct batch *batch)
{
    for (int i = batch->first; i < batch->end; i++)
        print_after(batch->out, i ? ",\n" : "\n",
                    finding_of(batch->context, batch->report->findings.items[i]));
}

static void print_files(const struct batch *batch)
{
    const struct page *page = batch->context;
    for (int i = batch->first; i < batch->end; i++)
        print_after(batch->out, i ? ",\n" : "\n",
                    file_of(batch->scratch, page->annotations.files.items[i]));
}

static void print_data(const struct page *page)
{
    struct report *report = page->report;
    print_after(page->out, "{\"summary\":", json_of_summary(report));
    print_after(page->out, ",\n\"reference\":", reference_of(report));
    if (report->run)
        print_after(page->out, ",\n\"timeline\":", json_of_timeline(report->arena, report->run));
    fputs(",\n\"findings\":[", page->out);
    print_in_batches(page->out, report, report->findings.count, print_findings, page);
    fputs("],\n\"files\":[", page->out);
    print_in_batches(page->out, report, page->annotations.files.count, print_files, page);
    fputs("]}\n", page->out);
}

void write_html(const struct output *output)
{
    struct page page = {output->report, annotate(output->report), output->out};
    g_auto(GStrv) lines = g_strsplit(embedded_file("tool/format/html/report.html"), "\n", -1);
    for (char **line = lines; line[1]; line++) {
        if (strcmp(*line, "@data") == 0)
            print_data(&page);
        else if (**line == '@')
            fputs(embedded_file(arena_format(page.report->arena, "tool/format/html/%s", *line + 1)),
                  page.out);
        else
            fprintf(page.out, "%s\n", *line);
    }
}
