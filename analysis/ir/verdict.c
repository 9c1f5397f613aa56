#include "analysis/ir/verdict.h"

#include "analysis/ir/body.h"

/* The loops of the prepared functions that own one place: several for templates and macros. */
struct owners {
    LIST(struct loop *) loops;
};

struct index {
    struct arena *arena;
    struct map files;
    struct map exits, statements; /* from a place to its owners */
    struct map lines;             /* from a line to the remnants on it, as bits */
};

enum { HAS_CODE = 1, HAS_BLOCK_CALL = 2 };

struct key {
    const void *file;
    int line, column;
    uint64_t handle;
};

static struct key key_of(struct index *index, struct place place)
{
    void **file = map_at_text(index->arena, &index->files, place.file);
    *file = *file ? *file : (void *)place.file;
    return (struct key){*file, place.line, place.column, place.handle};
}

static void add_owner(struct index *index, struct map *map, struct place place, struct loop *loop)
{
    if (!place.file)
        return;
    struct key key = key_of(index, place);
    void **slot = map_at_bytes(index->arena, map, &key, sizeof key);
    struct owners *owners = *slot = *slot ? *slot : arena_new(index->arena, struct owners);
    if (!owners->loops.count || list_last(owners->loops) != loop)
        list_push(index->arena, owners->loops, loop);
}

/* A loop of a system header becomes an implicit loop of the user's, at the call. */
static void adopt_system_loop(struct arena *arena, struct loop *loop)
{
    const struct inlining *call = loop->header->inlined;
    if (!loop->inlined || !loop->source->function->system || !call || !call->callee->system)
        return;
    struct source_loop *source = loop->source = arena_new(arena, struct source_loop);
    *source = (struct source_loop){.place = call->place,
                                   .last_line = call->place.line,
                                   .function = loop->function,
                                   .implicit = true,
                                   .loop = loop};
    list_push(arena, loop->function->source_loops, source);
}

static bool is_own(const struct loop *loop)
{
    return loop->source && loop->source->loop == loop;
}

static void index_loop(struct index *index, struct loop *loop)
{
    adopt_system_loop(index->arena, loop);
    if (!is_own(loop))
        return;
    list_each (exit, loop->exits) {
        struct value *test = block_terminator(exit->from);
        if (exit->from->loop == loop && (!test->inlined || test->inlined->callee->system))
            add_owner(index, &index->exits, test->place, loop);
    }
    list_each (block, loop->blocks)
        if ((*block)->loop == loop)
            list_each (value, (*block)->values)
                if ((*value)->op != OP_PHI &&
                    (!(*value)->inlined || (*value)->inlined->callee->system))
                    add_owner(index, &index->statements, (*value)->place, loop);
}

static const struct owners *owners_at(struct index *index, const struct map *map,
                                      struct place place)
{
    struct key key = key_of(index, place);
    return map_get_bytes(map, &key, sizeof key);
}

/* Where a nest shares one place, the copy is of its innermost or its outermost loop. */
static struct loop *best_owner(const struct owners *owners, const struct loop_copy *copy)
{
    struct loop *best = NULL;
    list_each (slot, owners->loops) {
        struct loop *loop = *slot;
        if (copy->from_system && !loop->inlined && loop->children.count)
            continue;
        if (!best || (copy->innermost ? loop->depth > best->depth : loop->depth < best->depth))
            best = loop;
    }
    return best;
}

static const struct owners *search(struct index *index, const struct map *map,
                                   const struct place *places, int count,
                                   const struct loop_copy *copy, struct loop **best)
{
    const struct owners *found = NULL;
    for (int i = 0; i < count; i++) {
        const struct owners *owners = owners_at(index, map, places[i]);
        struct loop *loop = owners ? best_owner(owners, copy) : NULL;
        if (loop &&
            (!*best || (loop->function == (*best)->function && loop->depth < (*best)->depth))) {
            *best = loop;
            found = owners;
        }
    }
    return found;
}

static bool is_at_directive(const struct loop *loop, struct place place)
{
    const struct source_loop *source = loop->source;
    return source && source->construct && place.line == source->construct->place.line &&
           place.line != source->place.line;
}

/* OpenMP adds loops of its own, as to combine a reduction, all of whose code is at a directive. */
static bool is_scaffolding(const struct loop *loop, const struct loop_copy *copy)
{
    list_each (place, copy->body) {
        bool at_directive = is_at_directive(loop, *place);
        list_each (child, loop->children)
            at_directive |= is_at_directive(*child, *place);
        if (!at_directive)
            return false;
    }
    return copy->innermost && copy->body.count;
}

/* The test of a directive's loop may have no place, and its own code only what was hoisted to it.
 */
static struct loop *directive_around(struct loop *loop)
{
    while (loop && !(is_own(loop) && loop->source->construct))
        loop = loop->parent;
    return loop;
}

static void attach(struct index *index, const struct loop_copy *copy)
{
    struct loop *best = NULL;
    const struct owners *owners =
        search(index, &index->exits, copy->exits.items, copy->exits.count, copy, &best);
    if (!owners && !copy->from_system)
        owners =
            search(index, &index->statements, copy->exits.items, copy->exits.count, copy, &best);
    if (!owners && !copy->from_system)
        owners = search(index, &index->statements, copy->body.items, copy->body.count, copy, &best);
    struct loop *around =
        owners && !copy->innermost && !copy->exits.count ? directive_around(best) : NULL;
    if (around && around != best) {
        list_push(index->arena, around->source->copies, copy);
        return;
    }
    /* OpenMP wraps a loop in another that fetches chunks. */
    if (!owners || is_scaffolding(best, copy) ||
        (!copy->innermost && !best->children.count && best->source->construct))
        return;
    list_each (loop, owners->loops)
        if ((*loop)->depth == best->depth)
            list_push(index->arena, (*loop)->source->copies, copy);
}

