/* A process's tables are read twice: first for its clock and the descriptions of its probes, then
   for the counts. Probes at one place share a row, such as the copies that several units have of an
   inline function, or the instantiations of a template. */
#include "tool/run/probes.h"

#include "base/map.h"
#include "model/report.h"
#include "runtime/abi/probe_table.h"
#include "tool/run/profile.h"

#include <glib.h>
#include <math.h>
#include <string.h>

struct loader {
    struct arena *arena, *scratch;
    struct run_probes *probes;
    struct map rows;
    uint64_t strays;

    /* Of the process at hand. */
    struct probe_clock clock;
    struct map described;
};

struct description {
    enum probe_kind kind;
    struct probed *row;
};

static const char *absolute(struct arena *arena, const char *directory, const char *file)
{
    return *file && *directory ? source_path(arena, directory, file) : NULL;
}

static bool split_texts(const struct cell *cell, const char *texts[PROBE_TEXTS])
{
    const char *at = (const char *)cell + offsetof(struct cell, probe) + sizeof cell->probe;
    const char *end = (const char *)(cell + cell->head.cells);
    for (int i = 0; i < PROBE_TEXTS; i++) {
        texts[i] = at;
        at = memchr(at, 0, end - at);
        if (!at)
            return false;
        at++;
    }
    return true;
}

static void read_description(struct loader *loader, const struct cell *cell)
{
    struct arena *arena = loader->arena;
    struct run_probes *probes = loader->probes;
    probed_list *const lists[] = {[PROBED_FUNCTION] = &probes->functions,
                                  [PROBED_LOOP] = &probes->loops,
                                  [PROBED_REGION] = &probes->regions,
                                  [PROBED_REPORTED_FUNCTION] = &probes->functions};
    const struct probe *probe = &cell->probe;
    const char *texts[PROBE_TEXTS];
    if (probe->kind >= COUNT_OF(lists) || !split_texts(cell, texts))
        return;
    const char *file = texts[PROBE_FILE], *directory = texts[PROBE_DIRECTORY];
    const char *path = absolute(loader->scratch, directory, file);
    g_autofree char *key = g_strdup_printf("%d:%d:%d:%s:%s", probe->kind, probe->line,
                                           probe->column, texts[PROBE_NAME], path ? path : file);
    struct probed **row = (struct probed **)map_at_text(loader->scratch, &loader->rows, key);
    if (!*row) {
        *row = arena_new(arena, struct probed);
        **row = (struct probed){
            .name = arena_copy(arena, texts[PROBE_NAME]),
            .place = {*file ? arena_copy(arena, file) : NULL, probe->line, probe->column, 0},
            .path = arena_copy(arena, path),
            .unit = absolute(arena, directory, texts[PROBE_UNIT]),
            .traits = probe->traits};
        list_push(arena, *lists[probe->kind], *row);
    }
    struct description *description = arena_new(loader->scratch, struct description);
    *description = (struct description){probe->kind, *row};
    *map_at(loader->scratch, &loader->described, cell->head.id) = description;
}

static bool is_duration(double seconds)
{
    return seconds >= 0 && seconds < 1;
}

static void read_heading(struct loader *loader, const struct cell *cell)
{
    if (cell->head.tag == CELL_PROBE)
        read_description(loader, cell);
    else if (cell->head.tag == CELL_CLOCK && is_duration(cell->clock.tick_s) &&
             is_duration(cell->clock.timed_s) && is_duration(cell->clock.counted_s))
        loader->clock = cell->clock;
}

static void add_trips(struct loader *loader, struct probed *row, const struct cell *cell)
{
    const struct trip_counts *loop = &cell->loop;
    row->count += MAX(cell->count, loop->finished);
    if (loop->finished)
        row->least = row->finished ? MIN(row->least, loop->least) : loop->least;
    row->most = MAX(row->most, loop->most);
    row->finished += loop->finished;
    row->trips += loop->trips;
    row->cost_s += (double)loop->reports * loader->clock.counted_s;
}

/* About half of a probe's cost falls inside the time that it measures. Inlined calls that were not
   timed are mostly counted a whole loop at a time, so they cost next to nothing. */
static void add_calls(struct loader *loader, struct probed *row, const struct cell *cell)
{
    const struct call_counts *calls = &cell->calls;
    const struct probe_clock *clock = &loader->clock;
    uint64_t untimed = cell->count - MIN(cell->count, calls->timed);
    uint64_t real = cell->count - MIN(cell->count, calls->inlined);
    row->count += cell->count;
    row->inlined += cell->count - real;
    row->timed += calls->timed;
    row->throttled |= cell->head.throttled != 0;
    row->recursive |= cell->head.recursive != 0;
    row->total_s += (double)calls->total * clock->tick_s;
    row->self_s += (double)calls->self * clock->tick_s;
    row->cost_s +=
        (double)calls->timed * clock->timed_s + (double)MIN(untimed, real) * clock->counted_s;
    if (row->timed)
        row->bare_call_s = fmax(0, row->total_s / (double)row->timed - clock->timed_s / 2);
}

