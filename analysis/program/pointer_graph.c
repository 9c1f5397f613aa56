#include "analysis/program/pointer_graph.h"

enum { LARGEST_SET = 96, MOST_OFFSETS = 24, MOST_CELLS = 256 };

/* What each member of a set brings about. */
struct inclusion {
    enum { INTO, LOAD, STORE, COPY_FROM, COPY_TO, ESCAPE, CALL } kind;
    int32_t offset;
    int bytes;
    union {
        struct pointer_set *set; /* that gets it or what it points to, or that is stored */
        struct thing *buffer;    /* through which a copy goes */
        void *site;
    };
};

struct cell {
    int32_t offset;
    struct pointer_set *set;
};

/* So many bytes of a thing, from `from` on, are copied to another. */
struct mirror {
    int32_t from, to;
    int bytes, cells_seen;
    struct thing *other;
};

struct pointer_set *graph_set(struct pointer_graph *graph)
{
    return arena_new(graph->arena, struct pointer_set);
}

struct thing *graph_thing(struct pointer_graph *graph)
{
    return arena_new(graph->arena, struct thing);
}

static int32_t sum(int32_t a, int32_t b)
{
    int32_t total;
    return a == ANY_OFFSET || b == ANY_OFFSET || __builtin_add_overflow(a, b, &total) ? ANY_OFFSET
                                                                                      : total;
}

/* A pointer that keeps moving would have no end of offsets. */
static struct target *target_at(struct pointer_graph *graph, struct thing *thing, int32_t offset)
{
    offset = thing == graph->outside || thing->function ? 0 : offset;
    list_each (known, thing->targets)
        if ((*known)->offset == offset)
            return *known;
    if (offset != ANY_OFFSET && offset != 0 && thing->targets.count >= MOST_OFFSETS)
        return target_at(graph, thing, ANY_OFFSET);
    struct target *target = arena_new(graph->arena, struct target);
    *target = (struct target){thing, offset};
    list_push(graph->arena, thing->targets, target);
    return target;
}

static void mark_escaped(struct pointer_graph *graph, struct thing *thing)
{
    if (thing->escaped)
        return;
    thing->escaped = true;
    list_push(graph->arena, graph->changed, thing);
}

static void add(struct pointer_graph *graph, struct pointer_set *set, struct target *target)
{
    list_each (known, set->targets)
        if (*known == target ||
            ((*known)->thing == target->thing && (*known)->offset == ANY_OFFSET))
            return;
    if (set->targets.count >= LARGEST_SET && target->thing != graph->outside) {
        mark_escaped(graph, target->thing);
        if (set->overflowed)
            return;
        set->overflowed = true;
        add(graph, set, target_at(graph, graph->outside, 0));
        return;
    }
    list_push(graph->arena, set->targets, target);
    if (!set->queued)
        list_push(graph->arena, graph->queue, set);
    set->queued = true;
}

static void apply(struct pointer_graph *graph, struct inclusion inclusion, struct target *target);

static void attach(struct pointer_graph *graph, struct pointer_set *set, struct inclusion inclusion)
{
    list_push(graph->arena, set->inclusions, inclusion);
    for (int i = 0; i < set->passed_on; i++)
        apply(graph, inclusion, set->targets.items[i]);
}

void graph_include(struct pointer_graph *graph, struct pointer_set *set, struct reference value)
{
    if (value.set != set || value.offset)
        attach(graph, value.set, (struct inclusion){INTO, value.offset, .set = set});
}

static void connect(struct pointer_graph *graph, struct pointer_set *from, struct pointer_set *to)
{
    graph_include(graph, to, (struct reference){from, 0});
}

static void furnish(struct pointer_graph *graph, struct thing *thing)
{
    if (thing->all)
        return;
    thing->anywhere = graph_set(graph);
    thing->all = graph_set(graph);
    connect(graph, thing->anywhere, thing->all);
}

/* What is kept at an offset: to store into, or to load from. */
static struct pointer_set *cell_at(struct pointer_graph *graph, struct thing *thing, int32_t offset,
                                   bool to_store)
{
    if (thing == graph->outside)
        return to_store ? graph->escaping : graph->unknown;
    furnish(graph, thing);
    list_each (cell, thing->cells)
        if (cell->offset == offset)
            return cell->set;
    if (offset == ANY_OFFSET || thing->cells.count == MOST_CELLS)
        return to_store ? thing->anywhere : thing->all;
    struct pointer_set *set = graph_set(graph);
    list_push(graph->arena, thing->cells, (struct cell){offset, set});
    connect(graph, thing->anywhere, set);
    connect(graph, set, thing->all);
    if (thing->mirrors.count)
        list_push(graph->arena, graph->changed, thing);
    return set;
}

static void mirror(struct pointer_graph *graph, struct thing *thing, struct mirror mirror)
{
    bool is_exact = mirror.bytes && mirror.from != ANY_OFFSET && thing != graph->outside;
    connect(graph, cell_at(graph, thing, ANY_OFFSET, is_exact),
            cell_at(graph, mirror.other, ANY_OFFSET, true));
    if (is_exact) {
        list_push(graph->arena, thing->mirrors, mirror);
        list_push(graph->arena, graph->changed, thing);
    }
}

