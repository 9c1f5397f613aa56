/* Line numbers play no part. Old and new items are paired in rounds, each round by fewer traits
   than the last, so that an item finds its former self after it has moved, been edited, or had its
   function or file renamed. A new finding is one that is left over. */
#include "tool/format/baseline.h"

#include "rules/driver/registry.h"
#include "tool/format/json.h"

#include <glib.h>
#include <string.h>

enum trait { RULE, PATH, FUNCTION, CODE, GIST, DEPTH, VERDICT, TRAIT_COUNT };
#define BY(trait) (1U << (trait))

/* A finding or a loop of either report. */
struct item {
    const char *traits[TRAIT_COUNT]; /* null if unknown, which matches nothing */
    bool vectorized;
    struct item *partner, *next_alike;
};
typedef LIST(struct item) item_list;

struct baseline {
    item_list findings, loops;
    const char *rules; /* that it was limited to, or null */
    bool complete;     /* it left out no finding as minor */
};

static const unsigned finding_rounds[] = {BY(RULE) | BY(PATH) | BY(FUNCTION) | BY(CODE) | BY(GIST),
                                          BY(RULE) | BY(PATH) | BY(FUNCTION) | BY(CODE),
                                          BY(RULE) | BY(PATH) | BY(FUNCTION) | BY(GIST),
                                          BY(RULE) | BY(CODE), BY(RULE) | BY(FUNCTION) | BY(GIST)};

static const unsigned loop_rounds[] = {BY(PATH) | BY(FUNCTION) | BY(CODE) | BY(VERDICT),
                                       BY(PATH) | BY(FUNCTION) | BY(CODE),
                                       BY(FUNCTION) | BY(CODE) | BY(VERDICT),
                                       BY(FUNCTION) | BY(CODE),
                                       BY(PATH) | BY(FUNCTION) | BY(DEPTH) | BY(VERDICT),
                                       BY(PATH) | BY(FUNCTION) | BY(VERDICT),
                                       BY(PATH) | BY(FUNCTION) | BY(DEPTH),
                                       BY(PATH) | BY(FUNCTION),
                                       BY(PATH) | BY(CODE) | BY(VERDICT),
                                       BY(PATH) | BY(CODE),
                                       BY(FUNCTION) | BY(DEPTH) | BY(VERDICT),
                                       BY(FUNCTION) | BY(DEPTH)};

const char *message_gist(struct arena *arena, const char *message)
{
    char *gist = arena_copy(arena, message), *end = gist;
    bool in_name = false;
    for (const char *at = message; *at; at++) {
        in_name = g_ascii_isalpha(*at) || *at == '_' || (in_name && g_ascii_isdigit(*at));
        if (in_name || !g_ascii_isdigit(*at))
            *end++ = *at;
    }
    *end = '\0';
    return gist;
}

static const char *text_at(struct arena *arena, const json_t *object, const char *key)
{
    return arena_copy(arena, json_string_value(json_object_get(object, key)));
}

/* Both sides are read from JSON, so that they have been through the same conversions. */
static struct item item_of(struct arena *arena, const json_t *object)
{
    const char *message = json_string_value(json_object_get(object, "message"));
    bool vectorized = json_is_true(json_object_get(object, "vectorized"));
    struct item item = {
        .traits = {[RULE] = text_at(arena, object, "rule"),
                   [PATH] = text_at(arena, object, "file"),
                   [FUNCTION] = text_at(arena, object, "function"),
                   [CODE] = text_at(arena, object, "code"),
                   [GIST] = message ? message_gist(arena, message) : NULL,
                   [DEPTH] = arena_format(arena, "%" JSON_INTEGER_FORMAT,
                                          json_integer_value(json_object_get(object, "depth"))),
                   [VERDICT] = vectorized ? "vector" : "other"},
        .vectorized = vectorized};
    /* Advice on flags is about the whole unit, wherever in it it is shown. */
    if (item.traits[RULE] && g_str_has_prefix(item.traits[RULE], "build-"))
        item.traits[FUNCTION] = item.traits[GIST] = "";
    return item;
}

