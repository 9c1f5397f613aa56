/* `paradvise tune`: its command line, and handing over the patched files. */
#include "tool/common/console.h"
#include "tool/fix/options.h"
#include "tool/fix/project/files.h"
#include "tool/fix/tune/search.h"
#include "tool/fix/tune/summary.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_BUDGET_S = 600 };
static const double LEAST_SHARE = 0.005;

struct command {
    struct tuning tuning;
    struct options options;
    double budget_s;
    const char *output;
};

static void print_help(void)
{
    puts("Usage: paradvise tune --build=COMMAND --run=COMMAND [OPTION...]\n"
         "Makes the project in the current folder faster, with patches and compiler flags that\n"
         "keep its results. It works in a copy, and prints a unified diff and the flags to add.\n\n"
         "Options:\n"
         "  --build=COMMAND    builds the project with GCC, as in 'make -j4'\n"
         "  --run=COMMAND      runs it on a typical input, and prints its results\n"
         "  --apply            change the files instead of printing the diff\n"
         "  --unsafe           also changes that assume something, or change rounding\n"
         "  --rules=LIST       choose rules, as in 'par-*,build-*,-build-target'\n"
         "  --budget=SECONDS   stop by then, with the best so far; the default is 600\n"
         "  -o, --output=JSON  also write the outcome there\n" SHARED_HELP
         "  --timeout=SECONDS  the longest that one run may take; the default is the budget\n\n"
         "Exit status: 0 done, 2 bad usage or input.");
}

static bool can_write(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    errno = EISDIR;
    return !g_file_test(path, G_FILE_TEST_IS_DIR) &&
           access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : folder, W_OK) == 0;
}

/* Returns an exit status, or GO_ON. */
static int read_options(struct command *command, int argc, char **argv)
{
    static const struct option known[] = {SHARED_OPTIONS,
                                          {"budget", required_argument, NULL, 'B'},
                                          {"output", required_argument, NULL, 'o'},
                                          {0}};
    int status = GO_ON;
    for (int option;
         status == GO_ON && (option = getopt_long(argc, argv, ":o:h", known, NULL)) != -1;) {
        if (option == 'h') {
            print_help();
            return 0;
        }
        if (option == 'o')
            command->output = optarg;
        else if (option == 'B')
            status = options_read_seconds("--budget", optarg, &command->budget_s);
        else
            status = options_take(&command->options, option, argv);
    }
    const struct trial *trial = &command->tuning.trial;
    if (status != GO_ON)
        return status;
    if (optind < argc)
        return complain("tune takes no argument such as '%s'; quote each command as one word",
                        argv[optind]);
    if (!trial->build || !trial->run)
        return complain("tune needs '--build' and '--run'; see 'paradvise tune --help'");
    if (command->output && !can_write(command->output))
        return complain("cannot write %s: %s", command->output, strerror(errno));
    return options_finish(&command->options);
}

static int hand_over(struct tuning *tuning, const char *home)
{
    replacement_list patched = {0};
    list_each (file, tuning->files) {
        struct replacement next = {(*file)->name, (*file)->path, (*file)->job.original,
                                   changes_text(tuning->best.changes, *file), NULL};
        if (next.result != next.original)
            list_push(tuning->arena, patched, next);
    }
    const char *error = tuning->request.apply ? files_replace(tuning->arena, &patched) : NULL;
    if (error)
        complain("no file was changed, since %s; the diff follows", error);
    tuning->request.apply &= !error;
    list_each (file, patched) {
        struct recipe own = {.arena = tuning->arena, .path = file->path};
        const char *unprinted = tuning->request.apply
                                    ? NULL
                                    : file_print_diff(&own, file->original, file->result, home);
        if (unprinted)
            return complain("%s: %s", file->name, unprinted);
    }
    return error ? EXIT_BAD_INPUT : 0;
}

int command_tune(int argc, char **argv)
{
    struct arena *arena = arena_create();
    struct command command = {
        .tuning = {.arena = arena, .trial = {.arena = arena}, .start_s = seconds_now()},
        .budget_s = DEFAULT_BUDGET_S};
    struct tuning *tuning = &command.tuning;
    struct trial *trial = &tuning->trial;
    command.options = (struct options){.request = &tuning->request, .trial = trial};
    int status = read_options(&command, argc, argv);
    if (status != GO_ON)
        return status;
    tuning->request.profile = &tuning->best.profile;
    tuning->request.least_share = LEAST_SHARE;
    trial->limit_s = trial->limit_s > 0 ? trial->limit_s : command.budget_s;
    trial->deadline = tuning->start_s + command.budget_s;

    const char *error = tuning_start(tuning, command.options.home);
    /* A first run that never ends is bad input, though, and not just a lack of time. */
    tuning->ran_out = error && trial_time_left(trial) <= 0 &&
                      (trial->first_s > 0 || tuning->units.list.count == 0);
    if (error && !tuning->ran_out)
        return complain("before any change, %s", error);
    if (!error && tuning->request.unsafe && !trial->check && !results_tell(&trial->results))
        return complain("with --unsafe the results are the only proof, but the run command prints "
                        "none; let it print them, as in './solve && cat out.txt', or give --check");
    if (error)
        tuning_say(tuning, "%s", error);
    else
        tuning_search(tuning);
    status = hand_over(tuning, command.options.home);
    summary_print(tuning);
    error = command.output ? summary_save(tuning, command.output) : NULL;
    return error ? complain("cannot write %s: %s", command.output, error) : status;
}
