/* Runs one share-* rule over a unit: first over the threads that it starts, and then over the
   functions that other units may run in theirs. */
#include "rules/share/site.h"

#include "analysis/cost/work.h"
#include "rules/check.h"
#include "rules/share/slots.h"
#include "rules/share/summary.h"

#include <stdlib.h>
#include <string.h>

/* Sites are compared in pairs. A unit with more is left with these. */
enum { MAX_SITES = 2000 };

void site_detail(struct site *site, const char *key, const char *text)
{
    if (text)
        detail_add(site->check->arena, &site->details, key, "%s", text);
}

double detail_number(const detail_list *details, const char *key)
{
    const char *text = detail_get(details, key);
    return text ? (double)strtoll(text, NULL, 10) : 0;
}

double contention_speedup(const struct finding *finding, double lost)
{
    double period = detail_number(&finding->details, "period");
    period = period < 20 ? 20 : period;
    return (period + lost) / period;
}

bool site_is_hot(struct site *site, const struct share_rule *rule, double least_chance)
{
    const struct pace *pace = &site->pace;
    site->pace = pace_of(site->frame, site->block ? site->block : site->value->block);
    if (!pace->loop && site->frame->start->kind != START_ELSEWHERE)
        return false;
    /* A loop that goes on for as long as it is fed, and calls out, is serving requests. */
    if (pace->waits || (pace->loop && !pace->counted && pace->opaque))
        return false;
    return pace->chance >= least_chance && pace->period <= rule->max_period &&
           !runs_under_lock(site->frame, site->value);
}

bool site_takes_lock(struct site *site, const struct section *section)
{
    struct arena *arena = site->check->arena;
    site->place = section_place(section);
    section_suppose(arena, section, &site->details);
    if (section->lock) {
        site->target = datum_of(site->frame, section->lock);
        if (!datum_is_fixed(site->target))
            return false;
        site_detail(
            site, "lock",
            section->lock->op == OP_FUNCTION
                ? arena_format(arena, "the lock of '%s'", section->lock->function->title)
                : arena_format(arena, "'%s'", spell_shared(site->check->unit, section->lock)));
        return true;
    }
    const char *name = section->take->block->construct->name;
    site->resource =
        name ? arena_format(arena, "the critical section '%s'", name) : "the critical section";
    site_detail(site, "lock", site->resource);
    return true;
}

bool sites_collide(const struct site *a, const struct site *b)
{
    const struct thread_start *start = a->frame->start;
    if (a == b)
        return start->many;
    return strcmp(a->resource ? a->resource : "", b->resource ? b->resource : "") == 0 &&
           a->target.origin == b->target.origin && a->target.offset == b->target.offset &&
           !(a->target.loose | b->target.loose) && starts_overlap(start, b->frame->start);
}

struct loop *site_loop(const struct site *site)
{
    return site->pace.frame == site->frame ? site->pace.loop : NULL;
}

static bool has_rival(struct site *site, const site_list *all)
{
    list_each (other, *all)
        if (sites_collide(site, *other))
            return true;
    return false;
}

static void collect(struct unit_check *check, const struct share_rule *rule, struct frame *frame,
                    site_list *sites)
{
    for_each_value (value, frame->function->blocks) {
        if ((value->op != OP_CALL && value->op != OP_STORE && value->op != OP_CONSTRUCT) ||
            sites->count == MAX_SITES || !frame_runs(frame, value->block))
            continue;
        struct site site = {.check = check, .frame = frame, .value = value, .place = value->place};
        if (!rule->match(&site) || !site.place.file)
            continue;
        list_push(check->arena, *sites, arena_new(check->arena, struct site));
        *list_last(*sites) = site;
    }
}

/* The user's function whose text holds the place. */
static const struct function *function_around(const struct site *site)
{
    const struct function *function = site->frame->function;
    for (const struct inlining *step = site->value->inlined; step; step = step->inner) {
        if (step->place.line == site->place.line && step->place.column == site->place.column)
            break;
        function = step->callee->system ? function : step->callee;
    }
    return function;
}

