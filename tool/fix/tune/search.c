/* Builds and runs are the user's time, so changes are tried in batches, and many small gains add up
   to one that can be measured. When a batch loses, the samples of each patch's own loop say which
   to drop. Only when they cannot, or when a build or a result goes wrong, is the batch halved. */
#include "tool/fix/tune/search.h"

#include "model/run.h"
#include "tool/common/console.h"
#include "tool/fix/remedies/caveats.h"
#include "tool/fix/tune/flags.h"
#include "tool/fix/tune/patches.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 8, FEWEST_SAMPLES = 20, RUNS_IN_A_TRIAL = 5, TRIALS_TO_SPARE = 12 };
enum { FEWEST_FINAL_PAIRS = 3, FINAL_PAIRS = 6 };
/* A loop must lose this much of its time; on a busy machine, it must not take this much more. */
static const double LOOP_GAINS = 0.97, LOOP_LOSES = 1.2, LOOP_LOSES_IF_DISTURBED = 3;
static const double MOST_KEPT_FOR_THE_END = 0.25, PRECISE = 1.06, MOSTLY = 0.9;

static const double LEAST_SHARE_IF_UNSAFE = 0.02, PROMISING = 1.08;

static const char SPENT[] = "not tried: the budget was spent";

struct search {
    struct tuning *tuning;
    struct arena *arena;
    /* Flags that gained nothing alone. Patches are tried with them, and if those win, the flags
       are `unproved` until they are seen to be missed. */
    change_list support, unproved;
    change_list promising; /* patches that looked faster, but in too unsteady a race */
    change_list untimed;   /* those of `support` that have had no trial, for want of time */
};

static double trial_cost(const struct tuning *tuning)
{
    return tuning->build_s + RUNS_IN_A_TRIAL * tuning->best.seconds;
}

static bool has_time(struct tuning *tuning, double seconds)
{
    bool enough = trial_time_left(&tuning->trial) > seconds;
    tuning->ran_out |= !enough;
    return enough;
}

static void consider(struct tuning *tuning, struct change *change, bool kept, const char *reason)
{
    if (!changes_have(tuning->considered, change))
        list_push(tuning->arena, tuning->considered, change);
    change->kept = kept;
    change->reason = reason;
    if (change->patch)
        job_refuse(&change->file->job, change->patch, false);
}

static void drop(struct tuning *tuning, change_list changes, const char *reason)
{
    list_each (change, changes)
        consider(tuning, *change, false, reason);
}

struct loop_times {
    struct heat before, after;
};

static struct loop_times loop_times(const struct attempt *before, const struct attempt *after,
                                    const struct change *change)
{
    return (struct loop_times){profile_heat(&before->profile, change->lines),
                               profile_heat(&after->profile, change->lines)};
}

static bool is_telling(struct loop_times times)
{
    return times.before.samples + times.after.samples >= FEWEST_SAMPLES;
}

static const char *word_times(struct arena *arena, struct loop_times times)
{
    return arena_format(arena, "its loop takes %.3f s against %.3f s without it",
                        times.after.seconds, times.before.seconds);
}

/* The patches of the batch whose own loops gained nothing, or too little to take a risk for. */
static change_list idle_patches(struct arena *arena, const struct attempt *before,
                                const struct attempt *after, change_list batch, bool disturbed)
{
    change_list idle = {0};
    list_each (change, batch) {
        if (!(*change)->patch)
            continue;
        struct loop_times times = loop_times(before, after, *change);
        double bound = disturbed && patch_adds_threads((*change)->patch) ? LOOP_LOSES_IF_DISTURBED
                                                                         : LOOP_GAINS;
        if (is_telling(times)
                ? times.after.seconds > bound * times.before.seconds
                : !patch_is_safe((*change)->patch) && times.before.share < LEAST_SHARE_IF_UNSAFE)
            list_push(arena, idle, *change);
    }
    return idle;
}

static void drop_idle(struct tuning *tuning, const struct attempt *before,
                      const struct attempt *after, change_list idle, bool disturbed)
{
    list_each (change, idle) {
        struct loop_times times = loop_times(before, after, *change);
        consider(tuning, *change, false,
                 !is_telling(times) ? "its loop takes too little time to be worth an unsafe patch"
                                    : arena_format(tuning->arena, "not faster%s: %s",
                                                   disturbed ? " on this busy machine" : "",
                                                   word_times(tuning->arena, times)));
        job_refuse(&(*change)->file->job, (*change)->patch,
                   is_telling(times) &&
                       times.after.seconds > (disturbed ? LOOP_LOSES_IF_DISTURBED : LOOP_LOSES) *
                                                 times.before.seconds);
    }
}

