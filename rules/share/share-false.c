/* Threads write different bytes of one cache line in their hot loops. Either the threads of one
   start each have a slot of an array, or threads of different starts write neighbouring fields or
   variables. What a thread only reads counts too, if it must read it each time.
   A store that the optimizer took out of its loop is left alone. */
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/profile/weigh.h"
#include "analysis/source/source.h"
#include "rules/share/false_sharing_run.h"
#include "rules/share/site.h"
#include "rules/share/slots.h"

#include <stdlib.h>
#include <string.h>

enum { LOST = 60, MAX_LINES_APART = 6, MAX_LINE_BYTES = 4096 };

static const struct share_rule false_sharing;

/* The state that a re-entrant generator updates through its argument, in bytes; or 0. */
static int64_t generator_state(const struct value *value)
{
    const struct library_function *known =
        value->op == OP_CALL ? library_find(value->function) : NULL;
    return known && *known->arguments == 'm' && value->operand_count ? known->bytes : 0;
}

/* The bytes that a store, an atomic operation or a generator writes at its first operand; or 0. */
static int64_t size_written(const struct value *value)
{
    if (value->op == OP_STORE)
        return value->type->size;
    enum call_role role = call_role(value);
    return (role == ROLE_ATOMIC_UPDATE || role == ROLE_ATOMIC_STORE) && value->operand_count > 1
               ? value->operands[1]->type->size
               : generator_state(value);
}

static bool is_called_from(const struct loop *loop, const struct inlining *step)
{
    for (; step && loop->source; step = step->inner)
        list_each (copy, loop->source->copies)
            list_each (call, (*copy)->calls)
                if (call->name && strcmp(call->name, step->callee->name) == 0)
                    return true;
    return false;
}

static bool stays_in_loop(const struct site *site)
{
    const struct value *store = site->value;
    const struct unit *unit = site->check->unit;
    if (store->op == OP_CALL || store->is_volatile || store->is_atomic)
        return true;
    if (unit->pending)
        return false;
    bool in_callee = !site_loop(site) || is_called_from(site->pace.loop, store->inlined);
    list_each (remnant, unit->remnants)
        if (remnant->is_store && (remnant->in_loop || in_callee) &&
            remnant->place.line == store->place.line && remnant->place.file &&
            strcmp(remnant->place.file, store->place.file) == 0)
            return true;
    return false;
}

static bool is_fixed_in(const struct loop *loop, struct value *value, int depth)
{
    if (!loop_defines(loop, value) || call_role(value) == ROLE_THREAD_NUMBER)
        return true;
    if ((!op_is_pure(value->op) && value->op != OP_LOAD) || depth > 12)
        return false;
    for (int i = 0; i < value->operand_count; i++)
        if (!is_fixed_in(loop, value->operands[i], depth + 1))
            return false;
    return true;
}

/* Only a start routine's argument, or a thread's number, is likely to select a slot. */
static void *find_slot_takers(struct unit_check *check)
{
    struct map *takers = arena_new(check->arena, struct map);
    list_each (function, check->functions) {
        bool returns_pointer = (*function)->result->kind == TYPE_POINTER;
        if (!returns_pointer && !check->unit->openmp)
            continue;
        for_each_value (value, (*function)->blocks)
            if (call_role(value) == ROLE_THREAD_NUMBER ||
                (value->op == OP_PARAMETER && !value->number && returns_pointer &&
                 value->type->target && value->type->target->kind == TYPE_VOID))
                *map_at(check->arena, takers, (uintptr_t)*function) = *function;
    }
    return takers;
}

static bool may_be_given_slot(const struct site *site)
{
    return site->frame->start->kind != START_ELSEWHERE ||
           map_get(check_shared(site->check, find_slot_takers), (uintptr_t)site->frame->function);
}

/* The bytes that a load which the optimizer must leave in its loop reads; or 0. */
static int64_t size_polled(const struct value *value)
{
    return (value->op == OP_LOAD && (value->is_volatile || value->is_atomic)) ||
                   call_role(value) == ROLE_ATOMIC_LOAD
               ? value->type->size
               : 0;
}

static bool shares_line(const struct site *site, int64_t first, int64_t end)
{
    struct unit *unit = site->check->unit;
    struct slots slots = {(int)first,
                          (int)site->target.stride,
                          (int)(end - first),
                          site->target.origin->align,
                          site->frame->start->count,
                          NULL};
    return first >= 0 && slots_share_line(unit->arena, &slots, unit->cache_line, &(detail_list){0});
}

/* If the written bytes are apart from the neighbours', widens them at one end to a read that is
   not. Reads at both ends would be harmless. */
