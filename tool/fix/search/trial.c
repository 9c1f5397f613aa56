/* There are two copies, the best so far and the challenger. They run in turns, so that a change in
   the machine's load meets both, and under one name, so that a program may print its folder. */
#include "tool/fix/search/trial.h"

#include "tool/fix/project/process.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FOLDER_LIMIT_GIB = 4, BUILD_LIMIT_IN_RUNS = 30, FIRST_RUNS = 3 };

/* A challenger must win all but one of MOST_PAIRS, by LEAST_GAIN in the best times. One that is
   far ahead in each of FEWEST_PAIRS need not go on. */
enum { FEWEST_PAIRS = 4, MOST_PAIRS = 9 };
static const double LEAST_GAIN = 1.05, CLEAR_GAIN = 1.4;

static int64_t folder_bytes;

static int add_size(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)path, (void)position;
    folder_bytes += kind == FTW_F ? status->st_blocks * 512 : 0;
    return folder_bytes > (int64_t)FOLDER_LIMIT_GIB << 30;
}

/* The failure, with the last thing that the command said. */
static const char *explain(const struct trial *trial, const char *what, struct outcome outcome)
{
    char *errors = g_strchomp(arena_copy(trial->arena, file_text(trial->arena, outcome.errors)));
    const char *newline = strrchr(errors, '\n');
    return arena_format(trial->arena, "%s %s%s%.300s", what, outcome.failure, *errors ? ": " : "",
                        newline ? newline + 1 : errors);
}

static const char *copy_folder(const struct trial *trial, const char *from, const char *name)
{
    const char *to = scratch_path(trial->arena, name);
    process_run(trial->arena, COMMAND("rm", "-rf", "--", to), NULL, 0);
    struct outcome copied =
        process_run(trial->arena, COMMAND("cp", "-a", "--reflink=auto", "--", from, to), NULL, 0);
    return copied.failure ? explain(trial, "copying the current folder", copied) : NULL;
}

static struct outcome run_in(const struct trial *trial, const char *copy, const char *command,
                             double limit_s)
{
    const char *resting = scratch_path(trial->arena, copy);
    const char *working = scratch_path(trial->arena, "work");
    rename(resting, working);
    struct outcome outcome =
        process_run(trial->arena, COMMAND("/bin/sh", "-c", command), working, limit_s);
    rename(working, resting);
    return outcome;
}

static const char *build(const struct trial *trial, const char *copy)
{
    struct outcome built = run_in(trial, copy, trial->build, trial->limit_s * BUILD_LIMIT_IN_RUNS);
    return built.failure ? explain(trial, "the build command", built) : NULL;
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
    struct outcome ran = run_in(trial, copy, trial->run, trial->limit_s);
    if (ran.failure)
        return explain(trial, "the run command", ran);
    const char *output = digest_of(trial, ran.output);
    trial->output = trial->output ? trial->output : output;
    *seconds = ran.seconds;
    return strcmp(output, trial->output) == 0 ? NULL : if_different;
}

static const char VARIES[] = "the run command's output varies from run to run; filter out times "
                             "and the like, or print them on standard error";

const char *trial_start(struct trial *trial)
{
    trial->gain = 1;
    if (g_str_has_prefix(scratch_path(trial->arena, ""), trial->home))
        return "the current folder holds the scratch folder; set TMPDIR to another place";
    if (nftw(trial->home, add_size, 16, FTW_PHYS) > 0)
        return arena_format(trial->arena, "the current folder is too large to copy: over %d GiB",
                            FOLDER_LIMIT_GIB);
    const char *error = copy_folder(trial, trial->home, "best");
    error = error ? error : build(trial, "best");
    double seconds;
    for (int i = 0; !error && i < FIRST_RUNS; i++)
        error = run(trial, "best", VARIES, &seconds);
    return error;
}

bool trial_covers(const struct trial *trial, const char *path)
{
    return g_str_has_prefix(path, trial->home);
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
    struct arena *arena = trial->arena;
    const char *best = scratch_path(arena, "best"), *challenger = scratch_path(arena, "challenger");
    const char *error = copy_folder(trial, best, "challenger");
    const char *file = arena_format(arena, "%s/%s", challenger, path + strlen(trial->home));
    if (!error && !g_file_set_contents(file, version->bytes, version->size, NULL))
        error = "the scratch copy cannot be written";
    error = error ? error : build(trial, "challenger");
    error = error ? error : race(trial, timed, gain);
    if (!error) {
        process_run(arena, COMMAND("rm", "-rf", "--", best), NULL, 0);
        rename(challenger, best);
    }
    return error;
}
