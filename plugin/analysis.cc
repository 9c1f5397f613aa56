/* Runs the rules in a forked child, so that neither a crash nor a loaded library can touch the
   compile. The child sends its result back through a pipe, as fields that each end in a NUL. */
#include "plugin/plugin.h"

#include <dlfcn.h>
#include <sys/resource.h>
#include <sys/wait.h>

namespace
{

/* The analyses count their operations, so that output repeats. This only stops a runaway. */
const rlim_t cpu_limit_s = 120;
const int most_crashing_functions = 3;

/* Both directions share one description of the result: a writer reads each field that it is
   shown, and a reader sets it. */
template <typename Channel> void transfer(Channel &channel, facts::place &place)
{
    channel.text(place.file);
    channel.number(place.line);
    channel.number(place.column);
}

template <typename Channel> void transfer(Channel &channel, facts::finding *&finding)
{
    finding = finding ? finding : make_fact<facts::finding>();
    channel.text(finding->rule);
    channel.text(finding->message);
    transfer(channel, finding->place);
    channel.size(finding->notes);
    list_each (note, finding->notes) {
        transfer(channel, note->place);
        channel.text(note->message);
    }
    channel.size(finding->fixits);
    list_each (fixit, finding->fixits) {
        transfer(channel, fixit->place);
        channel.text(fixit->text);
    }
}

template <typename Channel> void transfer(Channel &channel, facts::analysis_result &result)
{
    channel.size(result.findings);
    list_each (finding, result.findings)
        transfer(channel, *finding);
    channel.number(result.hidden);
    channel.text(result.bad_option);
    channel.text(result.not_analysed);
    channel.text(result.record);
}

struct writer {
    FILE *pipe;

    void text(const char *field)
    {
        fprintf(pipe, "%s%c", field ? field : "", 0);
    }
    void number(int field)
    {
        fprintf(pipe, "%d%c", field, 0);
    }
    template <typename List> void size(const List &list)
    {
        number(list.count);
    }
};

struct reader {
    FILE *pipe;
    char *buffer = nullptr;
    size_t capacity = 0;
    bool complete = true;

    void text(const char *&field)
    {
        ssize_t length = getdelim(&buffer, &capacity, 0, pipe);
        complete = complete && length > 0 && buffer[length - 1] == 0;
        field = complete && length > 1 ? facts::arena_copy(unit_facts.arena, buffer) : nullptr;
    }
    void number(int &field)
    {
        const char *digits;
        text(digits);
        field = digits ? atoi(digits) : 0;
    }
    template <typename List> void size(List &list)
    {
        number(list.count);
        list.items = static_cast<decltype(list.items)>(
            facts::arena_alloc(unit_facts.arena, list.count * sizeof *list.items));
    }
};

/* Only the first `bodies` functions keep theirs. Leaves through _exit, which flushes none of the
   compiler's streams. */
[[noreturn]] void analyse_in_child(const facts::analysis_request &request, int bodies, int output)
{
    for (int i = bodies; i < unit_facts.functions.count; i++)
        drop_crashed_body(unit_facts.functions.items[i]);
    drop_guard();
    signal(SIGXCPU, SIG_DFL);
    const rlimit no_core = {0, 0}, cpu = {cpu_limit_s, cpu_limit_s + 1};
    setrlimit(RLIMIT_CORE, &no_core);
    setrlimit(RLIMIT_CPU, &cpu);

    /* Some builds of GCC export an isl of their own, which must not override the rules' one. */
    std::string path = std::string(options.folder) + "/rules.so";
    void *rules = dlopen(path.c_str(), RTLD_LAZY | RTLD_DEEPBIND);
    auto *analyse =
        rules ? reinterpret_cast<facts::analyse_function *>(dlsym(rules, ANALYSE_SYMBOL)) : nullptr;
    facts::analysis_result result = {};
    if (analyse)
        analyse(&request, &result);
    else
        result.not_analysed =
            facts::arena_format(unit_facts.arena, "%s; install paradvise again", dlerror());

    writer channel = {fdopen(output, "w")};
    transfer(channel, result);
    _exit(fflush(channel.pipe) == 0 ? 0 : 1);
}

/* Returns null, or what went wrong. */
const char *run_child(const facts::analysis_request &request, int bodies,
                      facts::analysis_result &result)
{
    result = {};
    int ends[2];
    if (pipe(ends) != 0)
        return xstrerror(errno);
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        analyse_in_child(request, bodies, ends[1]);
    }
    const char *trouble = child < 0 ? xstrerror(errno) : "it ended early";
    close(ends[1]);
    reader channel = {fdopen(ends[0], "r")};
    transfer(channel, result);
    fclose(channel.pipe);
    free(channel.buffer);

    int status = 0;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    if (channel.complete)
        return nullptr;
    result = {};
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU) {
        result.not_analysed = "the analysis ran out of time";
        return nullptr;
    }
    return WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : trouble;
}

/* After a crash, finds by halving the first function with which the analysis crashes, and tries
   again without it. */
const char *run_past_crashes(const facts::analysis_request &request, facts::analysis_result &result)
{
    const int all = unit_facts.functions.count;
    const char *trouble = run_child(request, all, result);
    facts::analysis_result trial;
    if (!trouble || run_child(request, 0, trial))
        return trouble;
    for (int dropped = 0, sound = 0; trouble && sound < all && dropped < most_crashing_functions;
         dropped++) {
        for (int crashing = all; sound + 1 < crashing;) {
            int middle = (sound + crashing) / 2;
            (run_child(request, middle, trial) ? crashing : sound) = middle;
        }
        drop_crashed_body(unit_facts.functions.items[sound++]);
        trouble = run_child(request, all, result);
    }
    return trouble;
}

void print_result(const facts::analysis_result &result)
{
    facts::arena *arena = unit_facts.arena;
    if (result.bad_option)
        print_warning(facts::arena_format(arena, "paradvise: %s", result.bad_option));
    list_each (finding, result.findings)
        print_finding(**finding);
    list_each (function, unit_facts.functions)
        if ((*function)->crashed)
            print_note(facts::arena_format(
                arena, "paradvise: analysis failed for function '%s'; the object is not affected",
                (*function)->title));
    if (options.quiet || inhibit_warnings)
        return;
    if (result.hidden && result.findings.count)
        print_note(facts::arena_format(
            arena, "paradvise: %d more %s; -fplugin-arg-paradvise-all prints every one",
            result.hidden, result.hidden == 1 ? "finding" : "findings"));
    if (result.not_analysed)
        print_note(facts::arena_format(arena, "paradvise: not analysed: %s", result.not_analysed));
}

} // namespace

std::string analyse_unit(bool link_time, const std::string &earlier_records)
{
    facts::analysis_request request = {
        &unit_facts, options.rules,           options.all,           options.quiet,
        link_time,   earlier_records.c_str(), earlier_records.size()};
    facts::analysis_result result = {};
    const char *trouble = gathering_failed() ? "it crashed while reading the code"
                                             : run_past_crashes(request, result);
    prepare_to_print();
    if (trouble)
        print_note(facts::arena_format(
            unit_facts.arena, "paradvise: analysis failed for %s (%s); the object is not affected",
            main_input_filename, trouble));
    else
        print_result(result);
    return result.record ? result.record : "";
}
