#include "analysis/symbolic/lifetime.h"

#include "analysis/library/library.h"
#include "base/map.h"

#include <string.h>

enum { MOST_POINTERS = 2000, MOST_HOLDERS = 4 };

struct tracer {
    struct arena *arena;
    struct value *allocation;
    struct lifetime lifetime;
    value_list waiting, holders;
    struct map seen;
};

bool value_takes_heap(const struct value *value)
{
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return row && row->kind == LIBRARY_ALLOCATE && !strstr(value->function->name, "alloca");
}

static void follow(struct tracer *tracer, struct value *pointer)
{
    void **slot = map_at(tracer->arena, &tracer->seen, (uintptr_t)pointer);
    if (!*slot)
        list_push(tracer->arena, tracer->waiting, *slot = pointer);
}

static bool frees(const struct value *value)
{
    const struct library_function *row =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return row && row->kind == LIBRARY_FREE && value->operand_count;
}

static void note_release(struct tracer *tracer, struct value *call)
{
    const struct value *known = tracer->lifetime.release;
    if (call->id < tracer->allocation->id)
        return;
    list_push(tracer->arena, tracer->lifetime.releases, call);
    if (!known || call->place.line > known->place.line)
        tracer->lifetime.release = call;
}

static bool only_reads(const struct value *call, int argument)
{
    const struct library_function *row = library_row(call->function);
    const char *uses = row ? row->arguments : call->function ? call->function->argument_use : NULL;
    return uses && argument < (int)strlen(uses) && strchr("rR", uses[argument]);
}

static void take_call(struct tracer *tracer, struct value *call, const struct value *pointer)
{
    if (frees(call)) {
        note_release(tracer, call);
        return;
    }
    if (library_has(call->function, TRAIT_REALLOCATES | TRAIT_RETURNS_FIRST) &&
        call->operands[0] == pointer)
        follow(tracer, call);
    for (int i = 0; i < call->operand_count; i++)
        if (call->operands[i] == pointer && !only_reads(call, i))
            list_push(tracer->arena, tracer->lifetime.writes, call);
}

static void take_use(struct tracer *tracer, struct value *user, const struct value *pointer)
{
    struct lifetime *lifetime = &tracer->lifetime;
    if (user->op >= OP_STORE && user->op <= OP_CALL && !frees(user) &&
        user->id > lifetime->last_use->id)
        lifetime->last_use = user;
    if (user->op == OP_PHI || user->op == OP_SELECT || pointer_previous(user) == pointer) {
        follow(tracer, user);
    } else if (user->op == OP_CALL) {
        take_call(tracer, user, pointer);
    } else if (user->op == OP_RETURN) {
        lifetime->returned = true;
    } else if (user->op == OP_STORE && user->operands[1] == pointer) {
        lifetime->stored = true;
        if (tracer->holders.count < MOST_HOLDERS)
            list_push(tracer->arena, tracer->holders, user->operands[0]);
    } else if (user->op >= OP_STORE && user->op <= OP_CLEAR && user->operands[0] == pointer) {
        list_push(tracer->arena, lifetime->writes, user);
    }
}

/* Elements of one array of pointers count as one place. */
static bool is_same_holder(struct value *a, struct value *b)
{
    struct pointer left = pointer_of(a), right = pointer_of(b);
    return values_match(left.base, right.base) && left.exact == right.exact &&
           (!left.exact || left.offset == right.offset);
}

static void find_release_through_memory(struct tracer *tracer)
{
    for_each_value (call, tracer->allocation->block->loop->function->blocks) {
        const struct value *freed = frees(call) ? pointer_of(call->operands[0]).base : NULL;
        if (freed && freed->op == OP_LOAD)
            list_each (holder, tracer->holders)
                if (is_same_holder(*holder, freed->operands[0]))
                    note_release(tracer, call);
    }
}

struct lifetime allocation_lifetime(struct arena *arena, struct value *allocation)
{
    struct tracer tracer = {.arena = arena, .allocation = allocation};
    tracer.lifetime.last_use = allocation;
    follow(&tracer, allocation);
    for (int i = 0; i < tracer.waiting.count && i < MOST_POINTERS; i++) {
        const struct value *pointer = tracer.waiting.items[i];
        list_each (user, pointer->users)
            take_use(&tracer, *user, pointer);
    }
    tracer.lifetime.stored |= tracer.waiting.count > MOST_POINTERS;
    if (!tracer.lifetime.release && tracer.holders.count)
        find_release_through_memory(&tracer);
    return tracer.lifetime;
}

static bool tests_pointer(const struct block *block)
{
    const struct value *branch = block_terminator(block),
                       *test = branch && branch->op == OP_BRANCH
                                   ? value_unconverted(branch->operands[0])
                                   : NULL;
    return test && op_is_comparison(test->op) && test->operands[0]->type->kind == TYPE_POINTER;
}

/* Where the code sets about freeing it: at the test of the pointer, or at a loop over several. */
static const struct block *release_start(const struct value *release, const struct block *use)
{
    const struct block *block = release->block;
    while (block->dominator && block != use &&
           ((block->predecessors.count == 1 && tests_pointer(block->dominator)) ||
            !loop_contains(block->loop, use)))
        block = block->dominator;
    return block;
}

bool lifetime_ends_in(struct arena *arena, const struct lifetime *lifetime, const struct loop *loop)
{
    struct block *use = lifetime->last_use->block;
    struct map closed = {0};
    list_each (release, lifetime->releases)
        *map_at(arena, &closed, (uintptr_t)release_start(*release, use)) = *release;
    block_list waiting = {0};
    list_push(arena, waiting, use);
    for (int i = 0; i < waiting.count; i++) {
        struct block *block = waiting.items[i];
        void **seen = map_at(arena, &closed, (uintptr_t)block);
        if (*seen)
            continue;
        *seen = block;
        const struct value *last = block_terminator(block);
        if (last && last->op == OP_RETURN)
            return false;
        list_each (next, block->successors) {
            if (loop->parent && *next == loop->header)
                return false;
            if (loop_contains(loop, *next))
                list_push(arena, waiting, *next);
        }
    }
    return lifetime->release;
}