static struct entrant entrant_of(struct arena *arena, const char *copy,
                                 const struct attempt *attempt)
{
    const struct run *run = attempt->profile.report->run;
    return (struct entrant){copy, changes_settings(arena, attempt->changes),
                            .is_serial = !changes_add_threads(attempt->changes) &&
                                         attempt->profile.seconds >= MOSTLY * run->work_s};
}

/* Sets the attempt's failure if a run goes wrong. */
static enum placing race_best_version(struct tuning *tuning, struct attempt *attempt,
                                      const char *copy, struct race *race)
{
    *race = (struct race){0};
    if (attempt->failure)
        return RACE_LOST;
    attempt->failure = trial_race(&tuning->trial, entrant_of(tuning->arena, BEST, &tuning->best),
                                  entrant_of(tuning->arena, copy, attempt), race);
    if (attempt->failure)
        return RACE_LOST;
    attempt->seconds = race_best(race->after_s, race->pairs);
    tuning->best.seconds = race_best(race->before_s, race->pairs);
    return race_placing(race, true);
}

/* Takes the changes out again unless the program is then slower. Returns whether it did. */
static bool do_without(struct tuning *tuning, change_list unwanted, struct race *race)
{
    struct arena *arena = tuning->arena;
    struct attempt attempt =
        tuning_attempt(tuning, changes_without(arena, tuning->best.changes, unwanted));
    if (race_best_version(tuning, &attempt, CHALLENGER, race) == RACE_LOST)
        return false;
    tuning_accept(tuning, &attempt);
    tuning_say(tuning, "%s: dropped again, as the rest is as fast", changes_name(arena, unwanted));
    return true;
}

static void keep(struct search *search, const struct attempt *attempt, change_list batch,
                 const struct race *race)
{
    struct tuning *tuning = search->tuning;
    struct arena *arena = search->arena;
    struct attempt before = tuning->best;
    change_list added = changes_without(arena, attempt->changes, before.changes);
    const char *gain = arena_format(arena, "%.2f times as fast", race_gain(race));
    const char *joint =
        added.count > 1 ? arena_format(arena, "with %d more, the run is %s", added.count - 1, gain)
                        : arena_format(arena, "the run is %s", gain);
    tuning_say(tuning, "%s: kept, %s", changes_name(arena, added), gain);
    list_each (change, added) {
        struct loop_times times =
            (*change)->patch ? loop_times(&before, attempt, *change) : (struct loop_times){0};
        consider(tuning, *change, true,
                 added.count > 1 && is_telling(times) ? word_times(arena, times) : joint);
        if (changes_have(search->support, *change))
            list_push(arena, search->unproved, *change);
    }
    search->support = changes_without(arena, search->support, added);
    search->untimed = changes_without(arena, search->untimed, added);
    tuning_accept(tuning, attempt);

    bool disturbed = race_was_disturbed(race);
    change_list idle = idle_patches(arena, &before, attempt, batch, disturbed);
    if (idle.count && idle.count < added.count &&
        trial_time_left(&tuning->trial) > trial_cost(tuning) &&
        do_without(tuning, idle, &(struct race){0}))
        drop_idle(tuning, &before, attempt, idle, disturbed);
}

static void try_batch(struct search *search, change_list batch);

static void time_untimed(struct search *search)
{
    change_list flags = search->untimed;
    search->untimed = (change_list){0};
    search->support = changes_without(search->arena, search->support, flags);
    try_batch(search, flags);
}

static void halve(struct search *search, change_list batch, const char *failure)
{
    int half = batch.count / 2;
    if (half == 0) {
        drop(search->tuning, batch, failure);
        return;
    }
    try_batch(search, (change_list){batch.items, half, half});
    try_batch(search, (change_list){batch.items + half, batch.count - half, 0});
}

/* For a batch that runs correctly as far as it ran, but does not win. */
static void salvage(struct search *search, const struct attempt *attempt, change_list batch,
                    enum placing placing, const char *why, bool disturbed)
{
    struct tuning *tuning = search->tuning;
    change_list idle = idle_patches(search->arena, &tuning->best, attempt, batch, disturbed);
    if (disturbed && placing == RACE_LOST && changes_add_threads(batch)) {
        /* Threads that wait for a CPU lose, whichever of them are tried. */
        change_list rest = {0};
        list_each (change, batch)
            if (!changes_add_threads((change_list){change, 1, 1}))
                list_push(search->arena, rest, *change);
        drop(tuning, changes_without(search->arena, batch, rest), why);
        drop_idle(tuning, &tuning->best, attempt, changes_without(search->arena, idle, rest), true);
        try_batch(search, rest);
    } else if (idle.count) {
        drop_idle(tuning, &tuning->best, attempt, idle, disturbed);
        try_batch(search, changes_without(search->arena, batch, idle));
    } else if (placing == RACE_LOST) {
        halve(search, batch, why);
    } else {
        drop(tuning, batch, why);
        list_each (change, batch)
            if (placing == RACE_TIED && (*change)->flags)
                list_push(search->arena, search->support, *change);
    }
}