static uintptr_t remnants_within(struct index *index, const struct source_loop *loop)
{
    struct key key = key_of(index, (struct place){.file = loop->place.file});
    uintptr_t found = 0;
    for (key.line = loop->place.line; key.line <= loop->last_line; key.line++)
        found |= (uintptr_t)map_get_bytes(&index->lines, &key, sizeof key);
    return found;
}

static bool calls_anything(const struct loop *loop)
{
    if (loop)
        for_each_value (value, loop->blocks)
            if (value->op == OP_CALL)
                return true;
    return false;
}

static void decide_fate(struct index *index, struct source_loop *loop)
{
    struct loop_entry *entry = &loop->entry;
    /* A directive's loop around others may leave no place to know it by. */
    bool survives = loop->construct && loop->loop && loop->loop->children.count;
    entry->fate = FATE_REMOVED;
    list_each (slot, loop->copies) {
        const struct loop_copy *copy = *slot;
        survives = true;
        if (copy->tried)
            entry->fate = fates_join(entry->fate, copy->vectorized ? FATE_VECTOR : FATE_SCALAR);
        if (copy->vectorized && copy->vector_bytes > entry->vector_bytes)
            entry->vector_bytes = copy->vector_bytes;
        entry->versioned |= copy->vectorized && copy->versioned;
    }
    if (entry->fate != FATE_REMOVED)
        return;
    uintptr_t left = survives ? 0 : remnants_within(index, loop);
    entry->fate = survives                                                 ? FATE_SCALAR
                  : (left & HAS_BLOCK_CALL) && !calls_anything(loop->loop) ? FATE_LIBRARY_CALL
                  : left                                                   ? FATE_UNROLLED
                                                                           : FATE_REMOVED;
}

/* The link step knows a loop by the line and column of an exit test, or by a line of its body. */
static void leave_pending(struct arena *arena, struct source_loop *loop)
{
    loop->entry.fate = FATE_PENDING;
    if (loop->loop)
        list_each (exit, loop->loop->exits) {
            struct place test = value_outer_place(block_terminator(exit->from));
            if (exit->from->loop == loop->loop)
                detail_add(arena, &loop->entry.details, "exit", "%d:%d", test.line, test.column);
        }
}

static uint64_t mixed(uint64_t hash, uint64_t part)
{
    const uint64_t pair[] = {hash, part};
    return hash_bytes(pair, sizeof pair);
}

/* Equal for functions that differ only in their places and in the names of their locals. */
static uint64_t code_hash(const struct function *function)
{
    uint64_t hash = function->source_loops.count;
    for_each_value (value, function->blocks) {
        hash = mixed(hash, value->op ^ value->type->kind << 8 ^ value->type->size << 16);
        hash = mixed(hash,
                     value->op == OP_CALL ? (uintptr_t)value->function : (uint64_t)value->number);
        for (int i = 0; i < value->operand_count; i++) {
            const struct value *operand = value->operands[i];
            bool is_global =
                operand->op == OP_ADDRESS && operand->variable->storage != STORAGE_LOCAL;
            hash = mixed(hash, operand->block ? (uint64_t)operand->id
                               : is_global    ? (uintptr_t)operand->variable
                                              : (uint64_t)operand->number);
        }
    }
    return hash;
}

static bool has_copies(const struct function *function)
{
    list_each (loop, function->source_loops)
        if ((*loop)->copies.count)
            return true;
    return false;
}

/* GCC compiles identical functions once, so the others share that one's verdicts. */
static void share_with_twins(struct unit_check *check)
{
    struct map compiled = {0};
    list_each (function, check->functions)
        if (has_copies(*function))
            *map_at(check->arena, &compiled, code_hash(*function)) = *function;
    list_each (slot, check->functions) {
        struct function *function = *slot;
        bool has_vanished = function->source_loops.count && !has_copies(function);
        const struct function *twin = has_vanished ? map_get(&compiled, code_hash(function)) : NULL;
        for (int i = 0; twin && i < function->source_loops.count; i++)
            function->source_loops.items[i]->copies = twin->source_loops.items[i]->copies;
    }
}

void verdicts_join(struct unit_check *check)
{
    struct unit *unit = check->unit;
    struct index index = {.arena = check->arena};
    list_each (function, check->functions)
        list_each (loop, (*function)->loops)
            index_loop(&index, *loop);
    list_each (copy, unit->copies)
        attach(&index, *copy);
    share_with_twins(check);
    list_each (remnant, unit->remnants) {
        struct key key = key_of(
            &index, (struct place){.file = remnant->place.file, .line = remnant->place.line});
        void **bits = map_at_bytes(index.arena, &index.lines, &key, sizeof key);
        *bits =
            (void *)((uintptr_t)*bits | HAS_CODE | (remnant->is_block_call ? HAS_BLOCK_CALL : 0));
    }
    list_each (function, unit->functions)
        list_each (loop, (*function)->source_loops)
            if ((*loop)->place.file && unit->pending)
                leave_pending(check->arena, *loop);
            else if ((*loop)->place.file)
                decide_fate(&index, *loop);
}
