/* Two copies run in turns, so that a change in the machine's load meets both. */
#include "tool/fix/search/trial.h"

#include "tool/build/log.h"
#include "tool/common/console.h"
#include "tool/fix/project/load.h"
#include "tool/fix/project/warp.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BUILD_LIMIT_IN_RUNS = 30, MOST_LINES_SHOWN = 8 };
static const double OTHER_THREADS_LIMIT_IN_RUNS = 10, OTHER_THREADS_GRACE_S = 10;
static const double INSTANT_S = 0.001;
static const double MOST_FOR_A_CLOSE_RACE = 0.1; /* of the time that is left */
/* A program that sleeps until some moment takes far longer under the warp. */
static const double WARPED_LIMIT_IN_RUNS = 3, WARPED_GRACE_S = 1;

static const char SPENT[] = "the budget was spent";

double trial_time_left(const struct trial *trial)
{
    return trial->deadline > 0 ? trial->deadline - seconds_now() : INFINITY;
}

static struct outcome command(struct trial *trial, const char *copy, text_list launcher,
                              const char *text, char **environment, double limit_s)
{
    limit_s = fmax(fmin(limit_s, trial_time_left(trial)), INSTANT_S);
    return mirror_run(&trial->mirror, copy, launcher, text, environment, limit_s);
}

static const char *explain(const struct trial *trial, const char *what, struct outcome outcome)
{
    if (outcome.timed_out && trial_time_left(trial) <= INSTANT_S)
        return arena_format(trial->arena, "%s before %s ended", SPENT, what);
    return outcome.failure ? outcome_explain(trial->arena, what, outcome) : NULL;
}

const char *trial_open(struct trial *trial, const char *home)
{
    trial->gain = 1;
    trial->results.arena = trial->arena;
    const char *error = mirror_create(&trial->mirror, trial->arena, home, BEST);
    mirror_allow_named(&trial->mirror, trial->build);
    mirror_allow_named(&trial->mirror, trial->run);
    if (trial->check)
        mirror_allow_named(&trial->mirror, trial->check);
    return error;
}

const char *trial_build(struct trial *trial, const char *copy, char **environment)
{
    return explain(trial, "the build command",
                   command(trial, copy, (text_list){0}, trial->build, environment,
                           trial->limit_s * BUILD_LIMIT_IN_RUNS));
}

/* The check has the run's output as its input. */
static const char *check(struct trial *trial, const char *copy, const char *output)
{
    const char *kept = scratch_path(trial->arena, "checked");
    rename(output, kept);
    return explain(trial, "the check command",
                   command(trial, copy, COMMAND("/bin/sh", "-c", "exec \"$@\" <\"$0\"", kept),
                           trial->check, NULL, trial->limit_s));
}

const char *trial_run(struct trial *trial, struct entrant entrant, text_list launcher,
                      double limit_s, struct outcome *outcome)
{
    g_auto(GStrv) environment = g_strdupv(trial->mirror.environment);
    list_each (setting, entrant.settings) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        environment = g_environ_setenv(environment, parts[0], parts[1], TRUE);
    }
    *outcome = command(trial, entrant.copy, launcher, trial->run, environment, limit_s);
    if (outcome->failure)
        return explain(trial, "the run command", *outcome);
    if (trial->check)
        return check(trial, entrant.copy, outcome->output);
    const char *difference = results_compare(&trial->results, outcome->output);
    return difference ? arena_format(trial->arena, "the program's output changes: %s", difference)
                      : NULL;
}

const char *trial_run_on_other_threads(struct trial *trial, struct entrant entrant)
{
    const char *given = g_getenv("OMP_NUM_THREADS");
    long usual = given ? strtol(given, NULL, 10) : g_get_num_processors();
    long other = usual > 3 ? (usual - 2) | 1 : (usual + 1) | 1;
    text_list settings = {0};
    list_append(trial->arena, settings, entrant.settings);
    list_push(trial->arena, settings, arena_format(trial->arena, "OMP_NUM_THREADS=%ld", other));
    const char *error = trial_run(
        trial, (struct entrant){entrant.copy, .settings = settings}, (text_list){0},
        fmin(trial->limit_s, OTHER_THREADS_LIMIT_IN_RUNS * trial->first_s + OTHER_THREADS_GRACE_S),
        &(struct outcome){0});
    return error ? arena_format(trial->arena, "on %ld threads, %s", other, error) : NULL;
}

static const char *learn_from_run(struct trial *trial)
{
    struct outcome ran = command(trial, BEST, (text_list){0}, trial->run, NULL, trial->limit_s);
    if (ran.failure)
        return explain(trial, "the run command", ran);
    trial->first_s = trial->first_s > 0 ? fmin(trial->first_s, ran.seconds) : ran.seconds;
    if (trial->check)
        return check(trial, BEST, ran.output);
    const char *difference = results_learn(&trial->results, ran.output);
    return difference ? arena_format(trial->arena,
                                     "the run command's output varies from run to run: %s; leave "
                                     "out such lines with --ignore, or judge it with --check",
                                     difference)
                      : NULL;
}

