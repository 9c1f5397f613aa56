/* Writes a launcher's part of the profile, in the format of docs/profile-format.md. */
#include "tool/run/save.h"

#include "model/run.h"
#include "tool/common/json_text.h"
#include "tool/common/machine_json.h"
#include "tool/run/loop_json.h"
#include "tool/run/perf.h"
#include "tool/run/profile.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <string.h>

_Static_assert((int)STATE_COUNT == ACTIVITIES && (int)STATE_SLEEP == WAIT_SLEEP, "states differ");

enum { SAVED_LINES = 32, NOBODY = -1, SEVERAL = -2 };

struct saving {
    struct recording *recording;
    json_t *files;
    int *site_numbers; /* plus one */
};

static json_int_t moment(const struct saving *saving, uint64_t at)
{
    const struct recording *recording = saving->recording;
    return (json_int_t)(CLAMP(at, recording->started, recording->now) - recording->started);
}

static json_int_t amount(uint64_t value)
{
    return value > INT64_MAX ? 0 : (json_int_t)value;
}

/* File names need not be UTF-8, which JSON must be. */
static json_t *json_path(const char *path)
{
    g_autofree char *escaped = g_uri_escape_string(path, "/ +[]()=,:@", true);
    return json_string(escaped);
}

static int file_number(struct saving *saving, struct image *image)
{
    if (image && image->number < 0) {
        image->number = (int)json_array_size(saving->files);
        json_array_append_new(saving->files, json_pack("{so ss}", "path", json_path(image->path),
                                                       "identity", image->identity));
    }
    return image ? image->number : NOBODY;
}

static json_t *json_of_stack(struct saving *saving, const struct code *frames, int depth)
{
    json_t *array = json_array();
    for (int i = 0; i < depth; i++) {
        json_array_append_new(array, json_integer(file_number(saving, frames[i].image)));
        json_array_append_new(array, json_integer(amount(frames[i].address)));
    }
    return array;
}

static int site_number(const struct saving *saving, uint16_t site)
{
    return site == ANY_SITE ? SEVERAL : saving->site_numbers[site % MAX_SITES] - 1;
}

static int lane_number(const struct saving *saving, uint16_t lane)
{
    const struct lane *known = lane < MAX_LANES ? saving->recording->lane_at[lane] : NULL;
    return known ? known->number : NOBODY;
}

static struct watched_process *process_at(const struct saving *saving, uint32_t index)
{
    return saving->recording->process_at[index % MAX_PROCESSES];
}

static json_t *json_of_site(struct saving *saving, const struct site *site, struct counts held)
{
    struct recording *recording = saving->recording;
    struct watched_process *process = process_at(saving, site->process);
    struct code frames[SITE_FRAMES];
    int depth = 0;
    for (; depth < SITE_FRAMES && site->addresses[depth]; depth++)
        frames[depth] =
            process_locate(recording, process, site->addresses[depth] - 1, site->created);
    json_t *object = json_pack(
        "{si so ss sb so si si sI sI sI sI sI}", "process", process->number, "name",
        json_text(shared_text(recording->shared, site->name)), "cause",
        thread_state_name(site->cause % ACTIVITIES), "listed", site->listed, "stack",
        json_of_stack(saving, frames, depth), "peer", packed_peer(site->peer), "blamed",
        site_number(saving, site->blamed), "count", amount(site->counts.count + held.count),
        "bytes", amount(site->counts.bytes + held.bytes), "total_ns",
        amount(site->counts.total_ns + held.total_ns), "wait_ns",
        amount(site->counts.wait_ns + held.wait_ns), "uneven_ns", amount(site->uneven_ns));
    if (site->file)
        json_object_update_new(object,
                               json_pack("{so si}", "file",
                                         json_text(shared_text(recording->shared, site->file)),
                                         "line", MAX(site->line, 0)));
    if (packed_role(site->peer))
        json_object_update_new(object, json_pack("{si sI sI}", "role", packed_role(site->peer),
                                                 "last_ns", moment(saving, site->last), "lead_ns",
                                                 amount(site->lead_ns)));
    return object;
}

static json_t *json_of_sites(struct saving *saving)
{
    const struct recording *recording = saving->recording;
    const struct shared *shared = recording->shared;
    int count = (int)MIN(shared->site_count, MAX_SITES), saved = 0;
    g_autofree struct counts *held = g_new0(struct counts, MAX_SITES);
    memcpy(held, recording->retired_counts, count * sizeof *held);
    list_each (thread, recording->threads)
        add_tallies((*thread)->slot, held);
    json_t *array = json_array();
    for (int i = 1; i < count; i++)
        if (process_at(saving, shared->sites[i].process)) {
            json_array_append_new(array, json_of_site(saving, &shared->sites[i], held[i]));
            saving->site_numbers[i] = ++saved;
        }
    for (int i = 1; i < count; i++)
        if (saving->site_numbers[i] && shared->sites[i].lead_ns)
            json_object_set_new(json_array_get(array, site_number(saving, i)), "lead_after",
                                json_integer(site_number(saving, shared->sites[i].vote.after)));
    return array;
}

