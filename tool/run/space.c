/* The processes of the run, and which file lies at which of their addresses. */
#include "tool/run/recording.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum { MAPS_INTERVAL_NS = 100000000 };

const char *shared_text(const struct shared *shared, uint32_t index)
{
    bool sound = index < TEXT_BYTES && memchr(shared->texts + index, 0, TEXT_BYTES - index);
    return sound ? shared->texts + index : "";
}

/* A build may write a new program to a path from which it ran an old one. */
static struct image *image_at(struct recording *recording, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    struct stat status = {0};
    stat(path, &status);
    g_autofree char *key = g_strdup_printf("%ld.%ld %s", status.st_mtim.tv_sec,
                                           status.st_mtim.tv_nsec, real ? real : path);
    struct image **image = (struct image **)map_at_text(recording->arena, &recording->images, key);
    if (!*image) {
        *image = image_open(recording->arena, real ? real : path);
        list_push(recording->arena, recording->all_images, *image);
    }
    return *image;
}

static struct watched_process *process_add(struct recording *recording, pid_t pid, uint64_t started,
                                           const char *program)
{
    struct watched_process *process = arena_new(recording->arena, struct watched_process);
    void **newest = map_at(recording->arena, &recording->process_of_pid, pid);
    *process = (struct watched_process){.number = recording->processes.count,
                                        .pid = pid,
                                        .earlier = *newest,
                                        .program = arena_copy(recording->arena, program),
                                        .started = started,
                                        .image = image_at(recording, program),
                                        .quota = cpu_quota(pid)};
    *newest = process;
    if (process->earlier && (process->earlier->live_threads || !process->earlier->ended)) {
        process->earlier->replaced = true;
        process->earlier->ended = started;
    }
    list_push(recording->arena, recording->processes, process);
    return process;
}

static void take_processes(struct recording *recording)
{
    const struct shared *shared = recording->shared;
    uint32_t count = MIN(shared->process_count, MAX_PROCESSES);
    for (uint32_t i = recording->processes_seen; i < count; i++) {
        const struct process *entry = &shared->processes[i];
        if (recording->process_at[i] || !entry->ready)
            continue;
        struct watched_process *process =
            process_add(recording, entry->pid, entry->started, shared_text(shared, entry->program));
        process->shared = entry;
        process->parent = entry->parent < i ? recording->process_at[entry->parent] : NULL;
        recording->process_at[i] = process;
    }
    while (recording->processes_seen < count && recording->process_at[recording->processes_seen])
        recording->processes_seen++;
}

void processes_update(struct recording *recording)
{
    const struct shared *shared = recording->shared;
    uint32_t count = MIN(shared->object_count, MAX_OBJECTS);
    take_processes(recording);
    for (; recording->objects_seen < count; recording->objects_seen++) {
        const struct object *object = &shared->objects[recording->objects_seen];
        struct watched_process *process = recording->process_at[object->process % MAX_PROCESSES];
        /* An entry that is still being written gets one more poll. */
        if (!process && !recording->finished && !recording->awaiting_object) {
            recording->awaiting_object = true;
            return;
        }
        recording->awaiting_object = false;
        if (process)
            list_push(recording->arena, process->mappings,
                      (struct mapping){object->start, object->end, object->bias,
                                       image_at(recording, shared_text(shared, object->path)),
                                       object});
    }
}

static char *read_maps(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

/* The kernel shows a program's arguments only once it has mapped the program and its loader. */
static bool is_in_exec(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", pid), *text = NULL;
    gsize size = 0;
    return g_file_get_contents(path, &text, &size, NULL) && size == 0;
}

/* The loader maps what is preloaded before libc, so until then the runtime may yet come. */
static bool is_loading(const char *maps)
{
    return (strstr(maps, "/ld-linux") && !strstr(maps, "/libc.so")) ||
           (strstr(maps, "/ld-2.") && !strstr(maps, "/libc-2.")); /* before glibc 2.34 */
}

struct watched_process *process_adopt(struct recording *recording, pid_t pid)
{
    if (is_in_exec(pid))
        return NULL;
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", pid);
    g_autofree char *program = g_file_read_link(link, NULL);
    g_autofree char *maps = read_maps(pid);
    if (!program || !*maps || is_loading(maps) ||
        (strstr(maps, "/libparadvise.so") && !strstr(maps, "/libtsan.so")))
        return NULL;
    struct watched_process *known = map_get(&recording->process_of_pid, pid);
    if (known && !known->shared && strcmp(known->program, program) == 0)
        return known;
    bool first = pid == recording->root && !known;
    return process_add(recording, pid, first ? recording->started : recording->now, program);
}

/* Of the files that were at the address at or after that moment, the first to go. */
static const struct mapping *find_mapping(const struct watched_process *process, uint64_t address,
                                          uint64_t moment)
{
    const struct mapping *best = NULL;
    uint64_t best_closed = 0;
    list_each (mapping, process->mappings) {
        if (address < mapping->start || address >= mapping->end)
            continue;
        uint64_t closed = mapping->object ? mapping->object->closed : UINT64_MAX;
        closed = closed ? closed : UINT64_MAX - 1;
        if (closed >= moment && (!best || closed <= best_closed)) {
            best = mapping;
            best_closed = closed;
        }
    }
    return best;
}

/* Finds what dlopen has brought in, and everything in a process without the runtime. */
static void add_kernel_mappings(struct recording *recording, struct watched_process *process)
{
    g_autofree char *text = read_maps(process->pid);
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    for (char **line = lines; *line; line++) {
        char *rest, *path = strpbrk(*line, "/[");
        uint64_t start = strtoull(*line, &rest, 16), address;
        if (!path || *rest != '-')
            continue;
        uint64_t end = strtoull(rest + 1, &rest, 16);
        if (strlen(rest) < 6 || rest[3] != 'x' || find_mapping(process, start, recording->now))
            continue;
        struct image *image = image_at(recording, path);
        if (image_address_of_offset(image, strtoull(rest + 5, NULL, 16), &address))
            list_push(recording->arena, process->mappings,
                      (struct mapping){start, end, start - address, image, NULL});
    }
}

struct code process_locate(struct recording *recording, struct watched_process *process,
                           uint64_t address, uint64_t moment)
{
    const struct mapping *mapping = find_mapping(process, address, moment);
    for (const struct watched_process *at = process; !mapping && at->parent; at = at->parent)
        mapping = find_mapping(at->parent, address, at->started);
    /* Code without a file, and wrong guesses while unwinding, must not cost a reading each. */
    uint64_t interval = MIN(MAPS_INTERVAL_NS, (recording->now - process->started) / 8);
    if (!mapping && !process->replaced && recording->now - process->maps_read_at > interval) {
        process->maps_read_at = recording->now;
        add_kernel_mappings(recording, process);
        mapping = find_mapping(process, address, moment);
    }
    return mapping ? (struct code){mapping->image, address - mapping->bias} : (struct code){0};
}
