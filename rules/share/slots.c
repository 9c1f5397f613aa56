/* An object's place within a line is known only up to its alignment, so each place is tried. */
#include "rules/share/slots.h"

#include "analysis/cost/speedup.h"
#include "analysis/symbolic/spelling.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_THREADS_DRAWN = 64 };

const char *slots_describe(const struct thread_start *start, struct datum address)
{
    struct unit *unit = start->threads->check->unit;
    bool exact = !address.loose && address.offset >= 0 && address.stride > 0;
    return arena_format(unit->arena, "slot %d %d %d %d %s", exact ? (int)address.offset : 0,
                        (int)llabs(address.stride), exact ? address.origin->align : 0, start->count,
                        origin_name(unit, address.origin));
}

bool slots_read(const char *text, struct slots *slots)
{
    int length = 0;
    if (!text || sscanf(text, "slot %9d %9d %9d %9d %n", &slots->offset, &slots->stride,
                        &slots->align, &slots->threads, &length) != 4)
        return false;
    slots->name = text + length;
    return slots->offset >= 0 && slots->stride > 0 && slots->align >= 0 && slots->threads >= 0;
}

/* The first line that two neighbours write if the object begins at `base`, or -1. */
static int64_t first_shared_line(const struct slots *slots, int64_t base, int line)
{
    int threads = slots->threads && slots->threads < ASSUMED_CPUS ? slots->threads : ASSUMED_CPUS;
    for (int64_t t = 1; t < threads; t++) {
        int64_t next = base + slots->offset + t * slots->stride;
        if ((next - slots->stride + slots->size - 1) / line == next / line)
            return next / line;
    }
    return -1;
}

static void draw(struct arena *arena, const struct slots *slots, int64_t start, int line,
                 detail_list *details)
{
    int threads =
        slots->threads && slots->threads < MAX_THREADS_DRAWN ? slots->threads : MAX_THREADS_DRAWN;
    for (int t = 0; t < threads; t++) {
        int64_t first = start + slots->offset + (int64_t)t * slots->stride,
                end = first + slots->size;
        first = first < 0 ? 0 : first;
        end = end > line ? line : end;
        if (first < end)
            detail_add(arena, details, "slot", "%d %d thread %d", (int)first, (int)(end - first),
                       t);
    }
}

bool slots_share_line(struct arena *arena, const struct slots *slots, int line,
                      detail_list *details)
{
    if (slots->size <= 0 || slots->size > slots->stride || (!slots->align && slots->stride >= line))
        return false;
    int step = slots->align && slots->align < line ? slots->align : line, shared = 0;
    int64_t start = 0;
    for (int base = line - step; base >= 0; base -= step) {
        int64_t found = first_shared_line(slots, base, line);
        shared += found >= 0;
        start = found >= 0 ? base - found * line : start;
    }
    if (shared * 2 < line / step)
        return false;
    draw(arena, slots, start, line, details);
    return true;
}

/* The first named variable that the pointer is assigned to, or memory that it is stored in. Those
   of inlined helpers count only with `in_helpers`. */
static const char *holder_name(struct unit *unit, const struct value *pointer, bool in_helpers,
                               int depth)
{
    list_each (slot, pointer->users) {
        struct value *user = *slot;
        const char *name = NULL;
        if (user->op == OP_ASSIGN && user->variable->name && !user->variable->artificial &&
            *user->variable->name != '_' && (in_helpers || !user->inlined))
            name = user->variable->name;
        else if (user->op == OP_STORE && user->operands[1] == pointer)
            name = spell_shared(unit, user->operands[0]);
        else if ((user->op == OP_CONVERT || user->op == OP_ASSIGN || user->op == OP_PHI) &&
                 depth < 8)
            name = holder_name(unit, user, in_helpers, depth + 1);
        if (name)
            return name;
    }
    return NULL;
}

const char *origin_name(struct unit *unit, const struct origin *origin)
{
    struct value *value = origin->value;
    if (value->op == OP_ADDRESS)
        return spell_shared(unit, value);
    if (value->op == OP_LOAD)
        return spell_shared(unit, value->operands[0]);
    if (value->op == OP_CALL && value->type->kind != TYPE_POINTER)
        return spell_shared(unit, value->operands[0]); /* posix_memalign */
    const char *name = NULL;
    for (int in_helpers = 0; in_helpers < 2 && !name && value->op != OP_PARAMETER; in_helpers++)
        name = holder_name(unit, value, in_helpers, 0);
    return name ? name : spell_value(unit, value);
}

const char *spell_shared(struct unit *unit, struct value *address)
{
    for (struct value *inner = address;
         inner->op == OP_FIELD || inner->op == OP_CONVERT || inner->op == OP_ASSIGN;
         inner = inner->operands[0]) {
        bool hidden = inner->name && strncmp(inner->name, "_M_", 3) == 0;
        if (inner->op == OP_FIELD && inner->name && !hidden)
            break;
        if (inner->op == OP_ASSIGN && hidden)
            address = inner->operands[0];
    }
    return spell_memory(unit, address);
}