static void set_extent(struct finding *finding, const struct site *site)
{
    const struct loop *loop = site_loop(site);
    const struct source_loop *source = loop ? loop->source : NULL;
    int line = site->place.line;
    finding->first_line = finding->last_line = line;
    if (detail_get(&site->details, "last_line")) {
        finding->last_line = (int)detail_number(&site->details, "last_line");
    } else if (source && source->place.file == site->place.file && source->place.line <= line &&
               line <= source->last_line) {
        finding->first_line = source->place.line;
        finding->last_line = source->last_line;
    }
}

static struct finding draft(const struct share_rule *rule, struct site *site)
{
    struct arena *arena = site->check->arena;
    struct finding finding = {.rule = rule->id,
                              .place = site->place,
                              .function = function_around(site)->title,
                              .work = site->pace.repeats * site->pace.period,
                              .worthwhile = site->pace.chance >= CHANCE_OFTEN,
                              .details = site->details};
    detail_add(arena, &finding.details, "period", "%.0f", site->pace.period);
    if (site->frame->start->wrapper)
        wrapping_add(arena, &finding.details, *site->frame->start->wrapper);
    set_extent(&finding, site);
    return finding;
}

static void report_site(const struct share_rule *rule, struct site *site, struct finding drafted)
{
    struct unit_check *check = site->check;
    struct arena *arena = check->arena;
    const struct pace *pace = &site->pace;
    const struct thread_start *start = site->frame->start;
    struct finding *finding =
        check_report(check, rule->id, site->place, function_around(site), "%s", drafted.message);
    *finding = drafted;
    finding->notes.count = finding->notes.capacity = 0;

    struct place begins =
        start->call->op == OP_CONSTRUCT ? start->call->block->construct->place : start->call->place;
    finding_note(arena, finding, begins, "%s",
                 start->kind == START_CREATOR ? "another thread starts here"
                 : start->many                ? "the threads start here"
                                              : "its thread starts here");
    if (pace->loop && pace->loop->source && finding->first_line != pace->loop->source->place.line &&
        rule->max_period)
        finding_note(arena, finding, pace->loop->source->place, "this loop repeats it");
    list_append(arena, finding->notes, site->evidence);
    list_append(arena, finding->notes, drafted.notes);

    if (pace->loop && rule->max_period)
        finding->work = loop_total_work(check->unit, pace->loop);
    const struct section *section = section_opened_by(start->threads, site->value);
    if (pace->opaque && pace->opaque->function && pace->opaque != site->value &&
        !(section && pace->opaque == section->release))
        text_list_add(arena, &finding->premises,
                      arena_format(arena, "'%s' takes little time", pace->opaque->function->title));
    if (pace->chance < CHANCE_OFTEN)
        text_list_add(arena, &finding->premises, "the condition around it often holds");
}

/* Inlining and templates repeat code, and one line may make several calls: each line speaks once.
 */
static void **line_slot(struct arena *arena, struct map *lines, struct place place)
{
    return map_at_text(arena, lines, arena_format(arena, "%d:%s", place.line, place.file));
}

void share_check_unit(struct unit_check *check, const struct share_rule *rule)
{
    struct threads *threads = threads_of(check);
    struct map reported = {0}, supposed = {0};
    site_list sites = {0};
    list_each (team, threads->teams)
        list_each (frame, (*team)->frames)
            collect(check, rule, *frame, &sites);
    list_each (site, sites) {
        struct map *lines = (*site)->frame->start->wrapper ? &supposed : &reported;
        if (*line_slot(check->arena, &reported, (*site)->place) ||
            *line_slot(check->arena, lines, (*site)->place) ||
            !(rule->contended ? rule->contended : has_rival)(*site, &sites))
            continue;
        struct finding finding = draft(rule, *site);
        if (!rule->word(check->arena, &finding))
            continue;
        report_site(rule, *site, finding);
        *line_slot(check->arena, lines, (*site)->place) = *site;
    }

    list_each (frame, *summary_frames(check)) {
        struct map kept = {0};
        sites.count = 0;
        collect(check, rule, *frame, &sites);
        list_each (site, sites) {
            void **slot = line_slot(check->arena, &kept, (*site)->place);
            if (*slot || (*site)->pace.chance < CHANCE_OFTEN ||
                *line_slot(check->arena, &reported, (*site)->place))
                continue;
            *slot = *site;
            struct finding finding = draft(rule, *site);
            summary_add_site(*site, &finding);
        }
    }
}