static bool read_items(struct arena *arena, const json_t *array, enum trait needed,
                       item_list *items)
{
    size_t i;
    const json_t *object;
    json_array_foreach (array, i, object) {
        list_push(arena, *items, item_of(arena, object));
        if (!list_last(*items).traits[needed])
            return false;
    }
    return json_is_array(array);
}

const char *baseline_parse(struct arena *arena, const char *text, size_t size,
                           struct baseline **result)
{
    size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_auto_t *root = json_loadb(text + mark, size - mark, 0, &error);
    if (!root)
        return arena_format(arena, "it is not a JSON report: line %d: %s", error.line, error.text);
    json_int_t format = json_integer_value(json_object_get(root, "format"));
    if (format > REPORT_FORMAT)
        return arena_format(
            arena, "it has the newer format %" JSON_INTEGER_FORMAT "; upgrade paradvise", format);

    struct baseline *baseline = *result = arena_new(arena, struct baseline);
    baseline->rules = text_at(arena, root, "rules");
    baseline->complete = json_integer_value(json_object_get(root, "omitted")) == 0;
    if (format < 1 ||
        !read_items(arena, json_object_get(root, "findings"), RULE, &baseline->findings) ||
        !read_items(arena, json_object_get(root, "loops"), PATH, &baseline->loops))
        return "it is not a report from 'paradvise report --format=json'";
    return NULL;
}

/* Where the items with the same traits are chained; null if the item takes no part. */
static void **chain_of(struct arena *arena, struct map *chains, const struct item *item,
                       unsigned traits)
{
    if (item->partner)
        return NULL;
    uint64_t key[TRAIT_COUNT] = {0};
    for (int i = 0; i < TRAIT_COUNT; i++) {
        if (!(traits & BY(i)))
            continue;
        if (!item->traits[i])
            return NULL;
        key[i] = hash_bytes(item->traits[i], strlen(item->traits[i]));
    }
    return map_at(arena, chains, hash_bytes(key, sizeof key));
}

/* Items that are alike pair off in the order of their lists. */
static void pair_round(item_list *before, item_list *now, unsigned traits)
{
    struct arena *scratch = arena_create();
    struct map chains = {0};
    for (int i = before->count - 1; i >= 0; i--) {
        void **chain = chain_of(scratch, &chains, &before->items[i], traits);
        if (chain) {
            before->items[i].next_alike = *chain;
            *chain = &before->items[i];
        }
    }
    list_each (item, *now) {
        void **chain = chain_of(scratch, &chains, item, traits);
        if (chain && *chain) {
            item->partner = *chain;
            item->partner->partner = item;
            *chain = item->partner->next_alike;
        }
    }
    arena_destroy(scratch);
}

static void add_item(struct arena *arena, item_list *items, json_t *object)
{
    list_push(arena, *items, item_of(arena, object));
    json_decref(object);
}

static bool would_have_listed(const struct baseline *baseline, const struct finding *finding)
{
    return rule_list_selects(baseline->rules, finding->rule) &&
           (baseline->complete || finding_is_worth_showing(finding));
}

struct regressions baseline_compare(struct baseline *baseline, struct report *report)
{
    struct arena *arena = report->arena;
    item_list findings = {0}, loops = {0};
    list_each (finding, report->findings)
        add_item(arena, &findings, json_of_finding(report, *finding));
    list_each (loop, report->loops)
        add_item(arena, &loops, json_of_loop(report, *loop));
    for (int i = 0; i < COUNT_OF(finding_rounds); i++)
        pair_round(&baseline->findings, &findings, finding_rounds[i]);
    for (int i = 0; i < COUNT_OF(loop_rounds); i++)
        pair_round(&baseline->loops, &loops, loop_rounds[i]);

    struct regressions regressions = {0};
    for (int i = 0; i < findings.count; i++)
        if (!findings.items[i].partner && would_have_listed(baseline, report->findings.items[i]))
            list_push(arena, regressions.findings, report->findings.items[i]);
    for (int i = 0; i < loops.count; i++)
        if (loops.items[i].partner && loops.items[i].partner->vectorized &&
            report->loops.items[i]->fate == FATE_SCALAR)
            list_push(arena, regressions.loops, report->loops.items[i]);
    return regressions;
}
