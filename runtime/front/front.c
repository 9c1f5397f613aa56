/* The front of the MPI and OpenSHMEM adapters. It is preloaded into every process, so it links no
   MPI and knows no MPI's types, which differ from one to the next. Each of its functions is a jump.
   The first call finds the library that the program would have called, and points the jump at the
   adapter that was built for that library; without one, at the library itself.

   Both MPI_Send and PMPI_Send are caught, as Fortran bindings and other tools call the second. On
   the way into those, the jump notes the user's call, so that it counts for the right line. */
#include "runtime/arch/jump.h"
#include "runtime/front/wrapper.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

struct entry {
    void *target; /* of the jump */
    void *next;
    const char *name;
    const char *wrapper; /* empty for a language binding */
};

#define ENTRY(name, wrapper) JUMP(name, "paradvise_" #wrapper)
#define BINDING(name) JUMP(name, "")
#include "mpi_names.def"
#include "shmem_names.def"

void front_pass_on(void) __attribute__((visibility("hidden")));
__asm__(JUMP_TARGETS);

/* For a program that looks for MPI at run time, and finds only us. */
static int absent(void)
{
    return -1;
}

static const char *soname_of(const void *function)
{
    Dl_info info;
    struct link_map *map;
    if (!dladdr1(function, &info, (void **)&map, RTLD_DL_LINKMAP))
        return "";
    const char *strings = NULL;
    const ElfW(Dyn) *soname = NULL;
    for (const ElfW(Dyn) *tag = map->l_ld; tag->d_tag != DT_NULL; tag++) {
        strings = tag->d_tag == DT_STRTAB ? (const char *)tag->d_un.d_ptr : strings;
        soname = tag->d_tag == DT_SONAME ? tag : soname;
    }
    return soname ? strings + soname->d_un.d_val : map->l_name;
}

static struct wrapper *find_wrapper(const struct entry *entry)
{
    static _Atomic(const char *) refused;
    Dl_info own;
    if (!*entry->wrapper || !ranks_recording() || !dladdr(&refused, &own))
        return NULL;
    char path[PATH_MAX];
    const char *library = soname_of(entry->next), *slash = strrchr(own.dli_fname, '/');
    snprintf(path, sizeof path, "%.*s/paradvise/libparadvise-for-%s", (int)(slash - own.dli_fname),
             own.dli_fname, library);
    void *adapter = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!adapter && atomic_exchange(&refused, library) != library)
        process_detail("no_adapter", library);
    struct wrapper *wrapper = adapter ? dlsym(adapter, entry->wrapper) : NULL;
    dlerror();
    return wrapper;
}

__attribute__((used)) static void front_bind(struct entry *entry, const void *caller)
{
    int saved_errno = errno;
    void *next = next_for_caller(entry->name, caller);
    next = next ? next : next_anywhere(entry->name);
    entry->next = next ? next : (void *)absent;
    struct wrapper *wrapper = next ? find_wrapper(entry) : NULL;
    if (wrapper)
        wrapper->real = next;
    __atomic_store_n(&entry->target, wrapper ? wrapper->function : (void *)front_pass_on,
                     __ATOMIC_RELEASE);
    errno = saved_errno;
}