static json_t *json_of_path(struct saving *saving, const struct watched_process *process)
{
    struct history path = process->path;
    list_each (thread, saving->recording->threads)
        if ((*thread)->process == process)
            thread_offer_path(*thread, &path);
    json_t *array = json_array();
    for (const struct stretch *at = path.stretches; at < path.stretches + history_count(&path);
         at++)
        json_array_append_new(array, json_pack("[iibI]", lane_number(saving, at->lane),
                                               site_number(saving, at->site), at->blocked,
                                               amount(at->ns)));
    return array;
}

static json_t *json_of_settings(struct saving *saving, const struct watched_process *process)
{
    const struct shared *shared = saving->recording->shared;
    json_t *object = json_object();
    const char *launcher = saving->recording->allowance.launcher;
    for (const struct watched_process *at = process->earlier; at; at = at->earlier) {
        g_autofree char *name = g_path_get_basename(at->program);
        launcher = binding_launcher(name) ? binding_launcher(name) : launcher;
    }
    if (CPU_COUNT(&saving->recording->allowance.given) < saving->recording->allowance.cpus)
        json_object_set_new(object, "inherited_mask", json_string("yes"));
    glob_t nodes = {0};
    if (glob("/sys/devices/system/node/node[0-9]*", 0, NULL, &nodes) == 0 && nodes.gl_pathc > 1)
        json_object_set_new(object, "numa_nodes", json_sprintf("%zu", nodes.gl_pathc));
    globfree(&nodes);
    if (launcher)
        json_object_set_new(object, "launcher", json_string(launcher));
    for (uint32_t i = 0; i < MIN(shared->detail_count, MAX_DETAILS); i++)
        if (process_at(saving, shared->details[i].process) == process)
            json_object_set_new(object, shared_text(shared, shared->details[i].key),
                                json_text(shared_text(shared, shared->details[i].value)));
    return object;
}

static json_t *json_of_process(struct saving *saving, const struct watched_process *process)
{
    const struct recording *recording = saving->recording;
    const struct process *shared = process->shared;
    bool open = process->live_threads || !process->ended;
    json_int_t offset = shared ? shared->clock_offset : recording->clock_offset;
    return json_pack("{si si so sI sI sI sb sb sf so so}", "pid", process->pid, "rank",
                     shared && shared->rank >= 0 ? shared->rank : recording->rank, "program",
                     json_path(process->program), "start_ns", moment(saving, process->started),
                     "end_ns", moment(saving, open ? recording->now : process->ended), "clock_ns",
                     (json_int_t)recording->started + offset, "complete",
                     process->replaced || (shared && shared->complete), "runtime", shared != NULL,
                     "quota", process->quota, "settings", json_of_settings(saving, process), "path",
                     json_of_path(saving, process));
}

static int slice_count(const struct recording *recording)
{
    return (int)MIN(SLICES, (recording->now - recording->started) / recording->slice_ns + 1);
}

/* Each state in which the lane spent time, with its first slice and then hundredths of each. */
static json_t *json_of_slices(const struct recording *recording, const struct lane *lane)
{
    json_t *object = json_object();
    for (int state = 0; state < ACTIVITIES; state++) {
        int percent[SLICES], first = -1, last = -1;
        for (int i = 0; i < slice_count(recording); i++) {
            percent[i] =
                (int)fmin(1e6, round(100.0 * lane->slices[i][state] / recording->slice_ns));
            first = first < 0 && percent[i] ? i : first;
            last = percent[i] ? i : last;
        }
        if (first < 0)
            continue;
        json_t *array = json_pack("[i]", first);
        for (int i = first; i <= last; i++)
            json_array_append_new(array, json_integer(percent[i]));
        json_object_set_new(object, thread_state_name(state), array);
    }
    return object;
}

static json_t *json_of_mask(const cpu_set_t *mask)
{
    json_t *ranges = json_array();
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        int first = cpu;
        while (cpu < CPU_SETSIZE && CPU_ISSET(cpu, mask))
            cpu++;
        if (cpu > first)
            json_array_append_new(ranges, json_pack("[ii]", first, cpu - 1));
    }
    return ranges;
}

