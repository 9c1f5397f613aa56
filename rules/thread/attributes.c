/* Each question is a walk from the call to the nearest events on the same spot. Where a walk on a
   static object leaves the function, the object's events in the whole unit answer instead. */
#include "rules/thread/attributes.h"

#include "rules/thread/success.h"

enum { CPU_SET_BYTES = 128, MAX_RESULT_DEPTH = 4 };

struct question {
    const struct event *use;
    enum attribute attribute;
    bool owned;
};

static struct question question_of(const struct event *use, enum attribute attribute)
{
    return (struct question){use, attribute, flow_owns(use->flow, use->spot.object)};
}

static bool is_attribute_call(const struct event *event)
{
    return event->kind >= EVENT_INIT && event->kind <= EVENT_APPLY;
}

static bool is_distinct(const struct object *object)
{
    return object && (object->kind == OBJECT_VARIABLE || object->kind == OBJECT_HEAP);
}

bool may_change(const struct event *event, const struct event *use, bool owned)
{
    if (event->kind == EVENT_ESCAPE)
        return objects_same(event->spot.object, use->spot.object);
    if (event->kind == EVENT_WRITE)
        return spots_overlap(event->spot, use->spot);
    if (owned || event->kind == EVENT_FOREIGN)
        return !owned;
    return is_attribute_call(event) && !objects_same(event->spot.object, use->spot.object) &&
           !(is_distinct(event->spot.object) && is_distinct(use->spot.object));
}

static bool decides(const struct event *event, const struct question *question)
{
    return (event->kind == EVENT_INIT || event->kind == EVENT_DESTROY ||
            (event->kind == EVENT_SET && event->attribute == question->attribute)) &&
           spots_overlap(event->spot, question->use->spot);
}

static enum verdict judge_setting(const struct event *event, const void *context)
{
    const struct question *question = context;
    if (decides(event, question))
        return spots_same(event->spot, question->use->spot) ? WALK_STOP : WALK_NOTE;
    return may_change(event, question->use, question->owned) ? WALK_STOP : WALK_ON;
}

static struct setting setting_from(event_list events, const struct question *question)
{
    struct setting setting = {0};
    list_each (slot, events) {
        struct event *event = *slot;
        if (!decides(event, question))
            setting.unknown |= may_change(event, question->use, question->owned);
        else if (event->kind == EVENT_SET)
            list_push(event->flow->flows->arena, setting.setters, event);
        else if (event->kind == EVENT_INIT)
            setting.init = event;
    }
    return setting;
}

/* A static object that one function sets up for the others has the value it leaves there. */
static enum verdict judge_override(const struct event *event, const void *context)
{
    return event->kind == EVENT_SET && decides(event, context) ? WALK_STOP : WALK_ON;
}

static struct setting setting_in_unit(event_list events, const struct question *question)
{
    struct setting setting = setting_from(events, question);
    setting.init = NULL;
    list_each (event, events)
        if ((*event)->kind == EVENT_INIT && decides(*event, question) &&
            (!setting.setters.count || walk_after(*event, judge_override, question).open))
            setting.init = *event;
    return setting;
}

struct setting setting_at(const struct event *use, enum attribute attribute)
{
    struct question question = question_of(use, attribute);
    struct trace trace = walk_before(use, judge_setting, &question);
    struct setting setting = setting_from(trace.found, &question);
    event_list events;
    setting.unknown |= trace.open && !question.owned;
    if (setting.unknown && static_events(use->flow->flows, use->spot.object, &events))
        return setting_in_unit(events, &question);
    return setting;
}

bool setting_is(struct setting setting, int64_t value)
{
    int64_t number;
    if (setting.unknown || (setting.init ? value != 0 : !setting.setters.count))
        return false;
    list_each (setter, setting.setters)
        if (!event_argument(*setter, 1, &number) || number != value)
            return false;
    return true;
}

static enum verdict judge_reach(const struct event *event, const void *context)
{
    const struct question *question = context;
    if (event->kind == EVENT_APPLY && spots_overlap(event->spot, question->use->spot))
        return WALK_NOTE;
    if (decides(event, question))
        return spots_same(event->spot, question->use->spot) ? WALK_STOP : WALK_ON;
    return may_change(event, question->use, question->owned) ? WALK_NOTE : WALK_ON;
}

struct reach setter_reach(const struct event *setter)
{
    struct question question = question_of(setter, ATTRIBUTE_NONE);
    struct trace trace = walk_after(setter, judge_reach, &question);
    struct reach reach = {.unknown = trace.open && !question.owned};
    event_list events = trace.found, in_unit;
    list_each (event, events)
        reach.unknown |= may_change(*event, setter, question.owned);
    if (reach.unknown && static_events(setter->flow->flows, setter->spot.object, &in_unit)) {
        reach.unknown = false;
        events = in_unit;
    }
    list_each (event, events)
        if ((*event)->kind == EVENT_APPLY && (*event)->live &&
            spots_overlap((*event)->spot, setter->spot))
            list_push(setter->flow->flows->arena, reach.applies, *event);
    return reach;
}

bool event_argument(const struct event *event, int position, int64_t *number)
{
    return position < event->value->operand_count &&
           success_number(event->flow->success, event->value->operands[position], number);
}

bool write_clears(const struct event *write)
{
    const struct value *value = write->value;
    int64_t number;
    if (write->kind != EVENT_WRITE)
        return false;
    if (value->op == OP_CALL && !library_is(value->function, "memset") &&
        !library_is(value->function, "__memset_chk"))
        return false;
    return value->op == OP_CLEAR || (event_argument(write, 1, &number) && number == 0);
}

