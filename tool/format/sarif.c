/* SARIF 2.1.0, for code scanning services and editors. Paths under the current folder are relative
   to it, as those services want, and fingerprints hold no line number. */
#include "rules/rule.h"
#include "tool/common/embedded.h"
#include "tool/format/format.h"
#include "tool/format/json.h"
#include "tool/format/text.h"
#include "tool/report/baseline.h"
#include "tool/report/source_text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

struct sarif {
    struct report *report;
    const char *root; /* the current folder, with a slash at its end */
    struct map rule_numbers, occurrences;
};

/* In SARIF, braces mark placeholders and "[text](target)" a link. */
static json_t *message_of(const char *text)
{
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
    return json_sprintf("%s%s", *path == '/' ? "file://" : "", escaped);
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

static json_t *fingerprint_of(struct sarif *sarif, const struct finding *finding)
{
    struct arena *arena = sarif->report->arena;
    g_autofree char *traits = g_strdup_printf(
        "%s\n%s\n%s\n%s", finding->rule,
        finding->place.file ? path_of(sarif, finding->place.file) : "",
        finding->function ? finding->function : "", message_gist(arena, finding->message));
    uint64_t hash = hash_bytes(traits, strlen(traits));
    void **count = map_at(arena, &sarif->occurrences, hash);
    *count = (void *)((intptr_t)*count + 1);
    return json_sprintf("%016" PRIx64 ":%d", hash, (int)(intptr_t)*count);
}

static json_t *result_of(struct sarif *sarif, const struct finding *finding)
{
    json_t *related = json_array();
    note_list notes = notes_to_show(sarif->report->arena, finding);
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
    return json_pack(
        "{so si ss so s[{so* so*}] so s{so} s{ss so*}}", "ruleId", json_text(finding->rule),
        "ruleIndex", rule_index, "level",
        finding_is_worth_showing(finding) && finding->status != STATUS_COLD ? "warning" : "note",
        "message", message_of(finding->message), "locations", "physicalLocation",
        physical_location(sarif, finding->place), "logicalLocations", function, "relatedLocations",
        related, "partialFingerprints", "paradvise/v1", fingerprint_of(sarif, finding),
        "properties", "status", finding_status_name(finding->status), "gain",
        finding->gain > 0 ? json_real(finding->gain) : NULL);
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
    list_each (finding, report->findings)
        json_print_item(out, finding == report->findings.items, result_of(&sarif, *finding));
    fputs("\n  ]\n}]}\n", out);
}
