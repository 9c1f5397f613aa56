/* Reads one launcher's part of a profile. Every value goes through an accessor that checks it and,
   if it is wrong, notes the first fault and returns something harmless; so the code below reads
   straight through. Unknown keys and states are skipped, for the sake of later releases. */
#include "tool/run/part.h"

#include "runtime/abi/role.h"
#include "runtime/abi/shared.h"
#include "tool/common/machine_json.h"
#include "tool/run/folder.h"
#include "tool/run/loop_json.h"
#include "tool/run/symbols.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

enum { NOBODY = -1, SEVERAL = -2, MAX_SLICES = 1024, MAX_DEPTH = 256, MAX_RANK = PEER_MASK - 1 };
enum { LARGEST_PART = 1 << 30 };
static const int64_t LONGEST = 1LL << 62;

struct part {
    struct loading *loading;
    struct arena *arena;
    struct run *run;
    json_t *root;
    const char *key, *fault;
    double origin_s, wall_s, slice_s;
    struct host *host;
    LIST(struct symbols *) files;
    LIST(struct run_process *) processes;
    LIST(struct run_site *) sites;
    LIST(struct run_thread *) threads;
    code_loop_list loops;
};

static bool require(struct part *part, bool holds, const char *what)
{
    if (!holds && !part->fault)
        part->fault = arena_format(part->arena, "bad or missing '%s'", what);
    return holds;
}

static int64_t number(struct part *part, json_t *value, int64_t low, int64_t high, const char *what)
{
    json_int_t found = json_integer_value(value);
    return require(part, json_is_integer(value) && found >= low && found <= high, what) ? found
                                                                                        : low;
}

static int64_t number_at(struct part *part, json_t *object, const char *key, int64_t low,
                         int64_t high)
{
    return number(part, json_object_get(object, key), low, high, key);
}

static double seconds_at(struct part *part, json_t *object, const char *key)
{
    return (double)number_at(part, object, key, 0, LONGEST) / 1e9;
}

static double moment(struct part *part, json_t *value, const char *what)
{
    return part->origin_s + fmin((double)number(part, value, 0, LONGEST, what) / 1e9, part->wall_s);
}

static const char *text_at(struct part *part, json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return require(part, text, key) ? arena_copy(part->arena, text) : "";
}

static const char *path_at(struct part *part, json_t *object, const char *key)
{
    g_autofree char *path = g_uri_unescape_string(text_at(part, object, key), NULL);
    return require(part, path, key) ? arena_copy(part->arena, path) : "";
}