/* A read, by the call, of that many bytes at its last argument. */
static struct event last_argument(const struct event *event, int64_t size)
{
    struct event read = *event;
    read.pointer = event->value->operands[event->value->operand_count - 1];
    read.spot = spot_at(event->flow->nest, read.pointer, event->block, size);
    return read;
}

static enum verdict judge_write(const struct event *event, const void *context)
{
    const struct question *question = context;
    return !is_attribute_call(event) && may_change(event, question->use, question->owned)
               ? WALK_STOP
               : WALK_ON;
}

/* The write that comes last before `from` on every path, or null. */
static struct event *only_write(const struct event *from, const struct question *question)
{
    struct trace trace = walk_before(from, judge_write, question);
    return !trace.open && trace.found.count == 1 ? events_find(trace.found, EVENT_WRITE) : NULL;
}

bool event_priority(const struct event *event, int64_t *priority)
{
    struct event read = last_argument(event, sizeof(int));
    struct question question = question_of(&read, ATTRIBUTE_NONE);
    struct event *write = only_write(event, &question);
    *priority = 0;
    return write && (write_clears(write) ||
                     (write->value->op == OP_STORE && spots_same(write->spot, read.spot) &&
                      event_argument(write, 1, priority)));
}

bool sets_default(const struct event *setter)
{
    int64_t number;
    if (setter->attribute == ATTRIBUTE_PRIORITY)
        return event_priority(setter, &number) && number == 0;
    return setter->attribute <= ATTRIBUTE_SCOPE && event_argument(setter, 1, &number) &&
           number == 0;
}

static bool is_tested(const struct value *result, bool for_one_error, int depth)
{
    int64_t number;
    list_each (slot, result->users) {
        const struct value *user = *slot;
        if (user->op == OP_ASSIGN || user->op == OP_CONVERT) {
            if (depth < MAX_RESULT_DEPTH && is_tested(user, for_one_error, depth + 1))
                return true;
        } else if (!for_one_error ||
                   (op_is_comparison(user->op) && value_is_constant(user->operands[1], &number) &&
                    number > 0)) {
            return true;
        }
    }
    return false;
}

bool result_is_used(const struct event *event)
{
    return is_tested(event->value, false, 0);
}

bool refusal_is_handled(const struct event *setter)
{
    setter->flow->flows->steps += setter->flow->events.count;
    list_each (slot, setter->flow->events) {
        const struct event *event = *slot;
        if (!event->live && event->kind == setter->kind && event->attribute == setter->attribute &&
            block_dominates(setter->block, event->block) && spots_same(event->spot, setter->spot))
            return true;
    }
    return is_tested(setter->value, true, 0);
}

/* The bit that a CPU_SET adds, or null if the write is something else. */
static struct value *added_bit(const struct event *write)
{
    if (write->kind != EVENT_WRITE || write->value->op != OP_STORE)
        return NULL;
    struct value *word = value_unconverted(write->value->operands[1]);
    if (word->op != OP_OR)
        return NULL;
    bool load_first = value_unconverted(word->operands[0])->op == OP_LOAD;
    struct value *bit = value_unconverted(word->operands[load_first]);
    int64_t number;
    if (value_is_constant(bit, &number))
        return __builtin_popcountll(number) == 1 ? bit : NULL;
    return bit->op == OP_SHL && value_is_constant(bit->operands[0], &number) && number == 1 ? bit
                                                                                            : NULL;
}

struct cpu_set event_cpu_set(const struct event *event)
{
    struct event read = last_argument(event, CPU_SET_BYTES);
    struct question question = question_of(&read, ATTRIBUTE_NONE);
    struct trace trace = walk_before(event, judge_write, &question);
    struct cpu_set set = {CPUS_NONE, NULL}, other = {CPUS_OTHER, NULL};
    if (trace.open || !trace.found.count)
        return other;
    list_each (slot, trace.found) {
        struct event *write = *slot;
        if (write_clears(write) && spots_same(write->spot, read.spot) &&
            write->value->op != OP_STORE)
            continue;
        if (set.added || !added_bit(write))
            return other;
        set = (struct cpu_set){CPUS_ONE, write};
    }
    if (!set.added)
        return set;
    struct event *before = only_write(set.added, &question);
    return before && write_clears(before) && spots_same(before->spot, read.spot) ? set : other;
}

static bool cpu_number(struct cpu_set set, int64_t *cpu)
{
    int64_t bit, offset;
    if (!value_is_constant(added_bit(set.added), &bit) || !set.added->spot.offset ||
        !poly_is_constant(set.added->spot.offset, &offset))
        return false;
    /* The offset counts from the object's start, which is the set's only if it stands alone. */
    *cpu = set.added->spot.object->kind == OBJECT_VARIABLE &&
                   set.added->spot.object->variable->type->size == CPU_SET_BYTES
               ? 8 * offset + __builtin_ctzll(bit)
               : -1;
    return true;
}

bool cpu_is_fixed(struct cpu_set set, struct loop *loop)
{
    int64_t cpu;
    if (cpu_number(set, &cpu))
        return true;
    struct value *bit = added_bit(set.added);
    if (!loop || !loop_contains(loop, set.added->block))
        return loop != NULL;
    struct nest *nest = nest_of(set.added->flow->flows->check->unit, loop);
    return bit->op == OP_SHL && !nest_varies_in(nest, nest_poly(nest, bit->operands[1]), loop);
}

const char *cpu_name(struct cpu_set set)
{
    int64_t cpu;
    return cpu_number(set, &cpu) && cpu >= 0
               ? arena_format(set.added->flow->flows->arena, "CPU %d", (int)cpu)
               : "one CPU";
}
