#include "analysis/program/settle.h"

#include "analysis/program/calls.h"
#include "analysis/program/frequency.h"
#include "analysis/program/ruling.h"
#include "analysis/program/wrapped.h"

#include <string.h>

struct settling {
    struct arena *arena;
    struct program *program;
    struct record *record;
    struct map rulings, freed;
    text_list gaps;
    struct map told;
    bool lacks_records; /* more of them might decide some loop */
};

/* A finding repeats the obligations of its loop. */
static struct ruling rule_on(struct settling *settling, const struct obligation *obligation)
{
    struct arena *scratch = settling->program->arena;
    const uint64_t key[] = {(uintptr_t)settling->record, obligation->id, obligation->may_coincide};
    void **slot = map_at_bytes(scratch, &settling->rulings, key, sizeof key);
    if (!*slot) {
        struct ruling *ruling = *slot = arena_new(scratch, struct ruling);
        *ruling = program_rule_on(settling->program, settling->record, obligation);
    }
    return *(struct ruling *)*slot;
}

/* Whether a copy's obligation is one that the loop has anyway. What the caller passes can give rise
   to others, about pointers and strides, in place of any of the loop's own. */
static bool only_repeats(const obligation_list *list, const struct obligation *of_copy)
{
    static const enum obligation_kind from_arguments[] = {
        OBLIGATION_STATED,   OBLIGATION_APART,   OBLIGATION_DISTINCT_ROWS,
        OBLIGATION_AT_LEAST, OBLIGATION_AT_MOST, OBLIGATION_NONZERO};
    for (int i = 0; i < COUNT_OF(from_arguments); i++)
        if (of_copy->kind == from_arguments[i])
            return false;
    list_each (own, *list)
        if (!own->of_copy && own->kind == of_copy->kind)
            return true;
    return false;
}

/* Keeps those that stay open. Where calls were inlined, the function's own obligations are proved
   only along with all those of the copies. Returns null, or why the advice is wrong. */
static const char *settle_list(struct settling *settling, obligation_list *list, bool *broken)
{
    bool open_in_copy = false;
    list_each (obligation, *list) {
        struct ruling ruling = rule_on(settling, obligation);
        open_in_copy |= obligation->of_copy && ruling.standing != STANDING_HOLDS &&
                        !only_repeats(list, obligation);
        if (ruling.standing <= STANDING_OPEN)
            continue;
        *broken = ruling.standing == STANDING_BROKEN;
        return arena_format(settling->arena, "only if %s, which %s %s",
                            obligation_text(settling->arena, obligation),
                            ruling.witness.file
                                ? arena_format(settling->arena, "the call at %s:%d",
                                               ruling.witness.file, ruling.witness.line)
                                : "other code",
                            *broken ? "contradicts" : "may contradict");
    }
    obligation_list open = {0};
    list_each (obligation, *list)
        if (open_in_copy || rule_on(settling, obligation).standing == STANDING_OPEN)
            list_push(settling->arena, open, *obligation);
    list_each (obligation, open)
        settling->lacks_records |= obligation->kind == OBLIGATION_APART;
    *list = open;
    return NULL;
}

static void tell(struct settling *settling, const char *gap)
{
    void **told = map_at_text(settling->program->arena, &settling->told, gap);
    if (!*told)
        list_push(settling->arena, settling->gaps, *told = (void *)gap);
}

static void note_gap(struct settling *settling, const struct call_verdict *verdict)
{
    const struct routine *routine = verdict->disputed;
    const struct definition *first = routine ? routine->definitions.items[0] : NULL;
    settling->lacks_records |= verdict->unrecorded || routine;
    if (verdict->unrecorded)
        tell(
            settling,
            arena_format(
                settling->arena,
                "no record defines '%s': build its file with the plugin, and give it to the report",
                verdict->unrecorded));
    else if (first && routine->definitions.count > 1 && !first->summary->repeatable)
        tell(
            settling,
            arena_format(settling->arena,
                         "'%s' is defined in both %s and %s: give the report one program at a time",
                         first->summary->name, first->record->source,
                         list_last(routine->definitions)->record->source));
}

static void name_units_to_rebuild(struct settling *settling, const struct record *record)
{
    struct arena *arena = settling->arena;
    list_each (unit, record->unrecorded)
        tell(settling, arena_format(arena, "%s has no record: build it with the plugin", *unit));
    if (record->stale)
        tell(settling,
             arena_format(arena, "the record of %s is stale: build it again", record->source));
    else if (!record->summarized && !record->link_time)
        tell(settling, arena_format(arena,
                                    "the record of %s does not cover all its functions: if an "
                                    "earlier paradvise wrote it, build it again",
                                    record->source));
}

