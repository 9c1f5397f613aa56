#include "analysis/cost/locality.h"

#include "analysis/cost/work.h"

#include <math.h>

enum { MOST_REFERENCES = 64, UNROLLED_TRIPS = 8, SHORTEST_SIDE = 4, LONGEST_SIDE = 256 };

/* A line that no prefetcher foresees costs as much as this many that are walked in order. */
static const double FAR_PENALTY = 2;

bool loop_is_kernel(struct unit *unit, struct loop *loop)
{
    list_each (child, loop->children) {
        bool known;
        if (loop_trips(unit, *child, &known) > UNROLLED_TRIPS || !known ||
            !loop_is_kernel(unit, *child))
            return false;
    }
    return true;
}

static bool move_together(struct nest *nest, const struct access *a, const struct access *b)
{
    return objects_are_kin(a->object, b->object) &&
           (a->object == b->object ||
            poly_equal(poly_varying_part(nest->arena, a->object->holder_offset),
                       poly_varying_part(nest->arena, b->object->holder_offset))) &&
           poly_equal(poly_varying_part(nest->arena, a->offset),
                      poly_varying_part(nest->arena, b->offset));
}

access_list band_references(struct nest *nest, const struct band *band)
{
    access_list references = {0};
    list_each (slot, nest->accesses) {
        struct access *access = *slot, **same = NULL;
        if (!loop_defines(band_last(band), access->value) || !access->offset ||
            access->value->op == OP_CALL || access->value->type->kind == TYPE_POINTER ||
            access->object->fresh ||
            (!poly_varies(access->offset) && !access->object->base->varies))
            continue;
        list_each (known, references)
            same = move_together(nest, *known, access) ? known : same;
        if (same && access->writes)
            *same = access;
        else if (!same && references.count < MOST_REFERENCES)
            list_push(nest->arena, references, access);
    }
    return references;
}

static bool symbol_moves(struct nest *nest, const struct access *access, struct loop *loop)
{
    return nest_varies_in(nest, access->offset, loop) ||
           nest_varies_in(nest, poly_symbol(nest->arena, access->object->base), loop);
}

/* In bytes; a jump to another row, or to wherever the data lead, is larger than any other. */
static double step_size(struct nest *nest, const struct access *access, struct loop *loop)
{
    const struct poly *step;
    enum walk walk = access_walk(nest, access, loop, &step);
    if (walk == WALK_CONSECUTIVE || walk == WALK_DESCRIBED)
        return (double)access->value->type->size;
    if (step || walk == WALK_FIXED)
        return step ? step_magnitude(step) : 0;
    if (walk == WALK_IRREGULAR)
        return symbol_moves(nest, access, loop) ? 1e30 : 0;
    /* The nearer to the root a pointer is picked, the further it leads. */
    double size = 1e30;
    for (const struct object *row = access->object; row->holder && row->base->varies;
         row = row->holder, size *= 2)
        if (row->holder_offset && nest_varies_in(nest, row->holder_offset, loop))
            break;
    return size;
}

struct lines references_lines(struct nest *nest, const access_list *references, struct loop *loop)
{
    struct lines lines = {0};
    double furthest = 0;
    list_each (slot, *references) {
        const struct access *access = *slot;
        double bytes = step_size(nest, access, loop), size = (double)access->value->type->size;
        if (bytes >= LINE_BYTES && bytes > size)
            lines.far++;
        else
            lines.streamed += bytes / LINE_BYTES;
        double rank = fmin(bytes, LINE_BYTES) + access->writes;
        if (bytes > size && rank > furthest && !access_irregular_symbol(access)) {
            furthest = rank;
            lines.worst = access;
        }
    }
    return lines;
}

static bool belongs_outside(struct nest *nest, const access_list *references, struct loop *loop,
                            struct loop *other)
{
    bool some = false;
    list_each (access, *references) {
        double own = step_size(nest, *access, loop), others = step_size(nest, *access, other);
        if (own < others)
            return false;
        some |= own > others && others > 0;
    }
    return some;
}

struct band band_sorted(struct nest *nest, const struct band *band, const access_list *references,
                        struct loop *innermost)
{
    struct band sorted = {0};
    for (int i = 0; i < band->count; i++) {
        struct loop *loop = band->loops[i];
        if (loop == innermost)
            continue;
        int at = sorted.count++;
        for (; at && belongs_outside(nest, references, loop, sorted.loops[at - 1]); at--)
            sorted.loops[at] = sorted.loops[at - 1];
        sorted.loops[at] = loop;
    }
    sorted.loops[sorted.count++] = innermost;
    return sorted;
}

double reference_footprint(struct nest *nest, const struct band *band, int first,
                           const struct access *reference, bool *known)
{
    double elements = 1, closest = LINE_BYTES;
    *known = true;
    for (int i = first; i < band->count; i++) {
        double step = step_size(nest, reference, band->loops[i]);
        if (step == 0)
            continue;
        bool counted;
        elements *= loop_trips(nest->unit, band->loops[i], &counted);
        closest = fmin(closest, step);
        *known &= counted;
    }
    return elements * fmax(closest, (double)reference->value->type->size);
}

int tile_side(double cache_bytes, int tiles, double element_bytes)
{
    double side = sqrt(cache_bytes / 2 / tiles / element_bytes);
    return (int)fmin(LONGEST_SIDE, exp2(floor(log2(fmax(side, SHORTEST_SIDE)))));
}

double first_cache_bytes(const struct machine *machine)
{
    return machine->levels[LEVEL_1].bytes;
}

double second_cache_bytes(const struct machine *machine)
{
    return machine->levels[LEVEL_2].bytes;
}

double iteration_seconds(const struct machine *machine, double work, struct lines lines,
                         double working_set)
{
    const struct level *level = machine->levels;
    while (level < machine->levels + LEVEL_MEMORY && working_set > level->bytes)
        level++;
    double bytes = LINE_BYTES * (lines.streamed + FAR_PENALTY * lines.far);
    return fmax(work / machine->operations_per_s, bytes / level->read_rate);
}
