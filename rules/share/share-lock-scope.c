/* A lock that all the threads need is held over a sleep, or over a long computation that touches
   nothing it could be guarding. Whatever cannot be shown to be harmless counts as guarded. */
#include "analysis/cost/work.h"
#include "analysis/library/library.h"
#include "analysis/library/thread_calls.h"
#include "analysis/profile/weigh.h"
#include "analysis/symbolic/effects.h"
#include "analysis/symbolic/origin.h"
#include "rules/share/site.h"
#include "rules/share/slots.h"

enum { LONG_WORK = 4000, ASSUMED_THREADS = 8, SLEEP_WORK = 1000000 };
#define LEAST_SHARE 0.25 /* of the work of the function's threaded part */

/* What a stretch of the section does with memory that is not the thread's own. */
struct verdict {
    bool guarded;        /* it may need the lock */
    bool uses_shared;    /* it touches data that nothing visibly guards */
    struct value *total; /* a running total in shared memory, which a local could stand in for */
};

static bool is_written_under_lock(struct threads *threads, const struct variable *variable)
{
    list_each (function, threads->check->functions)
        for_each_value (store, (*function)->blocks)
            if (store->op == OP_STORE && pointer_variable(store->operands[0]) == variable &&
                runs_under_lock(threads_suppose(threads, *function), store))
                return true;
    return false;
}

static bool may_change(struct site *site, struct datum address, int64_t size)
{
    struct thread_start *start = site->frame->start;
    if (!address.origin)
        return (address.loose & LOOSE_JUMPS) && (address.loose & LOOSE_DIFFERS);
    list_each (team, start->threads->teams)
        if (starts_overlap(start, *team) && datum_is_written(*team, address, size))
            return true;
    return datum_is_written(start, address, size) ||
           (address.origin->kind == ORIGIN_VARIABLE && address.loose &&
            is_written_under_lock(start->threads, address.origin->value->variable));
}

/* A part of an array that the thread's index picks, or that begins where the thread was told. */
static bool is_own_part(struct datum address)
{
    return address.origin && !(address.loose & LOOSE_JUMPS) &&
           (address.stride || address.loose & LOOSE_DIFFERS);
}

static bool is_total(struct site *site, struct value *store)
{
    return store->op == OP_STORE && datum_is_fixed(datum_of(site->frame, store->operands[0])) &&
           store_updates_in_place(store) && value_unconverted(store->operands[1])->users.count == 1;
}

static bool feeds_total(struct site *site, const struct value *load)
{
    const struct value *sum = load->users.count == 1 ? load->users.items[0] : NULL;
    return sum && sum->users.count == 1 && is_total(site, sum->users.items[0]) &&
           values_match(sum->users.items[0]->operands[0], load->operands[0]);
}

static void judge_call(struct site *site, struct value *call, struct verdict *verdict)
{
    struct function *callee = call->function;
    const struct library_function *library = callee ? library_find(callee) : NULL;
    if (callee && (callee->is_const || (library && library->kind == LIBRARY_MATH)))
        return;
    const struct effects *effects = callee ? effects_of(site->check->unit, callee) : NULL;
    if (!effects || effects->unknown) {
        verdict->guarded = true;
        return;
    }
    list_each (global, effects->globals)
        verdict->guarded |= !global->variable->read_only;
    for (int i = 0; i < call->operand_count && i < 64; i++) {
        struct datum address = datum_of(site->frame, call->operands[i]);
        if (address.own || !((effects->reads | effects->writes) >> i & 1))
            continue;
        address.loose |= LOOSE_STEPS;
        verdict->guarded |= (effects->writes >> i & 1) || may_change(site, address, 1);
        verdict->uses_shared = true;
    }
}

static void judge(struct site *site, struct value *value, struct verdict *verdict)
{
    if (value->op == OP_CALL) {
        judge_call(site, value, verdict);
    } else if (value->op == OP_LOAD || value->op == OP_STORE) {
        struct datum address = datum_of(site->frame, value->operands[0]);
        if (address.own || (value->op == OP_LOAD && feeds_total(site, value)))
            return;
        verdict->uses_shared = true;
        if (is_total(site, value))
            verdict->total = value;
        else if (!is_own_part(address))
            verdict->guarded |= value->op == OP_STORE || value->is_volatile ||
                                may_change(site, address, value->type->size);
    } else {
        verdict->guarded |= value->op >= OP_COPY && value->op <= OP_CONSTRUCT;
    }
}

/* Whether the section does something outside the stretch that the lock may be there for. */
static bool has_other_purpose(struct site *site, const struct section *section,
                              const struct loop *loop, const struct value *call)
{
    list_each (slot, section->values) {
        struct value *value = *slot;
        if (value == call || (loop && loop_defines(loop, value)))
            continue;
        if (value->op == OP_CALL && call_role(value) == ROLE_NONE &&
            !(value->function && value->function->is_const))
            return true;
        if (value->op == OP_STORE && !datum_of(site->frame, value->operands[0]).own)
            return true;
    }
    return false;
}

static double work_of_frame(struct unit *unit, const struct frame *frame)
{
    double work = 0;
    list_each (loop, frame->function->loops)
        if (frame_runs(frame, (*loop)->header) &&
            (!(*loop)->parent->parent || !frame_runs(frame, (*loop)->parent->header)))
            work += loop_total_work(unit, *loop);
    return work;
}

static void describe(struct site *site, struct place place, const char *what, double work)
{
    struct arena *arena = site->check->arena;
    site_detail(site, "over", what);
    list_push(arena, site->evidence, (struct note){place, arena_format(arena, "%s is here", what)});
    site->pace.repeats = 1;
    site->pace.period = work;
    site->pace.opaque = NULL;
}