static void add_read(struct site *site, const struct loop *loop, int64_t *first, int64_t *end)
{
    for_each_value (load, loop->blocks) {
        if (!size_polled(load) || shares_line(site, *first, *end))
            continue;
        struct datum read = datum_of(site->frame, load->operands[0]);
        int64_t low = read.offset < *first ? read.offset : *first,
                high = read.offset < *end ? *end : read.offset + size_polled(load);
        if (read.origin != site->target.origin || read.stride != site->target.stride ||
            read.loose || !shares_line(site, low, high) ||
            block_chance(site->check, load->block, loop) < CHANCE_OFTEN)
            continue;
        site_detail(site, "read", spell_shared(site->check->unit, load->operands[0]));
        *first = low;
        *end = high;
    }
}

/* The bytes of its slot that the loop writes, from the first to the last. The earliest store speaks
   for the loop. */
static void describe_span(struct site *site)
{
    struct arena *arena = site->check->arena;
    struct datum target = site->target;
    int64_t first = target.offset, end = first + size_written(site->value);
    bool repeats = false;
    const struct loop *loop = site_loop(site);
    if (loop && !target.loose && (target.stride || target.origin->kind == ORIGIN_ARGUMENT)) {
        for_each_value (store, loop->blocks) {
            if (!size_written(store) || block_chance(site->frame->start->threads->check,
                                                     store->block, loop) < CHANCE_SOMETIMES)
                continue;
            struct datum other = datum_of(site->frame, store->operands[0]);
            if (other.origin != target.origin || other.stride != target.stride || other.loose)
                continue;
            first = other.offset < first ? other.offset : first;
            end =
                other.offset + size_written(store) > end ? other.offset + size_written(store) : end;
            repeats |= store->place.line < site->place.line;
        }
    }
    if (loop && !target.loose && target.stride > 0)
        add_read(site, loop, &first, &end);
    target.offset = first;
    if (target.stride)
        site_detail(site, "slots", slots_describe(site->frame->start, target));
    else
        detail_add(arena, &site->details, "offset", "%lld", (long long)first);
    detail_add(arena, &site->details, "size", "%lld", (long long)(end - first));
    site_detail(site, "repeats_earlier", repeats ? "1" : NULL);
    site_detail(site, "blocks", target.origin->kind == ORIGIN_BLOCKS ? "1" : NULL);
}

static void describe_cure(struct site *site, bool fixed)
{
    struct arena *arena = site->check->arena;
    struct value *store = site->value;
    bool plain = store->op == OP_STORE && !store->is_volatile && !store->is_atomic;
    site_detail(site, "lvalue", spell_shared(site->check->unit, store->operands[0]));
    site_detail(site, "cure",
                (plain || generator_state(store)) && fixed ? "local"
                : datum_moves(site->target) && !fixed      ? "regroup"
                                                           : "align");
    detail_add(arena, &site->details, "line_bytes", "%d", site->check->unit->cache_line);
}

static bool match(struct site *site)
{
    struct value *store = site->value;
    if (!size_written(store) || !store->place.file ||
        (site->frame->start->kind == START_ELSEWHERE && !store->block->loop->parent) ||
        !may_be_given_slot(site))
        return false;
    struct datum target = site->target = datum_of(site->frame, store->operands[0]);
    if (!target.origin || target.own || (target.loose & LOOSE_DIFFERS) ||
        (!target.stride && target.loose))
        return false;
    if (site->frame->start->kind == START_ELSEWHERE && !target.stride &&
        target.origin->kind != ORIGIN_ARGUMENT)
        return false;
    if (!site_is_hot(site, &false_sharing, CHANCE_SOMETIMES) || !stays_in_loop(site))
        return false;
    const struct loop *loop = site_loop(site);
    bool fixed = !datum_moves(target) || (loop && is_fixed_in(loop, store->operands[0], 0));
    /* Each result of a call that may be long is stored once. */
    if (!fixed && site->pace.opaque && store->op == OP_STORE && !store_updates_in_place(store))
        return false;
    describe_span(site);
    describe_cure(site, fixed);
    return true;
}

/* Whether the line gives a value other than zero. */
static bool initialises(struct span line)
{
    const struct token *at = span_find(line, "= {");
    for (; at && at < line.end && !token_is(at, ";"); at++)
        if (at->kind == TOKEN_NUMBER && (int)strcspn(at->text, "123456789") < at->length)
            return true;
    return false;
}

/* GCC emits a unit's variables in the order of their definitions, or in the reverse. Those with a
   value other than zero go to another section. */
