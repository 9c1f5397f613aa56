/* Lists a unit's starts, and grows each one's tree of frames breadth first. */
#include "analysis/threads/threads.h"

#include "analysis/library/thread_calls.h"
#include "analysis/source/loop_text.h"
#include "analysis/threads/sharing.h"
#include "analysis/threads/thread_starts.h"

enum { MAX_STARTS_OF_FUNCTION = 64, MAX_FRAMES_OF_START = 64, MAX_VALUES_OF_UNIT = 1000000 };

static bool is_moved_from(struct value *thread, const struct function *function)
{
    for_each_value (call, function->blocks)
        if (call->op == OP_CALL && call->operand_count > 1 &&
            values_match(call->operands[1], thread))
            return true;
    return false;
}

bool call_joins_thread(const struct value *call)
{
    return call_role(call) == ROLE_JOIN &&
           !(*call->function->name == '~' &&
             is_moved_from(call->operands[0], call->block->loop->function));
}

/* Whether every way to the block has passed the value, or the whole loop that holds it. */
static bool comes_after(const struct block *block, const struct value *value)
{
    const struct loop *loop = value->block->loop;
    if (loop->parent && !loop_contains(loop, block))
        return block_dominates(loop->header, block);
    return block != value->block && block_dominates(value->block, block);
}

static bool precedes(const struct value *a, const struct value *b)
{
    return a->block == b->block ? a->id < b->id : comes_after(b->block, a);
}

/* Whether the threads that have just been started are surely still unjoined in the block. Which
   handle a join takes does not matter: any join ends the certainty. */
static bool still_runs_in(const struct thread_start *start, const struct block *block, int before)
{
    list_each (join, *start->joins)
        if ((*join)->id > start->call->id &&
            ((*join)->block == block ? (*join)->id < before : (*join)->block->id < block->id))
            return false;
    return true;
}

bool starts_overlap(const struct thread_start *a, const struct thread_start *b)
{
    if (a == b || a->creator != b->creator ||
        ((a->wrapper || b->wrapper) && a->call->function != b->call->function))
        return false;
    if (a->kind == START_OMP_SECTION && b->kind == START_OMP_SECTION)
        return a->call->block->construct->parent == b->call->block->construct->parent;
    if (a->kind == START_CREATOR || b->kind == START_CREATOR)
        return a->call == b->call;
    if (!start_is_call(a) || !start_is_call(b))
        return false;
    const struct thread_start *first = a->call->id < b->call->id ? a : b;
    const struct value *second = (first == a ? b : a)->call;
    return precedes(first->call, second) && still_runs_in(first, second->block, second->id);
}

/* Code in these is run by one thread, or belongs to another start. */
static bool leaves_the_team(const struct construct *construct)
{
    static const enum construct_kind kinds[] = {
        CONSTRUCT_SINGLE,   CONSTRUCT_MASTER, CONSTRUCT_MASKED,   CONSTRUCT_SECTION, CONSTRUCT_TASK,
        CONSTRUCT_TASKLOOP, CONSTRUCT_TARGET, CONSTRUCT_PARALLEL, CONSTRUCT_ORDERED};
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (construct->kind == kinds[i])
            return true;
    return construct_is_openacc(construct);
}

bool frame_runs(const struct frame *frame, const struct block *block)
{
    const struct construct *construct = block->construct;
    for (; construct && construct != frame->region; construct = construct->parent)
        if (leaves_the_team(construct))
            return false;
    if (frame->start->kind == START_CREATOR && !frame->caller)
        return comes_after(block, frame->start->call) && still_runs_in(frame->start, block, 0) &&
               !(frame->start->loop && loop_contains(frame->start->loop, block));
    return construct == frame->region;
}

static void add_frame(struct threads *threads, struct frame wanted)
{
    struct unit_check *check = threads->check;
    struct function *function = wanted.function;
    if (!function || function->system || function->replaceable)
        return;
    for (const struct frame *above = wanted.caller; above; above = above->caller)
        if (above->function == function)
            return;
    if (wanted.start->frames.count == MAX_FRAMES_OF_START || !body_prepare(check->unit, function))
        return;
    if ((threads->values += function->value_count) > MAX_VALUES_OF_UNIT) {
        if (!check->not_analysed && !wanted.start->wrapper)
            check->not_analysed = "some of the code that threads run";
        return;
    }
    struct frame *frame = arena_new(check->arena, struct frame);
    *frame = wanted;
    list_push(check->arena, frame->start->frames, frame);
    if (frame->start->wrapper)
        return;

    void **slot = map_at(check->arena, &threads->by_function, (uintptr_t)function);
    frame->next_of_function = *slot;
    *slot = frame;
}

/* Adds the callees of the frames from `first` on, and theirs. */
static void follow_calls(struct threads *threads, struct thread_start *start, int first)
{
    for (int i = first; i < start->frames.count; i++) {
        struct frame *frame = start->frames.items[i];
        for_each_value (call, frame->function->blocks)
            if (call->op == OP_CALL && call->function && frame_runs(frame, call->block))
                add_frame(threads, (struct frame){start, call->function, NULL, frame, call, NULL});
    }
}

