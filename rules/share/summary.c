/* Writes the summaries. They hold only what could end in a finding: calls that usually happen, once
   for each callee, and the sites that the rules picked out. */
#include "rules/share/summary.h"

#include "analysis/library/thread_calls.h"
#include "analysis/threads/locks.h"
#include "rules/share/slots.h"

#include <string.h>

static struct summary_item *add_item(struct unit_check *check, const struct function *function,
                                     const char *kind, struct place place)
{
    struct function_summary *summary = check_summary(check, function);
    list_push(check->arena, summary->items, (struct summary_item){.kind = kind, .place = place});
    return &list_last(summary->items);
}

static void add_pace(struct arena *arena, struct summary_item *item, const struct pace *pace)
{
    if (pace->repeats > 1)
        detail_add(arena, &item->details, "repeats", "%.0f", pace->repeats);
}

/* "same": one address in all threads. "argument K OFFSET": the caller's own. Or an element
   of an array, as slots.h describes it. */
static const char *describe_argument(struct thread_start *start, struct datum datum)
{
    struct unit_check *check = start->threads->check;
    if (datum.origin && datum.origin->kind == ORIGIN_ARGUMENT)
        return !datum_is_fixed(datum) || datum.loose
                   ? NULL
                   : arena_format(check->arena, "argument %d %d", (int)datum.origin->value->number,
                                  (int)datum.offset);
    if (!start->many)
        return NULL;
    if (datum_is_fixed(datum))
        return "same";
    if (!datum.origin || datum.own || datum.loose || datum.stride <= 0)
        return NULL;
    return slots_describe(start, datum);
}

static void add_argument(struct summary_item *item, struct thread_start *start, int position,
                         struct datum datum)
{
    struct arena *arena = start->threads->check->arena;
    const char *text = describe_argument(start, datum);
    if (text)
        detail_add(arena, &item->details, arena_format(arena, "argument%d", position), "%s", text);
}

static bool is_users(const struct value *call)
{
    const struct function *callee = call->op == OP_CALL ? call->function : NULL;
    return callee && callee->symbol && !callee->system && !callee->artificial &&
           call_role(call) == ROLE_NONE;
}

/* In a function that no thread of the unit is known to run, only a plain parameter or a global is
   worth describing, and that needs no look at memory. */
static bool is_plain_pointer(struct value *value)
{
    while ((value = value_unconverted(value))->op == OP_FIELD)
        value = value->operands[0];
    return value->type->kind == TYPE_POINTER &&
           (value->op == OP_PARAMETER || value->op == OP_ADDRESS);
}

static void add_call(struct frame *frame, struct value *call, const struct pace *pace)
{
    struct thread_start *start = frame->start;
    struct unit_check *check = start->threads->check;
    bool supposed = start->kind == START_ELSEWHERE;
    struct summary_item *item = add_item(check, supposed ? frame->function : start->creator,
                                         supposed ? "call" : "threads-call", call->place);
    detail_add(check->arena, &item->details, "callee", "%s", call->function->symbol);
    detail_add(check->arena, &item->details, "period", "%.0f", pace->period);
    add_pace(check->arena, item, pace);
    for (int i = 0; i < call->operand_count && i < SUMMARY_ARGUMENTS; i++)
        if (!supposed || is_plain_pointer(call->operands[i]))
            add_argument(item, start, i, datum_of(frame, call->operands[i]));
}

/* A callee is listed once where it is hot, and once where it is not. */
static void add_calls(struct frame *frame, struct map *called)
{
    struct arena *arena = frame->start->threads->check->arena;
    struct map listed = {0};
    for_each_value (call, frame->function->blocks) {
        if (!is_users(call) || !frame_runs(frame, call->block) ||
            (!called && call->function->blocks.count))
            continue;
        struct pace pace = pace_of(frame, call->block);
        if (pace.chance < CHANCE_OFTEN || (pace.waits && pace.loop) || runs_under_lock(frame, call))
            continue;
        void **slot = map_at(arena, &listed, (uintptr_t)call->function + !pace.loop);
        if (*slot)
            continue;
        *slot = call;
        add_call(frame, call, &pace);
        if (called)
            *map_at(arena, called, (uintptr_t)call->function) = call;
    }
}

static bool runs_beside_itself(const struct thread_start *start)
{
    list_each (other, start->threads->teams)
        if ((*other)->routine == start->routine && starts_overlap(start, *other))
            return true;
    return start->many;
}

static void add_start(struct thread_start *start)
{
    struct unit_check *check = start->threads->check;
    struct function *routine = start->routine;
    if (routine && routine->symbol && !routine->blocks.count && runs_beside_itself(start)) {
        struct summary_item *item =
            add_item(check, start->creator, "threads-start", start->call->place);
        detail_add(check->arena, &item->details, "callee", "%s", routine->symbol);
        if (start->kind <= START_C11)
            add_argument(item, start, 0, datum_of_argument(start, 0));
    }
    if (start->many)
        list_each (frame, start->frames)
            add_calls(*frame, NULL);
}

static void *build_summaries(struct unit_check *check)
{
    struct threads *threads = threads_of(check);
    list_each (team, threads->teams)
        add_start(*team);

    /* A function from a header is in each unit that calls it, and main() is run by one thread. */
    frame_list *frames = arena_new(check->arena, frame_list);
    struct map called = {0}, listed = {0};
    for (int before = -1; before != frames->count;) {
        before = frames->count;
        list_each (slot, check->functions) {
            struct function *function = *slot;
            bool exported = function->external && strcmp(function->name, "main") != 0 &&
                            function->place.file &&
                            strcmp(function->place.file, check->unit->source) == 0;
            if (!function->symbol || function->replaceable ||
                map_get(&listed, (uintptr_t)function) ||
                !(exported || map_get(&called, (uintptr_t)function)))
                continue;
            *map_at(check->arena, &listed, (uintptr_t)function) = function;
            list_push(check->arena, *frames, threads_suppose(threads, function));
            add_calls(list_last(*frames), &called);
        }
    }
    return frames;
}

const frame_list *summary_frames(struct unit_check *check)
{
    return check_shared(check, build_summaries);
}

void summary_add_site(const struct site *site, const struct finding *finding)
{
    struct arena *arena = site->check->arena;
    const struct origin *origin = site->target.origin;
    struct summary_item *item =
        add_item(site->check, site->frame->function, finding->rule, site->place);
    item->details = finding->details;
    add_pace(arena, item, &site->pace);
    detail_add(arena, &item->details, "function", "%s", finding->function);
    if (finding->first_line != finding->last_line)
        detail_add(arena, &item->details, "lines", "%d %d", finding->first_line,
                   finding->last_line);
    if (origin && origin->kind == ORIGIN_ARGUMENT)
        detail_add(arena, &item->details, "through", "%d", (int)origin->value->number);
}