static bool flag_at(json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static json_t *array_at(struct part *part, json_t *object, const char *key)
{
    json_t *array = json_object_get(object, key);
    require(part, json_is_array(array), key);
    return array;
}

/* An item of a list by its number. Null for a negative number down to `low`, or after a fault. */
#define ITEM(part, list, value, low, what)                                                         \
    __extension__({                                                                                \
        int64_t index_ = number(part, value, low, (list).count - 1, what);                         \
        index_ >= 0 && index_ < (list).count ? (list).items[index_] : NULL;                        \
    })

static enum thread_state state_named(const char *name)
{
    enum thread_state state = STATE_RUNNING;
    while (state < STATE_SLEEP && g_strcmp0(name, thread_state_name(state)) != 0)
        state++;
    return state;
}

static run_stack read_stack(struct part *part, json_t *pairs)
{
    run_stack stack = {0};
    size_t size = json_array_size(pairs);
    require(part, json_is_array(pairs) && size % 2 == 0 && size <= 2 * MAX_DEPTH, "stack");
    for (size_t i = 0; i < size && !part->fault; i += 2) {
        struct symbols *file = ITEM(part, part->files, json_array_get(pairs, i), NOBODY, "file");
        int64_t address = number(part, json_array_get(pairs, i + 1), 0, INT64_MAX, "address");
        if (!file) {
            list_push(part->arena, stack, (struct run_frame){.function = "[unknown]"});
            continue;
        }
        const run_stack *frames = symbols_frames(file, address);
        if (size == 2)
            return *frames;
        list_append(part->arena, stack, *frames);
    }
    return stack;
}

static void read_process(struct part *part, json_t *object)
{
    struct run_process *process = arena_new(part->arena, struct run_process);
    process->pid = (int)number_at(part, object, "pid", INT_MIN, INT_MAX);
    process->rank = (int)number_at(part, object, "rank", 0, MAX_RANK);
    process->launcher = part->run->launchers - 1;
    process->program = path_at(part, object, "program");
    process->folder = part->loading->folder;
    process->key = arena_format(part->arena, "%s-%d", part->key, part->processes.count);
    process->start_s = moment(part, json_object_get(object, "start_ns"), "start_ns");
    process->end_s = moment(part, json_object_get(object, "end_ns"), "end_ns");
    process->clock_s =
        (double)number_at(part, object, "clock_ns", -LONGEST, LONGEST) / 1e9 - part->origin_s;
    process->complete = flag_at(object, "complete");
    process->has_runtime = flag_at(object, "runtime");
    process->machine_cpus = (int)number_at(part, part->root, "machine_cpus", 1, 1 << 20);
    process->quota = json_number_value(json_object_get(object, "quota"));
    require(part, process->quota == 0 || (process->quota > 1e-4 && process->quota < 1e9), "quota");
    const char *key;
    json_t *value;
    json_object_foreach (json_object_get(object, "settings"), key, value)
        if (json_is_string(value))
            detail_add(part->arena, &process->settings, arena_copy(part->arena, key), "%s",
                       json_string_value(value));
    *map_at_text(part->loading->scratch, &part->loading->programs, process->program) = process;
    list_push(part->loading->scratch, part->processes, process);
    list_push(part->arena, part->run->processes, process);
    part->run->ranks = MAX(part->run->ranks, process->rank + 1);
}

static void read_file(struct part *part, json_t *object)
{
    struct symbols *symbols = loading_file(part->loading, path_at(part, object, "path"),
                                           text_at(part, object, "identity"));
    list_push(part->loading->scratch, part->files, symbols);
}

static void read_site(struct part *part, json_t *object)
{
    struct run_site *site = arena_new(part->arena, struct run_site);
    site->process = ITEM(part, part->processes, json_object_get(object, "process"), 0, "process");
    site->name = text_at(part, object, "name");
    site->kind = site_kind_named(site->name);
    site->cause = state_named(text_at(part, object, "cause"));
    site->listed = flag_at(object, "listed");
    site->stack = read_stack(part, json_object_get(object, "stack"));
    if (json_object_get(object, "file")) {
        const char *file = text_at(part, object, "file");
        struct place place = {.file = file,
                              .line = (int)number_at(part, object, "line", 0, INT_MAX)};
        site->stack = (run_stack){0};
        list_push(part->arena, site->stack, (struct run_frame){"[UPC]", place, file, .user = true});
    }
    site->peer = (int)number_at(part, object, "peer", INT_MIN, INT_MAX);
    site->blamed = ITEM(part, part->sites, json_object_get(object, "blamed"), SEVERAL, "blamed");
    site->count = number_at(part, object, "count", 0, INT64_MAX);
    site->bytes = number_at(part, object, "bytes", 0, INT64_MAX);
    site->total_s = seconds_at(part, object, "total_ns");
    site->wait_s = seconds_at(part, object, "wait_ns");
    site->uneven_s = seconds_at(part, object, "uneven_ns");
    if (json_object_get(object, "role")) {
        site->role = (enum role)number_at(part, object, "role", 0, INT8_MAX);
        site->last_s = moment(part, json_object_get(object, "last_ns"), "last_ns");
        site->lead_s = seconds_at(part, object, "lead_ns");
    }
    list_push(part->loading->scratch, part->sites, site);
    list_push(part->arena, part->run->sites, site);
}

/* A lead may come after a site that is listed later. */
static void link_leads(struct part *part)
{
    json_t *sites = json_object_get(part->root, "sites");
    for (int i = 0; i < part->sites.count; i++) {
        json_t *after = json_object_get(json_array_get(sites, i), "lead_after");
        if (after)
            part->sites.items[i]->lead_after =
                ITEM(part, part->sites, after, SEVERAL, "lead_after");
    }
}

static void read_timeline(struct part *part, struct run_thread *thread, json_t *states)
{
    struct run_slice slices[MAX_SLICES] = {0};
    size_t first = MAX_SLICES, end = 0;
    const char *name;
    json_t *row;
    json_object_foreach (states, name, row) {
        size_t start = number(part, json_array_get(row, 0), 0, MAX_SLICES - 1, "slices");
        size_t stop = start + json_array_size(row) - 1;
        if (part->fault || !require(part, stop <= MAX_SLICES, "slices"))
            return;
        for (size_t i = start; i < stop; i++)
            slices[i].share[state_named(name)] +=
                (float)number(part, json_array_get(row, i - start + 1), 0, 1000000, "slices") / 100;
        first = MIN(first, start);
        end = MAX(end, stop);
    }
    struct raw_timeline timeline = {
        thread, part->origin_s, part->slice_s, (int)first, end > first ? (int)(end - first) : 0,
        NULL};
    timeline.slices = arena_array(part->loading->scratch, struct run_slice, timeline.count + 1);
    memcpy(timeline.slices, slices + first, timeline.count * sizeof *slices);
    list_push(part->loading->scratch, part->loading->timelines, timeline);
}

static void read_mask(struct part *part, struct run_thread *thread, json_t *ranges)
{
    size_t i;
    json_t *range;
    json_array_foreach (ranges, i, range) {
        int64_t first = number(part, json_array_get(range, 0), 0, CPU_SETSIZE - 1, "cpus");
        int64_t last = number(part, json_array_get(range, 1), first, CPU_SETSIZE - 1, "cpus");
        for (int64_t cpu = first; cpu <= last; cpu++)
            CPU_SET(cpu, &thread->cpus);
    }
}

static void read_thread(struct part *part, json_t *object)
{
    struct run_thread *thread = arena_new(part->arena, struct run_thread);
    thread->process = ITEM(part, part->processes, json_object_get(object, "process"), 0, "process");
    thread->tid = (int)number_at(part, object, "tid", INT_MIN, INT_MAX);
    thread->count = (int)number_at(part, object, "count", 1, INT_MAX);
    thread->name = text_at(part, object, "name");
    struct run_site *creator =
        ITEM(part, part->sites, json_object_get(object, "created"), SEVERAL, "created");
    thread->created = creator ? creator->stack : (run_stack){0};
    thread->start_s = moment(part, json_object_get(object, "start_ns"), "start_ns");
    thread->end_s = moment(part, json_object_get(object, "end_ns"), "end_ns");
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(object, "ns"), name, value)
        thread->seconds[state_named(name)] += (double)number(part, value, 0, INT64_MAX, "ns") / 1e9;
    thread->spin_s = fmax(0, seconds_at(part, object, "cpu_ns") - thread->seconds[STATE_RUNNING]);
    read_mask(part, thread, array_at(part, object, "cpus"));
    read_timeline(part, thread, json_object_get(object, "slices"));
    list_push(part->loading->scratch, part->threads, thread);
    list_push(part->arena, part->run->threads, thread);
}