static void try_batch(struct search *search, change_list batch)
{
    struct tuning *tuning = search->tuning;
    struct arena *arena = search->arena;
    if (batch.count == 0)
        return;
    if (!has_time(tuning, tuning->build_s / 2 + RUNS_IN_A_TRIAL * tuning->best.seconds / 2)) {
        drop(tuning, batch, SPENT);
        return;
    }
    change_list added = batch.items[0]->patch ? changes_join(arena, search->support, batch) : batch;
    progress(arena_format(arena, "trying %.50s; seconds", changes_name(arena, added)),
             (int)(seconds_now() - tuning->start_s),
             (int)(tuning->trial.deadline - tuning->start_s) + 1);
    struct attempt attempt =
        tuning_attempt(tuning, changes_join(arena, tuning->best.changes, added));
    struct race race;
    enum placing placing = race_best_version(tuning, &attempt, CHALLENGER, &race);
    if (placing == RACE_WON && changes_add_threads(batch))
        attempt.failure =
            trial_run_on_other_threads(&tuning->trial, entrant_of(arena, CHALLENGER, &attempt));
    if (placing == RACE_WON && !attempt.failure) {
        keep(search, &attempt, batch, &race);
        return;
    }
    const char *why = attempt.failure ? attempt.failure : trial_why_not(&tuning->trial, &race);
    tuning_say(tuning, "%s: %s", changes_name(arena, added), why);
    if (attempt.moved_arrays) {
        /* Patches come again in the next round, proved with the arrays where they now stay. */
        if (!batch.items[0]->patch)
            try_batch(search, batch);
    } else if (batch.items[0]->patch && search->untimed.count) {
        /* The flags may be to blame. The patches come again in the next round. */
        time_untimed(search);
    } else if (attempt.too_slow) {
        salvage(search, &attempt, batch, RACE_LOST, why, attempt.was_disturbed);
        if (batch.count == 1 && batch.items[0]->patch) /* threads that sleep leave no samples */
            job_refuse(&batch.items[0]->file->job, batch.items[0]->patch, true);
    } else if (attempt.failure) {
        halve(search, batch, why);
    } else {
        salvage(search, &attempt, batch, placing, why, race_was_disturbed(&race));
        list_each (change, batch)
            if ((*change)->patch && race_gain(&race) >= PROMISING &&
                !changes_have(search->promising, *change))
                list_push(arena, search->promising, *change);
    }
}

static void try_setting(struct search *search, struct change *change)
{
    struct tuning *tuning = search->tuning;
    struct attempt attempt = tuning->best;
    attempt.changes = changes_join(search->arena, attempt.changes, (change_list){&change, 1, 1});
    struct race race;
    bool won = race_best_version(tuning, &attempt, BEST, &race) == RACE_WON;
    const char *why =
        won ? arena_format(search->arena, "the run is %.2f times as fast", race_gain(&race))
            : (attempt.failure ? attempt.failure : trial_why_not(&tuning->trial, &race));
    consider(tuning, change, won, why);
    tuning_say(tuning, "%s: %s%s", change->title, won ? "kept, " : "", why);
    if (won)
        tuning->best = attempt;
}

static bool is_hurried(const struct tuning *tuning)
{
    return trial_time_left(&tuning->trial) < TRIALS_TO_SPARE * trial_cost(tuning);
}

/* One by one, so that each has a gain of its own to show; together if time is short. */
static void try_flags(struct search *search, change_list offers)
{
    struct tuning *tuning = search->tuning;
    bool in_haste = is_hurried(tuning);
    change_list together = {0};
    list_each (change, offers)
        if ((*change)->flags && in_haste)
            list_push(search->arena, together, *change);
        else if ((*change)->flags)
            try_batch(search, (change_list){change, 1, 1});
    try_batch(search, together);
    list_each (change, offers)
        if ((*change)->setting && has_time(tuning, RUNS_IN_A_TRIAL * tuning->best.seconds))
            try_setting(search, *change);
        else if ((*change)->setting)
            consider(tuning, *change, false, SPENT);
}

/* Once the OpenMP code that is there has gone wrong or lost, more of it would only wake it again.
 */
static void learn_from_dormant(struct search *search, change_list tried)
{
    list_each (change, tried)
        if (g_strcmp0((*change)->flags, "-fopenmp") == 0 && !(*change)->kept &&
            !changes_have(search->support, *change))
            search->tuning->no_threads =
                arena_format(search->arena, "-fopenmp alone was dropped: %s", (*change)->reason);
}

