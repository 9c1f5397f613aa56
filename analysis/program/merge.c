/* A header's code appears in the record of every unit that uses it, so loops and findings are
   merged by their position in the file that the place really names. */
#include "analysis/program/merge.h"

#include "analysis/program/link_time.h"
#include "analysis/program/settle.h"

#include <stdlib.h>
#include <string.h>

struct merge {
    struct report *report;
    struct arena *scratch;
    struct map loops, findings, mixed;
};

/* `kind` tells apart the things that can share a position. */
static void **slot_at(struct merge *merge, struct map *map, struct place place, uint64_t kind)
{
    const uint64_t key[] = {(uintptr_t)report_source(merge->report, place.file),
                            (uint64_t)place.line << 32 | (uint32_t)place.column, kind};
    return map_at_bytes(merge->scratch, map, key, sizeof key);
}

static void merge_loop(struct merge *merge, struct loop_entry *loop)
{
    void **slot = slot_at(merge, &merge->loops, loop->place, loop->depth);
    if (*slot) {
        struct loop_entry *row = *slot;
        loop_entries_join(row, loop);
        if (row->fate == FATE_MIXED)
            *slot_at(merge, &merge->mixed, loop->place, 0) = row;
        return;
    }
    *slot = loop;
    list_push(merge->report->arena, merge->report->loops, loop);
}

/* The first unit that applies a rule at a place speaks for all, and may say several things. */
static void merge_finding(struct merge *merge, const struct record *record, struct finding *finding)
{
    struct speaker {
        const struct record *record;
        struct finding *finding;
    };
    void **slot = slot_at(merge, &merge->findings, finding->place,
                          hash_bytes(finding->rule, strlen(finding->rule)));
    struct speaker *first = *slot;
    if (!first) {
        first = *slot = arena_new(merge->scratch, struct speaker);
        *first = (struct speaker){record, finding};
    }
    if (first->record == record)
        list_push(merge->report->arena, merge->report->findings, finding);
    else if (finding->worthwhile && !first->finding->worthwhile)
        *first->finding = *finding;
}

static int by_position(const void *left, const void *right, void *report)
{
    const struct loop_entry *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->place.file != b->place.file) {
        if (!a->place.file || !b->place.file)
            return a->place.file ? 1 : -1;
        int order = strcmp(report_source(report, a->place.file)->path,
                           report_source(report, b->place.file)->path);
        if (order)
            return order;
    }
    if (a->place.line != b->place.line)
        return a->place.line - b->place.line;
    return a->place.column != b->place.column ? a->place.column - b->place.column
                                              : a->depth - b->depth;
}

/* Other flags or other types can vectorize a header's loop in one unit and not in the next. */
static void qualify_mixed(struct merge *merge)
{
    list_each (finding, merge->report->findings)
        if (merge->mixed.count && (*finding)->keeps_scalar &&
            *slot_at(merge, &merge->mixed, (*finding)->place, 0))
            finding_note(
                merge->report->arena, *finding, (*finding)->place,
                "this holds only for some of its copies: in another unit GCC vectorized it");
}

static void merge_records(struct report *report)
{
    struct merge merge = {.report = report, .scratch = arena_create()};
    list_each (record, report->records) {
        if ((*record)->link_time)
            continue;
        list_each (loop, (*record)->loops)
            merge_loop(&merge, loop);
        list_each (finding, (*record)->findings)
            merge_finding(&merge, *record, *finding);
    }
    qualify_mixed(&merge);
    arena_destroy(merge.scratch);
    if (report->loops.count)
        qsort_r(report->loops.items, report->loops.count, sizeof *report->loops.items, by_position,
                report);
}

/* One unit arrives twice if both its object and the program are given. */
static void drop_copies(struct report *report)
{
    struct map seen = {0};
    int kept = 0;
    list_each (record, report->records) {
        void **first = map_at(report->arena, &seen, (*record)->identity);
        if (!*first || !(*record)->identity)
            *first = report->records.items[kept++] = *record;
    }
    report->records.count = kept;
}

void program_merge(struct report *report)
{
    drop_copies(report);
    link_time_settle(report->arena, &report->records);
    report_add_sources(report);
    report->gaps = program_settle(report->arena, &report->records, true);
    merge_records(report);
}