static json_t *json_of_lane(struct saving *saving, const struct lane *lane)
{
    json_t *times = json_object();
    for (int state = 0; state < ACTIVITIES; state++)
        if (lane->ns[state] > 0)
            json_object_set_new(times, thread_state_name(state), json_integer(lane->ns[state]));
    return json_pack("{si si si so si sI sI so sI so so}", "process", lane->process->number, "tid",
                     lane->tid, "count", lane->count, "name", json_text(lane->name), "created",
                     site_number(saving, lane->created), "start_ns", moment(saving, lane->started),
                     "end_ns", moment(saving, lane->ended), "ns", times, "cpu_ns",
                     amount(lane->cpu_ns), "cpus", json_of_mask(&lane->mask), "slices",
                     json_of_slices(saving->recording, lane));
}

static json_t *json_of_total(struct saving *saving, const struct stack_total *total)
{
    return json_pack("[iisiIIIoiib]", total->lane->number, site_number(saving, total->after),
                     thread_state_name(total->activity), total->count,
                     (json_int_t)fmin(total->ns / 1e3, 1e15),
                     (json_int_t)fmin(total->serial_ns / 1e3, 1e15),
                     (json_int_t)fmin(total->parallel_ns / 1e3, 1e15),
                     json_of_stack(saving, total->frames, total->depth), total->kernel,
                     total->loop ? total->loop->number : NOBODY, total->in_callee);
}

static json_t *json_of_loops(struct saving *saving)
{
    json_t *array = json_array();
    list_each (slot, saving->recording->loops) {
        struct watched_loop *loop = *slot;
        const struct code test = {loop->flow->image, loop->induction.test->last};
        json_t *object = json_pack("{so si}", "stack", json_of_stack(saving, &test, 1), "parent",
                                   loop->parent ? loop->parent->number : NOBODY);
        if (watched_caller(loop))
            json_object_set_new(object, "caller", json_integer(watched_caller(loop)->number));
        json_object_update_new(object, json_of_watched_loop(loop));
        json_array_append_new(array, object);
    }
    return array;
}

/* The samples of all but the line's busiest lane: 0 if nobody shares it. */
static int rivalry(const struct watched_line *line)
{
    int total = 0, most = 0;
    for (int i = 0; i < line->store_count; i++) {
        int own = 0;
        for (int j = 0; j < line->store_count; j++)
            own += line->stores[j].lane == line->stores[i].lane ? line->stores[j].count : 0;
        most = MAX(most, own);
        total += line->stores[i].count;
    }
    return total - most;
}

static int by_rivalry(const void *a, const void *b)
{
    return rivalry(*(struct watched_line *const *)b) - rivalry(*(struct watched_line *const *)a);
}

static json_t *json_of_line(struct saving *saving, const struct watched_line *line)
{
    json_t *stores = json_array();
    for (const struct line_store *at = line->stores; at < line->stores + line->store_count; at++)
        json_array_append_new(
            stores, json_pack("[ioIiII]", at->lane->number, json_of_stack(saving, &at->code, 1),
                              (json_int_t)at->bytes, at->count, moment(saving, at->first),
                              moment(saving, at->last)));
    const struct line_store *first = line->stores;
    struct code data =
        process_locate(saving->recording, line->process,
                       line->address + __builtin_ctzll(first->bytes | 1ULL << 63), first->first);
    return json_pack("{sI so so}", "address", amount(line->address), "data",
                     json_of_stack(saving, &data, 1), "stores", stores);
}

static json_t *json_of_lines(struct saving *saving)
{
    const struct watched_line *shared[WATCHED_LINES];
    int count = 0;
    for (int i = 0; i < WATCHED_LINES; i++)
        if (rivalry(&saving->recording->lines[i]) > 1)
            shared[count++] = &saving->recording->lines[i];
    qsort(shared, count, sizeof *shared, by_rivalry);
    json_t *array = json_array();
    for (int i = 0; i < MIN(count, SAVED_LINES); i++)
        json_array_append_new(array, json_of_line(saving, shared[i]));
    return array;
}

/* _exit is the normal end of dash, and of a forked child. */
static bool ended_well(const struct watched_process *process)
{
    return !process || !process->shared || process->shared->complete || process->replaced ||
           process->parent || g_str_has_suffix(process->program, "/dash");
}

bool recording_complete(const struct recording *recording)
{
    const struct watched_process *busiest = NULL;
    list_each (process, recording->processes)
        if (!busiest || (*process)->path.running_ns > busiest->path.running_ns)
            busiest = *process;
    return recording->exited && ended_well(busiest) &&
           ended_well(map_get(&recording->process_of_pid, recording->root));
}

