/* Finds libgomp. Usually it is in the global scope from the start. A module that came in through
   dlopen may bring its own, which is then looked up from the caller's address. */
#include "runtime/openmp/gomp.h"

enum { COPIES = 64, RECENT = 8 };

static const char *const names[] = {
#define X(name) #name,
    GOMP_FUNCTIONS(X)
#undef X
};

static struct gomp global;

/* All at once: a team's workers must not need the loader, whose lock their master may hold. */
static void resolve(struct gomp *gomp, const void *caller)
{
    for (int i = 0; i < GOMP_FUNCTION_COUNT; i++)
        gomp->functions[i] = next_for_caller(names[i], caller);
}

__attribute__((constructor)) static void resolve_global(void)
{
    if (next_for_caller(names[INDEX_GOMP_parallel], NULL))
        resolve(&global, NULL);
}

static const struct gomp *find_copy(enum gomp_function function, const void *caller)
{
    static struct gomp copies[COPIES];
    static _Atomic bool ready[COPIES];
    static _Atomic unsigned count;
    void *wanted = next_for_caller(names[function], caller);
    if (!wanted) { /* a tail call, which hides its caller */
        wanted = next_anywhere(names[function]);
        caller = wanted;
    }
    for (unsigned i = 0; i < COPIES; i++)
        if (ready[i] && copies[i].functions[function] == wanted)
            return &copies[i];
    unsigned index = count++ % COPIES;
    ready[index] = false;
    resolve(&copies[index], caller);
    ready[index] = true;
    return &copies[index];
}

const struct gomp *gomp_for(enum gomp_function function, const void *caller)
{
    static _Thread_local struct {
        const void *caller;
        const struct gomp *gomp;
        uint32_t unloads;
    } recent[RECENT];
    if (global.functions[function])
        return &global;
    if (this_member.gomp && this_member.gomp->functions[function])
        return this_member.gomp;
    __typeof__(&recent[0]) entry = &recent[((uintptr_t)caller * 0x9e3779b97f4a7c15 >> 32) % RECENT];
    if (entry->caller != caller || entry->unloads != unload_count) {
        entry->unloads = unload_count;
        entry->gomp = find_copy(function, caller);
        entry->caller = caller;
    }
    return entry->gomp;
}