static bool defined_side_by_side(struct unit *unit, const struct variable *a,
                                 const struct variable *b)
{
    if (a->place.line > b->place.line)
        return defined_side_by_side(unit, b, a);
    int line = unit->cache_line;
    if (!a->defined || !b->defined || a->storage == STORAGE_LOCAL || b->storage == STORAGE_LOCAL ||
        unit->language == LANGUAGE_FORTRAN || a->align >= line || b->align >= line ||
        a->type->size + b->type->size > line / 2 || a->place.file != b->place.file ||
        b->place.line - a->place.line > MAX_LINES_APART)
        return false;
    struct span first = source_span(unit, a->place.file, a->place.line, a->place.line);
    struct span second = source_span(unit, a->place.file, b->place.line, b->place.line);
    return first.end >= second.begin && !span_find((struct span){first.begin, second.end}, "[") &&
           initialises(first) == initialises(second);
}

/* Where `b` lies if `a` is at 0, if the two are likely to share a line; else 0. */
static int64_t distance_to(const struct site *a, const struct site *b)
{
    struct unit *unit = a->check->unit;
    const struct origin *first = a->target.origin, *second = b->target.origin;
    if (first != second)
        return first->kind == ORIGIN_VARIABLE && second->kind == ORIGIN_VARIABLE &&
                       defined_side_by_side(unit, first->value->variable, second->value->variable)
                   ? first->size - a->target.offset + b->target.offset
                   : 0;
    const struct site *low = a->target.offset < b->target.offset ? a : b;
    int64_t distance = b->target.offset - a->target.offset;
    struct slots pair = {(int)low->target.offset,
                         (int)llabs(distance),
                         (int)(size_written(low->value) + size_polled(low->value)),
                         first->align,
                         2,
                         NULL};
    detail_list unused = {0};
    return distance && pair.offset >= 0 &&
                   slots_share_line(unit->arena, &pair, unit->cache_line, &unused)
               ? distance
               : 0;
}

/* If the other thread writes these very bytes too, moving them apart gains nothing. */
static bool written_by(const struct site *other, const struct site *site)
{
    return datum_is_written(other->frame->start, site->target, size_written(site->value));
}

/* Whether the other site, of another thread, is in the line but not in the bytes. If so, says so.
 */
static bool is_neighbour(struct site *site, const struct site *other)
{
    struct arena *arena = site->check->arena;
    int64_t distance = distance_to(site, other), read = size_polled(other->value);
    if (!distance || site->frame->start->many || written_by(other, site) ||
        datum_is_written(site->frame->start, other->target, read + size_written(other->value)))
        return false;
    const char *mine = detail_get(&site->details, "lvalue"),
               *theirs = spell_shared(site->check->unit, other->value->operands[0]);
    bool one_object = site->target.origin == other->target.origin;
    site_detail(site, "neighbour", theirs);
    site_detail(site, "read", read ? theirs : NULL);
    site_detail(site, "object",
                one_object ? origin_name(site->check->unit, site->target.origin) : mine);
    site_detail(site, "variables", one_object ? NULL : "1");
    detail_add(arena, &site->details, "distance", "%lld", llabs(distance));
    detail_add(arena, &site->details, "slot", "%d %d %s", distance < 0 ? (int)-distance : 0,
               (int)size_written(site->value), mine);
    detail_add(arena, &site->details, "slot", "%d %d %s", distance > 0 ? (int)distance : 0,
               (int)(read + size_written(other->value)), theirs);
    list_push(arena, site->evidence,
              (struct note){other->place, arena_format(arena, "another thread %s '%s' here",
                                                       read ? "reads" : "writes", theirs)});
    return true;
}

/* A thread that reads the written bytes too shares the line truly. */
static bool has_reader_in(struct site *site, struct frame *frame)
{
    struct site reader = {0};
    for_each_value (load, frame->function->blocks) {
        if (!size_polled(load) || !frame_runs(frame, load->block))
            continue;
        struct site other = {.check = site->check,
                             .frame = frame,
                             .value = load,
                             .place = load->place,
                             .target = datum_of(frame, load->operands[0])};
        if (!datum_is_fixed(other.target) || other.target.loose)
            continue;
        if (other.target.origin == site->target.origin &&
            other.target.offset == site->target.offset)
            return false;
        if (!reader.value && distance_to(site, &other) &&
            site_is_hot(&other, &false_sharing, CHANCE_OFTEN))
            reader = other;
    }
    return reader.value && is_neighbour(site, &reader);
}

