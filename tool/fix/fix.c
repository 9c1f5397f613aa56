/* `paradvise fix`: its command line, and the summary that it prints on standard error. */
#include "tool/common/console.h"
#include "tool/fix/options.h"
#include "tool/fix/project/files.h"
#include "tool/fix/project/neighbours.h"
#include "tool/fix/project/process.h"

#include <glib.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT_S = 60 };
static const double LEAST_SHARE = 0.01;

struct command {
    struct arena *arena;
    struct request request;
    struct trial trial;
    const char *database, *profile;
    struct options options;
    text_list files, flags;
    const char *home; /* the current folder, with links followed */
    const char *top;  /* the nearest folder that holds it and the files: the diff starts there */
    struct neighbours others;
    bool has_flags;
    int counts[VERDICT_LEFT + 1];
};

static void print_help(void)
{
    puts("Usage: paradvise fix [OPTION...] FILE... [-p DIR | -- FLAGS...]\n"
         "Prints patches as a unified diff. Each is proved by compiling it with your flags.\n\n"
         "Options:\n"
         "  -p DIR             take each file's flags from DIR/compile_commands.json;\n"
         "                     the default, without FLAGS, is the current folder\n"
         "  --apply            change the files instead of printing the diff\n"
         "  --unsafe           also patches that assume something, or change rounding\n"
         "  --rules=LIST       choose rules, as in 'vec-*,par-*,-vec-alias'\n"
         "  --build=COMMAND    with --run: keep a patch only if the program's output\n"
         "  --run=COMMAND      stays the same and it gets faster. Both run in a copy\n"
         "                     of the current folder\n" SHARED_HELP
         "  --timeout=SECONDS  the longest that one run may take; the default is 60\n"
         "  --profile=PROFILE  start with what 'paradvise run' found hottest; without\n"
         "                     FILE, take every file that it found hot\n\n"
         "Exit status: 0 done, 2 bad usage or input.");
}

static int check_options(struct command *command)
{
    if (command->files.count == 0 && (!command->profile || command->has_flags))
        return complain(
            "fix needs a source file, or a profile and a database; see 'paradvise fix --help'");
    if (!command->has_flags && !command->database &&
        g_file_test("compile_commands.json", G_FILE_TEST_EXISTS))
        command->database = ".";
    if (command->has_flags == (command->database != NULL))
        return complain("fix needs either '-p DIR' or '-- FLAGS', to compile as your build does");
    return options_finish(&command->options);
}

/* Returns an exit status, or GO_ON. */
static int read_options(struct command *command, int argc, char **argv)
{
    static const struct option options[] = {
        SHARED_OPTIONS, {"profile", required_argument, NULL, 'P'}, {0}};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    command->has_flags = own < argc;
    command->flags = (text_list){(const char **)argv + own + 1, MAX(argc - own - 1, 0), 0};
    int status = GO_ON;
    for (int option;
         status == GO_ON && (option = getopt_long(own, argv, ":p:h", options, NULL)) != -1;) {
        if (option == 'h') {
            print_help();
            return 0;
        }
        if (option == 'P')
            command->profile = optarg;
        else if (option == 'p')
            command->database = optarg;
        else
            status = options_take(&command->options, option, argv);
    }
    for (int i = optind; i < own; i++)
        list_push(command->arena, command->files, argv[i]);
    return status == GO_ON ? check_options(command) : status;
}

static int compare_remarks(const void *a, const void *b, void *unused)
{
    (void)unused;
    return ((const struct remark *)a)->line - ((const struct remark *)b)->line;
}

static bool has_patch(const struct job *job, int line)
{
    list_each (remark, job->remarks)
        if (remark->line == line && remark->verdict == VERDICT_PROVED)
            return true;
    return false;
}

/* Where a patch was proved, the candidates that came to nothing are of no interest, unless the
   trial dropped them. */
static void print_remarks(struct command *command, struct job *job)
{
    static const struct {
        const char *word;
        enum style style;
    } verdicts[] = {[VERDICT_PROVED] = {"proved", STYLE_GOOD},
                    [VERDICT_FLAG] = {"flag", STYLE_GOOD},
                    [VERDICT_DROPPED] = {"dropped", STYLE_WARNING},
                    [VERDICT_WITHHELD] = {"needs --unsafe", STYLE_NOTE},
                    [VERDICT_LEFT] = {"left alone", STYLE_FAINT}};
    struct console console = console_on(stderr);
    g_qsort_with_data(job->remarks.items, job->remarks.count, sizeof *job->remarks.items,
                      compare_remarks, NULL);
    const struct remark *last = NULL;
    list_each (remark, job->remarks) {
        bool is_idle = remark->verdict > (job->request->trial ? VERDICT_DROPPED : VERDICT_FLAG);
        if (is_idle && (has_patch(job, remark->line) ||
                        (remark->verdict == VERDICT_WITHHELD && last &&
                         last->line == remark->line && last->verdict == VERDICT_WITHHELD)))
            continue;
        console_print(&console, STYLE_BOLD, "%s:%d: ", job->recipe.name, remark->line);
        console_print(&console, verdicts[remark->verdict].style,
                      "%s: ", verdicts[remark->verdict].word);
        console_print(&console, STYLE_PLAIN, "%s [paradvise:%s]\n", remark->text, remark->rule);
        command->counts[remark->verdict]++;
        last = remark;
    }
}