/* Threads gain most, so in haste they do not wait for the flags to be timed. */
static void try_early_flags(struct search *search)
{
    struct tuning *tuning = search->tuning;
    change_list early = flags_before_patches(tuning);
    if (is_hurried(tuning) && !tuning->dormant) {
        search->untimed = changes_join(search->arena, early, flags_for_vectors(tuning));
        search->support = changes_join(search->arena, search->support, search->untimed);
        drop(tuning, search->untimed, SPENT);
        return;
    }
    try_flags(search, early);
    learn_from_dormant(search, early);
    try_flags(search, flags_for_vectors(tuning));
}

static void try_patches(struct search *search)
{
    struct tuning *tuning = search->tuning;
    for (int round = 0; round < MOST_ROUNDS && has_time(tuning, trial_cost(tuning) / 2); round++) {
        change_list batch = patches_propose(tuning, search->support);
        try_batch(search, batch);
        time_untimed(search);
        change_list flags = flags_for_vectors(tuning);
        try_flags(search, flags);
        if (batch.count + flags.count == 0)
            return;
    }
}

/* Once, for those whose files have had no other patch since. */
static void retry_promising(struct search *search)
{
    struct tuning *tuning = search->tuning;
    change_list batch = {0};
    list_each (change, search->promising) {
        const struct text *now = changes_text(tuning->best.changes, (*change)->file);
        bool fits = strcmp(now->bytes, (*change)->patch->version->text->bytes) == 0;
        list_each (other, batch)
            fits &= (*other)->file != (*change)->file ||
                    (*other)->patch->version == (*change)->patch->version;
        if (fits && !(*change)->kept && !tuning->keeps_arrays_static)
            list_push(search->arena, batch, *change);
    }
    if (trial_time_left(&tuning->trial) > trial_cost(tuning))
        try_batch(search, batch);
}

static void prove_support(struct search *search)
{
    struct tuning *tuning = search->tuning;
    list_each (change, search->unproved) {
        struct race race = {0};
        if (g_strcmp0((*change)->flags, "-fopenmp") == 0 || !has_time(tuning, trial_cost(tuning)))
            continue;
        if (do_without(tuning, (change_list){change, 1, 1}, &race))
            consider(tuning, *change, false, "not measurably faster, alone or with the patches");
        else if (race.pairs)
            (*change)->reason =
                arena_format(search->arena, "with the patches, the run is %.2f times as fast",
                             1 / race_gain(&race));
    }
    search->unproved.count = 0;
}

/* Each step won its own race, but that chose it, so the speed-up is measured afresh. */
static void race_first_version(struct tuning *tuning)
{
    struct race *race = &tuning->final;
    struct entrant first = entrant_of(tuning->arena, FIRST, &tuning->first);
    struct entrant best = entrant_of(tuning->arena, BEST, &tuning->best);
    const char *error = NULL;
    while (!error && race->pairs < MOST_PAIRS &&
           trial_time_left(&tuning->trial) > tuning->first.seconds + tuning->best.seconds) {
        error = trial_run_pair(&tuning->trial, first, best, race);
        struct estimate estimate = race_estimate(race);
        if (race->pairs >= FINAL_PAIRS && estimate.low > 1)
            break;
        if (race->pairs > FEWEST_FINAL_PAIRS && estimate.high < PRECISE * estimate.mean &&
            estimate.low > 1)
            break;
    }
    tuning->trial.was_disturbed |= race_was_disturbed(race);
    if (error && trial_time_left(&tuning->trial) <= 0)
        error = NULL;
    if (!error &&
        (race->pairs < FEWEST_FINAL_PAIRS || race_gain(race) > 1 || race_estimate(race).mean > 1))
        return;
    error = error ? error : trial_why_not(&tuning->trial, race);
    tuning_say(tuning, "all together: %s", error);
    drop(tuning, tuning->best.changes, arena_format(tuning->arena, "in the last runs, %s", error));
    tuning->best = tuning->first;
    *race = (struct race){0};
}

void tuning_search(struct tuning *tuning)
{
    struct search search = {.tuning = tuning, .arena = tuning->arena};
    double end_s = tuning->trial.deadline;
    tuning->trial.deadline -= fmin(MOST_KEPT_FOR_THE_END * trial_time_left(&tuning->trial),
                                   2 * (FEWEST_FINAL_PAIRS + 1) * tuning->first.seconds);
    flags_consider_openmp(tuning);
    try_early_flags(&search);
    try_patches(&search);

    retry_promising(&search);
    prove_support(&search);
    try_flags(&search, flags_after_patches(tuning));

    tuning->trial.deadline = end_s;
    if (tuning->best.changes.count)
        race_first_version(tuning);
}
