/* Every build has the plugin, and every version runs once under the profiler. The records in what
   ran hold digests of their sources, which proves that it was the patched code. */
#include "tool/fix/tune/tuning.h"

#include "model/run.h"
#include "tool/build/protocol.h"
#include "tool/common/console.h"
#include "tool/common/installed.h"
#include "tool/fix/project/load.h"
#include "tool/run/calibrate.h"

#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { TIMEOUT_STATUS = 124, STACK_TO_SPARE = 1 << 20 };
static const double SLOWEST_IN_RUNS = 3, SLOWEST_GRACE_S = 2, PROFILER_GRACE_S = 60;
static const char STATIC_ARRAYS[] = "-fmax-stack-var-size=65536";

void tuning_say(const struct tuning *tuning, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = arena_vformat(tuning->arena, format, arguments);
    va_end(arguments);
    struct console console = console_on(stderr);
    progress("", 0, 0);
    console_print(&console, STYLE_FAINT, "[%3.0f s] ", seconds_now() - tuning->start_s);
    console_print(&console, STYLE_PLAIN, "%s\n", text);
}

const char *tuning_name(const struct tuning *tuning, const char *path)
{
    const struct mirror *mirror = &tuning->trial.mirror;
    path += path_is_within(path, mirror->work) ? strlen(mirror->work) : 0;
    return path_is_within(path, mirror->home) ? path + strlen(mirror->home) + 1 : path;
}

bool flag_is_fortran(const char *flag)
{
    return strcmp(flag, STATIC_ARRAYS) == 0;
}

text_list tuning_flags(const struct tuning *tuning, change_list changes, bool for_openmp)
{
    struct arena *arena = tuning->arena;
    text_list flags = changes_flags(arena, changes);
    bool threads = changes_add_threads(changes) || (for_openmp && !tuning->no_threads);
    bool vectors = for_openmp;
    list_each (change, changes)
        vectors |= (*change)->patch && patch_writes((*change)->patch, "omp ");
    if (threads && !units_all_have(&tuning->units, "-fopenmp")) {
        text_list_add(arena, &flags, "-fopenmp");
        if (tuning->keeps_arrays_static)
            list_push(arena, flags, STATIC_ARRAYS);
    } else if (vectors && !units_all_have(&tuning->units, "-fopenmp*")) {
        list_push(arena, flags, "-fopenmp-simd");
    }
    return flags;
}

static const char *build(struct tuning *tuning, const char *copy, text_list flags,
                         struct build_log *log)
{
    struct arena *arena = tuning->arena;
    const char *path = scratch_path(arena, "compiles");
    text_list common = {0}, fortran = {0};
    /* Lines for the profile, under their real paths. Neither changes the code. */
    list_push(arena, common, "-g1");
    list_push(arena, common, "-fdebug-prefix-map=/=/");
    list_each (flag, flags)
        text_list_add(arena, flag_is_fortran(*flag) ? &fortran : &common, *flag);
    g_auto(GStrv) environment = environment_for_build(
        g_strdupv(tuning->trial.mirror.environment), installed_path("../bin/paradvise"),
        scratch_library(arena, "intercept.so"), path, "quiet");
    environment = g_environ_setenv(environment, BUILD_FLAGS_VARIABLE,
                                   text_list_join(arena, &common, " "), TRUE);
    environment = g_environ_setenv(environment, BUILD_FORTRAN_FLAGS_VARIABLE,
                                   text_list_join(arena, &fortran, " "), TRUE);
    if (!g_file_set_contents(path, "", 0, NULL))
        return "cannot write to the scratch folder";
    double start = seconds_now();
    const char *error = trial_build(&tuning->trial, copy, environment);
    tuning->build_s = fmax(tuning->build_s, seconds_now() - start);
    tuning->builds++;
    *log = build_log_read(arena, path);
    return error;
}

/* The command is stopped before it has waited for its program, so the profile has the CPU time. */
static void note_load(struct tuning *tuning, struct attempt *attempt, struct race load,
                      double seconds)
{
    load.allowed_s = seconds * cpus_allowed();
    list_each (process, attempt->profile.report->run->processes)
        load.free_s += (*process)->run_s;
    tuning->trial.was_disturbed |= attempt->was_disturbed = race_was_disturbed(&load);
    if (attempt->was_disturbed)
        attempt->failure =
            arena_format(tuning->arena, "on this busy machine, %s", attempt->failure);
}

