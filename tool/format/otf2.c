/* A traced run as an OTF2 archive, for Vampir, ViTE and Scalasca. Each rank is a process, each of
   its threads a location, and each function a region. A communicator's group holds the ranks that
   were seen to use it, in the order of the whole job. A non-blocking message is written as sent
   where it was posted, and as received where it was completed. */
#include "model/run.h"
#include "tool/format/format.h"

#include <glib.h>
#include <math.h>
#include <otf2/otf2.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 20, DEFINITION_CHUNK_BYTES = 4 << 20, ALL_RANKS = 0 };

struct location {
    const struct run_thread *thread;
    uint32_t process;
    LIST(const struct run_event *) events;
    uint64_t records;
};

struct comm {
    uint32_t number;
    bool is_world, has_window;
    uint32_t window;
    LIST(uint64_t) members; /* numbers of processes */
    struct map places;      /* their indexes in that list, plus one */
};

struct archive {
    struct arena *arena;
    const struct run *run;
    OTF2_Archive *otf2;
    OTF2_GlobalDefWriter *definitions;
    LIST(const struct run_process *) processes;
    LIST(struct location *) locations; /* first the first thread of each process */
    LIST(struct comm *) comms;
    LIST(const struct run_site *) regions;
    struct map process_of_rank, location_of_thread, comm_of_context, region_of_name, strings;
    uint32_t windows;
    uint64_t transfers;
    const char *error;
};

static OTF2_ErrorCode keep_error(void *data, const char *file, uint64_t line, const char *function,
                                 OTF2_ErrorCode code, const char *format, va_list arguments)
{
    (void)file, (void)line, (void)function, (void)format, (void)arguments;
    struct archive *archive = data;
    if (!archive->error && code > OTF2_SUCCESS)
        archive->error = OTF2_Error_GetDescription(code);
    return code;
}

static OTF2_FlushType always_flush(void *data, OTF2_FileType type, OTF2_LocationRef location,
                                   void *caller, bool last)
{
    (void)data, (void)type, (void)location, (void)caller, (void)last;
    return OTF2_FLUSH;
}

static uint64_t in_job(const struct run_process *process, uint32_t number)
{
    return (uint64_t)process->job << 32 | number;
}

/* The number of the process that has that rank in the same job, or -1. */
static int64_t process_with(const struct archive *archive, const struct run_process *process,
                            int rank)
{
    return (intptr_t)map_get(&archive->process_of_rank, in_job(process, rank)) - 1;
}

static int by_job_and_rank(const void *left, const void *right)
{
    const struct run_process *a = *(void *const *)left, *b = *(void *const *)right;
    return a->job != b->job ? a->job - b->job : a->rank - b->rank;
}

static int by_number(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return COMPARE(*a, *b);
}

/* Where there are ranks, other processes such as mpirun are left out. */
static void find_locations(struct archive *archive)
{
    struct arena *arena = archive->arena;
    struct map numbers = {0}, has_threads = {0};
    bool ranked = false;
    list_each (thread, archive->run->threads) {
        ranked |= (*thread)->process->job > 0;
        *map_at(arena, &has_threads, (uintptr_t)(*thread)->process) = *thread;
    }
    list_each (process, archive->run->processes)
        if (((*process)->job || !ranked) && map_get(&has_threads, (uintptr_t)*process))
            list_push(arena, archive->processes, *process);
    list_sort(archive->processes, by_job_and_rank);
    list_each (process, archive->processes) {
        list_push(arena, archive->locations, NULL);
        void *number = (void *)(intptr_t)archive->locations.count;
        *map_at(arena, &numbers, (uintptr_t)*process) = number;
        *map_at(arena, &archive->process_of_rank, in_job(*process, (*process)->rank)) = number;
    }
    list_each (thread, archive->run->threads) {
        intptr_t number = (intptr_t)map_get(&numbers, (uintptr_t)(*thread)->process) - 1;
        if (number < 0)
            continue;
        struct location *location = arena_new(arena, struct location);
        *location = (struct location){*thread, .process = number};
        *map_at(arena, &archive->location_of_thread, (uintptr_t)*thread) = location;
        if (archive->locations.items[number])
            list_push(arena, archive->locations, location);
        else
            archive->locations.items[number] = location;
    }
}

static struct comm *comm_of(struct archive *archive, const struct run_mark *mark)
{
    struct comm **comm = (struct comm **)map_at(archive->arena, &archive->comm_of_context,
                                                in_job(mark->thread->process, mark->is.context));
    if (!*comm) {
        *comm = arena_new(archive->arena, struct comm);
        **comm = (struct comm){archive->comms.count, .is_world = mark->is.context == 0};
        list_push(archive->arena, archive->comms, *comm);
    }
    return *comm;
}