static bool contended(struct site *site, const site_list *all)
{
    const struct thread_start *start = site->frame->start;
    if (site->target.stride)
        return start->many;
    list_each (other, *all)
        if (!(*other)->target.stride && starts_overlap(start, (*other)->frame->start) &&
            is_neighbour(site, *other))
            return true;
    list_each (team, start->threads->teams)
        if (!start->many && starts_overlap(start, *team))
            list_each (frame, (*team)->frames)
                if (has_reader_in(site, *frame))
                    return true;
    return false;
}

static bool word_slots(struct arena *arena, struct finding *finding, const char *lvalue, int line)
{
    struct slots slots;
    if (!slots_read(detail_get(&finding->details, "slots"), &slots))
        return false;
    double offset = slots.offset + detail_number(&finding->details, "offset"),
           size = detail_number(&finding->details, "size");
    if (offset < 0 || offset > INT32_MAX || size < 0 || size > INT32_MAX)
        return false;
    slots.offset = (int)offset;
    slots.size = (int)size;
    if (!slots_share_line(arena, &slots, line, &finding->details))
        return false;
    detail_add(arena, &finding->details, "object", "%s", slots.name);
    const char *read = detail_get(&finding->details, "read");
    finding->message = arena_format(
        arena, "false sharing: each thread writes its own '%s', but %s the same cache line", lvalue,
        read ? arena_format(arena, "its neighbour reads '%s' from", read)
             : "neighbouring threads write");
    finding_note(arena, finding, finding->place,
                 "the threads' parts of '%s' are %d bytes apart, and each %s %d bytes%s a "
                 "%d-byte line%s",
                 slots.name, slots.stride, read ? "spans" : "writes", slots.size,
                 read ? ", with" : " of", line,
                 slots.stride < line ? ""
                                     : arena_format(arena, "; '%s' is aligned to only %d bytes",
                                                    slots.name, slots.align));
    if (detail_get(&finding->details, "blocks"))
        text_list_add(arena, &finding->premises,
                      "blocks allocated in a row lie side by side, as in glibc");
    return true;
}

static void word_neighbours(struct arena *arena, struct finding *finding, const char *lvalue,
                            int line)
{
    const char *neighbour = detail_get(&finding->details, "neighbour");
    finding->message = arena_format(
        arena, "false sharing: '%s' is in the same cache line as what another thread %s", lvalue,
        detail_get(&finding->details, "read") ? "keeps reading" : "writes");
    finding_note(arena, finding, finding->place, "the two are %d bytes apart, in a line of %d",
                 (int)detail_number(&finding->details, "distance"), line);
    if (detail_get(&finding->details, "variables"))
        text_list_add(arena, &finding->premises,
                      arena_format(arena,
                                   "'%s' and '%s' are linked side by side, as they are defined",
                                   lvalue, neighbour));
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *lvalue = detail_get(&finding->details, "lvalue"),
               *cure = detail_get(&finding->details, "cure");
    double line = detail_number(&finding->details, "line_bytes");
    if (!lvalue || !cure || line < 1 || line > MAX_LINE_BYTES)
        return false;
    if (detail_get(&finding->details, "neighbour"))
        word_neighbours(arena, finding, lvalue, (int)line);
    else if (!word_slots(arena, finding, lvalue, (int)line))
        return false;

    if (strcmp(cure, "local") == 0)
        finding_note(arena, finding, finding->place,
                     "keep '%s' in a local variable and store it once after the loop, or align "
                     "each thread's part to %.0f bytes",
                     lvalue, line);
    else if (strcmp(cure, "align") == 0)
        finding_note(arena, finding, finding->place,
                     "align each thread's part to %.0f bytes, so that it has a line to itself",
                     line);
    else
        finding_note(arena, finding, finding->place,
                     "give each thread a contiguous part of at least %.0f bytes, or a local copy "
                     "to merge afterwards",
                     line);
    finding->worthwhile = !detail_get(&finding->details, "repeats_earlier");
    finding->speedup = contention_speedup(finding, LOST);
    return true;
}

/* A run decodes only stores, so it cannot see a reader. The time in which the threads ran together
   must do instead. */
static void weigh(struct claim *claim)
{
    if (!detail_get(&claim->finding->details, "read"))
        return;
    list_each (hit, claim->hits) {
        struct run_sample *sample = hit->sample;
        double alone = sample->seconds > 0 ? sample->serial_s / sample->seconds : 1;
        if (sample->state == STATE_RUNNING && alone < 1)
            claim_faster(claim, sample, 1 / (alone + (1 - alone) / claim->finding->speedup));
    }
    claim_settle(claim);
}

static const struct share_rule false_sharing = {"share-false", 400, match, contended, word};

SHARE_RULE(rule_share_false, false_sharing, "share-false",
           "threads write different bytes of one cache line in their hot loops", .weigh = weigh,
           .check_run = false_sharing_check_run);
