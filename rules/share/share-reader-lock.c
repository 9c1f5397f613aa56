/* Readers never wait for each other, but each writes the lock's count as it comes and goes. Around
   a short read, the threads do little but pass that cache line round. */
#include "analysis/profile/weigh.h"
#include "rules/share/site.h"

#include <math.h>
#include <string.h>

#define RULE "share-reader-lock"

enum { LOST = 300 };
static const double FREE_PAIR_S = 30e-9; /* to take and release it, with the line in the cache */

static const char remedy[] =
    "take it once for a batch of reads, give each thread a lock of its own "
    "that writers all take, or publish a copy that does not change";

static const struct share_rule reader_lock;

static bool match(struct site *site)
{
    const struct section *section = section_opened_by(site->frame->start->threads, site->value);
    if (!section || !section->for_reading || section->waits || !site_takes_lock(site, section))
        return false;
    /* libstdc++ tries again if there are too many readers, which is no repetition. */
    const struct loop *loop = site->value->block->loop;
    if (loop->source && loop->source->implicit)
        site->block = loop->header->dominator;
    if (section->release && section->release->place.file == site->place.file &&
        section->release->place.line > site->place.line)
        detail_add(site->check->arena, &site->details, "last_line", "%d",
                   section->release->place.line);
    return site_is_hot(site, &reader_lock, CHANCE_OFTEN);
}

/* Taking it once for a batch saves all of its cost, contended or not. */
static void weigh(struct claim *claim)
{
    list_each (hit, claim->hits)
        if (hit->sample->state == STATE_RUNNING && frame_is_locking(hit->frame))
            claim_faster(claim, hit->sample, HUGE_VAL);
    claim_settle(claim);
}

static bool word(struct arena *arena, struct finding *finding)
{
    const char *lock = detail_get(&finding->details, "lock");
    if (!lock)
        return false;
    finding->message = arena_format(
        arena, "every thread takes %s for reading in its hot loop, and all readers write its count",
        lock);
    finding_note(arena, finding, finding->place, "%s", remedy);
    finding->speedup = contention_speedup(finding, LOST);
    return true;
}

static const struct share_rule reader_lock = {RULE, 800, match, NULL, word};

static bool is_in_lock_of(const struct run_sample *sample, const struct run_frame *taker)
{
    const struct run_frame *caller = sample->caller;
    return caller && (frame_calls(caller, "rdlock") || frame_calls(caller, "rwlock_unlock")) &&
           frame_key(caller, BY_FUNCTION) == frame_key(taker, BY_FUNCTION);
}

static uint64_t reads_in(const struct run *run, const struct run_frame *taker)
{
    uint64_t count = 0;
    list_each (site, run->sites)
        if (!(*site)->blamed && strstr((*site)->name, "rdlock") &&
            frame_key(stack_user_frame(&(*site)->stack), BY_FUNCTION) ==
                frame_key(taker, BY_FUNCTION))
            count += (*site)->count;
    return count;
}

/* A lock that each thread has to itself costs time too, so only what lies beyond that counts. */
static void advise(struct report *report, const struct run_frame *taker)
{
    struct arena *arena = report->arena;
    sample_list inside = {0};
    double seconds = 0, reads = (double)reads_in(report->run, taker);
    list_each (sample, report->run->samples)
        if (sample->state == STATE_RUNNING && !sample->explained && is_in_lock_of(sample, taker)) {
            list_push(arena, inside, sample);
            seconds += sample->seconds;
        }
    double slowdown = reads > 0 ? seconds / reads / FREE_PAIR_S : 0;
    int threads = samples_threads(arena, &inside);
    if (slowdown < 2 || threads < 2)
        return;
    struct gain gain = {.arena = arena, .run = report->run};
    list_each (sample, inside)
        gain_faster(&gain, *sample, 1, slowdown);
    double result = gain_result(&gain);
    if (result < WORTHWHILE_GAIN)
        return;
    samples_explain(&inside);
    struct finding *known = finding_confirm(report, RULE, taker, result);
    struct finding *finding =
        known ? known
              : finding_measure(
                    report, RULE, taker, result,
                    "threads take this lock for reading, and all readers write its count");
    finding_note(arena, finding, finding->place,
                 "%d threads took it %.0f times, at %.0f ns each; a lock of one's own takes %.0f",
                 threads, reads, seconds / reads * 1e9, FREE_PAIR_S * 1e9);
    if (!known)
        finding_note(arena, finding, finding->place, "%s", remedy);
}

static void check_run(struct report *report)
{
    sample_list taking = {0};
    list_each (sample, report->run->samples)
        if (sample->caller && frame_calls(sample->caller, "rdlock") && run_can_judge(report->run))
            list_push(report->arena, taking, sample);
    group_list functions = samples_group(report->arena, &taking, BY_FUNCTION);
    list_each (function, functions)
        advise(report, (*function)->frame);
}

SHARE_RULE(rule_share_reader_lock, reader_lock, RULE,
           "threads take one lock for reading so often that they contend for its count",
           .weigh = weigh, .check_run = check_run);
