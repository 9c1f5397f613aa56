#include "model/report.h"

#include "model/rule_list.h"
#include "model/run.h"

#include <stdlib.h>
#include <string.h>

const char *source_path(struct arena *arena, const char *directory, const char *file)
{
    size_t length = strlen(directory);
    bool is_whole = *file == '/' || (strncmp(file, directory, length) == 0 && file[length] == '/');
    char *path = arena_format(arena, "/%s/%s", is_whole ? "" : directory, file), *end = path;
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

static const char *found_path(const struct report *report, const char *path)
{
    const char *found = path ? map_get_text(&report->found_paths, path) : NULL;
    return found ? found : path;
}

static void add_sources_of_probes(struct report *report, struct run_probes *probes)
{
    list_each (loop, probes->loops)
        (*loop)->path = found_path(report, (*loop)->path);
    list_each (slot, probes->functions) {
        struct probed *function = *slot;
        function->path = found_path(report, function->path);
        function->unit = found_path(report, function->unit);
        if (function->path)
            add_source(report, function->path, function->place.file, 0);
    }
}

static void add_sources_of_stack(struct report *report, const run_stack *stack)
{
    list_each (frame, *stack) {
        uintptr_t name = (uintptr_t)frame->place.file;
        if (!name || !frame->path || map_get(&report->source_of_pointer, name))
            continue;
        const char *path = found_path(report, source_path(report->arena, "", frame->path));
        add_source(report, path, frame->place.file, 0)->binary =
            frame->module ? frame->module->path : NULL;
    }
}

void report_add_sources(struct report *report)
{
    list_each (record, report->records)
        list_each (file, (*record)->files)
            add_source(
                report,
                found_path(report, source_path(report->arena, (*record)->directory, file->path)),
                file->path, file->digest);
    if (!report->run)
        return;
    if (report->run->probes)
        add_sources_of_probes(report, report->run->probes);
    list_each (sample, report->run->samples)
        add_sources_of_stack(report, &sample->stack);
    list_each (loop, report->run->code_loops)
        add_sources_of_stack(
            report, &(run_stack){(struct run_frame *)(*loop)->frames, (*loop)->frame_count, 0});
    list_each (site, report->run->sites)
        add_sources_of_stack(report, &(*site)->stack);
    list_each (line, report->run->lines)
        list_each (store, line->stores)
            add_sources_of_stack(report, &store->stack);
}

bool finding_is_worth_showing(const struct finding *finding)
{
    if (finding->futile || finding->folded)
        return false;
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