/* A run that takes too long is stopped from inside the profiler, which then says where it was. */
static void profile(struct tuning *tuning, const char *copy, struct attempt *attempt,
                    double limit_s)
{
    struct arena *arena = tuning->arena;
    const char *folder = scratch_path(arena, arena_format(arena, "profile%d", tuning->builds));
    struct outcome ran;
    struct race load = {.free_s = -cpus_idle_s()};
    attempt->failure =
        trial_run(&tuning->trial,
                  (struct entrant){copy, .settings = changes_settings(arena, attempt->changes)},
                  COMMAND(installed_path("../bin/paradvise"), "run", "--quiet", "-o", folder, "--",
                          "timeout", "--foreground", arena_format(arena, "%.3f", limit_s)),
                  limit_s + PROFILER_GRACE_S, &ran);
    load.free_s += cpus_idle_s();
    attempt->too_slow = ran.status == TIMEOUT_STATUS && ran.seconds >= limit_s;
    if (attempt->too_slow)
        attempt->failure = arena_format(
            arena, "the run hangs or is far slower, and was stopped after %.1f s", limit_s);
    else if (attempt->failure)
        return;
    const char *error = profile_read(arena, folder, tuning->trial.mirror.work, &attempt->profile);
    attempt->too_slow &= !error;
    if (attempt->too_slow)
        note_load(tuning, attempt, load, ran.seconds);
    attempt->failure = attempt->failure ? attempt->failure : error;
    list_each (file, tuning->files)
        if (!(*file)->barred)
            profile_follow(&attempt->profile, (*file)->job.recipe.path,
                           changes_text(attempt->changes, *file));
}

static const char *find_programs(struct tuning *tuning)
{
    list_each (module, tuning->first.profile.report->run->modules)
        if ((*module)->has_records && path_is_within((*module)->path, tuning->trial.mirror.work))
            text_list_add(tuning->arena, &tuning->programs, (*module)->path);
    return tuning->programs.count ? NULL
                                  : "the run command runs no program or library that the build "
                                    "command has made in its copy of the current folder";
}

const char *tuning_start(struct tuning *tuning, const char *home)
{
    struct trial *trial = &tuning->trial;
    struct attempt *first = &tuning->first;
    struct build_log log;
    const char *error = trial_open(trial, home);
    if (error)
        return error;
    /* Trials decide here, and not predictions, so the profiler need not measure the machine. */
    const char *machine = scratch_path(tuning->arena, "machine.json");
    if (g_file_set_contents(machine, "{}", -1, NULL))
        trial->mirror.environment =
            g_environ_setenv(trial->mirror.environment, MACHINE_VARIABLE, machine, FALSE);
    /* For our own compiles: the profile knows better than an estimate which loops are small. */
    g_setenv("PARADVISE_ANY_WORK", "1", TRUE);
    tuning_say(tuning, "building a copy of the project");
    mirror_touch_sources(&trial->mirror, BEST);
    if ((error = build(tuning, BEST, (text_list){0}, &log)))
        return error;
    if (log.unserved.count)
        return arena_format(tuning->arena, "the build cannot be analysed: %s",
                            log.unserved.items[0]);
    if (log.compiles.count == 0)
        return "the build command compiled nothing with GCC, though every source file was new; let "
               "it clean first, and keep it from clearing the environment";
    tuning->units.arena = tuning->arena;
    units_learn(&tuning->units, &log);

    tuning_say(tuning, "running and profiling it");
    if ((error = trial_learn(trial)))
        return error;
    trial_print_varying(trial);
    profile(tuning, BEST, first, trial->limit_s);
    if ((error = first->failure ? first->failure : find_programs(tuning)))
        return error;
    first->seconds = trial->first_s;
    first->linkage = linkage_read(tuning->arena, &tuning->programs);
    units_read_records(&tuning->units, &first->profile.report->records);
    tuning->best = *first;
    return mirror_duplicate(&trial->mirror, BEST, FIRST);
}

static bool texts_equal(const struct text *a, const struct text *b)
{
    return strcmp(a->bytes, b->bytes) == 0;
}