static void print_totals(const struct command *command)
{
    const int *counts = command->counts;
    fprintf(stderr, "%d patch%s %s", counts[VERDICT_PROVED],
            counts[VERDICT_PROVED] == 1 ? "" : "es",
            command->request.apply ? "proved and applied" : "proved");
    if (counts[VERDICT_DROPPED])
        fprintf(stderr, ", %d dropped", counts[VERDICT_DROPPED]);
    if (counts[VERDICT_WITHHELD])
        fprintf(stderr, ", %d more to try with --unsafe", counts[VERDICT_WITHHELD]);
    if (command->trial.gain > 1)
        fprintf(stderr, "; the run is %.2f times as fast, %s", command->trial.gain,
                command->trial.check ? "and the check passes" : "with the same output");
    else if (counts[VERDICT_PROVED] && !command->request.trial)
        fputs("; not timed: --build and --run measure the gain", stderr);
    if (command->trial.was_disturbed)
        fputs("; other programs kept the CPUs busy, so the times are in doubt", stderr);
    fputs("\n", stderr);
    struct console console = console_on(stderr);
    if (counts[VERDICT_PROVED] && !command->request.apply && command->top != command->home)
        console_print(&console, STYLE_NOTE, "apply the diff in %s\n", command->top);
}

static const char *prepare(const struct command *command, struct job *job)
{
    const char *error = file_load(&job->recipe, &job->original);
    if (error)
        return error;
    if (command->request.trial && !path_is_within(job->recipe.path, command->home))
        return "it is outside the current folder, of which '--build' gets a copy";
    return command->database ? recipe_from_database(&job->recipe, command->database)
                             : recipe_from_flags(&job->recipe, command->flags);
}

static const char *fix(struct command *command, struct job *job)
{
    const char *error = job_run(job);
    struct replacement file = {"it", job->recipe.path, job->original, job->result, NULL};
    if (!error && job->result != job->original)
        error = command->request.apply
                    ? files_replace(command->arena, &(replacement_list){&file, 1, 1})
                    : file_print_diff(&job->recipe, job->original, job->result, command->top);
    if (!error)
        print_remarks(command, job);
    return error;
}

static int compare_jobs(const void *a, const void *b, void *profile)
{
    double x = profile_gain(profile, ((const struct job *)a)->recipe.path, 0);
    double y = profile_gain(profile, ((const struct job *)b)->recipe.path, 0);
    return (x < y) - (x > y);
}

static const char *start_trial(struct command *command)
{
    struct trial *trial = &command->trial;
    const char *error = trial_open(trial, command->home);
    error = error ? error : trial_build(trial, BEST, NULL);
    error = error ? error : trial_learn(trial);
    if (!error)
        trial_print_varying(trial);
    return error;
}

/* Those of the database in which the profile has a finding that gains, or a fair part of the time.
 */
static const char *name_hot_files(struct command *command)
{
    const struct profile *profile = command->request.profile;
    database_entries entries = {0};
    const char *error = database_read(command->arena, command->database, &entries);
    list_each (entry, entries) {
        enum language language;
        bool is_hot =
            profile_gain(profile, entry->path, 0) >= 1 + LEAST_SHARE ||
            profile_heat(profile, (struct lines){entry->path, 1, INT_MAX}).share >= LEAST_SHARE;
        size_t folder = path_is_within(entry->path, command->home) ? strlen(command->home) + 1 : 0;
        if (is_hot && language_of_name(entry->path, &language))
            text_list_add(command->arena, &command->files, entry->path + folder);
    }
    return error || command->files.count ? error
                                         : "the profile shows no time in any file of the database";
}

static int fix_files(struct command *command)
{
    LIST(struct job) jobs = {0};
    text_list paths = {0};
    int status = 0, done = 0;
    list_each (name, command->files) {
        struct job job = {
            .request = &command->request,
            .recipe = {.arena = command->arena, .name = *name, .others = &command->others.state}};
        const char *error = prepare(command, &job);
        if (error) {
            status = complain("%s: %s", *name, error);
        } else if (!text_list_has(&paths, job.recipe.path)) {
            list_push(command->arena, paths, job.recipe.path);
            list_push(command->arena, jobs, job);
            while (!path_is_within(job.recipe.path, command->top))
                command->top = dirname(arena_copy(command->arena, command->top));
        }
    }
    const char *error = jobs.count && command->request.trial ? start_trial(command) : NULL;
    if (error)
        return complain("before any patch, %s", error);
    if (jobs.count && command->database)
        neighbours_add_database(command->arena, command->database,
                                jobs.count == 1 ? &paths : &(text_list){0}, &command->others);
    for (int i = 0; !command->database && jobs.count > 1 && i < jobs.count; i++)
        neighbours_add_source(&jobs.items[i].recipe, &command->others);
    g_qsort_with_data(jobs.items, jobs.count, sizeof *jobs.items, compare_jobs,
                      command->request.profile);
    list_each (job, jobs) {
        job->recipe.program = neighbours_of(command->arena, &command->others, job->recipe.path);
        error = fix(command, job);
        if (error)
            status = complain("%s is left untouched: %s", job->recipe.name, error);
        done += !error;
    }
    if (done)
        print_totals(command);
    return status;
}

int command_fix(int argc, char **argv)
{
    struct arena *arena = arena_create();
    struct command command = {.arena = arena,
                              .trial = {.arena = arena, .limit_s = DEFAULT_LIMIT_S}};
    command.options = (struct options){.request = &command.request, .trial = &command.trial};
    int status = read_options(&command, argc, argv);
    if (status != GO_ON)
        return status;
    const char *home = command.home = command.top = command.options.home;
    command.request.trial = command.trial.run ? &command.trial : NULL;
    struct profile profile = {0};
    const char *error =
        command.profile ? profile_read(arena, command.profile, home, &profile) : NULL;
    command.request.profile = &profile;
    if (!error && command.files.count == 0)
        error = name_hot_files(&command);
    return error ? complain("%s", error) : fix_files(&command);
}