/* Returns whether the loop is legal now. */
static bool end_waiting(struct settling *settling, struct loop_entry *loop)
{
    struct call_verdict verdict = {.verdict = PARALLEL_YES};
    list_each (supposition, loop->suppositions)
        judge_calls(settling->arena, settling->program, settling->record, supposition, &verdict);
    if (verdict.verdict != PARALLEL_YES) {
        note_gap(settling, &verdict);
        loop->parallel = verdict.verdict;
        loop->reason = verdict.reason ? verdict.reason : loop->reason;
        return false;
    }
    loop->parallel = PARALLEL_ASSUMING;
    loop->reason = NULL;
    obligations_add(settling->arena, &loop->obligations, &verdict.obligations);
    obligation_list *added = arena_new(settling->program->arena, obligation_list);
    *added = verdict.obligations;
    *map_at_text(settling->program->arena, &settling->freed,
                 place_key(settling->program->arena, loop->place)) = added;
    return true;
}

static void settle_loop(struct settling *settling, struct loop_entry *loop)
{
    bool waited = loop->suppositions.count, broken = false;
    bool is_legal = waited ? end_waiting(settling, loop) : loop->parallel == PARALLEL_ASSUMING;
    loop->suppositions = (supposition_list){0};
    if (!waited && !is_legal)
        return;
    const char *why = is_legal ? settle_list(settling, &loop->obligations, &broken) : NULL;
    if (is_legal && !why) {
        loop->parallel = loop->obligations.count ? PARALLEL_ASSUMING : PARALLEL_YES;
        return;
    }
    if (why) {
        loop->parallel = broken ? PARALLEL_NO : PARALLEL_UNKNOWN;
        loop->reason = arena_format(settling->arena, "it is parallel %s", why);
    }
    loop->clauses = NULL;
    loop->obligations = (obligation_list){0};
}

/* Returns whether it is kept. */
static bool settle_finding(struct settling *settling, struct finding *finding)
{
    struct arena *arena = settling->arena;
    if (!program_bears_out(settling->program, settling->record, &finding->details))
        return false;
    if (finding->waits) {
        const obligation_list *added =
            map_get_text(&settling->freed, place_key(settling->program->arena, finding->place));
        if (!added)
            return false;
        obligation_list own = finding->obligations;
        finding->obligations = (obligation_list){0};
        obligations_add(arena, &finding->obligations, &own);
        obligations_add(arena, &finding->obligations, added);
    }
    const char *why = settle_list(settling, &finding->obligations, &(bool){false});
    if (why && !finding->keeps_scalar)
        return false;
    /* The cause still stands, but the remedy does not. */
    if (why) {
        finding_note(arena, finding, finding->place, "but that is right %s", why);
        finding->fixits.count = 0;
        finding->worthwhile = false;
        finding->speedup = 1;
    }
    if (finding->proved_message && !finding->obligations.count)
        finding->message = finding->proved_message;
    return true;
}

/* Advice to share out a loop gives way to the same advice for a loop around it. */
static bool is_superseded(const finding_list *freed, const struct finding *finding)
{
    list_each (slot, *freed) {
        const struct finding *outer = *slot;
        if (outer != finding && finding->scales && finding->place.file == outer->place.file &&
            finding->place.line > outer->place.line && finding->last_line <= outer->last_line &&
            (outer->worthwhile || !finding->worthwhile))
            return true;
    }
    return false;
}

static void settle_record(struct settling *settling, struct record *record)
{
    finding_list kept = {0}, freed = {0};
    settling->record = record;
    settling->freed = (struct map){0};
    list_each (loop, record->loops)
        settle_loop(settling, loop);
    list_each (finding, record->findings)
        if (settle_finding(settling, *finding)) {
            list_push(settling->program->arena, kept, *finding);
            if ((*finding)->waits)
                list_push(settling->program->arena, freed, *finding);
            (*finding)->waits = false;
        }
    record->findings.count = 0;
    list_each (finding, kept)
        if (!is_superseded(&freed, *finding))
            record->findings.items[record->findings.count++] = *finding;
}

/* A fork in one unit tells against a team in another. */
static void meet_thread_state(struct arena *arena, const record_list *records)
{
    state_notes program = {0};
    list_each (record, *records)
        list_each (note, (*record)->state)
            state_notes_add(arena, &program, (unsigned)note->use, note->place);
    list_each (record, *records)
        state_oblige(arena, *record, &program);
}

text_list program_settle(struct arena *arena, const record_list *records, bool whole)
{
    struct settling settling = {.arena = arena,
                                .program = program_index(arena_create(), records, whole)};
    meet_thread_state(arena, records);
    list_each (record, *records)
        settle_record(&settling, *record);
    if (settling.lacks_records)
        list_each (record, *records)
            name_units_to_rebuild(&settling, *record);
    frequency_weigh(settling.program);
    arena_destroy(settling.program->arena);
    return settling.gaps;
}
