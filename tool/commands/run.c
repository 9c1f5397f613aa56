/* `paradvise run`: prepares the profile's folder and the shared memory, starts the program with the
   runtime preloaded, records until it ends, and reports. Once the program has started, no trouble
   of ours stops it or changes its exit status. */
#include "runtime/abi/kernel.h"
#include "tool/commands/commands.h"
#include "tool/commands/produce.h"
#include "tool/common/console.h"
#include "tool/common/installed.h"
#include "tool/run/calibrate.h"
#include "tool/run/child.h"
#include "tool/run/job.h"
#include "tool/run/perf.h"
#include "tool/run/save.h"
#include "tool/run/timing.h"

#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define DEFAULT_PROFILE "paradvise.profile"

enum { EXIT_CANNOT_EXECUTE = 126, EXIT_NOT_FOUND = 127 };
enum { SHORTEST_POLL_NS = 2000000, LONGEST_POLL_NS = 20000000, FIRST_SLICE_NS = 250000 };
enum { SHORTEST_JUDGED_NS = 50000000 };
static const uint64_t FIRST_CHECKPOINT_NS = 1000000000, LONGEST_CHECKPOINT_NS = 60000000000;

struct options {
    const char *profile, *sampler;
    bool trace, quiet;
    char **command;
};

static void print_help(void)
{
    puts("Usage: paradvise run [OPTION...] -- PROGRAM [ARGUMENT...]\n"
         "Runs a program, measures how it uses the CPUs, and ranks the advice by the time it\n"
         "would save. Input, output, signals and exit status are the program's.\n\n"
         "Options:\n"
         "  -o, --output=PROFILE  the folder to save the profile in; the default is\n"
         "                        " DEFAULT_PROFILE "\n"
         "  --quiet               print no report; 'paradvise report PROFILE' prints it later\n"
         "  --trace               also record each wait and message, for a detailed timeline\n"
         "  --sampler=SAMPLER     perf or timer; the default is perf where the kernel allows it");
}

/* Returns -1 to go on, or else the exit status. */
static int read_options(int argc, char **argv, struct options *options)
{
    static const struct option known[] = {
        {"output", required_argument, NULL, 'o'},  {"quiet", no_argument, NULL, 'q'},
        {"sampler", required_argument, NULL, 's'}, {"trace", no_argument, NULL, 't'},
        {"help", no_argument, NULL, 'h'},          {0}};
    for (int option; (option = getopt_long(argc, argv, "+:o:h", known, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options->profile = optarg;
            break;
        case 'q':
            options->quiet = true;
            break;
        case 's':
            options->sampler = optarg;
            if (strcmp(optarg, "perf") != 0 && strcmp(optarg, "timer") != 0)
                return complain("unknown sampler '%s'; the samplers are perf and timer", optarg);
            break;
        case 't':
            options->trace = true;
            break;
        case 'h':
            print_help();
            return 0;
        default:
            return complain_of_option(option, argv);
        }
    }
    if (!*options->profile)
        return complain("the profile's name is empty");
    options->command = argv + optind;
    return optind < argc ? -1 : complain("run needs a program; see 'paradvise run --help'");
}

/* The program opens our descriptor through /proc, so it inherits none, and nothing is left behind
   however we end. Returns the value for SHARED_VARIABLE, or null with errno set. */
static const char *create_shared(struct recording *recording, bool trace)
{
    size_t size = sizeof(struct shared) + (trace ? MAX_EVENTS * sizeof(struct event) : 0);
    struct rlimit inherited;
    getrlimit(RLIMIT_FSIZE, &inherited); /* which counts this memory as a file */
    if (inherited.rlim_max < size) {
        errno = EFBIG;
        return NULL;
    }
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){inherited.rlim_max, inherited.rlim_max});
    int file = memfd_create("paradvise", MFD_CLOEXEC);
    struct shared *shared = file >= 0 && ftruncate(file, (off_t)size) == 0
                                ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                                : MAP_FAILED;
    setrlimit(RLIMIT_FSIZE, &inherited);
    if (shared == MAP_FAILED)
        return NULL;
    shared->cookie = (uint64_t)g_random_int() << 32 | g_random_int();
    shared->tracing = trace;
    shared->process_count = shared->site_count = shared->text_size = 1;
    recording->shared = shared;
    recording->processes_seen = 1;
    return arena_format(recording->arena, "%lx:/proc/%d/fd/%d", shared->cookie, getpid(), file);
}

