/* A header is compiled as a part of one unit that reads it. What the other units make of its loops
   is taken from their records. */
#include "tool/fix/tune/patches.h"

#include "analysis/profile/loops.h"
#include "model/run_loops.h"
#include "tool/common/console.h"
#include "tool/fix/project/files.h"
#include "tool/fix/project/load.h"
#include "tool/fix/remedies/caveats.h"

#include <string.h>

/* An entry of a loop that is shorter than the first cannot repay a team, and the second surely can.
 */
static const double TOO_SHORT_S = 1e-6, LONG_ENOUGH_S = 50e-6;
enum { TRIPS_FOR_EACH_CPU = 4 };

struct lines loop_lines(const struct profile *profile, const struct loop_entry *loop)
{
    struct place last = {.file = loop->place.file, .line = loop->last_line};
    return (struct lines){profile_path(profile, loop->place.file),
                          profile_line(profile, loop->place), profile_line(profile, last)};
}

static const char *load(const struct tuning *tuning, struct project_file *file, const char *in_copy)
{
    const struct mirror *mirror = &tuning->trial.mirror;
    if (!file->path || !path_is_within(file->path, mirror->home))
        return "its file is outside the current folder";
    struct recipe own = {.arena = tuning->arena, .name = file->path};
    const char *error =
        g_file_test(file->path, G_FILE_TEST_EXISTS) ? file_load(&own, &file->job.original) : NULL;
    if (error)
        return error;
    return file->job.original && strcmp(mirror_text(mirror, file->path, file->job.original->bytes),
                                        file_text(tuning->arena, in_copy)) == 0
               ? NULL
               : "its file is written by the build";
}

static struct project_file *file_at(struct tuning *tuning, const char *path)
{
    list_each (known, tuning->files)
        if (strcmp((*known)->job.recipe.path, path) == 0)
            return *known;
    struct project_file *file = arena_new(tuning->arena, struct project_file);
    *file = (struct project_file){
        tuning_name(tuning, path), mirror_original(&tuning->trial.mirror, path),
        .job = {.request = &tuning->request, .recipe = {.arena = tuning->arena, .path = path}}};
    file->barred = load(tuning, file, path);
    list_push(tuning->arena, tuning->files, file);
    return file;
}

static bool is_hot(const struct tuning *tuning, struct lines lines)
{
    return lines.path &&
           profile_heat(&tuning->best.profile, lines).share >= tuning->request.least_share;
}

static file_list hot_files(struct tuning *tuning)
{
    const struct profile *profile = &tuning->best.profile;
    file_list files = {0};
    struct map seen = {0};
    list_each (loop, profile->report->loops) {
        struct lines lines = loop_lines(profile, *loop);
        if (!lines.path || map_get_text(&seen, lines.path) || !is_hot(tuning, lines))
            continue;
        struct project_file *file = file_at(tuning, lines.path);
        *map_at_text(tuning->arena, &seen, lines.path) = file;
        if (!file->barred)
            list_push(tuning->arena, files, file);
    }
    return files;
}

/* The record's loop on that line of the file as the best version has it, or null. */
static const struct loop_entry *loop_on(struct arena *arena, const struct record *record,
                                        const char *path, int line)
{
    list_each (loop, record->loops)
        if (loop->place.line == line &&
            g_strcmp0(record_path(arena, record, loop->place.file), path) == 0)
            return loop;
    return NULL;
}

/* For a header, the unit that has most of its hot loops. */
static const struct build_unit *unit_for(const struct tuning *tuning, const char *path)
{
    const struct profile *profile = &tuning->best.profile;
    const struct build_unit *best = NULL;
    double most = 0;
    list_each (unit, tuning->units.list)
        if (strcmp(unit->entry.path, path) == 0)
            return unit;
    list_each (unit, tuning->units.list) {
        if (!unit->record || !record_file(tuning->arena, unit->record, path))
            continue;
        double share = 0;
        list_each (loop, profile->report->loops)
            if (g_strcmp0(profile_path(profile, (*loop)->place.file), path) == 0 &&
                loop_on(tuning->arena, unit->record, path, (*loop)->place.line))
                share += profile_heat(profile, loop_lines(profile, *loop)).share;
        best = share > most ? unit : best;
        most = MAX(most, share);
    }
    return best;
}

