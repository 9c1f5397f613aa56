#include "analysis/ir/context.h"

void *check_shared(struct unit_check *check, void *(*build)(struct unit_check *check))
{
    void *result = map_get(&check->shared, (uintptr_t)build);
    if (!result) {
        result = build(check);
        *map_at(check->arena, &check->shared, (uintptr_t)build) = result;
    }
    return result;
}

struct function_summary *check_summary(struct unit_check *check, const struct function *function)
{
    struct record *record = check->record;
    void **position = map_at(check->arena, &check->shared, (uintptr_t)function);
    if (!*position) {
        list_push(check->arena, record->functions,
                  (struct function_summary){.name = function->title,
                                            .symbol = function->symbol,
                                            .external = function->external,
                                            .place = function->place,
                                            .last_line = function->last_line});
        *position = (void *)(uintptr_t)record->functions.count;
    }
    return &record->functions.items[(uintptr_t)*position - 1];
}

struct record *record_for_unit(const struct unit *unit)
{
    struct record *record = arena_new(unit->arena, struct record);
    *record = (struct record){.source = unit->source,
                              .directory = unit->directory,
                              .compiler = unit->compiler,
                              .language = unit->language};
    record->unoptimized = unit->functions.count > 0;
    list_each (function, unit->functions)
        record->unoptimized &= (*function)->flags.level == 0;
    return record;
}