/* A shell or a wrapper that only starts the program says nothing of the CPUs that it was given. */
static void add_cpus_to_host(struct part *part)
{
    double most_s = 0;
    list_each (thread, part->threads) {
        (*thread)->process->run_s += (*thread)->seconds[STATE_RUNNING];
        most_s = fmax(most_s, (*thread)->process->run_s);
    }
    list_each (thread, part->threads) {
        const struct run_process *process = (*thread)->process;
        if (process->run_s < most_s / 10)
            continue;
        CPU_OR(&part->host->cpus, &part->host->cpus, &(*thread)->cpus);
        part->host->quota = fmax(part->host->quota, process->quota > 0 ? process->quota : HUGE_VAL);
    }
}

static void read_path(struct part *part, struct run_process *process, json_t *stretches)
{
    size_t i;
    json_t *row;
    json_array_foreach (stretches, i, row) {
        struct run_stretch stretch = {
            .thread = ITEM(part, part->threads, json_array_get(row, 0), NOBODY, "path"),
            .after = ITEM(part, part->sites, json_array_get(row, 1), SEVERAL, "path"),
            .anywhere = json_integer_value(json_array_get(row, 1)) == SEVERAL,
            .blocked = json_is_true(json_array_get(row, 2)),
            .seconds = (double)number(part, json_array_get(row, 3), 0, INT64_MAX, "path") / 1e9};
        list_push(part->arena, process->path, stretch);
    }
}