/* The last compile serves again while the text, the flags and the unit stay the same. */
static const char *compile(struct tuning *tuning, struct project_file *file, text_list flags)
{
    struct arena *arena = tuning->arena;
    struct recipe *recipe = &file->job.recipe;
    const char *path = recipe->path;
    const struct build_unit *unit = unit_for(tuning, path);
    if (!unit)
        return "no compile of the build was seen to read its file";
    const struct text *text = changes_text(tuning->best.changes, file);
    const char *key =
        arena_format(arena, "%s %s", unit->entry.path, text_list_join(arena, &flags, " "));
    if (file->version && strcmp(key, file->version_flags) == 0 &&
        strcmp(text->bytes, file->version->text->bytes) == 0) {
        struct version *fresh = arena_new(arena, struct version);
        *fresh = (struct version){.recipe = recipe, .text = text, .record = file->version->record};
        file->version = fresh;
        return NULL;
    }
    if (g_strcmp0(key, file->version_flags) != 0)
        job_forget_failures(&file->job);
    const char *error = unit_recipe(&tuning->units, unit, flags, recipe);
    if (strcmp(unit->entry.path, path) != 0)
        recipe_turn_to_header(recipe, path);
    recipe->name = file->name;
    file->version = error ? NULL : job_version(&file->job, text, &error);
    if (error && recipe->language == LANGUAGE_FORTRAN && !tuning->has_modules) {
        tuning->has_modules = true;
        units_remake_modules(&tuning->units);
        return compile(tuning, file, flags);
    }
    file->version_flags = key;
    return error;
}

static void remark(struct project_file *file, const struct patch *patch, const char *text)
{
    job_remark(&file->job, VERDICT_LEFT, patch->version, patch->finding, text);
}

static bool verdicts_agree(const struct patch *patch, const struct loop_entry *own,
                           const struct loop_entry *other)
{
    return detail_get(&patch->finding->details, "pragma") &&
           g_strcmp0(own->clauses, other->clauses) == 0 &&
           (other->parallel == PARALLEL_YES ||
            (other->parallel == PARALLEL_ASSUMING && patch->obligations.count));
}

/* A rewrite rests on what one unit has seen, and so does any change to a type. */
static bool suits_all_units(const struct tuning *tuning, const struct patch *patch)
{
    struct arena *arena = tuning->arena;
    const struct recipe *recipe = patch->version->recipe;
    int line = patch->finding->place.line;
    const struct loop_entry *own = loop_on(arena, patch->version->record, recipe->path, line);
    if (!own)
        return false;
    list_each (record, recipe->program) {
        const struct loop_entry *other = loop_on(arena, *record, recipe->path, line);
        if (other && !verdicts_agree(patch, own, other))
            return false;
    }
    return true;
}

static const char *objection(const struct tuning *tuning, const struct patch *patch)
{
    if (tuning->no_directives && patch_writes(patch, "omp "))
        return tuning->no_directives;
    if (patch->version->recipe->unit && !suits_all_units(tuning, patch))
        return "it is in a header, and the patch was not proved for every file that uses it";
    return NULL;
}

/* Threads gain most, but a loop under a directive can no longer be rewritten. So the outer loop
   comes first, and for one loop a rewrite, then threads, then `simd`. */
static int compare_order(const void *left, const void *right, void *unused)
{
    (void)unused;
    const struct patch *pair[] = {*(struct patch *const *)left, *(struct patch *const *)right};
    int ranks[2];
    for (int i = 0; i < 2; i++)
        ranks[i] = patch_adds_threads(pair[i]) ? 1 : (patch_writes(pair[i], "omp simd") ? 2 : 0);
    int order = patch_lines(pair[0]).first - patch_lines(pair[1]).first;
    return order ? order : ranks[0] - ranks[1];
}

static bool starts_team(const struct patch *patch)
{
    return patch->finding->scales && patch_writes(patch, "omp parallel") &&
           !detail_get(&patch->finding->details, "removes_line");
}

/* What the profile has measured of the patch's loop; each is 0 if unknown. */
struct entries {
    double trips, seconds;
};

static struct entries entries_of(const struct tuning *tuning, const struct patch *patch)
{
    const struct profile *profile = &tuning->best.profile;
    struct lines own = patch_lines(patch);
    list_each (loop, profile->report->loops) {
        struct lines lines = loop_lines(profile, *loop);
        if (!(*loop)->run || lines.first != own.first || g_strcmp0(lines.path, own.path) != 0)
            continue;
        bool guessed;
        double seconds = loop_entry_s(*loop, &guessed);
        return (struct entries){(*loop)->run->trips, guessed ? 0 : seconds};
    }
    return (struct entries){0};
}

