/* There are two copies, the best so far and the challenger. They run in turns, so that a change in
   the machine's load meets both. */
#include "tool/fix/search/trial.h"

#include <glib.h>
#include <string.h>

enum { BUILD_LIMIT_IN_RUNS = 30, FIRST_RUNS = 3 };

/* A challenger must win all but one of MOST_PAIRS, by LEAST_GAIN in the best times. One that is
   far ahead in each of FEWEST_PAIRS need not go on. */
enum { FEWEST_PAIRS = 4, MOST_PAIRS = 9 };
static const double LEAST_GAIN = 1.05, CLEAR_GAIN = 1.4;

static const char *build(const struct trial *trial, const char *copy)
{
    struct outcome built =
        mirror_run(&trial->mirror, copy, trial->build, trial->limit_s * BUILD_LIMIT_IN_RUNS);
    return built.failure ? outcome_explain(trial->arena, "the build command", built) : NULL;
}

static const char *digest_of(const struct trial *trial, const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : g_bytes_new("", 0);
    g_autofree char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    return arena_copy(trial->arena, digest);
}

/* Null, or what went wrong: `if_different` for other output than the first run's. */
static const char *run(struct trial *trial, const char *copy, const char *if_different,
                       double *seconds)
{
    struct outcome ran = mirror_run(&trial->mirror, copy, trial->run, trial->limit_s);
    if (ran.failure)
        return outcome_explain(trial->arena, "the run command", ran);
    const char *output = digest_of(trial, ran.output);
    trial->output = trial->output ? trial->output : output;
    *seconds = ran.seconds;
    return strcmp(output, trial->output) == 0 ? NULL : if_different;
}

static const char VARIES[] = "the run command's output varies from run to run; filter out times "
                             "and the like, or print them on standard error";

const char *trial_start(struct trial *trial, const char *home)
{
    trial->gain = 1;
    const char *error = mirror_create(&trial->mirror, trial->arena, home, "best");
    mirror_allow_named(&trial->mirror, trial->build);
    mirror_allow_named(&trial->mirror, trial->run);
    error = error ? error : build(trial, "best");
    double seconds;
    for (int i = 0; !error && i < FIRST_RUNS; i++)
        error = run(trial, "best", VARIES, &seconds);
    return error;
}

static const char *race(struct trial *trial, bool timed, double *gain)
{
    double least_before = G_MAXDOUBLE, least_after = G_MAXDOUBLE;
    int pairs = 0, losses = 0, clear_wins = 0;
    while (pairs < MOST_PAIRS && losses < 2 && !(pairs == FEWEST_PAIRS && clear_wins == pairs)) {
        double before, after;
        const char *error = run(trial, "challenger", "the program's output changes", &after);
        if (error || !timed || (error = run(trial, "best", VARIES, &before)))
            return error;
        pairs++;
        losses += after >= before;
        clear_wins += before >= CLEAR_GAIN * after;
        least_before = MIN(least_before, before);
        least_after = MIN(least_after, after);
    }
    double ratio = least_before / least_after;
    if (losses >= 2 || ratio < LEAST_GAIN)
        return arena_format(trial->arena, "not measurably faster: %.3f s against %.3f s without it",
                            least_after, least_before);
    trial->gain *= *gain = ratio;
    return NULL;
}

const char *trial_judge(struct trial *trial, const char *path, const struct text *version,
                        bool timed, double *gain)
{
    const char *error = mirror_duplicate(&trial->mirror, "best", "challenger");
    error = error ? error : mirror_write(&trial->mirror, "challenger", path, version);
    error = error ? error : build(trial, "challenger");
    error = error ? error : race(trial, timed, gain);
    if (!error)
        mirror_rename(&trial->mirror, "challenger", "best");
    return error;
}
