/* `paradvise fix`: its command line, and the summary that it prints on standard error. */
#include "rules/driver/registry.h"
#include "tool/common/console.h"
#include "tool/fix/project/fence.h"
#include "tool/fix/project/files.h"
#include "tool/fix/project/neighbours.h"
#include "tool/fix/project/process.h"
#include "tool/fix/search/job.h"

#include <getopt.h>
#include <glib.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_LIMIT_S = 60, LONGEST_LIMIT_S = 1000000, GO_ON = -1 };

struct command {
    struct arena *arena;
    struct request request;
    struct trial trial;
    const char *database, *profile;
    text_list files, flags, writable;
    const char *home; /* the current folder, with links followed */
    const char *top;  /* the nearest folder that holds it and the files: the diff starts there */
    state_notes others;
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
         "                     of the current folder\n"
         "  --writable=PATH    let the two commands write there too, outside the copy\n"
         "  --timeout=SECONDS  the longest that one run may take; the default is 60\n"
         "  --profile=PROFILE  start with what 'paradvise run' found hottest\n\n"
         "Exit status: 0 done, 2 bad usage or input.");
}

static int check_options(struct command *command)
{
    const char *error = rule_list_error(command->arena, command->request.rules);
    if (error)
        return complain("%s", error);
    if (command->files.count == 0)
        return complain("fix needs a source file; see 'paradvise fix --help'");
    if (!command->has_flags && !command->database &&
        g_file_test("compile_commands.json", G_FILE_TEST_EXISTS))
        command->database = ".";
    if (command->has_flags == (command->database != NULL))
        return complain("fix needs either '-p DIR' or '-- FLAGS', to compile as your build does");
    if (!command->trial.build != !command->trial.run)
        return complain("the options '--build' and '--run' go together");
    return GO_ON;
}

/* Returns an exit status, or GO_ON. */
static int read_options(struct command *command, int argc, char **argv)
{
    static const struct option options[] = {
        {"apply", no_argument, NULL, 'a'},          {"unsafe", no_argument, NULL, 'u'},
        {"rules", required_argument, NULL, 'r'},    {"build", required_argument, NULL, 'b'},
        {"run", required_argument, NULL, 'x'},      {"timeout", required_argument, NULL, 't'},
        {"writable", required_argument, NULL, 'w'}, {"profile", required_argument, NULL, 'P'},
        {"help", no_argument, NULL, 'h'},           {0}};
    int own = 1;
    while (own < argc && strcmp(argv[own], "--") != 0)
        own++;
    command->has_flags = own < argc;
    command->flags = (text_list){(const char **)argv + own + 1, MAX(argc - own - 1, 0), 0};
    char *rest;
    for (int option; (option = getopt_long(own, argv, ":p:h", options, NULL)) != -1;) {
        switch (option) {
        case 'a':
            command->request.apply = true;
            break;
        case 'u':
            command->request.unsafe = true;
            break;
        case 'r':
            command->request.rules = optarg;
            break;
        case 'b':
            command->trial.build = optarg;
            break;
        case 'x':
            command->trial.run = optarg;
            break;
        case 't':
            command->trial.limit_s = strtod(optarg, &rest);
            if (*rest || !(command->trial.limit_s > 0 && command->trial.limit_s <= LONGEST_LIMIT_S))
                return complain("'--timeout' needs a number of seconds, not '%s'", optarg);
            break;
        case 'w':
            list_push(command->arena, command->writable, optarg);
            break;
        case 'P':
            command->profile = optarg;
            break;
        case 'p':
            command->database = optarg;
            break;
        case 'h':
            print_help();
            return 0;
        default:
            return complain_of_option(option, argv);
        }
    }
    command->files = (text_list){(const char **)argv + optind, own - optind, 0};
    return check_options(command);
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
        fprintf(stderr, "; the run is %.2f times as fast, with the same output",
                command->trial.gain);
    else if (counts[VERDICT_PROVED] && !command->request.trial)
        fputs("; not timed: --build and --run measure the gain", stderr);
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
    if (!error && job->result != job->original)
        error = command->request.apply
                    ? file_replace(&job->recipe, job->original, job->result)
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

static int fix_files(struct command *command)
{
    LIST(struct job) jobs = {0};
    text_list paths = {0};
    int status = 0, done = 0;
    list_each (name, command->files) {
        struct job job = {
            .request = &command->request,
            .recipe = {.arena = command->arena, .name = *name, .others = &command->others}};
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
    const char *error =
        jobs.count && command->request.trial ? trial_start(&command->trial, command->home) : NULL;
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
        error = fix(command, job);
        if (error)
            status = complain("%s is left untouched: %s", job->recipe.name, error);
        done += !error;
    }
    if (done)
        print_totals(command);
    return status;
}

int main(int argc, char **argv)
{
    struct arena *arena = arena_create();
    struct command command = {.arena = arena,
                              .trial = {.arena = arena, .limit_s = DEFAULT_LIMIT_S}};
    int status = read_options(&command, argc, argv);
    if (status != GO_ON)
        return status;
    g_autofree char *home = realpath(".", NULL);
    if (!home)
        return complain("the current folder no longer exists");
    if (!scratch_open())
        return EXIT_BAD_INPUT;
    list_each (path, command.writable)
        if (!fence_allow(*path))
            return complain("'--writable' needs a file or folder that exists, not '%s'", *path);
    command.home = command.top = home;
    command.request.trial = command.trial.run ? &command.trial : NULL;
    struct profile profile = {0};
    const char *error =
        command.profile ? profile_read(arena, command.profile, home, &profile) : NULL;
    if (error)
        return complain("%s", error);
    command.request.profile = &profile;
    return fix_files(&command);
}
