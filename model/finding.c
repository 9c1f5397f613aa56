#include "model/finding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct finding *finding_add(struct arena *arena, finding_list *list, const char *rule,
                            struct place place, const char *function, const char *message)
{
    struct finding *finding = arena_new(arena, struct finding);
    finding->rule = rule;
    finding->place = place;
    finding->function = function;
    finding->message = message;
    finding->first_line = finding->last_line = place.line;
    finding->speedup = 1;
    list_push(arena, *list, finding);
    return finding;
}

void finding_note(struct arena *arena, struct finding *finding, struct place place,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct note note = {place.file ? place : finding->place,
                        arena_vformat(arena, format, arguments)};
    va_end(arguments);
    list_push(arena, finding->notes, note);
}

text_list finding_assumptions(struct arena *arena, const struct finding *finding)
{
    text_list texts = obligations_texts(arena, &finding->obligations);
    list_append(arena, texts, finding->premises);
    return texts;
}

note_list finding_assumption_notes(struct arena *arena, const struct finding *finding)
{
    text_list texts = finding_assumptions(arena, finding);
    note_list notes = {0};
    list_each (text, texts)
        list_push(
            arena, notes,
            (struct note){finding->place, arena_format(arena, "this assumes that %s", *text)});
    return notes;
}

void detail_add(struct arena *arena, detail_list *details, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    struct detail detail = {key, arena_vformat(arena, format, arguments)};
    va_end(arguments);
    list_push(arena, *details, detail);
}

const char *detail_get(const detail_list *details, const char *key)
{
    list_each (detail, *details)
        if (strcmp(detail->key, key) == 0)
            return detail->value;
    return NULL;
}

const char *place_key(struct arena *arena, struct place place)
{
    return arena_format(arena, "%d:%d:%s", place.line, place.column, place.file ? place.file : "");
}

const char *finding_status_name(enum finding_status status)
{
    static const char *const names[] = {"static", "confirmed", "cold", "measured"};
    return names[status];
}

static double operations_saved(const struct finding *finding)
{
    return finding->speedup > 1 ? finding->work * (1 - 1 / finding->speedup) : 0;
}

static int larger_first(double a, double b)
{
    return (a < b) - (a > b);
}

static int by_text(const char *a, const char *b)
{
    return strcmp(a ? a : "", b ? b : "");
}

/* A guess counts for a quarter of what it may add, so that a small sure gain does not hide it. */
static double ranked_gain(const struct finding *finding)
{
    return finding->gain + fmax(0, finding->gain_at_most - finding->gain) / 4;
}

static int best_first(const void *left, const void *right)
{
    const struct finding *a = *(struct finding *const *)left, *b = *(struct finding *const *)right;
    const int keys[] = {
        b->defect - a->defect,
        (a->status == STATUS_COLD) - (b->status == STATUS_COLD),
        larger_first(ranked_gain(a), ranked_gain(b)),
        (a->futile || a->folded) - (b->futile || b->folded),
        larger_first(fmax(a->gain, a->gain_at_most), fmax(b->gain, b->gain_at_most)),
        b->worthwhile - a->worthwhile,
        larger_first(operations_saved(a), operations_saved(b)),
        larger_first(a->work, b->work),
    };
    for (int i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    int order = by_text(a->place.file, b->place.file);
    order = order ? order : a->place.line - b->place.line;
    order = order ? order : a->place.column - b->place.column;
    order = order ? order : a->order - b->order;
    order = order ? order : by_text(a->rule, b->rule);
    return order ? order : by_text(a->message, b->message);
}

void findings_rank(finding_list *findings)
{
    list_sort(*findings, best_first);
}