static void read_loop(struct part *part, json_t *object)
{
    struct code_loop *loop = arena_new(part->arena, struct code_loop);
    run_stack stack = read_stack(part, json_object_get(object, "stack"));
    const char *wrong = code_loop_from_json(part->arena, object, loop);
    if (!require(part, stack.count > 0, "stack") || !require(part, !wrong, wrong))
        return;
    loop->frames = stack.items;
    loop->frame_count = stack.count;
    loop->launcher = part->run->launchers - 1;
    loop->parent = ITEM(part, part->loops, json_object_get(object, "parent"), NOBODY, "parent");
    list_push(part->loading->scratch, part->loops, loop);
    list_push(part->arena, part->run->code_loops, loop);
}

/* A caller may be listed later. */
static void link_callers(struct part *part)
{
    json_t *loops = json_object_get(part->root, "loops");
    for (int i = 0; i < part->loops.count; i++) {
        json_t *caller = json_object_get(json_array_get(loops, i), "caller");
        if (caller)
            part->loops.items[i]->caller = ITEM(part, part->loops, caller, NOBODY, "caller");
    }
}

static void read_sample(struct part *part, json_t *row)
{
    double us[3];
    for (int i = 0; i < 3; i++)
        us[i] = (double)number(part, json_array_get(row, 4 + i), 0, LONGEST, "samples");
    struct run_sample sample = {
        .thread = ITEM(part, part->threads, json_array_get(row, 0), 0, "samples"),
        .after = ITEM(part, part->sites, json_array_get(row, 1), SEVERAL, "samples"),
        .after_unknown = json_integer_value(json_array_get(row, 1)) == SEVERAL,
        .state = state_named(json_string_value(json_array_get(row, 2))),
        .count = (int)number(part, json_array_get(row, 3), 0, INT_MAX, "samples"),
        .seconds = us[0] / 1e6,
        .serial_s = fmin(us[1], us[0]) / 1e6,
        .parallelism = us[0] > 0 ? fmax(1, us[2] / us[0]) : 1,
        .stack = read_stack(part, json_array_get(row, 7))};
    if (json_array_size(row) > 8) {
        sample.kernel = number(part, json_array_get(row, 8), KERNEL_NONE, KERNEL_FAULT, "samples");
        sample.loop = ITEM(part, part->loops, json_array_get(row, 9), NOBODY, "samples");
        sample.in_callee = json_is_true(json_array_get(row, 10));
    }
    if (require(part, sample.stack.count > 0, "samples") && sample.seconds > 0)
        list_push(part->arena, part->run->samples, sample);
}

/* Without samples in the kernel, its time is dealt out to the lines that were seen to cause page
   faults, and to those that were just coming back from a system call. */
static void deal_out_kernel(struct part *part, int first_sample)
{
    const double most_scaling[] = {[KERNEL_CALL] = 100, [KERNEL_FAULT] = 8};
    struct run_sample *samples = part->run->samples.items;
    double seconds[KERNEL_FAULT + 1] = {0}, scales[] = {1, 1, 1}, run_s = 0;
    for (int i = first_sample; i < part->run->samples.count; i++)
        seconds[samples[i].kernel] += samples[i].state == STATE_RUNNING ? samples[i].seconds : 0;
    list_each (thread, part->threads)
        run_s += (*thread)->seconds[STATE_RUNNING];
    double unseen_s = fmin(seconds_at(part, part->root, "system_ns"),
                           run_s - seconds[KERNEL_NONE] - seconds[KERNEL_CALL]);
    bool calls_a_lot = seconds[KERNEL_CALL] > unseen_s / most_scaling[KERNEL_CALL];
    if (seconds[KERNEL_FAULT] > 0)
        scales[KERNEL_FAULT] = CLAMP(unseen_s / seconds[KERNEL_FAULT], 0.1,
                                     calls_a_lot ? 2 : most_scaling[KERNEL_FAULT]);
    unseen_s -= scales[KERNEL_FAULT] * seconds[KERNEL_FAULT];
    if (seconds[KERNEL_CALL] > 0)
        scales[KERNEL_CALL] += CLAMP(unseen_s / seconds[KERNEL_CALL], 0, most_scaling[KERNEL_CALL]);
    for (int i = first_sample; i < part->run->samples.count; i++) {
        samples[i].seconds *= scales[samples[i].kernel];
        samples[i].serial_s *= scales[samples[i].kernel];
    }
}

