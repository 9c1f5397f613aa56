#include "tool/fix/tune/flags.h"

#include "model/run.h"
#include "rules/driver/registry.h"
#include "tool/fix/project/load.h"

#include <stdlib.h>
#include <string.h>

static const double LEAST_CPUS_FOR_THREADS = 1.5, LEAST_SHARE_FOR_A_FLAG = 0.05;

static const char OPENMP_CODE[] =
    "^[ \\t]*#[ \\t]*pragma[ \\t]+omp\\b|_Pragma[ \\t]*\\([^)]*omp|\\b_OPENMP\\b|\\bomp::|"
    "(?i:^([ \\t]*!|[c*])\\$(omp\\b|[ \\t&]))";
static const char TARGET_CODE[] =
    "\\b(__(AVX|FMA|SSE[34]|SSSE3|BMI|F16C)\\w*__|(__)?FP_FAST_FMA\\w*)\\b";

/* Of the units whose code ran. */
struct habits {
    bool below_o3, has_lto, is_generic;
    bool fuses, is_inexact; /* so that any change in the code can change the rounding */
    int units;
};

static bool has_run(const struct tuning *tuning, const struct build_unit *unit)
{
    for (int i = 0; unit->record && i < unit->record->files.count; i++) {
        const char *path =
            record_path(tuning->arena, unit->record, unit->record->files.items[i].path);
        if (path && profile_heat(&tuning->best.profile, (struct lines){path, 1, INT_MAX}).samples)
            return true;
    }
    return false;
}

/* Asks the compiler once for each set of options. */
static void learn_rounding(const struct tuning *tuning, const struct build_unit *unit,
                           struct map *asked, struct habits *habits)
{
    struct arena *arena = tuning->arena;
    text_list options = {0};
    list_each (word, unit->entry.words)
        if (g_str_has_prefix(*word, "-m") || g_str_has_prefix(*word, "-f") ||
            g_str_has_prefix(*word, "-O") || **word == '@')
            list_push(arena, options, *word);
    void **known = map_at_text(arena, asked, text_list_join(arena, &options, " "));
    struct recipe recipe;
    if (*known || unit_recipe(&tuning->units, unit, (text_list){0}, &recipe))
        return;
    *known = habits;
    habits->fuses |= recipe.fuses;
    habits->is_inexact |= recipe.is_inexact;
}

static struct habits habits_of(struct tuning *tuning)
{
    struct arena *arena = tuning->arena;
    struct habits habits = {0};
    struct map asked = {0};
    mirror_use(&tuning->trial.mirror, BEST);
    list_each (unit, tuning->units.list) {
        learn_rounding(tuning, unit, &asked, &habits);
        habits.has_lto |= unit_option(arena, unit, "-flto*") != NULL;
        if (!has_run(tuning, unit))
            continue;
        const char *level = unit_option(arena, unit, "-O*");
        habits.below_o3 |= g_strcmp0(level, "-O3") != 0 && g_strcmp0(level, "-Ofast") != 0;
        habits.is_generic |= g_strcmp0(unit_option(arena, unit, "-march=*"), "-march=native") != 0;
        habits.units++;
    }
    return habits;
}

/* `licence` says how it may change a result, or is null. */
static void offer(struct tuning *tuning, change_list *offers, struct change change,
                  const char *licence)
{
    struct arena *arena = tuning->arena;
    if (!rule_list_selects(tuning->request.rules, change.rule))
        return;
    struct change *offered = arena_new(arena, struct change);
    *offered = change;
    offered->title = change.flags ? change.flags : change.setting;
    if (licence)
        offered->cost = arena_format(arena, "%s%sunsafe: %s", change.cost ? change.cost : "",
                                     change.cost ? "; " : "", licence);
    list_push(arena, tuning->considered, offered);
    if (licence && !tuning->request.unsafe)
        offered->reason = arena_format(arena, "needs --unsafe: %s", licence);
    else
        list_push(arena, *offers, offered);
}

static const char *rounding_licence(struct habits habits)
{
    return habits.fuses || habits.is_inexact ? "your flags let GCC fuse or reorder arithmetic, so "
                                               "other code may round differently"
                                             : NULL;
}

static const char *target_licence(const struct tuning *tuning, struct habits habits)
{
    const char *file =
        units_find_dormant(&tuning->units, &tuning->trial.mirror, "-march=native", TARGET_CODE);
    return file ? arena_format(tuning->arena, "%s has other code for other CPUs",
                               tuning_name(tuning, file))
                : rounding_licence(habits);
}

