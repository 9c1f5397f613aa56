/* Repeats are told by rule and place. flow.c lists a helper's own events first, so a fault that
   the helper shows alone is not blamed on one of its callers. */
#include "rules/thread/advice.h"

#include "analysis/symbolic/spelling.h"
#include "rules/check.h"

#include <string.h>

void check_events(struct unit_check *check, enum event_kind kind,
                  void (*check_event)(struct event *event))
{
    struct flows *flows = flows_of(check);
    list_each (event, flows->calls) {
        if ((*event)->kind != kind || flows_exhausted(flows))
            continue;
        flows->steps += (*event)->flow->events.count; /* most rules scan them once */
        check_event(*event);
    }
}

/* The function whose text holds the event. */
static const struct function *author_of(const struct event *event)
{
    const struct function *author = event->flow->function;
    for (const struct inlining *call = event->value->inlined; call; call = call->inner)
        if (!call->callee->system && !call->callee->artificial)
            author = call->callee;
    return author;
}

struct finding *advice_add(const struct event *event, const char *rule, const char *format, ...)
{
    struct flows *flows = event->flow->flows;
    struct place place = event->value->place;
    const char *key = arena_format(flows->arena, "%s %d %d %s", rule, place.line, place.column,
                                   place.file ? place.file : "");
    void **reported = map_at_text(flows->arena, &flows->reported, key);
    if (*reported || !place.file || flows_exhausted(flows))
        return arena_new(flows->arena, struct finding);

    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(flows->arena, format, arguments);
    va_end(arguments);
    const struct function *author = author_of(event);
    struct finding *finding = check_report(flows->check, rule, place, author, "%s", message);
    finding->defect = finding->worthwhile = true;
    if (author != event->flow->function)
        finding_note(flows->arena, finding, value_outer_place(event->value),
                     "when it is reached from this call in '%s'", event->flow->function->title);
    list_each (other, event->flow->events)
        if ((*other)->kind == EVENT_START && (*other)->start->wrapper)
            wrapping_add(flows->arena, &finding->details, *(*other)->start->wrapper);
    *reported = finding;
    return finding;
}

void advice_assume(struct finding *finding, const struct event *event, const char *assumption)
{
    text_list_add(event->flow->flows->arena, &finding->premises, assumption);
}

void advice_about_speed(struct finding *finding, const struct event *event, struct loop *loop,
                        double work, double speedup)
{
    const struct source_loop *source = loop ? loop->source : NULL;
    finding->defect = false;
    finding->work = work;
    finding->speedup = speedup;
    if (source && source->place.file && event->value->place.file &&
        strcmp(source->place.file, event->value->place.file) == 0) {
        finding->first_line = source->place.line;
        finding->last_line = source->last_line;
    }
}

const char *event_spelling(const struct event *event)
{
    struct unit *unit = event->flow->flows->check->unit;
    return event->pointer ? spell_memory(unit, event->pointer) : "...";
}

bool places_same(struct place a, struct place b)
{
    return a.line == b.line && a.column == b.column && a.file && b.file &&
           strcmp(a.file, b.file) == 0;
}
