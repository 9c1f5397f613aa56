#include "analysis/legality/lines.h"

#include <stdlib.h>

int line_of(const struct value *value)
{
    if (value->op != OP_PHI)
        return value->block ? value_outer_place(value).line : 0;
    list_each (other, value->block->values)
        if ((*other)->op != OP_PHI && (*other)->place.line)
            return line_of(*other);
    return 0;
}

static int by_line(const void *left, const void *right)
{
    const struct line_entry *a = left, *b = right;
    return a->line != b->line ? a->line - b->line : a->order - b->order;
}

static void add(struct arena *arena, line_entries *index, struct line_entry entry)
{
    entry.line = line_of(entry.value);
    entry.order = index->count;
    list_push(arena, *index, entry);
}

line_entries lines_index(struct nest *nest)
{
    line_entries index = {0};
    for_each_value (value, nest->loop->blocks)
        add(nest->arena, &index, (struct line_entry){.value = value});
    list_each (access, nest->accesses)
        add(nest->arena, &index, (struct line_entry){.value = (*access)->value, .access = *access});
    list_each (call, nest->opaque)
        add(nest->arena, &index, (struct line_entry){.value = *call, .opaque = true});
    list_sort(index, by_line);
    return index;
}

static int count_before(const line_entries *index, int line)
{
    int low = 0;
    for (int high = index->count; low < high;) {
        int middle = low + (high - low) / 2;
        if (index->items[middle].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

line_entries lines_between(const line_entries *index, int first, int last)
{
    int start = count_before(index, first), end = count_before(index, last + 1);
    return start < end ? (line_entries){index->items + start, end - start, end - start}
                       : (line_entries){0};
}
