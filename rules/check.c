#include "rules/check.h"

#include "analysis/cost/work.h"
#include "analysis/source/suppression.h"

static struct finding *report(struct unit_check *check, const char *rule, struct place place,
                              const struct function *function, const char *format,
                              va_list arguments)
{
    return finding_add(check->arena, &check->record->findings, rule, place,
                       function ? function->title : "",
                       arena_vformat(check->arena, format, arguments));
}

struct finding *check_report(struct unit_check *check, const char *rule, struct place place,
                             const struct function *function, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = report(check, rule, place, function, format, arguments);
    va_end(arguments);
    return finding;
}

struct finding *check_report_loop(struct unit_check *check, const char *rule,
                                  const struct source_loop *loop, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct finding *finding = report(check, rule, loop->place, loop->function, format, arguments);
    va_end(arguments);
    finding->last_line = loop->last_line;
    finding->work = loop->loop ? loop_total_work(check->unit, loop->loop) : 0;
    return finding;
}

bool check_allows(struct unit_check *check, const char *rule, struct place place)
{
    return place.file && !source_ignores(check->unit, place, rule) &&
           !source_switched_off(check->unit, "paradvise", place);
}

static void *none_held(struct unit_check *check)
{
    return arena_new(check->arena, held_loops);
}

held_loops *check_held_loops(struct unit_check *check)
{
    return check_shared(check, none_held);
}
