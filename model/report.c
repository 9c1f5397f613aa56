/* Assembles a report from records. A header's code appears in the record of every unit that uses
   it, so loops and findings are merged by their position in the file that the place really names.
 */
#include "model/report.h"

#include "analysis/profile/join.h"
#include "analysis/program/link_time.h"
#include "model/run.h"
#include "rules/call/probe_join.h"
#include "rules/rule.h"

#include <stdlib.h>
#include <string.h>

/* Resolves "." and ".." by text alone, since the files may be on another machine. */
static const char *absolute_path(struct arena *arena, const char *directory, const char *file)
{
    char *path = arena_format(arena, "%s/%s", *file == '/' ? "" : directory, file), *end = path;
    if (*path != '/')
        return path;
    for (const char *part = path; *(part += strspn(part, "/"));) {
        size_t length = strcspn(part, "/");
        if (length == 2 && strncmp(part, "..", 2) == 0) {
            end = end > path ? memrchr(path, '/', end - path) : path;
        } else if (length != 1 || *part != '.') {
            *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    *end = '\0';
    return path;
}

static struct source *add_source(struct report *report, const char *path, const char *name,
                                 uint64_t digest)
{
    struct arena *arena = report->arena;
    void **slot = map_at_text(arena, &report->source_of_path, path);
    struct source *source = *slot;
    if (!source) {
        source = *slot = arena_new(arena, struct source);
        *source = (struct source){.name = name, .path = path};
    }
    source->conflicting |= source->digest && digest && source->digest != digest;
    source->digest = source->digest ? source->digest : digest;

    *map_at(arena, &report->source_of_pointer, (uintptr_t)name) = source;
    slot = map_at_text(arena, &report->source_of_name, name);
    *slot = *slot ? *slot : source;
    return source;
}

struct source *report_source(struct report *report, const char *file)
{
    if (!file)
        return NULL;
    struct source *source = map_get(&report->source_of_pointer, (uintptr_t)file);
    source = source ? source : map_get_text(&report->source_of_name, file);
    if (source)
        return source;
    const char *name = arena_copy(report->arena, file);
    return add_source(report, name, name, 0);
}

bool loop_is_vectorized(const struct loop_entry *loop)
{
    return loop->fate == FATE_VECTOR || loop->fate == FATE_MIXED;
}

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
    static const char scalar[] = "loop stays scalar";
    list_each (finding, merge->report->findings)
        if (merge->mixed.count && strncmp((*finding)->message, scalar, strlen(scalar)) == 0 &&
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

static void add_sources_of_stack(struct report *report, const run_stack *stack)
{
    list_each (frame, *stack) {
        uintptr_t name = (uintptr_t)frame->place.file;
        if (!name || !frame->path || map_get(&report->source_of_pointer, name))
            continue;
        const char *path = absolute_path(report->arena, ".", frame->path);
        add_source(report, path, frame->place.file, 0)->binary =
            frame->module ? frame->module->path : NULL;
    }
}

static void add_sources(struct report *report)
{
    list_each (record, report->records)
        list_each (file, (*record)->files)
            add_source(report, absolute_path(report->arena, (*record)->directory, file->path),
                       file->path, file->digest);
    if (!report->run)
        return;
    if (report->run->probes)
        list_each (function, report->run->probes->functions)
            if ((*function)->path)
                add_source(report, (*function)->path, (*function)->place.file, 0);
    list_each (sample, report->run->samples)
        add_sources_of_stack(report, &sample->stack);
    list_each (site, report->run->sites)
        add_sources_of_stack(report, &(*site)->stack);
    list_each (line, report->run->lines)
        list_each (store, line->stores)
            add_sources_of_stack(report, &store->stack);
}

void report_assemble(struct report *report)
{
    drop_copies(report);
    link_time_settle(report->arena, &report->records);
    add_sources(report);
    merge_records(report);

    for (const struct rule *const *rule = all_rules; *rule; rule++)
        if ((*rule)->check_program)
            (*rule)->check_program(report);
    if (report->run) {
        run_join(report);
        probes_join(report);
    }
    for (const struct rule *const *rule = all_rules; *rule && report->run; rule++)
        if ((*rule)->check_run)
            (*rule)->check_run(report);
    findings_rank(&report->findings);
}

bool finding_is_worth_showing(const struct finding *finding)
{
    return finding->worthwhile || finding->status == STATUS_CONFIRMED ||
           finding->status == STATUS_MEASURED;
}

void report_select(struct report *report, const char *rules, bool all)
{
    finding_list ranked = report->findings;
    report->findings = (finding_list){0};
    report->rules = rules;
    list_each (finding, ranked) {
        if (!rule_list_selects(rules, (*finding)->rule))
            continue;
        finding_list *list =
            all || finding_is_worth_showing(*finding) ? &report->findings : &report->minor;
        list_push(report->arena, *list, *finding);
    }
}