void flags_consider_openmp(struct tuning *tuning)
{
    struct arena *arena = tuning->arena;
    const char *threads = g_getenv("OMP_NUM_THREADS");
    const char *dormant =
        units_find_dormant(&tuning->units, &tuning->trial.mirror, "-fopenmp", OPENMP_CODE);
    tuning->dormant = dormant ? tuning_name(tuning, dormant) : NULL;
    if (dormant && !tuning->request.unsafe)
        tuning->no_directives = arena_format(
            arena, "a directive needs --unsafe, as its flag also wakes the OpenMP code in %s",
            tuning->dormant);
    if (cpus_allowed() < LEAST_CPUS_FOR_THREADS)
        tuning->no_threads = "there is one CPU to time threads on";
    else if (threads && strtol(threads, NULL, 10) == 1)
        tuning->no_threads = "OMP_NUM_THREADS is 1";
}

static bool asks_for(const struct tuning *tuning, const struct finding *finding, struct lines lines,
                     const char *flag)
{
    return lines.path && g_strcmp0(detail_get(&finding->details, "flag"), flag) == 0 &&
           profile_heat(&tuning->best.profile, lines).share >= LEAST_SHARE_FOR_A_FLAG;
}

/* Whether some hot loop stays scalar for want of that flag: in the build, or in the last compile of
   a hot file, which may have had more flags. */
static bool is_asked_for(const struct tuning *tuning, const char *flag)
{
    const struct profile *profile = &tuning->best.profile;
    list_each (change, tuning->considered)
        if (g_strcmp0((*change)->flags, flag) == 0)
            return false;
    list_each (finding, profile->report->findings) {
        struct place first = (*finding)->place, last = first;
        first.line = (*finding)->first_line;
        last.line = (*finding)->last_line;
        struct lines lines = {profile_path(profile, first.file), profile_line(profile, first),
                              profile_line(profile, last)};
        if (asks_for(tuning, *finding, lines, flag))
            return true;
    }
    list_each (file, tuning->files) {
        const struct version *version = (*file)->version;
        for (int i = 0; version && i < version->record->findings.count; i++) {
            const struct finding *finding = version->record->findings.items[i];
            if (recipe_owns(version->recipe, finding->place) &&
                asks_for(tuning, finding, finding_lines(version, finding), flag))
                return true;
        }
    }
    return false;
}

change_list flags_for_vectors(struct tuning *tuning)
{
    change_list offers = {0};
    if (is_asked_for(tuning, "-fno-math-errno"))
        offer(tuning, &offers, (struct change){"vec-math-errno", .flags = "-fno-math-errno"},
              "mathematical functions no longer set errno");
    if (is_asked_for(tuning, "-fno-trapping-math"))
        offer(tuning, &offers, (struct change){"vec-control-flow", .flags = "-fno-trapping-math"},
              "floating-point exceptions may be raised in branches that are not taken");
    return offers;
}

change_list flags_before_patches(struct tuning *tuning)
{
    struct habits habits = habits_of(tuning);
    change_list offers = {0};
    if (tuning->dormant && !tuning->no_threads)
        offer(tuning, &offers, (struct change){"build-openmp-off", .flags = "-fopenmp"},
              arena_format(tuning->arena, "it wakes OpenMP code that was not proved, as in %s",
                           tuning->dormant));
    if (habits.below_o3)
        offer(tuning, &offers, (struct change){"build-vectorizer-off", .flags = "-O3"},
              rounding_licence(habits));
    if (habits.is_generic)
        offer(tuning, &offers,
              (struct change){"build-target",
                              .flags = habits.fuses ? "-march=native"
                                                    : "-march=native -ffp-contract=off",
                              .cost = "the program then runs only on CPUs with all the "
                                      "instructions of the one that compiles it"},
              target_licence(tuning, habits));
    return offers;
}

change_list flags_after_patches(struct tuning *tuning)
{
    struct habits habits = habits_of(tuning);
    const text_list *flags = &tuning->best.flags;
    change_list offers = {0};
    if (habits.units > 1 && !habits.has_lto)
        offer(tuning, &offers,
              (struct change){"call-small", .flags = "-flto",
                              .cost = "links take longer, and static libraries then suit only this "
                                      "version of GCC"},
              rounding_licence(habits));
    if (text_list_has(flags, "-ffp-contract=off") &&
        !units_all_have(&tuning->units, "-ffp-contract=*") &&
        (tuning->trial.check || tuning->trial.results.tolerance > 0))
        offer(tuning, &offers, (struct change){"build-target", .flags = "-ffp-contract=fast"},
              "a product and a sum are rounded once, not twice");
    bool has_teams = text_list_has(flags, "-fopenmp") || units_all_have(&tuning->units, "-fopenmp");
    if (has_teams && !tuning->no_threads && !g_getenv("OMP_PROC_BIND") &&
        tuning->best.profile.report->run->ranks == 1)
        offer(tuning, &offers,
              (struct change){"thread-affinity", .setting = "OMP_PROC_BIND=true",
                              .cost = "it slows the program if others are bound to the same CPUs"},
              NULL);
    return offers;
}
