/* The front of the MPI and OpenSHMEM adapters. It is preloaded into every process, so it links no
   MPI and knows no MPI's types, which differ from one to the next. Nor does it export their names:
   a program that asks whether it has MPI must get the true answer. Instead, once a library with an
   adapter is loaded, the imports that lead to it are pointed at jumps of ours. The first call
   through a jump loads the adapter, and points the jump at that.

   Both MPI_Send and PMPI_Send are caught, as Fortran bindings and other tools call the second. On
   the way into those, the jump notes the user's call, so that it counts for the right line. */
#include "runtime/arch/jump.h"
#include "runtime/front/imports.h"
#include "runtime/front/wrapper.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define HIDDEN __attribute__((visibility("hidden")))

struct entry {
    void *target; /* of the jump */
    void *next;   /* what the imports that lead to the jump were bound to */
    const char *name;
    const char *wrapper; /* empty for a language binding */
    void *jump;
};

/* The entries are in the order of their names. */
#define ENTRY(name, wrapper) JUMP(name, "paradvise_" #wrapper)
#define BINDING(name) JUMP(name, "")
extern struct entry __start_paradvise_entries[] HIDDEN, __stop_paradvise_entries[] HIDDEN;
__asm__(
#include "front_names.def"
    JUMP_TARGETS);
void front_first_call(void) HIDDEN;
void front_pass_on(void) HIDDEN;

static atomic_bool met_adapted_library;

/* Searches among the loaded objects. */

struct search {
    const char *name;
    const void *address;
    struct loaded found;
    int count;
};

static bool find_holder(const struct loaded *object, void *data)
{
    struct search *search = data;
    search->found = *object;
    return loaded_holds(object, search->address);
}

static bool holder_of(const void *address, struct loaded *holder)
{
    struct search search = {.address = address};
    bool held = loaded_each(find_holder, &search);
    *holder = search.found;
    return held;
}

static bool count_definitions(const struct loaded *object, void *data)
{
    struct search *search = data;
    const void *function = loaded_function(object, search->name);
    if (function && search->count++ == 0)
        search->address = function;
    return function && object->from_start;
}

/* What the loader has bound the import to, or will. Null if that depends on who asks: when modules
   have several definitions, and the program has none. */
static void *destination_of(const struct import *import)
{
    if (!import->unbound)
        return *import->word;
    struct search search = {.name = import->name};
    loaded_each(count_definitions, &search);
    return search.count == 1 ? (void *)search.address : NULL;
}

static bool is_definition(const void *function, const char *name, struct loaded *definer)
{
    return holder_of(function, definer) && loaded_function(definer, name) == function;
}

/* Adapters. */

static bool find_adapter(const struct loaded *library, char path[PATH_MAX])
{
    struct loaded own;
    if (!holder_of(&met_adapted_library, &own))
        return false;
    snprintf(path, PATH_MAX, "%.*s/paradvise/libparadvise-for-%s",
             (int)(strrchr(own.path, '/') - own.path), own.path, library->name);
    return access(path, F_OK) == 0;
}

static bool has_adapter(const struct loaded *library)
{
    char path[PATH_MAX];
    return find_adapter(library, path);
}

static void note_no_adapter(const struct loaded *library)
{
    static _Atomic(const char *) noted;
    if (ranks_recording() && atomic_exchange(&noted, library->name) != library->name)
        process_detail("no_adapter", library->name);
}

static struct wrapper *find_wrapper(const struct entry *entry)
{
    char path[PATH_MAX];
    struct loaded library;
    if (!*entry->wrapper || !ranks_recording() || !holder_of(entry->next, &library) ||
        !find_adapter(&library, path))
        return NULL;
    void *adapter = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!adapter)
        note_no_adapter(&library);
    struct wrapper *wrapper = adapter ? dlsym(adapter, entry->wrapper) : NULL;
    dlerror();
    return wrapper;
}

__attribute__((used)) static void front_bind(struct entry *entry)
{
    int saved_errno = errno;
    struct wrapper *wrapper = find_wrapper(entry);
    if (wrapper)
        wrapper->real = entry->next;
    __atomic_store_n(&entry->target, wrapper ? wrapper->function : (void *)front_pass_on,
                     __ATOMIC_RELEASE);
    errno = saved_errno;
}

/* Redirection. */

static int compare_with_entry(const void *name, const void *entry)
{
    return strcmp(name, ((const struct entry *)entry)->name);
}

/* A jump serves one definition for as long as that is loaded; imports of any other stay as they
   are. A module's stand-in for MPI never gets the jump, which the real one may need. */
static bool may_serve(const struct entry *entry, const void *function)
{
    struct loaded definer;
    return !is_definition(entry->next, entry->name, &definer) &&
           is_definition(function, entry->name, &definer) &&
           (!*entry->wrapper || definer.from_start || has_adapter(&definer));
}

static void *divert(const struct import *import)
{
    struct entry *entry = bsearch(import->name, __start_paradvise_entries,
                                  __stop_paradvise_entries - __start_paradvise_entries,
                                  sizeof *entry, compare_with_entry);
    void *function = entry ? destination_of(import) : NULL;
    if (!function || (function != entry->next && !may_serve(entry, function)))
        return NULL;
    if (function != entry->next) {
        entry->next = function;
        entry->target = (void *)front_first_call;
    }
    return entry->jump;
}

static bool is_library_of_ranks(const struct loaded *object)
{
    return *object->path &&
           (loaded_function(object, "MPI_Init") || loaded_function(object, "shmem_init"));
}

static bool redirect_object(const struct loaded *object, void *unused)
{
    (void)unused;
    imports_redirect(object, divert);
    return false;
}

static void welcome(const struct loaded *object)
{
    if (is_library_of_ranks(object) && !has_adapter(object)) {
        if (!met_adapted_library)
            note_no_adapter(object);
    } else if (is_library_of_ranks(object)) {
        met_adapted_library = true;
        /* Earlier objects may have waited for it. No other thread can be relocating one. */
        loaded_each(redirect_object, NULL);
    }
    if (met_adapted_library)
        redirect_object(object, NULL);
}

/* The start-up code that the compiler links into every program and library calls this, if anyone
   defines it: after the object is relocated, and before its constructors. */
EXPORT void __gmon_start__(void)
{
    int saved_errno = errno;
    struct loaded object;
    if (holder_of(CALLER, &object))
        welcome(&object);
    errno = saved_errno;
}

static bool welcome_if_adapted(const struct loaded *object, void *unused)
{
    (void)unused;
    if (is_library_of_ranks(object) && has_adapter(object))
        welcome(object);
    return false;
}

/* For a program built with -pg, which has a __gmon_start__ of its own. */
__attribute__((constructor)) static void welcome_all(void)
{
    int saved_errno = errno;
    if (!met_adapted_library)
        loaded_each(welcome_if_adapted, NULL);
    errno = saved_errno;
}
