/* Data that lie badly for a loop, whatever its order: records of which it uses little, and rows
   that are a power of two apart. */
#include "analysis/cost/heat.h"
#include "analysis/cost/prominence.h"
#include "analysis/cost/speedup.h"
#include "analysis/cost/work.h"
#include "analysis/symbolic/spelling.h"
#include "rules/mem/nests.h"
#include "rules/rule.h"
#include "rules/statement.h"

#include <math.h>
#include <stdlib.h>

enum {
    SMALLEST_RECORD = 32,
    LARGEST_RECORD = 4096,
    WAY_BYTES = 4096, /* lines this far apart compete for one set of the first cache */
    MOST_SETS = 4,
    WAYS = 16
};

static const double MOST_SPEEDUP = 4, CONFLICT_SPEEDUP = 3, NOTABLE_SPEEDUP = 2;

/* What a loop uses of the records in one array. */
struct usage {
    const struct access *first;
    int64_t size, used;
    text_list members;
    bool whole; /* it copies a record, or passes one on */
};

/* The member of the array's element in which the access lies, or null. */
static const struct value *member_of(struct nest *nest, const struct access *access)
{
    const struct value *member = NULL;
    for (struct value *part = access->pointer; part; part = pointer_previous(part))
        if (part->op == OP_FIELD && part->name && poly_varies(nest_poly(nest, part->operands[0])))
            member = part;
    return member;
}

static struct usage usage_of(struct nest *nest, const struct access *first, int64_t size)
{
    struct usage usage = {.first = first, .size = size};
    bool touched[LARGEST_RECORD] = {false};
    list_each (slot, nest->accesses) {
        const struct access *access = *slot;
        int64_t gap, bytes;
        if (access->object != first->object || (access->offset && !poly_varies(access->offset)))
            continue;
        const struct value *member = access->pointer ? member_of(nest, access) : NULL;
        if (!member || access->value->op == OP_CALL || !poly_is_constant(access->size, &bytes) ||
            !poly_is_constant(poly_sub(nest->arena, access->offset, first->offset), &gap)) {
            usage.whole = true;
            break;
        }
        text_list_add(nest->arena, &usage.members, member->name);
        for (int64_t i = 0; i < bytes && i < size; i++)
            touched[((gap + i) % size + size) % size] = true;
    }
    for (int64_t i = 0; i < size; i++)
        usage.used += touched[i];
    return usage;
}

/* Whether vectors could take over once the elements are side by side. */
static bool is_straight_arithmetic(const struct loop *loop)
{
    for_each_value (value, loop->blocks)
        if (value->op == OP_CALL)
            return false;
    return true;
}

static void report_records(struct unit_check *check, struct loop *loop, const struct usage *usage)
{
    struct unit *unit = check->unit;
    struct arena *arena = check->arena;
    const char *array = spell_object(unit, usage->first->object);
    struct finding *finding = check_report_loop(
        check, "mem-layout", loop->source, "loop uses %d of the %d bytes of each record in '%s'",
        (int)usage->used, (int)usage->size, array);
    finding_note(arena, finding, usage->first->value->place,
                 "keep '%s' in %s, apart from the other members: less is then read, and in order",
                 text_list_join(arena, &usage->members, "', '"),
                 usage->members.count > 1 ? "arrays of their own" : "an array of its own");
    bool known;
    double bytes = loop_trips(unit, loop, &known) * (double)usage->size,
           work = loop_iteration_work(unit, loop),
           lanes = is_straight_arithmetic(loop)
                       ? lanes_speedup(loop->function->flags.vector_bytes /
                                       (int)usage->first->value->type->size)
                       : 1;
    struct lines before = {.streamed = fmin((double)usage->size, 2.0 * LINE_BYTES) / LINE_BYTES},
                 after = {.streamed = (double)usage->used / LINE_BYTES};
    finding->speedup =
        fmin(MOST_SPEEDUP, iteration_seconds(&default_machine, work, before, bytes) /
                               iteration_seconds(&default_machine, work / lanes, after, bytes));
    struct heat heat = block_heat(check, loop->header->dominator);
    finding->worthwhile = known && bytes > second_cache_bytes(&default_machine) && heat.repeats &&
                          finding->speedup >= NOTABLE_SPEEDUP && !loop_only_generates(unit, loop) &&
                          !loop_is_overshadowed(check, loop);
}