static void add_spans(struct loader *loader, struct probed *row, const struct cell *cell)
{
    row->count += cell->count;
    row->timed += cell->calls.timed;
    row->total_s += (double)cell->calls.total / 1e9;
    row->cost_s += (double)cell->count * 2 * loader->clock.timed_s;
    loader->strays += cell->calls.strays;
}

static void read_counts(struct loader *loader, const struct cell *cell)
{
    const struct description *description = map_get(&loader->described, cell->head.id);
    if (cell->head.tag != CELL_COUNTS || !description)
        return;
    if (description->kind == PROBED_LOOP)
        add_trips(loader, description->row, cell);
    else if (description->kind == PROBED_FUNCTION)
        add_calls(loader, description->row, cell);
    else
        add_spans(loader, description->row, cell);
}

static void for_each_entry(struct loader *loader, const struct cell *table,
                           void (*read)(struct loader *, const struct cell *))
{
    for (int at = 0; at < PROBE_TABLE_CELLS; at += table[at].head.cells) {
        const struct cell_head *head = &table[at].head;
        if (!head->tag || !head->cells || at + head->cells > PROBE_TABLE_CELLS)
            return;
        read(loader, &table[at]);
    }
}

static void load_process(struct loader *loader, const struct run_process *process)
{
    struct arena *arena = arena_create();
    LIST(const struct cell *) tables = {0};
    for (;;) {
        const char *name = arena_format(arena, PROBE_TABLE_NAME, (unsigned)tables.count);
        const struct cell *table =
            profile_table(arena, process, name, PROBE_TABLE_CELLS * sizeof *table);
        if (!table)
            break;
        list_push(arena, tables, table);
    }
    loader->described = (struct map){0};
    list_each (table, tables)
        for_each_entry(loader, *table, read_heading);
    list_each (table, tables)
        for_each_entry(loader, *table, read_counts);
    arena_destroy(arena);
}

static int longest_first(const void *left, const void *right)
{
    const struct probed *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->total_s != b->total_s)
        return a->total_s < b->total_s ? 1 : -1;
    if (a->trips != b->trips)
        return a->trips < b->trips ? 1 : -1;
    return a->place.line != b->place.line ? (a->place.line > b->place.line ? 1 : -1)
                                          : strcmp(a->name, b->name);
}

/* Names, written as patterns that match nothing else. */
static const char *list_exclusions(struct arena *arena, const probed_list *functions)
{
    text_list names = {0};
    list_each (function, *functions) {
        if (!(*function)->throttled)
            continue;
        g_autoptr(GString) pattern = g_string_new("");
        for (const char *at = (*function)->name; *at; at++)
            g_string_append_printf(pattern, "%s%c", strchr("*?[],\\", *at) ? "\\" : "", *at);
        text_list_add(arena, &names, arena_copy(arena, pattern->str));
    }
    return names.count ? text_list_join(arena, &names, ",") : NULL;
}

static void add_notes(struct arena *arena, struct run *run, uint64_t strays)
{
    list_each (process, run->processes) {
        if (detail_get(&(*process)->settings, PROBES_LOST_DETAIL))
            text_list_add(arena, &run->notes,
                          "there was no room for every probe, so some counts are missing or too "
                          "low; instrument less of the program");
        if (detail_get(&(*process)->settings, PROBES_PAUSED_DETAIL))
            text_list_add(arena, &run->notes,
                          "the program paused the measurement: counts and samples leave that time "
                          "out, and the critical path shows it as not sampled");
    }
    if (strays)
        text_list_add(arena, &run->notes,
                      arena_format(arena, "%lu end%s of a region or an event had no beginning",
                                   strays, strays == 1 ? "" : "s"));
}

void probes_load(struct arena *arena, struct run *run)
{
    struct run_probes *probes = arena_new(arena, struct run_probes);
    struct loader loader = {.arena = arena, .scratch = arena_create(), .probes = probes};
    list_each (process, run->processes)
        load_process(&loader, *process);
    arena_destroy(loader.scratch);
    probed_list *lists[] = {&probes->functions, &probes->loops, &probes->regions};
    for (int i = 0; i < COUNT_OF(lists); i++) {
        list_sort(*lists[i], longest_first);
        list_each (row, *lists[i]) {
            probes->cost_s += (*row)->cost_s;
            run->probes = probes;
        }
    }
    probes->exclusions = list_exclusions(arena, &probes->functions);
    add_notes(arena, run, loader.strays);
}
