/* SARIF 2.1.0, for code scanning services and editors. Paths under the current folder are relative
   to it, as those services want, and fingerprints hold no line number. */
#include "rules/driver/registry.h"
#include "tool/common/embedded.h"
#include "tool/format/baseline.h"
#include "tool/format/batches.h"
#include "tool/format/format.h"
#include "tool/format/json.h"
#include "tool/format/text.h"
#include "tool/report/source_text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

struct sarif {
    struct report *report;
    const char *root; /* the current folder, with a slash at its end */
    struct map rule_numbers;
    struct fingerprint {
        uint64_t hash;
        int occurrence; /* among the findings with that hash, from 1 */
    } * fingerprints;   /* one for each finding */
};

/* In SARIF, braces mark placeholders and "[text](target)" a link. */
static json_t *message_of(const char *text)
{
    if (!strpbrk(text, "{}("))
        return json_pack("{so}", "text", json_text(text));
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "{", "{{", 0);
    g_string_replace(escaped, "}", "}}", 0);
    if (strstr(text, "](")) {
        g_string_replace(escaped, "[", "\\[", 0);
        g_string_replace(escaped, "]", "\\]", 0);
    }
    return json_pack("{so}", "text", json_text(escaped->str));
}

static json_t *uri_of(const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/", FALSE);
    return *path == '/' ? json_sprintf("file://%s", escaped) : json_string_nocheck(escaped);
}

static const char *path_of(const struct sarif *sarif, const char *file)
{
    const char *path = report_source(sarif->report, file)->path;
    return g_str_has_prefix(path, sarif->root) ? path + strlen(sarif->root) : path;
}

static json_t *physical_location(const struct sarif *sarif, struct place place)
{
    if (!place.file)
        return NULL;
    const char *path = path_of(sarif, place.file);
    json_t *region = place.line ? json_pack("{si}", "startLine", place.line) : NULL;
    if (region && place.column)
        json_object_set_new(region, "startColumn",
                            json_integer(source_character_column(sarif->report, place)));
    return json_pack("{s{soss*}so*}", "artifactLocation", "uri", uri_of(path), "uriBaseId",
                     *path == '/' ? NULL : "SRCROOT", "region", region);
}

static void take_fingerprints(struct sarif *sarif)
{
    const finding_list *findings = &sarif->report->findings;
    sarif->fingerprints = arena_array(sarif->report->arena, struct fingerprint, findings->count);
    struct arena *scratch = arena_create();
    struct map occurrences = {0};
    for (int i = 0; i < findings->count; i++) {
        const struct finding *finding = findings->items[i];
        g_autofree char *traits = g_strjoin(
            "\n", finding->rule, finding->place.file ? path_of(sarif, finding->place.file) : "",
            finding->function ? finding->function : "", message_gist(scratch, finding->message),
            NULL);
        uint64_t hash = hash_bytes(traits, strlen(traits));
        void **count = map_at(scratch, &occurrences, hash);
        *count = (void *)((intptr_t)*count + 1);
        sarif->fingerprints[i] = (struct fingerprint){hash, (int)(intptr_t)*count};
    }
    arena_destroy(scratch);
}

static json_t *result_of(const struct sarif *sarif, struct arena *scratch, int index)
{
    const struct finding *finding = sarif->report->findings.items[index];
    char fingerprint[32];
    snprintf(fingerprint, sizeof fingerprint, "%016" PRIx64 ":%d", sarif->fingerprints[index].hash,
             sarif->fingerprints[index].occurrence);
    json_t *related = json_array();
    note_list notes = notes_to_show(scratch, finding);
    list_each (note, notes)
        json_array_append_new(related,
                              json_pack("{siso*so}", "id", (int)(note - notes.items),
                                        "physicalLocation", physical_location(sarif, note->place),
                                        "message", message_of(note->message)));
    json_t *function =
        finding->function
            ? json_pack("[{soss}]", "name", json_text(finding->function), "kind", "function")
            : NULL;
    int rule_index = (int)(intptr_t)map_get_text(&sarif->rule_numbers, finding->rule) - 1;
    return json_pack("{so si ss so s[{so* so*}] so s{ss} s{ss so*}}", "ruleId",
                     json_text(finding->rule), "ruleIndex", rule_index, "level",
                     finding_is_worth_showing(finding) && finding->status != STATUS_COLD ? "warning"
                                                                                         : "note",
                     "message", message_of(finding->message), "locations", "physicalLocation",
                     physical_location(sarif, finding->place), "logicalLocations", function,
                     "relatedLocations", related, "partialFingerprints", "paradvise/v1",
                     fingerprint, "properties", "status", finding_status_name(finding->status),
                     "gain", finding->gain > 0 ? json_real(finding->gain) : NULL);
}

static void print_results(const struct batch *batch)
{
    for (int i = batch->first; i < batch->end; i++)
        json_print_item(batch->out, i == 0, result_of(batch->context, batch->scratch, i));
}

/* The rules that have results. A record from another release may name one that is unknown here. */
static json_t *rules_of(struct sarif *sarif)
{
    json_t *rules = json_array();
    list_each (finding, sarif->report->findings) {
        const char *id = (*finding)->rule, *page = embedded_rule_page(id);
        void **number = map_at_text(sarif->report->arena, &sarif->rule_numbers, id);
        if (*number)
            continue;
        const struct rule *rule = rule_find(id);
        json_array_append_new(
            rules, json_pack("{so so* so*}", "id", json_text(id), "shortDescription",
                             rule ? message_of(rule->summary) : NULL, "help",
                             page ? json_pack("{ssss}", "text", page, "markdown", page) : NULL));
        *number = (void *)json_array_size(rules);
    }
    return rules;
}

static json_t *invocation_of(struct report *report)
{
    json_t *notifications = json_array();
    source_list stale = stale_sources(report);
    list_each (source, stale) {
        const char *text = arena_format(report->arena, "%s %s", (*source)->name,
                                        source_state_phrase((*source)->text->state));
        json_array_append_new(notifications,
                              json_pack("{ssso}", "level", "warning", "message", message_of(text)));
    }
    return json_pack("{sbso}", "executionSuccessful", true, "toolExecutionNotifications",
                     notifications);
}

void write_sarif(const struct output *output)
{
    struct report *report = output->report;
    FILE *out = output->out;
    g_autofree char *current = g_get_current_dir(), *root = g_build_filename(current, "/", NULL);
    struct sarif sarif = {.report = report, .root = root};

    fputs("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\",\n"
          "\"version\": \"2.1.0\",\n\"runs\": [{\n",
          out);
    json_print_members(out, json_pack("{s{s{ss ss so}} s[o] s{s{so}} ss}", "tool", "driver", "name",
                                      "paradvise", "version", PARADVISE_VERSION, "rules",
                                      rules_of(&sarif), "invocations", invocation_of(report),
                                      "originalUriBaseIds", "SRCROOT", "uri", uri_of(root),
                                      "columnKind", "unicodeCodePoints"));
    fputs("  \"results\": [", out);
    take_fingerprints(&sarif);
    print_in_batches(out, report, report->findings.count, print_results, &sarif);
    fputs("\n  ]\n}]}\n", out);
}