static void add_member(struct archive *archive, struct comm *comm, int64_t process)
{
    if (process < 0 || map_get(&comm->places, process))
        return;
    *map_at(archive->arena, &comm->places, process) = comm;
    list_push(archive->arena, comm->members, process);
}

static void find_comms(struct archive *archive)
{
    list_each (event, archive->run->events) {
        struct location *location = map_get(&archive->location_of_thread, (uintptr_t)event->thread);
        if (!location)
            continue;
        list_push(archive->arena, location->events, event);
        for (const struct run_mark *mark = event->marks;
             mark && mark < event->marks + event->mark_count; mark++) {
            struct comm *comm = comm_of(archive, mark);
            add_member(archive, comm, location->process);
            add_member(archive, comm, process_with(archive, event->thread->process, mark->is.peer));
            if (!comm->has_window && (mark->is.role == ROLE_PUT || mark->is.role == ROLE_GET)) {
                comm->has_window = true;
                comm->window = archive->windows++;
            }
        }
    }
    list_each (entry, archive->comms) {
        struct comm *comm = *entry;
        int job = archive->processes.items[comm->members.items[0]]->job;
        for (int i = 0; comm->is_world && i < archive->processes.count; i++)
            add_member(archive, comm, archive->processes.items[i]->job == job ? i : -1);
        list_sort(comm->members, by_number);
        for (intptr_t i = 0; i < comm->members.count; i++)
            *map_at(archive->arena, &comm->places, comm->members.items[i]) = (void *)(i + 1);
    }
}