/* LD_PRELOAD cannot quote a space or a colon, so such a folder is named by a descriptor of ours. */
static const char *library_folder(struct arena *arena)
{
    const char *folder = installed_path("lib");
    if (!strpbrk(folder, " :"))
        return folder;
    return arena_format(arena, "/proc/%d/fd/%d", getpid(), open(folder, O_PATH | O_CLOEXEC));
}

/* The user's own preloads come first, so that they see every call that they would without us. */
static char **program_environment(struct arena *arena, const char *shared)
{
    const char *folder = library_folder(arena), *own = getenv("LD_PRELOAD");
    text_list preloads = {0}, adapters = folder_list(arena, folder, "libparadvise-*.so");
    if (own && *own)
        list_push(arena, preloads, own);
    list_append(arena, preloads, adapters);
    list_push(arena, preloads, arena_format(arena, "%s/libparadvise.so", folder));

    char **environment = g_environ_setenv(g_get_environ(), SHARED_VARIABLE, shared, true);
    environment =
        g_environ_setenv(environment, "LD_PRELOAD", text_list_join(arena, &preloads, ":"), true);
    /* Or else a program built with AddressSanitizer refuses to start after any preload. */
    const char *asan = getenv("ASAN_OPTIONS");
    return g_environ_setenv(environment, "ASAN_OPTIONS",
                            arena_format(arena, "verify_asan_link_order=0:%s", asan ? asan : ""),
                            true);
}

static int cannot_start(const struct options *options, int error)
{
    complain("cannot run %s: %s", options->command[0], strerror(error));
    return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_EXECUTE;
}

/* The profile is saved now and then, in case the launcher is killed along with the program. */
static void record(struct recording *recording, struct child *child, const struct folder *folder,
                   siginfo_t *end)
{
    uint64_t checkpoint = FIRST_CHECKPOINT_NS, elapsed = 0;
    while (!child_wait(child, CLAMP(elapsed / 8, SHORTEST_POLL_NS, LONGEST_POLL_NS), end)) {
        uint32_t wanted = recording->shared->saves_wanted;
        recording_poll(recording);
        elapsed = recording->now - recording->started;
        if (elapsed >= checkpoint || wanted != recording->shared->saves_done)
            recording_save(recording, folder);
        if (elapsed >= checkpoint)
            checkpoint = elapsed + MIN(elapsed, LONGEST_CHECKPOINT_NS);
        recording->shared->saves_done = wanted;
    }
    recording->finished = true;
    recording->exited = end->si_code == CLD_EXITED;
    recording->exit_status = end->si_status + (recording->exited ? 0 : 128);
    recording_poll(recording);
    recording->system_s = child_reap(child);
}

/* Only a run that ended well and has loops to judge is worth the wait for a measurement. */
static void find_machine(struct recording *recording)
{
    double quota = cpu_quota(getpid()), cpus = recording->allowance.cpus;
    bool is_worth_it = recording->rank == 0 && recording->exited && recording->loops.count &&
                       recording->now - recording->started >= SHORTEST_JUDGED_NS;
    if (!recording->machine)
        recording->machine = machine_of_host(
            recording->arena, (int)(quota > 0 ? CLAMP(floor(quota), 1, cpus) : cpus), is_worth_it);
}

