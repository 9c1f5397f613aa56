/* Every thread takes one lock in every iteration of a light loop. A lock that hands out work, or
   goes with a condition variable, is doing its job and is left alone. */
#include "analysis/library/thread_calls.h"
#include "analysis/profile/weigh.h"
#include "rules/share/site.h"
#include "rules/share/slots.h"

#include <math.h>
#include <string.h>

enum { LOST = 300, MAX_USE_DEPTH = 8 };

static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING && frame_is_locking(hit->frame))
            claim_faster(claim, hit->sample, HUGE_VAL);
    claim_settle(claim);
}

static const struct share_rule lock_in_loop;

static bool is_used_outside(const struct section *section, const struct value *value, int depth)
{
    list_each (slot, value->users) {
        const struct value *user = *slot;
        if (call_role(user) == ROLE_UNLOCK)
            continue;
        if (!section_holds(section, user) || user->op == OP_RETURN)
            return true;
        if (user->op == OP_BRANCH && !value_is_from_library(user))
            list_each (exit, section->take->block->loop->exits)
                if (exit->from == user->block && !exit->aborts)
                    return true;
        if ((op_is_pure(user->op) || user->op == OP_PHI || user->op == OP_LOAD) &&
            depth < MAX_USE_DEPTH && is_used_outside(section, user, depth + 1))
            return true;
    }
    return false;
}

/* Whether the thread takes something away with it that others must not get, or is polling. */
static bool hands_out(struct site *site, const struct section *section)
{
    const struct loop *loop = site_loop(site) ? site_loop(site) : site->frame->function->root;
    for_each_value (value, loop->blocks)
        if (value->op == OP_CALL && library_has(value->function, TRAIT_WAKES))
            return true;
    bool writes = false, takes = false;
    list_each (slot, section->values) {
        struct value *value = *slot;
        bool is_call = value->op == OP_CALL && call_role(value) == ROLE_NONE;
        writes |=
            is_call || (value->op == OP_STORE && !datum_of(site->frame, value->operands[0]).own);
        takes |=
            (is_call || (value->op == OP_LOAD && !datum_of(site->frame, value->operands[0]).own)) &&
            is_used_outside(section, value, 0);
    }
    return takes && (writes || (site->pace.loop && !site->pace.counted));
}

/* The one shared place that the section updates, if it does nothing else; or null. */
static struct value *sole_update(struct site *site, const struct section *section)
{
    struct value *found = NULL;
    list_each (slot, section->values) {
        struct value *value = *slot;
        if (value->op == OP_CALL && !(value->function && value->function->is_const))
            return NULL;
        if (value->op != OP_STORE || datum_of(site->frame, value->operands[0]).own)
            continue;
        if (found || !datum_is_fixed(datum_of(site->frame, value->operands[0])))
            return NULL;
        found = value;
    }
    return found;
}

static bool match(struct site *site)
{
    const struct section *section = section_opened_by(site->frame->start->threads, site->value);
    if (!section || section->for_reading || section->unreleased || section->waits ||
        !site_takes_lock(site, section) || !site_is_hot(site, &lock_in_loop, CHANCE_SOMETIMES) ||
        hands_out(site, section))
        return false;
    struct value *update = sole_update(site, section);
    /* Behind an unsure condition, anything but a running total may be a rare event. */
    if (site->pace.chance < CHANCE_OFTEN && !(update && store_updates_in_place(update)))
        return false;
    site_detail(site, "guarded",
                update ? spell_shared(site->check->unit, update->operands[0]) : NULL);
    site_detail(site, "openmp", section->lock ? NULL : "1");
    if (section->release && section->release->place.file == site->place.file &&
        section->release->place.line > site->place.line && !site_loop(site))
        detail_add(site->check->arena, &site->details, "last_line", "%d",
                   section->release->place.line);
    return true;
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *lock = detail_get(&finding->details, "lock"),
               *guarded = detail_get(&finding->details, "guarded");
    if (!lock)
        return false;
    finding->message = arena_format(
        arena, "every thread takes %s in its hot loop, for little work each time", lock);
    if (detail_get(&finding->details, "for_reading")) /* in records of format 1 */
        finding_note(
            arena, finding, finding->place,
            "readers also write the lock's cache line: take it once for a batch of iterations");
    else if (guarded)
        finding_note(
            arena, finding, finding->place,
            "work on a local copy of '%s', and take the lock once after the loop to merge it%s",
            guarded,
            detail_get(&finding->details, "openmp") ? "; a reduction clause does both" : "");
    else
        finding_note(arena, finding, finding->place,
                     "collect the updates in the thread's own memory, and take the lock once for "
                     "each batch");
    finding->speedup = contention_speedup(finding, LOST);
    return true;
}

static const struct share_rule lock_in_loop = {"share-lock-in-loop", 800, match, NULL, word};

SHARE_RULE(rule_share_lock_in_loop, lock_in_loop, "share-lock-in-loop",
           "every thread takes one lock in each iteration of a light loop", .weigh = weigh);
