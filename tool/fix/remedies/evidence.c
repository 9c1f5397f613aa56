/* Details come in the order in which they were added: accesses before what refers to them. */
#include "tool/fix/remedies/evidence.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_NUMBERS = 5 };

/* Returns the text after the numbers. */
static const char *read_numbers(const char *text, int *numbers, int count)
{
    for (int i = 0; i < count; i++)
        numbers[i] = (int)strtol(text, (char **)&text, 10);
    return text + (*text == ' ');
}

static void read_detail(struct evidence *evidence, const struct text *text, struct detail detail)
{
    struct arena *arena = text->arena;
    int n[MOST_NUMBERS];
    read_numbers(detail.value, n, MOST_NUMBERS);
    int offset = text_offset(text, (struct place){.line = n[0], .column = n[1]});
    if (strcmp(detail.key, "opaque") == 0) {
        evidence->opaque = detail.value;
    } else if (strcmp(detail.key, "access") == 0) {
        list_push(arena, evidence->touches, (struct touch){offset, n[3], n[2], n[4]});
    } else if (strcmp(detail.key, "dependence") == 0) {
        const struct touch *touches = evidence->touches.items;
        list_push(arena, evidence->conflicts,
                  (struct conflict){&touches[n[0]], &touches[n[1]], n[2]});
    } else if (strcmp(detail.key, "assumption") == 0) {
        list_push(arena, evidence->premises,
                  (struct premise){{n[0], n[1]}, read_numbers(detail.value, n, 2)});
    } else if (strcmp(detail.key, "scalar") == 0 && !n[0]) {
        list_push(arena, evidence->recurrences, read_numbers(detail.value, n, 1));
    } else if (strcmp(detail.key, "interchange") == 0) {
        list_push(arena, evidence->interchangeable, offset);
    }
}

struct evidence evidence_read(const struct text *text, const struct loop_entry *entry)
{
    struct evidence evidence = {0};
    bool exported =
        entry && (detail_get(&entry->details, "opaque") || detail_get(&entry->details, "access") ||
                  detail_get(&entry->details, "scalar"));
    if (!exported)
        return (struct evidence){.opaque = "it was not analysed"};
    list_each (detail, entry->details)
        read_detail(&evidence, text, *detail);
    return evidence;
}

bool evidence_reads_are_stable(struct arena *arena, const struct evidence *evidence,
                               struct range range, text_list *assumes)
{
    list_each (touch, evidence->touches) {
        if (!range_holds(range, touch->offset))
            continue;
        if (touch->writes)
            return false;
        list_each (conflict, evidence->conflicts)
            if (conflict->source == touch || conflict->sink == touch)
                return false;
        list_each (premise, evidence->premises)
            if (premise->objects[0] == touch->object || premise->objects[1] == touch->object)
                text_list_add(arena, assumes, premise->text);
    }
    return !evidence->opaque;
}