/* If that run goes wrong, it teaches nothing. */
static bool learn_from_warped_run(struct trial *trial)
{
    g_auto(GStrv) environment = environment_preloading(g_strdupv(trial->mirror.environment),
                                                       scratch_library(trial->arena, WARP_LIBRARY));
    environment = g_environ_setenv(environment, WARP_FOLDER_VARIABLE, trial->mirror.work, TRUE);
    struct outcome ran = command(trial, BEST, (text_list){0}, trial->run, environment,
                                 WARPED_LIMIT_IN_RUNS * trial->first_s + WARPED_GRACE_S);
    return !ran.failure && !results_learn(&trial->results, ran.output);
}

const char *trial_learn(struct trial *trial)
{
    const char *error = learn_from_run(trial);
    if (error || trial->check || (!learn_from_warped_run(trial) && (error = learn_from_run(trial))))
        return error;
    text_list varying = results_varying(&trial->results);
    return varying.count && !results_tell(&trial->results)
               ? arena_format(trial->arena,
                              "the run command's output varies from run to run, as in '%s', and "
                              "has no other number; print a result, or judge it with --check",
                              varying.items[0])
               : NULL;
}

void trial_print_varying(const struct trial *trial)
{
    struct console console = console_on(stderr);
    text_list lines = trial->check ? (text_list){0} : results_varying(&trial->results), shown = {0};
    if (lines.count)
        console_print(&console, STYLE_NOTE,
                      "not compared, as it varies without any patch (* in %d line%s of output):\n",
                      lines.count, plural(lines.count));
    /* Of lines that differ only in their digits, as those of a table do, the first stands for all.
     */
    list_each (line, lines) {
        char *shape = arena_copy(trial->arena, *line), *to = shape;
        for (const char *at = *line; (*to = *at); at++)
            to += !strchr("0123456789.+-eE", *at);
        if (shown.count == MOST_LINES_SHOWN || text_list_has(&shown, shape))
            continue;
        list_push(trial->arena, shown, shape);
        console_print(&console, STYLE_PLAIN, "    %s\n", *line);
    }
}

static const char *time_run(struct trial *trial, struct entrant entrant, struct race *race,
                            double *seconds)
{
    struct outcome ran;
    double idle_s = cpus_idle_s();
    const char *error = trial_run(trial, entrant, (text_list){0}, trial->limit_s, &ran);
    *seconds = ran.seconds;
    double allowed_s = ran.seconds * (entrant.is_serial ? 1 : cpus_allowed());
    race->allowed_s += allowed_s;
    race->free_s += fmin(allowed_s, ran.cpu_s + cpus_idle_s() - idle_s);
    return error;
}

const char *trial_run_pair(struct trial *trial, struct entrant before, struct entrant after,
                           struct race *race)
{
    const char *error = time_run(trial, after, race, &race->after_s[race->pairs]);
    if (!error && (error = time_run(trial, before, race, &race->before_s[race->pairs])))
        return trial_time_left(trial) > INSTANT_S
                   ? arena_format(trial->arena, "also without it, %s", error)
                   : error;
    race->pairs += !error;
    return error;
}

const char *trial_race(struct trial *trial, struct entrant before, struct entrant after,
                       struct race *race)
{
    *race = (struct race){0};
    const char *error = NULL;
    double end_s = seconds_now() + MOST_FOR_A_CLOSE_RACE * trial_time_left(trial);
    while (!error && race_placing(race, seconds_now() > end_s && race_is_close(race)) == RACE_OPEN)
        error = trial_run_pair(trial, before, after, race);
    trial->was_disturbed |= !error && race_was_disturbed(race);
    return error;
}

const char *trial_why_not(const struct trial *trial, const struct race *race)
{
    return arena_format(trial->arena, "not measurably faster%s: %.3f s against %.3f s without it",
                        race_was_disturbed(race) ? " on this busy machine" : "",
                        race_best(race->after_s, race->pairs),
                        race_best(race->before_s, race->pairs));
}

static const char *compete(struct trial *trial, struct challenge *challenge)
{
    struct entrant best = {.copy = BEST}, challenger = {.copy = CHALLENGER};
    if (!challenge->timed)
        return trial_run(trial, challenger, (text_list){0}, trial->limit_s, &(struct outcome){0});
    struct race race;
    const char *error = trial_race(trial, best, challenger, &race);
    if (error)
        return error;
    challenge->tied = race_placing(&race, true) == RACE_TIED;
    if (race_placing(&race, true) != RACE_WON)
        return trial_why_not(trial, &race);
    error = challenge->adds_threads ? trial_run_on_other_threads(trial, challenger) : NULL;
    if (!error)
        trial->gain *= challenge->gain = race_gain(&race);
    return error;
}

const char *trial_judge(struct trial *trial, struct challenge *challenge)
{
    struct mirror *mirror = &trial->mirror;
    const char *error = mirror_duplicate(mirror, BEST, CHALLENGER);
    error = error ? error : mirror_write(mirror, CHALLENGER, challenge->path, challenge->version);
    error = error ? error : trial_build(trial, CHALLENGER, NULL);
    error = error ? error : compete(trial, challenge);
    if (!error)
        mirror_rename(mirror, CHALLENGER, BEST);
    return error;
}