static json_t *json_of_part(struct saving *saving)
{
    const struct recording *recording = saving->recording;
    const struct shared *shared = recording->shared;
    json_t *sites = json_of_sites(saving); /* first, since it numbers them */
    json_t *processes = json_array(), *threads = json_array(), *samples = json_array();
    list_each (process, recording->processes)
        json_array_append_new(processes, json_of_process(saving, *process));
    list_each (lane, recording->lanes)
        json_array_append_new(threads, json_of_lane(saving, *lane));
    list_each (total, recording->stacks)
        json_array_append_new(samples, json_of_total(saving, *total));
    /* The user's own libraries bring their advice even if they never ran. */
    list_each (image, recording->all_images)
        if ((*image)->elf && *(*image)->identity)
            file_number(saving, *image);

    json_t *lost = json_pack(
        "{sI sI sI sI sI}", "processes", amount(shared->lost[LOST_PROCESSES]), "threads",
        amount(shared->lost[LOST_THREADS]), "sites", amount(shared->lost[LOST_SITES]), "samples",
        amount(shared->lost[LOST_SAMPLES]), "events", amount(shared->lost[LOST_EVENTS]));
    return json_pack(
        "{si so so ss sb sb sI sI sI si sb sb si sI so sO so so so so so}", "format",
        PROFILE_FORMAT, "command", json_text(recording->command), "host",
        json_text(g_get_host_name()), "sampler", recording->perf ? "perf" : "timer",
        "sampler_stopped", (int)shared->timer_stopped, "traced", shared->tracing, "date_ms",
        (json_int_t)recording->date_ms, "wall_ns", moment(saving, recording->now), "system_ns",
        (json_int_t)(recording->system_s * 1e9), "exit_status", recording->exit_status, "finished",
        recording->finished, "complete", recording_complete(recording), "machine_cpus",
        recording->allowance.cpus, "slice_ns", (json_int_t)recording->slice_ns, "lost", lost,
        "files", saving->files, "processes", processes, "threads", threads, "sites", sites,
        "samples", samples, "lines", json_of_lines(saving));
}

static int save_trace(struct saving *saving, const struct folder *folder)
{
    const struct shared *shared = saving->recording->shared;
    uint32_t count = MIN(shared->event_count, MAX_EVENTS), saved = 0;
    g_autofree struct trace_entry *entries = g_new(struct trace_entry, count + 1);
    for (const struct event *event = shared->events; event < shared->events + count; event++) {
        int thread = lane_number(saving, event->lane), site = site_number(saving, event->site);
        if (thread >= 0 && site >= 0)
            entries[saved++] =
                (struct trace_entry){moment(saving, event->start),
                                     moment(saving, MAX(event->start, event->end)),
                                     {event->values[0], event->values[1], event->values[2]},
                                     thread,
                                     site};
    }
    return folder_write(folder, ".trace", entries, saved * sizeof *entries);
}

static int save_table(struct saving *saving, const struct table_entry *table,
                      const struct folder *folder)
{
    const struct shared *shared = saving->recording->shared;
    const struct watched_process *process = process_at(saving, table->process);
    uint64_t offset = table->offset, size = table->size;
    if (!process || offset > TABLE_BYTES || size > TABLE_BYTES - offset)
        return 0;
    while (size && !shared->table_bytes[offset + size - 1])
        size--;
    g_autofree char *suffix =
        g_strdup_printf("-%d.%s.table", process->number, shared_text(shared, table->name));
    return folder_write(folder, g_strdelimit(suffix, "/", '_'), shared->table_bytes + offset, size);
}

int recording_save(struct recording *recording, const struct folder *folder)
{
    const struct shared *shared = recording->shared;
    g_autofree int *site_numbers = g_new0(int, MAX_SITES);
    struct saving saving = {recording, json_array(), site_numbers};
    list_each (image, recording->all_images)
        (*image)->number = -1;
    json_t *part = json_of_part(&saving);
    json_object_set_new(part, "loops", json_of_loops(&saving));
    json_object_set_new(part, "kernel_unseen",
                        json_boolean(recording->perf && !perf_sees_kernel(recording->perf)));
    if (recording->machine)
        json_object_set_new(part, "machine", json_of_machine(recording->machine));
    char *text = json_dumps(part, JSON_COMPACT | JSON_REAL_PRECISION(6));
    int error = text ? folder_write(folder, PART_SUFFIX, text, strlen(text)) : ENOMEM;
    free(text);
    json_decref(part);
    json_decref(saving.files);
    if (!recording->finished)
        return error;
    for (uint32_t i = 0; !error && i < MIN(shared->table_count, MAX_TABLES); i++)
        error = save_table(&saving, &shared->tables[i], folder);
    return error || !shared->tracing ? error : save_trace(&saving, folder);
}