static bool check_records(struct unit_check *check, struct loop *loop, const struct access *access,
                          int64_t step)
{
    struct nest *nest = nest_of(check->unit, loop);
    const struct value *member = member_of(nest, access);
    const struct type *record = member ? member->operands[0]->type->target : NULL;
    if (step < SMALLEST_RECORD || step > LARGEST_RECORD || !record || record->size != step ||
        access->writes || nest->opaque.count || access->value->type->kind == TYPE_POINTER)
        return false;
    struct usage usage = usage_of(nest, access, step);
    if (usage.whole || 2 * usage.used > step)
        return false;
    report_records(check, loop, &usage);
    return true;
}

static bool check_pitch(struct unit_check *check, struct loop *loop, const struct access *access,
                        int64_t step)
{
    struct unit *unit = check->unit;
    int64_t power = step & -step, sets = power >= WAY_BYTES ? 1 : WAY_BYTES / power;
    bool known;
    if (sets > MOST_SETS || loop_trips(unit, loop, &known) <= (double)(2 * WAYS * sets) ||
        loop_reordering(check, loop))
        return false;
    struct finding *finding = check_report_loop(
        check, "mem-layout", loop->source,
        "'%s' jumps %lld bytes in each iteration, so all its elements compete for %s of the cache",
        spell_access(unit, access), (long long)step, sets == 1 ? "one set" : "a few sets");
    int64_t size = access->value->type->size;
    finding_note(check->arena, finding, access->value->place,
                 "make each %s of '%s' %lld elements longer, and leave those unused",
                 unit->language == LANGUAGE_FORTRAN ? "column" : "row",
                 spell_object(unit, access->object),
                 (long long)(size < LINE_BYTES ? LINE_BYTES / size : 1));
    finding->speedup =
        fmin(CONFLICT_SPEEDUP,
             iteration_seconds(&default_machine, 0, (struct lines){.far = 1}, HUGE_VAL) /
                 iteration_seconds(&default_machine, loop_iteration_work(unit, loop),
                                   (struct lines){0}, 0));
    finding->speedup = fmax(1, finding->speedup);
    finding->worthwhile = finding->speedup >= NOTABLE_SPEEDUP &&
                          heat_is_high(block_heat(check, loop->header)) &&
                          !loop_only_generates(unit, loop) && !loop_is_overshadowed(check, loop);
    return true;
}

static void check_loop(struct unit_check *check, struct loop *loop)
{
    struct nest *nest = nest_of(check->unit, loop);
    struct map seen = {0};
    list_each (slot, nest->accesses) {
        const struct access *access = *slot;
        const struct poly *step;
        int64_t bytes;
        enum walk walk = access_walk(nest, access, loop, &step);
        if ((walk != WALK_GAPS && walk != WALK_FAR) || !poly_is_constant(step, &bytes) ||
            !access->value->type->size || map_get(&seen, (uintptr_t)access->object))
            continue;
        if (!access->writes)
            *map_at(check->arena, &seen, (uintptr_t)access->object) = nest;
        if (check_records(check, loop, access, llabs(bytes)) ||
            check_pitch(check, loop, access, llabs(bytes)))
            return;
    }
}

static void check_unit(struct unit_check *check)
{
    for_each_own_loop (loop, check) {
        if (loop_is_kernel(check->unit, loop) && !loop_is_offloaded(loop) &&
            loop_trips(check->unit, loop, NULL) > FEW_TRIPS)
            check_loop(check, loop);
    }
}

const struct rule rule_mem_layout = {.id = "mem-layout",
                                     .summary = "data lie badly for the loop that uses them",
                                     .check_unit = check_unit,
                                     .weigh = weigh_iterations};