static const struct collective {
    const char *part; /* of its name; the first row that fits counts */
    OTF2_CollectiveOp operation;
    OTF2_RegionRole role;
} collectives[] = {
    {"barrier", OTF2_COLLECTIVE_OP_BARRIER, OTF2_REGION_ROLE_BARRIER},
    {"bcast", OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {"broadcast", OTF2_COLLECTIVE_OP_BCAST, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {"allgather", OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"collect", OTF2_COLLECTIVE_OP_ALLGATHER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"alltoall", OTF2_COLLECTIVE_OP_ALLTOALL, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"allreduce", OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"to_all", OTF2_COLLECTIVE_OP_ALLREDUCE, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"reduce_scatter", OTF2_COLLECTIVE_OP_REDUCE_SCATTER, OTF2_REGION_ROLE_COLL_ALL2ALL},
    {"reduce", OTF2_COLLECTIVE_OP_REDUCE, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {"gather", OTF2_COLLECTIVE_OP_GATHER, OTF2_REGION_ROLE_COLL_ALL2ONE},
    {"scatter", OTF2_COLLECTIVE_OP_SCATTER, OTF2_REGION_ROLE_COLL_ONE2ALL},
    {"exscan", OTF2_COLLECTIVE_OP_EXSCAN, OTF2_REGION_ROLE_COLL_OTHER},
    {"scan", OTF2_COLLECTIVE_OP_SCAN, OTF2_REGION_ROLE_COLL_OTHER}};

static const struct collective *collective_of(const struct run_site *site)
{
    for (int i = 0; i < COUNT_OF(collectives); i++)
        if (strcasestr(site->name, collectives[i].part))
            return &collectives[i];
    return NULL;
}

static OTF2_RegionRef region_of(struct archive *archive, const struct run_site *site)
{
    uintptr_t *number =
        (uintptr_t *)map_at_text(archive->arena, &archive->region_of_name, site->name);
    if (!*number) {
        list_push(archive->arena, archive->regions, site);
        *number = archive->regions.count;
    }
    return *number - 1;
}

/* A call's marks are written in two passes: at its start, and at its end. */
static void write_marks(struct archive *archive, OTF2_EvtWriter *writer,
                        const struct run_event *event, OTF2_TimeStamp time, bool at_end)
{
    for (const struct run_mark *mark = event->marks;
         mark && mark < event->marks + event->mark_count; mark++) {
        const struct rank_mark *is = &mark->is;
        const struct comm *comm = comm_of(archive, mark);
        int64_t process = process_with(archive, event->thread->process, is->peer);
        uint32_t peer = (uintptr_t)map_get(&comm->places, process) - 1;
        const struct collective *collective =
            is->role == ROLE_ARRIVE && event->site->cause != STATE_RUNNING
                ? collective_of(event->site)
                : NULL;
        if (collective && at_end)
            OTF2_EvtWriter_MpiCollectiveEnd(writer, NULL, time, collective->operation, comm->number,
                                            peer, is->bytes, is->bytes);
        else if (collective)
            OTF2_EvtWriter_MpiCollectiveBegin(writer, NULL, time);
        else if (is->role == ROLE_SEND && !at_end && mark->partner)
            OTF2_EvtWriter_MpiSend(writer, NULL, time, peer, comm->number, is->tag, is->bytes);
        else if (is->role == ROLE_RECEIVE && at_end && mark->partner)
            OTF2_EvtWriter_MpiRecv(writer, NULL, time, peer, comm->number, is->tag,
                                   mark->partner->is.bytes);
        else if ((is->role == ROLE_PUT || is->role == ROLE_GET) && !at_end && process >= 0)
            (is->role == ROLE_PUT ? OTF2_EvtWriter_RmaPut : OTF2_EvtWriter_RmaGet)(
                writer, NULL, time, comm->window, peer, is->bytes, archive->transfers++);
    }
}

static OTF2_TimeStamp ticks(double seconds)
{
    return llround(seconds * 1e9);
}

/* The thread's life is a region around its calls. A call that overlaps the last is cut short. */
static void write_location(struct archive *archive, int number)
{
    static const struct run_site life = {.name = "thread"};
    struct location *location = archive->locations.items[number];
    OTF2_EvtWriter *writer = OTF2_Archive_GetEvtWriter(archive->otf2, number);
    if (!writer)
        return;
    OTF2_TimeStamp time = ticks(location->thread->start_s);
    if (location->events.count)
        time = MIN(time, ticks(location->events.items[0]->start_s));
    OTF2_EvtWriter_Enter(writer, NULL, time, region_of(archive, &life));
    list_each (entry, location->events) {
        const struct run_event *event = *entry;
        OTF2_RegionRef region = region_of(archive, event->site);
        time = MAX(time, ticks(event->start_s));
        OTF2_EvtWriter_Enter(writer, NULL, time, region);
        write_marks(archive, writer, event, time, false);
        time = MAX(time, ticks(event->end_s));
        write_marks(archive, writer, event, time, true);
        OTF2_EvtWriter_Leave(writer, NULL, time, region);
    }
    OTF2_EvtWriter_Leave(writer, NULL, MAX(time, ticks(location->thread->end_s)),
                         region_of(archive, &life));
    OTF2_EvtWriter_GetNumberOfEvents(writer, &location->records);
    OTF2_Archive_CloseEvtWriter(archive->otf2, writer);
}

static OTF2_StringRef string_of(struct archive *archive, const char *text)
{
    uintptr_t *number = (uintptr_t *)map_at_text(archive->arena, &archive->strings, text);
    if (!*number) {
        *number = archive->strings.count;
        OTF2_GlobalDefWriter_WriteString(archive->definitions, *number - 1, text);
    }
    return *number - 1;
}

static void define_region(struct archive *archive, int number)
{
    const struct run_site *site = archive->regions.items[number];
    const struct collective *collective = collective_of(site);
    OTF2_Paradigm paradigm = g_str_has_prefix(site->name, "MPI_")       ? OTF2_PARADIGM_MPI
                             : g_str_has_prefix(site->name, "shmem_")   ? OTF2_PARADIGM_SHMEM
                             : g_str_has_prefix(site->name, "pthread_") ? OTF2_PARADIGM_PTHREAD
                             : strstr(site->name, "omp ")               ? OTF2_PARADIGM_OPENMP
                                                                        : OTF2_PARADIGM_USER;
    OTF2_StringRef name = string_of(archive, site->name), none = string_of(archive, "");
    OTF2_GlobalDefWriter_WriteRegion(archive->definitions, number, name, name, none,
                                     collective ? collective->role : OTF2_REGION_ROLE_FUNCTION,
                                     paradigm, OTF2_REGION_FLAG_NONE, none, 0, 0);
}

static void define_comms(struct archive *archive)
{
    OTF2_GlobalDefWriter *writer = archive->definitions;
    uint64_t *everybody = arena_array(archive->arena, uint64_t, archive->processes.count + 1);
    for (int i = 0; i < archive->processes.count; i++)
        everybody[i] = i;
    OTF2_GlobalDefWriter_WriteGroup(writer, ALL_RANKS, string_of(archive, ""),
                                    OTF2_GROUP_TYPE_COMM_LOCATIONS, OTF2_PARADIGM_MPI,
                                    OTF2_GROUP_FLAG_NONE, archive->processes.count, everybody);
    list_each (entry, archive->comms) {
        const struct comm *comm = *entry;
        OTF2_StringRef name = string_of(
            archive, comm->is_world ? "MPI_COMM_WORLD"
                                    : arena_format(archive->arena, "context %u", comm->number));
        OTF2_GlobalDefWriter_WriteGroup(writer, comm->number + 1, name, OTF2_GROUP_TYPE_COMM_GROUP,
                                        OTF2_PARADIGM_MPI, OTF2_GROUP_FLAG_NONE,
                                        comm->members.count, comm->members.items);
        OTF2_GlobalDefWriter_WriteComm(writer, comm->number, name, comm->number + 1,
                                       OTF2_UNDEFINED_COMM, OTF2_COMM_FLAG_NONE);
    }
    uint32_t *comm_of_window = arena_array(archive->arena, uint32_t, archive->windows + 1);
    list_each (comm, archive->comms)
        if ((*comm)->has_window)
            comm_of_window[(*comm)->window] = (*comm)->number;
    for (uint32_t i = 0; i < archive->windows; i++)
        OTF2_GlobalDefWriter_WriteRmaWin(writer, i, string_of(archive, "window"), comm_of_window[i],
                                         OTF2_RMA_WIN_FLAG_NONE);
}

static void write_definitions(struct archive *archive)
{
    OTF2_GlobalDefWriter *writer = OTF2_Archive_GetGlobalDefWriter(archive->otf2);
    if (!writer)
        return;
    archive->definitions = writer;
    OTF2_GlobalDefWriter_WriteClockProperties(writer, ticks(1), 0, ticks(archive->run->wall_s) + 1,
                                              OTF2_UNDEFINED_TIMESTAMP);
    OTF2_StringRef machine = string_of(archive, "machine");
    OTF2_GlobalDefWriter_WriteSystemTreeNode(writer, 0, machine, machine,
                                             OTF2_UNDEFINED_SYSTEM_TREE_NODE);
    for (int i = 0; i < archive->processes.count; i++)
        OTF2_GlobalDefWriter_WriteLocationGroup(
            writer, i,
            string_of(archive,
                      arena_format(archive->arena, "rank %d", archive->processes.items[i]->rank)),
            OTF2_LOCATION_GROUP_TYPE_PROCESS, 0, OTF2_UNDEFINED_LOCATION_GROUP);
    for (int i = 0; i < archive->locations.count; i++) {
        const struct location *location = archive->locations.items[i];
        const char *name =
            arena_format(archive->arena, "%s %d", location->thread->name, location->thread->tid);
        OTF2_GlobalDefWriter_WriteLocation(writer, i, string_of(archive, name),
                                           OTF2_LOCATION_TYPE_CPU_THREAD, location->records,
                                           location->process);
    }
    for (int i = 0; i < archive->regions.count; i++)
        define_region(archive, i);
    define_comms(archive);
}

static void write_archive(struct archive *archive)
{
    static const OTF2_FlushCallbacks flushing = {.otf2_pre_flush = always_flush};
    OTF2_Archive_SetFlushCallbacks(archive->otf2, &flushing, NULL);
    OTF2_Archive_SetSerialCollectiveCallbacks(archive->otf2);
    OTF2_Archive_SetCreator(archive->otf2, "paradvise " PARADVISE_VERSION);
    find_locations(archive);
    find_comms(archive);
    OTF2_Archive_OpenEvtFiles(archive->otf2);
    OTF2_Archive_OpenDefFiles(archive->otf2);
    for (int i = 0; i < archive->locations.count && !archive->error; i++) {
        write_location(archive, i);
        OTF2_Archive_CloseDefWriter(archive->otf2, OTF2_Archive_GetDefWriter(archive->otf2, i));
    }
    OTF2_Archive_CloseEvtFiles(archive->otf2);
    OTF2_Archive_CloseDefFiles(archive->otf2);
    if (!archive->error)
        write_definitions(archive);
}

const char *save_otf2(struct report *report, const char *path)
{
    if (!report->run || !report->run->traced)
        return "the otf2 format needs a profile from 'paradvise run --trace'";
    if (!path)
        return "an OTF2 archive is several files: give -o FOLDER, or -o NAME.otf2";
    bool is_anchor = g_str_has_suffix(path, ".otf2");
    g_autofree char *folder = is_anchor ? g_path_get_dirname(path) : g_strdup(path);
    g_autofree char *name = g_path_get_basename(is_anchor ? path : "traces.otf2");
    *strrchr(name, '.') = '\0';
    static const char *const suffixes[] = {".otf2", ".def", ""};
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        const char *file = arena_format(report->arena, "%s/%s%s", folder, name, suffixes[i]);
        if (g_file_test(file, G_FILE_TEST_EXISTS))
            return arena_format(report->arena, "%s exists; remove it, or give another -o", file);
    }
    struct archive archive = {.arena = report->arena, .run = report->run};
    OTF2_Error_RegisterCallback(keep_error, &archive);
    archive.otf2 =
        OTF2_Archive_Open(folder, name, OTF2_FILEMODE_WRITE, CHUNK_BYTES, DEFINITION_CHUNK_BYTES,
                          OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE);
    if (archive.otf2) {
        write_archive(&archive);
        OTF2_Archive_Close(archive.otf2);
    }
    OTF2_Error_RegisterCallback(NULL, NULL);
    return archive.error ? arena_format(report->arena, "cannot write %s: %s", path, archive.error)
                         : NULL;
}
