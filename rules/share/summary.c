/* Writes the summaries. They hold only what could end in a finding: where the unit's threads
   usually leave it, once for each callee, and the sites that the rules picked out. */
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

/* "same": one address in all threads. Or an element of an array, as slots.h describes it. */
static const char *describe_argument(struct thread_start *start, struct datum datum)
{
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

static struct summary_item *add_entry(struct thread_start *start, const char *kind,
                                      const struct value *call, const struct function *callee)
{
    struct unit_check *check = start->threads->check;
    struct summary_item *item = add_item(check, start->creator, kind, call->place);
    detail_add(check->arena, &item->details, "callee", "%s", callee->symbol);
    if (start->wrapper)
        wrapping_add(check->arena, &item->details, *start->wrapper);
    return item;
}

/* A callee is listed once where it is hot, and once where it is not. */
static void add_calls(struct frame *frame)
{
    struct arena *arena = frame->start->threads->check->arena;
    struct map listed = {0};
    for_each_value (call, frame->function->blocks) {
        struct pace pace;
        if (!is_users(call) || !frame_runs(frame, call->block) || call->function->blocks.count ||
            !call_is_usual(frame, call, &pace))
            continue;
        void **slot = map_at(arena, &listed, (uintptr_t)call->function + !pace.loop);
        if (*slot)
            continue;
        *slot = call;
        struct summary_item *item = add_entry(frame->start, "threads-call", call, call->function);
        detail_add(arena, &item->details, "period", "%.0f", pace.period);
        add_pace(arena, item, &pace);
        for (int i = 0; i < call->operand_count && i < SUMMARY_ARGUMENTS; i++)
            add_argument(item, frame->start, i, datum_of(frame, call->operands[i]));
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
    struct function *routine = start->routine;
    if (routine && routine->symbol && !routine->blocks.count && runs_beside_itself(start)) {
        struct summary_item *item = add_entry(start, "threads-start", start->call, routine);
        if (start->kind <= START_C11)
            add_argument(item, start, 0, datum_of_argument(start, 0));
    }
    if (start->many)
        list_each (frame, start->frames)
            add_calls(*frame);
}

static void add_frame(struct threads *threads, frame_list *frames, struct map *listed,
                      struct function *function)
{
    struct unit_check *check = threads->check;
    void **slot = map_at(check->arena, listed, (uintptr_t)function);
    if (!*slot && function->symbol && !function->replaceable && !function->system &&
        !function->artificial && function->root)
        list_push(check->arena, *frames, threads_suppose(threads, function));
    *slot = function;
}

static void *build_summaries(struct unit_check *check)
{
    struct threads *threads = threads_of(check);
    list_each (team, threads->teams)
        add_start(*team);

    /* A function from a header is in each unit that calls it, and main() is run by one thread. */
    frame_list *frames = arena_new(check->arena, frame_list);
    struct map listed = {0};
    list_each (slot, check->functions) {
        struct function *function = *slot;
        bool exported = function->external && strcmp(function->name, "main") != 0 &&
                        function->place.file &&
                        strcmp(function->place.file, check->unit->source) == 0;
        if (exported || function->address_taken)
            add_frame(threads, frames, &listed, function);
    }
    for (int i = 0; i < frames->count; i++) {
        const struct function *caller = frames->items[i]->function;
        for_each_value (call, caller->blocks)
            if (is_users(call))
                add_frame(threads, frames, &listed, call->function);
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