static const char *why_no_team(const struct tuning *tuning, const struct patch *patch)
{
    struct entries entries = entries_of(tuning, patch);
    if (entries.trips == 1)
        return "it runs one iteration at a time on this input";
    return entries.seconds > 0 && entries.seconds < TOO_SHORT_S
               ? "it takes under a microsecond at a time, less than a team needs to start"
               : NULL;
}

static patch_list candidates_of(struct tuning *tuning, struct project_file *file)
{
    patch_list offered = job_candidates(&file->job, file->version), left = {0};
    list_each (patch, offered) {
        if (starts_team(*patch) &&
            profile_heat(&tuning->best.profile, patch_lines(*patch)).in_threads)
            continue;
        const char *why = objection(tuning, *patch);
        why = why || !starts_team(*patch) ? why : why_no_team(tuning, *patch);
        if (why)
            remark(file, *patch, why);
        else
            list_push(tuning->arena, left, *patch);
    }
    g_qsort_with_data(left.items, left.count, sizeof *left.items, compare_order, NULL);
    return left;
}

static void add_changes(struct tuning *tuning, struct project_file *file, change_list *changes)
{
    struct proof proof = job_prove(&file->job, file->version, candidates_of(tuning, file));
    list_each (patch, proof.proved) {
        struct change *change = arena_new(tuning->arena, struct change);
        *change = (struct change){(*patch)->finding->rule, (*patch)->title, file, *patch,
                                  .lines = patch_lines(*patch)};
        list_push(tuning->arena, *changes, change);
    }
}

/* The outer loop starts fewer teams, but it may run over just one tile or block. */
static bool prefers_outer(const struct tuning *tuning, const struct patch *outer,
                          const struct patch *inner)
{
    double trips = entries_of(tuning, outer).trips, seconds = entries_of(tuning, inner).seconds;
    if (trips >= TRIPS_FOR_EACH_CPU * cpus_allowed())
        return true;
    return seconds > 0 ? seconds < LONG_ENOUGH_S : patch_is_safe(outer) || !patch_is_safe(inner);
}

/* A team inside a team only costs time. The loop that waits is offered again if the other fails. */
static bool waits(const struct tuning *tuning, change_list all, const struct change *change)
{
    const struct profile *profile = &tuning->best.profile;
    list_each (slot, all) {
        const struct change *other = *slot;
        if (other == change || !starts_team(change->patch) || !starts_team(other->patch))
            continue;
        if (profile_nests(profile, other->lines, change->lines)
                ? prefers_outer(tuning, other->patch, change->patch)
                : profile_nests(profile, change->lines, other->lines) &&
                      !prefers_outer(tuning, change->patch, other->patch))
            return true;
    }
    return false;
}

static int compare_heat(const void *left, const void *right, void *profile)
{
    return COMPARE(profile_heat(profile, (*(struct change *const *)right)->lines).seconds,
                   profile_heat(profile, (*(struct change *const *)left)->lines).seconds);
}

static int compare_files(const void *left, const void *right, void *profile)
{
    struct lines a = {(*(struct project_file *const *)left)->job.recipe.path, 1, INT_MAX}, b = a;
    b.path = (*(struct project_file *const *)right)->job.recipe.path;
    return COMPARE(profile_heat(profile, b).seconds, profile_heat(profile, a).seconds);
}

change_list patches_propose(struct tuning *tuning, change_list support)
{
    struct arena *arena = tuning->arena;
    struct profile *profile = &tuning->best.profile;
    mirror_use(&tuning->trial.mirror, BEST);
    tuning->request.is_serial = tuning->no_threads;
    text_list flags =
        tuning_flags(tuning, changes_join(arena, tuning->best.changes, support), true);
    file_list files = hot_files(tuning);
    g_qsort_with_data(files.items, files.count, sizeof *files.items, compare_files, profile);
    change_list all = {0}, chosen = {0};
    double half_s = trial_time_left(&tuning->trial) / 2;
    for (int i = 0; i < files.count && trial_time_left(&tuning->trial) >= half_s; i++) {
        struct project_file *file = files.items[i];
        progress("analysing hot files", i, files.count);
        if (!(file->trouble = compile(tuning, file, flags)))
            add_changes(tuning, file, &all);
    }
    list_each (change, all)
        if (!waits(tuning, all, *change))
            list_push(arena, chosen, *change);
    g_qsort_with_data(chosen.items, chosen.count, sizeof *chosen.items, compare_heat, profile);
    return chosen;
}