/* The stretch is the loop that begins at the value, or else the value, which is a call. */
static bool is_needlessly_held(struct site *site, const struct section *section,
                               struct value *value)
{
    struct unit *unit = site->check->unit;
    struct loop *loop = value->block->loop;
    struct verdict verdict = {0};
    double work;
    if (loop->parent && value == loop->header->values.items[0] &&
        !loop_defines(loop, section->take) && loop_contains(loop->parent, section->take->block)) {
        work = loop_trips(unit, loop, NULL) * loop_iteration_work(unit, loop);
        if (work < LONG_WORK || !loop->source || loop->source->implicit)
            return false;
        for_each_value (inner, loop->blocks) {
            verdict.guarded |= !section_holds(section, inner);
            judge(site, inner, &verdict);
        }
    } else if (value->op == OP_CALL && value->function && !value->function->system &&
               loop_defines(loop, section->take) && body_prepare(unit, value->function)) {
        loop = NULL;
        work = loop_iteration_work(unit, value->function->root);
        judge(site, value, &verdict);
    } else {
        return false;
    }
    double all = work * block_frequency(unit, section->take->block);
    if (work < LONG_WORK || verdict.guarded ||
        all < LEAST_SHARE * work_of_frame(unit, site->frame) ||
        (verdict.uses_shared && !verdict.total && !has_other_purpose(site, section, loop, value)))
        return false;
    if (loop && !loop->inlined)
        describe(site, loop->source->place, "a long loop", all);
    else
        describe(site, value_outer_place(value),
                 arena_format(unit->arena, "the call of '%s'",
                              (loop ? loop->source->function : value->function)->title),
                 all);
    site_detail(site, "total",
                verdict.total ? spell_shared(unit, verdict.total->operands[0]) : NULL);
    return true;
}

static bool sleeps(struct site *site, const struct section *section, struct value *value)
{
    struct threads *threads = site->frame->start->threads;
    const struct loop *around = section->take->block->loop;
    if (call_role(value) != ROLE_SLEEP || !loop_contains(around, value->block) ||
        block_chance(threads->check, value->block, around) <
            CHANCE_ALWAYS * block_chance(threads->check, section->take->block, around))
        return false;
    describe(site, value->place, "a sleep", SLEEP_WORK);
    site_detail(site, "sleeps", "1");
    return true;
}

static bool match(struct site *site)
{
    const struct section *section = section_opened_by(site->frame->start->threads, site->value);
    if (!section || section->for_reading || section->unreleased || section->waits ||
        !site_takes_lock(site, section))
        return false;
    site->pace = pace_of(site->frame, site->value->block);
    if (site->pace.chance < CHANCE_SOMETIMES)
        return false;
    site->pace.chance = 1;
    int last_line = site->place.line;
    list_each (value, section->values) {
        struct place place = value_outer_place(*value);
        last_line = place.file == site->place.file && !site->value->inlined == !(*value)->inlined &&
                            place.line > last_line
                        ? place.line
                        : last_line;
    }
    list_each (value, section->values) {
        if (sleeps(site, section, *value) || is_needlessly_held(site, section, *value)) {
            detail_add(site->check->arena, &site->details, "last_line", "%d", last_line);
            detail_add(site->check->arena, &site->details, "threads", "%d",
                       site->frame->start->many ? site->frame->start->count : 2);
            return true;
        }
    }
    return false;
}

static bool takes_same_lock(const struct site *site, struct frame *frame)
{
    for_each_value (value, frame->function->blocks) {
        const struct section *section = section_opened_by(frame->start->threads, value);
        struct site other = {.check = site->check, .frame = frame, .value = value};
        if (section && frame_runs(frame, value->block) &&
            !section->unlocker ==
                !section_opened_by(frame->start->threads, site->value)->unlocker &&
            site_takes_lock(&other, section) && sites_collide(site, &other))
            return true;
    }
    return false;
}

/* It is enough that another thread takes the lock at all. */
static bool contended(struct site *site, const site_list *all)
{
    (void)all;
    struct thread_start *start = site->frame->start;
    if (start->many)
        return true;
    list_each (team, start->threads->teams)
        list_each (frame, (*team)->frames)
            if (starts_overlap(start, *team) && takes_same_lock(site, *frame))
                return true;
    return false;
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *lock = detail_get(&finding->details, "lock"),
               *over = detail_get(&finding->details, "over");
    const char *total = detail_get(&finding->details, "total");
    if (!lock || !over)
        return false;
    finding->message =
        arena_format(arena, "%s is held over %s, so the threads run one after another", lock, over);
    if (detail_get(&finding->details, "sleeps"))
        finding_note(
            arena, finding, finding->place,
            "release the lock before sleeping, or wait on a condition variable, which releases it");
    else if (total)
        finding_note(arena, finding, finding->place,
                     "only '%s' is shared and changes: accumulate in a local variable, and take "
                     "the lock just to merge it",
                     total);
    else
        finding_note(arena, finding, finding->place,
                     "it touches nothing that another thread is seen to write: do it without the "
                     "lock, and take that just for the shared update");
    double threads = detail_number(&finding->details, "threads");
    finding->speedup = threads > 1 ? threads : ASSUMED_THREADS;
    finding->scales = true;
    return true;
}

static const struct share_rule lock_scope = {"share-lock-scope", 0, match, contended, word};

SHARE_RULE(rule_share_lock_scope, lock_scope, "share-lock-scope",
           "a lock is held over long work, or a sleep, that does not need it",
           .weigh = weigh_nothing);
