/* Dealings with the dynamic loader: finding the functions that we wrap, and telling the launcher
   which file lies at which address. dlopen is not wrapped, since its search path depends on its
   caller; the objects are listed at the start, before each dlclose and at the end instead. */
#include "runtime/core/internal.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>

_Atomic uint32_t unload_count;

/* Before glibc 2.36, dlsym gives the oldest version. Asking by version at once would skip a
   sanitizer. */
static void *next_of_version(const char *name, const char *oldest, const char *version)
{
    void *function = dlsym(RTLD_NEXT, name);
    bool is_oldest = function && version && function == dlvsym(RTLD_NEXT, name, oldest);
    void *newer = is_oldest ? dlvsym(RTLD_NEXT, name, version) : NULL;
    return newer ? newer : function;
}

void *next_resolve(struct next *next)
{
    int saved_errno = errno;
    void *function = next_of_version(next->name, OLDEST_LIBC_VERSION, next->version);
    if (!function || next->version)
        dlerror();
    next->function = function;
    errno = saved_errno;
    return function;
}

/* Looking a function up later could deadlock against a constructor that waits for this thread. */
void next_resolve_all(void)
{
    extern struct next __start_paradvise_next[] __attribute__((visibility("hidden")));
    extern struct next __stop_paradvise_next[] __attribute__((visibility("hidden")));
    for (struct next *next = __start_paradvise_next; next < __stop_paradvise_next; next++)
        next_resolve(next);
}

NEXT(dlclose);

void *next_for_caller(const char *name, const void *caller)
{
    int saved_errno = errno;
    void *function = next_of_version(name, "OMP_1.0", "OMP_3.0"); /* libgomp's locks have both */
    Dl_info info;
    struct link_map *map = NULL;
    if (!function && dladdr1(caller, &info, (void **)&map, RTLD_DL_LINKMAP) && *map->l_name &&
        map->l_ld != _DYNAMIC) {
        void *handle = dlopen(map->l_name, RTLD_LAZY | RTLD_NOLOAD);
        if (handle) {
            function = dlsym(handle, name);
            if (function == dlsym(RTLD_DEFAULT, name)) /* a wrapper that comes before ours */
                function = NULL;
            REAL(dlclose)(handle);
        }
    }
    dlerror();
    errno = saved_errno;
    return function;
}

struct nth_object {
    int index;
    const void *address;
};

static int find_nth_object(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    struct nth_object *nth = data;
    nth->address = info->dlpi_phdr;
    return nth->index-- == 0;
}

void *next_anywhere(const char *name)
{
    void *function = NULL;
    for (int index = 0; !function; index++) {
        struct nth_object nth = {.index = index};
        if (!dl_iterate_phdr(find_nth_object, &nth))
            break;
        function = next_for_caller(name, nth.address);
    }
    return function;
}

/* This process's entries in shared->objects. The loader's lock guards them. */
enum { MAX_KNOWN = 1024 };
static struct known {
    struct object *object;
    uint64_t name_hash;
} known[MAX_KNOWN];
static int known_count;

static uint64_t hash_text(const char *text)
{
    uint64_t hash = 0;
    for (; *text; text++)
        hash = hash * 131 + (unsigned char)*text;
    return hash;
}

static struct known *find_known(const struct dl_phdr_info *info)
{
    uint64_t name_hash = hash_text(info->dlpi_name);
    for (struct known *entry = known; entry < known + known_count; entry++)
        if (entry->object->bias == info->dlpi_addr && entry->name_hash == name_hash &&
            entry->object->process == this_process)
            return entry;
    return NULL;
}

static uint32_t path_of(const char *name)
{
    static char path[PATH_MAX]; /* the thread's stack may be small */
    if (!*name)
        return shared->processes[this_process].program;
    return text_add(*name != '/' && realpath(name, path) ? path : name);
}

static int record_object(struct dl_phdr_info *info, size_t size, void *unused)
{
    (void)size, (void)unused;
    struct known *entry = find_known(info);
    if (entry) {
        entry->object->closed = 0;
        return 0;
    }
    uint32_t index = known_count < MAX_KNOWN ? shared->object_count++ : MAX_OBJECTS;
    if (index >= MAX_OBJECTS)
        return 0;
    struct object *object = &shared->objects[index];
    object->start = UINT64_MAX;
    for (const ElfW(Phdr) *part = info->dlpi_phdr; part < info->dlpi_phdr + info->dlpi_phnum;
         part++)
        if (part->p_type == PT_LOAD) {
            object->start = least(object->start, info->dlpi_addr + part->p_vaddr);
            object->end = info->dlpi_addr + part->p_vaddr + part->p_memsz;
        }
    object->bias = info->dlpi_addr;
    object->path = path_of(info->dlpi_name);
    object->process = this_process;
    known[known_count++] = (struct known){object, hash_text(info->dlpi_name)};
    return 0;
}

void objects_record(void)
{
    dl_iterate_phdr(record_object, NULL);
}

struct census {
    uint64_t moment;
    bool begun;
};

/* Marks every object as closed on the first call, then those that are still there as loaded. */
static int recount_object(struct dl_phdr_info *info, size_t size, void *data)
{
    struct census *census = data;
    for (struct known *entry = known; !census->begun && entry < known + known_count; entry++)
        if (entry->object->process == this_process && !entry->object->closed)
            entry->object->closed = census->moment;
    census->begun = true;
    return record_object(info, size, NULL);
}

EXPORT int dlclose(void *handle)
{
    int saved_errno = errno;
    bool recording = shared && !shared->processes[this_process].parent;
    if (recording)
        objects_record();
    errno = saved_errno;
    int result = REAL(dlclose)(handle);
    saved_errno = errno;
    unload_count++;
    if (recording)
        dl_iterate_phdr(recount_object, &(struct census){.moment = moment_now()});
    errno = saved_errno;
    return result;
}