static void update_mirrors(struct pointer_graph *graph, struct thing *thing)
{
    for (int i = 0; i < thing->mirrors.count; i++)
        while (thing->mirrors.items[i].cells_seen < thing->cells.count) {
            struct cell cell = thing->cells.items[thing->mirrors.items[i].cells_seen++];
            struct mirror mirror = thing->mirrors.items[i];
            int64_t within = (int64_t)cell.offset - mirror.from;
            /* A copy of a few bytes may take a part of a pointer. */
            if (within > -(int64_t)sizeof(void *) && within < mirror.bytes)
                connect(graph, cell.set,
                        cell_at(graph, mirror.other, sum(mirror.to, (int32_t)within), true));
        }
}

static void apply(struct pointer_graph *graph, struct inclusion inclusion, struct target *target)
{
    struct thing *thing = target->thing;
    int32_t offset = sum(target->offset, inclusion.offset);
    switch (inclusion.kind) {
    case INTO:
        add(graph, inclusion.set, inclusion.offset ? target_at(graph, thing, offset) : target);
        break;
    case LOAD:
        connect(graph, cell_at(graph, thing, offset, false), inclusion.set);
        break;
    case STORE:
        connect(graph, inclusion.set, cell_at(graph, thing, offset, true));
        break;
    case COPY_FROM:
        mirror(graph, thing, (struct mirror){offset, 0, inclusion.bytes, 0, inclusion.buffer});
        break;
    case COPY_TO:
        mirror(graph, inclusion.buffer, (struct mirror){0, offset, inclusion.bytes, 0, thing});
        break;
    case ESCAPE:
        mark_escaped(graph, thing);
        break;
    case CALL:
        graph->on_call(graph->owner, inclusion.site, thing);
        break;
    }
}

void graph_open(struct pointer_graph *graph)
{
    graph->outside = graph_thing(graph);
    graph->outside->escaped = true;
    graph->unknown = graph_address(graph, graph->outside);
    graph->escaping = graph_set(graph);
    graph_escape(graph, graph->escaping);
}

struct pointer_set *graph_address(struct pointer_graph *graph, struct thing *thing)
{
    struct pointer_set *set = graph_set(graph);
    add(graph, set, target_at(graph, thing, 0));
    return set;
}

void graph_load(struct pointer_graph *graph, struct pointer_set *set, struct reference address)
{
    attach(graph, address.set, (struct inclusion){LOAD, address.offset, .set = set});
}

void graph_store(struct pointer_graph *graph, struct reference address, struct reference value)
{
    struct pointer_set *stored = value.offset ? graph_set(graph) : value.set;
    graph_include(graph, stored, value);
    attach(graph, address.set, (struct inclusion){STORE, address.offset, .set = stored});
}

void graph_copy(struct pointer_graph *graph, struct reference to, struct reference from, int bytes)
{
    struct thing *buffer = graph_thing(graph);
    attach(graph, from.set, (struct inclusion){COPY_FROM, from.offset, bytes, .buffer = buffer});
    attach(graph, to.set, (struct inclusion){COPY_TO, to.offset, bytes, .buffer = buffer});
}

void graph_escape(struct pointer_graph *graph, struct pointer_set *set)
{
    attach(graph, set, (struct inclusion){.kind = ESCAPE});
}

void graph_watch_calls(struct pointer_graph *graph, struct pointer_set *set, void *site)
{
    attach(graph, set, (struct inclusion){.kind = CALL, .site = site});
}

/* The outside may put anything into what escaped, and take anything out. */
static void update_thing(struct pointer_graph *graph, struct thing *thing)
{
    update_mirrors(graph, thing);
    if (!thing->escaped || thing->exposed)
        return;
    thing->exposed = true;
    if (thing->function) {
        graph->on_escape(graph->owner, thing);
        return;
    }
    furnish(graph, thing);
    connect(graph, graph->unknown, thing->anywhere);
    graph_escape(graph, thing->all);
}

void graph_solve(struct pointer_graph *graph)
{
    while (graph->queue.count || graph->changed.count) {
        if (graph->changed.count) {
            update_thing(graph, graph->changed.items[--graph->changed.count]);
            continue;
        }
        struct pointer_set *set = graph->queue.items[--graph->queue.count];
        while (set->passed_on < set->targets.count) {
            struct target *target = set->targets.items[set->passed_on++];
            for (int i = 0, count = set->inclusions.count; i < count; i++)
                apply(graph, set->inclusions.items[i], target);
        }
        set->queued = false;
    }
}

bool graph_sets_meet(const struct pointer_graph *graph, const struct pointer_set *a,
                     const struct pointer_set *b)
{
    list_each (first, a->targets)
        list_each (second, b->targets) {
            const struct thing *one = (*first)->thing, *other = (*second)->thing;
            if (one == other || (one == graph->outside && other->escaped) ||
                (other == graph->outside && one->escaped))
                return true;
        }
    return false;
}
