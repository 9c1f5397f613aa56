#include "analysis/program/link_time.h"

#include "analysis/ir/context.h"
#include "analysis/ir/evidence.h"

#include <string.h>

static void add_row(struct arena *arena, struct record *record, const struct loop_copy *copy)
{
    struct loop_entry row = {.place =
                                 copy->exits.count ? copy->exits.items[0] : copy->body.items[0],
                             .depth = 1,
                             .fate = copy->vectorized ? FATE_VECTOR : FATE_SCALAR,
                             .vector_bytes = copy->vector_bytes,
                             .versioned = copy->versioned};
    list_each (exit, copy->exits)
        if (strcmp(exit->file, row.place.file) == 0)
            detail_add(arena, &row.details, "exit", "%d:%d", exit->line, exit->column);
    if (copy->tried)
        detail_add(arena, &row.details,
                   copy->innermost && !copy->outer_vectorized ? "evidence" : "outer", "%s",
                   copy_evidence(arena, copy));
    list_push(arena, record->loops, row);
}

struct record *link_time_record(struct unit *unit)
{
    struct record *record = record_for_unit(unit);
    /* The link's own input has a temporary name, which would make builds differ. */
    record->source = "link";
    record->link_time = true;
    list_each (copy, unit->copies)
        if (!(*copy)->from_system)
            add_row(unit->arena, record, *copy);
    return record;
}

/* What the link made of the copies of one loop. */
struct outcome {
    struct loop_entry *loop;
    bool survives;
    enum loop_fate fate;
    const char *evidence;
};

struct settlement {
    struct arena *arena;
    struct map by_exit, by_place; /* of outcomes */
};

/* The place_key() of a position that is given as "LINE:COLUMN". */
static const char *key_at(struct arena *arena, const char *file, const char *position)
{
    return arena_format(arena, "%s:%s", position, file);
}

/* A header's loop is pending in every unit that uses it; the first stands for all. */
static void expect(struct settlement *settlement, struct loop_entry *loop)
{
    struct arena *arena = settlement->arena;
    void **slot = map_at_text(arena, &settlement->by_place, place_key(arena, loop->place));
    if (!*slot) {
        struct outcome *outcome = *slot = arena_new(arena, struct outcome);
        *outcome = (struct outcome){.loop = loop, .fate = FATE_REMOVED};
        list_each (detail, loop->details)
            if (strcmp(detail->key, "exit") == 0)
                *map_at_text(arena, &settlement->by_exit,
                             key_at(arena, loop->place.file, detail->value)) = outcome;
    }
}

static void account(struct settlement *settlement, const struct loop_entry *row)
{
    struct outcome *outcome = NULL;
    list_each (detail, row->details) {
        struct outcome *found =
            strcmp(detail->key, "exit") == 0
                ? map_get_text(&settlement->by_exit,
                               key_at(settlement->arena, row->place.file, detail->value))
                : NULL;
        outcome =
            found && (!outcome || found->loop->depth < outcome->loop->depth) ? found : outcome;
    }
    if (!outcome)
        return;
    const char *evidence = detail_get(&row->details, "evidence");
    outcome->survives = true;
    if (evidence || detail_get(&row->details, "outer"))
        outcome->fate = fates_join(outcome->fate, row->fate);
    outcome->evidence = outcome->evidence ? outcome->evidence : evidence;
    outcome->loop->versioned |= row->versioned;
    if (row->vector_bytes > outcome->loop->vector_bytes)
        outcome->loop->vector_bytes = row->vector_bytes;
}

static bool is_borne_out(const struct finding *finding, const struct outcome *outcome)
{
    const char *needs = detail_get(&finding->details, "needs");
    if (!outcome || !outcome->evidence)
        return false;
    if (outcome->fate != FATE_SCALAR)
        return detail_get(&finding->details, "even_if_vectorized");
    return !needs || (evidence_remarks(outcome->evidence) & remarks_read(needs));
}

static void settle_record(struct settlement *settlement, struct record *record, bool linked)
{
    struct arena *arena = settlement->arena;
    struct map explained = {0};
    int kept = 0;
    list_each (slot, record->findings) {
        struct finding *finding = *slot;
        const char *key =
            finding->pending && finding->place.file ? place_key(arena, finding->place) : "";
        bool is_spare =
            detail_get(&finding->details, "last_resort") && map_get_text(&explained, key);
        const struct outcome *outcome = map_get_text(&settlement->by_place, key);
        if (finding->pending && (is_spare || !is_borne_out(finding, outcome)))
            continue;
        if (finding->pending && finding->quotes_gcc)
            finding->message = arena_format(arena, "%s%s", finding->message,
                                            evidence_reason(arena, outcome->evidence));
        *map_at_text(arena, &explained, key) = finding;
        finding->pending = false;
        record->findings.items[kept++] = finding;
    }
    record->findings.count = kept;
    list_each (loop, record->loops) {
        const char *key = linked && loop->fate == FATE_PENDING && loop->place.file
                              ? place_key(arena, loop->place)
                              : "";
        const struct outcome *outcome = map_get_text(&settlement->by_place, key);
        if (outcome)
            loop->fate =
                outcome->fate == FATE_REMOVED && outcome->survives ? FATE_SCALAR : outcome->fate;
    }
}

void link_time_settle(struct arena *arena, const record_list *records)
{
    struct settlement settlement = {.arena = arena};
    bool linked = false;
    list_each (record, *records)
        list_each (loop, (*record)->loops)
            if (loop->fate == FATE_PENDING && loop->place.file)
                expect(&settlement, loop);
    list_each (record, *records) {
        linked |= (*record)->link_time;
        list_each (row, (*record)->loops)
            if ((*record)->link_time && row->place.file)
                account(&settlement, row);
    }
    list_each (record, *records)
        if (!(*record)->link_time && settlement.by_place.count)
            settle_record(&settlement, *record, linked);
}