/* A makefile need not know which sources read a header. */
static const char *write_files(struct tuning *tuning, change_list changes)
{
    struct mirror *mirror = &tuning->trial.mirror;
    list_each (slot, tuning->files) {
        const struct project_file *file = *slot;
        const struct text *text = file->barred ? NULL : changes_text(changes, file);
        if (!text || texts_equal(text, changes_text(tuning->best.changes, file)))
            continue;
        const char *error = mirror_write(mirror, CHALLENGER, file->path, text);
        if (error)
            return error;
        list_each (unit, tuning->units.list)
            if (file->job.recipe.unit && unit->record &&
                record_file(tuning->arena, unit->record, file->job.recipe.path))
                utimensat(AT_FDCWD, unit->entry.path, NULL, 0);
    }
    return NULL;
}

static bool ran_as_patched(const struct tuning *tuning, const struct attempt *attempt,
                           const struct project_file *file)
{
    const char *text =
        mirror_text(&tuning->trial.mirror, file->path, changes_text(attempt->changes, file)->bytes);
    uint64_t digest = hash_bytes(text, strlen(text));
    bool found = false;
    list_each (record, attempt->profile.report->records) {
        const struct source_file *known =
            record_file(tuning->arena, *record, file->job.recipe.path);
        if (known && known->digest && known->digest != digest)
            return false;
        found |= known && known->digest;
    }
    return found;
}

static const char *check_code(const struct tuning *tuning, const struct attempt *attempt)
{
    struct map checked = {0};
    list_each (change, attempt->changes) {
        const struct project_file *file = (*change)->file;
        if (!file || map_get(&checked, (uintptr_t)file))
            continue;
        *map_at(tuning->arena, &checked, (uintptr_t)file) = *change;
        if (!ran_as_patched(tuning, attempt, file))
            return arena_format(tuning->arena, "what ran was not built from the patched %s",
                                file->name);
    }
    return NULL;
}

static bool has_fortran(const struct tuning *tuning)
{
    list_each (record, tuning->units.records)
        if ((*record)->language == LANGUAGE_FORTRAN)
            return true;
    return false;
}

static const char *check_linkage(struct tuning *tuning, struct attempt *attempt)
{
    const struct linkage *before = &tuning->best.linkage, *after = &attempt->linkage;
    if (after->newest_s <= before->newest_s)
        return "the build command did not make the program again";
    attempt->moved_arrays =
        !tuning->keeps_arrays_static && has_fortran(tuning) &&
        text_list_has(&attempt->flags, "-fopenmp") &&
        after->static_bytes + STACK_TO_SPARE < tuning->first.linkage.static_bytes;
    tuning->keeps_arrays_static |= attempt->moved_arrays;
    if (attempt->moved_arrays)
        return "-fopenmp moves large local arrays to the stack, where they may not fit";
    list_each (name, after->vector_functions)
        if (!tuning->request.unsafe && !text_list_has(&before->vector_functions, *name))
            return "it needs --unsafe, as mathematical functions then come from libmvec, which may "
                   "round differently";
    return NULL;
}

struct attempt tuning_attempt(struct tuning *tuning, change_list changes)
{
    struct arena *arena = tuning->arena;
    struct mirror *mirror = &tuning->trial.mirror;
    struct attempt attempt = {changes, .flags = tuning_flags(tuning, changes, false)};
    const char *error = mirror_duplicate(mirror, BEST, CHALLENGER);
    error = error ? error : write_files(tuning, changes);
    if (strcmp(text_list_join(arena, &attempt.flags, " "),
               text_list_join(arena, &tuning->best.flags, " ")) != 0)
        mirror_touch_sources(mirror, CHALLENGER);
    error = error ? error : build(tuning, CHALLENGER, attempt.flags, &(struct build_log){0});
    attempt.linkage = linkage_read(arena, &tuning->programs);
    if ((attempt.failure = error ? error : check_linkage(tuning, &attempt)))
        return attempt;
    profile(tuning, CHALLENGER, &attempt,
            fmin(tuning->trial.limit_s, SLOWEST_IN_RUNS * tuning->best.seconds + SLOWEST_GRACE_S));
    if (!attempt.failure)
        attempt.failure = check_code(tuning, &attempt);
    return attempt;
}

void tuning_accept(struct tuning *tuning, const struct attempt *attempt)
{
    mirror_rename(&tuning->trial.mirror, CHALLENGER, BEST);
    tuning->best = *attempt;
    units_read_records(&tuning->units, &attempt->profile.report->records);
}