static void conclude(struct recording *recording, const struct folder *folder,
                     const struct options *options)
{
    find_machine(recording);
    int error = recording_save(recording, folder);
    job_leave(folder);
    if (error) {
        complain("cannot save the profile in %s: %s", options->profile, strerror(error));
        folder_abandon(recording->arena, folder);
        return;
    }
    bool succeeded = recording_complete(recording) && recording->exit_status == 0;
    const char *spared = folder_commit(recording->arena, folder, succeeded);
    if (options->quiet || recording->rank != 0)
        return;
    sigset_t interrupt;
    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    sigtimedwait(&interrupt, NULL, &(struct timespec){0});
    sigprocmask(SIG_UNBLOCK, &interrupt, NULL); /* a second Ctrl-C skips the report */

    job_await(recording, folder, succeeded);
    const char *run = folder->run;
    report_produce(&(struct report_request){.inputs = {&run, 1, 1}, .stream = stderr});
    struct console console = console_on(stderr);
    console_print(&console, STYLE_FAINT, "The profile is in %s; 'paradvise report' reads it.\n",
                  options->profile);
    if (spared)
        console_print(&console, STYLE_FAINT,
                      "This run failed, so the last good one is kept in %s.\n", spared);
}

static int launch(struct recording *recording, const struct folder *folder,
                  const struct options *options, siginfo_t *end)
{
    const char *shared = create_shared(recording, options->trace);
    if (!shared) {
        sighandler_t inherited = signal(SIGXFSZ, SIG_IGN); /* the message may pass the limit too */
        complain("cannot record, so the program runs without a profile: %s", strerror(errno));
        signal(SIGXFSZ, inherited);
        folder_abandon(recording->arena, folder);
        execvp(options->command[0], options->command);
        return cannot_start(options, errno);
    }
    g_auto(GStrv) environment = program_environment(recording->arena, shared);
    environment = g_environ_setenv(environment, FOLDER_VARIABLE, folder->run, true);
    struct child child;
    if (!child_fork(&child, options->command, environment))
        return cannot_start(options, errno);
    recording->root = child.pid;
    images_survive_truncation();
    if (strcmp(options->sampler, "timer") != 0)
        recording->perf = perf_open(recording->arena, child.pid);
    if (!recording->perf && strcmp(options->sampler, "perf") == 0)
        return complain("the kernel denies perf events; use --sampler=timer");
    recording->timing = recording->perf ? timing_create(recording->arena) : NULL;
    recording->shared->timer_sampling = !recording->perf;
    recording->date_ms = g_get_real_time() / 1000;
    recording->started = recording->now = recording_clock(recording);
    job_enter(folder);
    int error = child_release(&child);
    if (error) {
        job_leave(folder);
        return cannot_start(options, error);
    }
    record(recording, &child, folder, end);
    return 0;
}

static void recording_destroy(struct recording *recording)
{
    if (recording->timing)
        timing_destroy(recording->timing);
    if (recording->perf)
        perf_close(recording->perf);
    list_each (image, recording->all_images)
        image_close(*image);
    g_hash_table_destroy(recording->thread_of_tid);
    arena_destroy(recording->arena);
    g_free(recording);
}

int command_run(int argc, char **argv)
{
    struct options options = {.profile = DEFAULT_PROFILE, .sampler = ""};
    int status = read_options(argc, argv, &options);
    if (status >= 0)
        return status;
    const char *runtime = installed_path("lib/libparadvise.so");
    if (access(runtime, R_OK) != 0)
        return complain("cannot find the runtime %s: %s", runtime, strerror(errno));

    struct recording *recording = g_new0(struct recording, 1);
    g_autofree char *command = g_strjoinv(" ", options.command);
    recording->arena = arena_create();
    recording->command = command;
    recording->allowance = allowance_read();
    recording->clock_offset = kernel_clock_offset();
    recording->slice_ns = FIRST_SLICE_NS;
    recording->thread_of_tid = g_hash_table_new(NULL, NULL);

    const char *error;
    recording->machine = machine_given(recording->arena, &error);
    if (error) {
        status = complain("cannot read the machine in " MACHINE_VARIABLE "=%s: %s",
                          getenv(MACHINE_VARIABLE), error);
        recording_destroy(recording);
        return status;
    }
    struct folder folder;
    siginfo_t end = {0};
    error = folder_prepare(recording->arena, options.profile, &folder);
    recording->rank = folder.rank;
    status = error ? complain("cannot save a profile in %s: %s", options.profile, error)
                   : launch(recording, &folder, &options, &end);
    if (status == 0)
        conclude(recording, &folder, &options);
    else if (!error)
        folder_abandon(recording->arena, &folder);
    recording_destroy(recording);
    return status == 0 ? child_mimic(&end) : status;
}