static void read_line(struct part *part, json_t *object)
{
    struct run_line line = {.address = number_at(part, object, "address", 0, INT64_MAX)};
    json_t *data = array_at(part, object, "data"), *stores = array_at(part, object, "stores"), *row;
    struct symbols *file = ITEM(part, part->files, json_array_get(data, 0), NOBODY, "data");
    if (file)
        line.variable =
            symbols_variable(file, number(part, json_array_get(data, 1), 0, INT64_MAX, "data"));
    size_t i;
    require(part, json_array_size(stores) <= 64, "stores");
    json_array_foreach (stores, i, row)
        list_push(part->arena, line.stores,
                  (struct run_store){
                      .thread = ITEM(part, part->threads, json_array_get(row, 0), 0, "stores"),
                      .stack = read_stack(part, json_array_get(row, 1)),
                      .bytes = number(part, json_array_get(row, 2), INT64_MIN, INT64_MAX, "stores"),
                      .count = (int)number(part, json_array_get(row, 3), 0, 1 << 24, "stores"),
                      .first_s = moment(part, json_array_get(row, 4), "stores"),
                      .last_s = moment(part, json_array_get(row, 5), "stores")});
    list_push(part->arena, part->run->lines, line);
}

static void read_each(struct part *part, const char *key, void (*read)(struct part *, json_t *))
{
    json_t *array = array_at(part, part->root, key);
    for (size_t i = 0; i < json_array_size(array) && !part->fault; i++)
        read(part, json_array_get(array, i));
}

static bool larger_than(const char *path, size_t limit)
{
    struct stat status;
    return stat(path, &status) == 0 && (size_t)status.st_size > limit;
}

static void read_trace(struct part *part)
{
    g_autofree char *path = g_strconcat(part->loading->folder, "/", part->key, ".trace", NULL);
    g_autofree struct trace_entry *entries = NULL;
    size_t size = 0;
    if (larger_than(path, MAX_EVENTS * sizeof *entries)) {
        part->fault = "its trace is past the limit of 1,048,576 events";
        return;
    }
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(path, (char **)&entries, &size, NULL)) {
        text_list_add(part->arena, &part->run->notes, "the trace was not saved");
        part->run->trace_partial = true;
        return;
    }
    part->run->traced = true;
    require(part, size % sizeof *entries == 0, "trace");
    for (size_t i = 0; i < size / sizeof *entries && !part->fault; i++) {
        const struct trace_entry *entry = &entries[i];
        if (!require(part,
                     entry->thread >= 0 && entry->thread < part->threads.count &&
                         entry->site >= 0 && entry->site < part->sites.count &&
                         entry->start_ns >= 0 && entry->end_ns >= entry->start_ns &&
                         (double)entry->end_ns / 1e9 <= part->wall_s,
                     "trace"))
            return;
        list_push(
            part->arena, part->run->events,
            (struct run_event){part->threads.items[entry->thread], part->sites.items[entry->site],
                               part->origin_s + (double)entry->start_ns / 1e9,
                               part->origin_s + (double)entry->end_ns / 1e9,
                               .values = {entry->values[0], entry->values[1], entry->values[2]}});
    }
}

static void note_losses(struct part *part)
{
    static const struct {
        const char *key, *note;
    } losses[] = {
        {"processes",
         "the run had more processes than can be recorded; the later ones are missing"},
        {"threads", "the run had more threads than can be recorded; some are missing"},
        {"sites", "the run had more call sites than can be recorded; some waits have no place"},
        {"samples", "some samples were lost, because the machine was too busy"},
        {"events", "the trace reached its limit of 1,048,576 events and stops there"}};
    json_t *lost = json_object_get(part->root, "lost");
    for (int i = 0; i < COUNT_OF(losses); i++)
        if (json_integer_value(json_object_get(lost, losses[i].key)) > 0)
            text_list_add(part->arena, &part->run->notes, losses[i].note);
    part->run->trace_partial |= json_integer_value(json_object_get(lost, "events")) > 0;
    if (flag_at(part->root, "sampler_stopped"))
        text_list_add(part->arena, &part->run->notes,
                      "the program handles SIGURG itself, or has an alternate signal stack that "
                      "is unfit for samples, so the timer stopped sampling it");
    if (!flag_at(part->root, "finished"))
        text_list_add(part->arena, &part->run->notes,
                      "the launcher was killed, or is still at work: the profile reaches up to its "
                      "last checkpoint");
}