/* A pointer is followed once, as from a trampoline to the routine that its context names. */
static void follow_pointers(struct threads *threads, struct thread_start *start)
{
    int direct = start->frames.count;
    for (int i = 0; i < direct; i++) {
        struct frame *frame = start->frames.items[i];
        for_each_value (call, frame->function->blocks) {
            if (call->op != OP_CALL || call->function || !frame_runs(frame, call->block))
                continue;
            struct datum callee = datum_of(frame, call->operands[call->operand_count - 1]);
            if (datum_is_fixed(callee) && callee.origin->kind == ORIGIN_FUNCTION)
                add_frame(threads, (struct frame){start, callee.origin->value->function, NULL,
                                                  frame, call, NULL});
        }
    }
    if (start->frames.count > direct) {
        follow_calls(threads, start, direct);
        start->sharing = NULL;
    }
}

static struct thread_start *keep(struct threads *threads, struct thread_start found)
{
    struct thread_start *start = arena_new(threads->check->arena, struct thread_start);
    *start = found;
    start->threads = threads;
    return start;
}

static void add_team(struct threads *threads, struct thread_start *start)
{
    list_push(threads->check->arena, threads->teams, start);

    struct frame root = {.start = start, .function = start->routine};
    if (!start_is_call(start))
        root.function = start->creator;
    if (start->call->op == OP_CONSTRUCT)
        root.region = start->call->block->construct;
    add_frame(threads, root);
    follow_calls(threads, start, 0);
    follow_pointers(threads, start);
}

static bool same_place(struct place a, struct place b)
{
    return a.line == b.line && a.column == b.column && a.file == b.file;
}

static bool repeats_last_start(const struct threads *threads, const struct thread_start *start)
{
    const struct thread_start *last = threads->starts.count ? list_last(threads->starts) : NULL;
    return last && last->in_container && start->in_container && last->creator == start->creator &&
           same_place(last->call->place, start->call->place) &&
           same_place(value_outer_place(last->call), value_outer_place(start->call));
}

static void find_starts(struct threads *threads, struct function *function, bool supposed)
{
    struct arena *arena = threads->check->arena;
    value_list *joins = NULL;
    int first = threads->starts.count;
    for_each_value (value, function->blocks) {
        struct thread_start found;
        if ((value->op != OP_CALL && value->op != OP_CONSTRUCT) ||
            !(supposed ? thread_start_suppose : thread_start_recognise)(threads->check->unit,
                                                                        function, value, &found) ||
            repeats_last_start(threads, &found))
            continue;
        if (!joins || (supposed && list_last(threads->starts)->call->function != value->function)) {
            joins = arena_new(arena, value_list);
            for_each_value (join, function->blocks)
                if (thread_start_may_end_at(&found, join))
                    list_push(arena, *joins, join);
        }
        found.joins = joins;
        struct thread_start *start = keep(threads, found);
        list_push(arena, threads->starts, start);
        if (!supposed || start->handle)
            *map_at(arena, &threads->by_call, (uintptr_t)value) = start;
        if (threads->starts.count - first > MAX_STARTS_OF_FUNCTION)
            continue;
        add_team(threads, start);
        if (start_is_call(start))
            add_team(threads, keep(threads, (struct thread_start){.kind = START_CREATOR,
                                                                  .creator = function,
                                                                  .call = value,
                                                                  .wrapper = start->wrapper,
                                                                  .loop = start->loop,
                                                                  .count = 1,
                                                                  .joins = joins}));
    }
}

static void *build_threads(struct unit_check *check)
{
    struct threads *threads = arena_new(check->arena, struct threads);
    threads->check = check;
    list_each (function, check->functions)
        find_starts(threads, *function, false);
    threads->starts_any = threads->starts.count;
    list_each (function, check->functions)
        find_starts(threads, *function, true);
    return threads;
}

struct threads *threads_of(struct unit_check *check)
{
    return check_shared(check, build_threads);
}

struct frame *threads_suppose(struct threads *threads, struct function *function)
{
    struct arena *arena = threads->check->arena;
    struct thread_start *start = arena_new(arena, struct thread_start);
    struct frame *frame = arena_new(arena, struct frame);
    *start = (struct thread_start){
        .kind = START_ELSEWHERE, .routine = function, .many = true, .threads = threads};
    *frame = (struct frame){.start = start, .function = function};
    list_push(arena, start->frames, frame);
    return frame;
}

struct thread_start *thread_start_at(const struct threads *threads, const struct value *call)
{
    return map_get(&threads->by_call, (uintptr_t)call);
}

struct thread_start *threads_running(const struct threads *threads, const struct function *function,
                                     const struct block *block)
{
    const struct frame *frame = map_get(&threads->by_function, (uintptr_t)function);
    for (; frame; frame = frame->next_of_function)
        if (frame->start->many && frame_runs(frame, block))
            return frame->start;
    return NULL;
}

/* The functions whose text holds a directive that this compile ignores. */
static void *find_ignored_directives(struct unit_check *check)
{
    struct map *found = arena_new(check->arena, struct map);
    list_each (slot, check->functions) {
        struct function *function = *slot;
        if (!check->unit->openmp && function->place.file &&
            lines_hold_directive(check->unit, function->place.file, function->place.line,
                                 function->last_line))
            *map_at(check->arena, found, (uintptr_t)function) = function;
    }
    return found;
}

bool block_runs_in_threads(struct unit_check *check, struct function *function, struct block *block)
{
    for (const struct construct *around = block->construct; around; around = around->parent)
        if (around->kind != CONSTRUCT_SIMD || around->begin->block->loop != block->loop->parent)
            return true;
    if (threads_running(threads_of(check), function, block))
        return true;
    return map_get(check_shared(check, find_ignored_directives), (uintptr_t)function);
}