/* Parts are lined up by the date at which each launcher started, to within the machines' clocks. */
static void read_header(struct part *part)
{
    struct loading *loading = part->loading;
    struct run *run = part->run;
    json_t *root = part->root;
    int64_t date_ms = number_at(part, root, "date_ms", 0, LONGEST);
    if (run->launchers++ == 0) {
        loading->first_date_ms = date_ms;
        run->command = text_at(part, root, "command");
        run->sampler = text_at(part, root, "sampler");
    }
    part->origin_s = fmax(0, (double)(date_ms - loading->first_date_ms) / 1e3);
    part->wall_s = seconds_at(part, root, "wall_ns");
    part->slice_s = (double)number_at(part, root, "slice_ns", 1, LONGEST) / 1e9;
    loading->slice_s = fmax(loading->slice_s, part->slice_s);
    run->wall_s = fmax(run->wall_s, part->origin_s + part->wall_s);
    run->system_s += seconds_at(part, root, "system_ns");
    int status = (int)number_at(part, root, "exit_status", 0, 255);
    run->exit_status = run->exit_status ? run->exit_status : status;
    run->complete &= flag_at(root, "complete");

    void **host =
        map_at_text(loading->scratch, &loading->host_of_name, text_at(part, root, "host"));
    if (!*host) {
        *host = arena_new(loading->scratch, struct host);
        list_push(loading->scratch, loading->hosts, *host);
        run->hosts++;
    }
    part->host = *host;
    json_t *machine = json_object_get(root, "machine");
    const char *wrong =
        machine && run->machine.cpus == 0 ? machine_from_json(machine, &run->machine) : NULL;
    require(part, !wrong, wrong);
    note_losses(part);
}

const char *part_read(struct loading *loading, const char *path)
{
    struct arena *arena = loading->report->arena;
    const char *name = strrchr(path, '/') + 1;
    struct part part = {.loading = loading,
                        .arena = arena,
                        .run = loading->run,
                        .key = arena_copy_n(arena, name, strlen(name) - strlen(PART_SUFFIX))};
    if (larger_than(path, LARGEST_PART))
        return arena_format(arena, "%s is larger than the limit of 1 GiB", name);
    json_error_t error = {.text = "it is not a regular file"};
    part.root = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, &error) : NULL;
    if (!part.root)
        return arena_format(arena, "%s is damaged: %s", name, error.text);
    int64_t format = number_at(&part, part.root, "format", 1, INT_MAX);
    if (format > PROFILE_FORMAT) {
        json_decref(part.root);
        return arena_format(arena, "the profile has format %ld, which needs a newer paradvise",
                            format);
    }
    read_header(&part);
    read_each(&part, "processes", read_process);
    read_each(&part, "files", read_file);
    read_each(&part, "sites", read_site);
    read_each(&part, "threads", read_thread);
    if (!part.fault)
        add_cpus_to_host(&part);
    if (json_object_get(part.root, "loops")) {
        loading->run->has_code_loops = true;
        read_each(&part, "loops", read_loop);
        link_callers(&part);
    }
    int first_sample = loading->run->samples.count;
    read_each(&part, "samples", read_sample);
    if (flag_at(part.root, "kernel_unseen") && !part.fault)
        deal_out_kernel(&part, first_sample);
    read_each(&part, "lines", read_line);
    link_leads(&part);
    json_t *processes = json_object_get(part.root, "processes");
    for (int i = 0; i < part.processes.count && !part.fault; i++)
        read_path(&part, part.processes.items[i],
                  array_at(&part, json_array_get(processes, i), "path"));
    if (flag_at(part.root, "traced") && !part.fault)
        read_trace(&part);
    json_decref(part.root);
    return part.fault ? arena_format(arena, "%s is damaged: %s", name, part.fault) : NULL;
}
