/* paradvise.so: GCC's plugin interface changes with every version, so this loads the back end that
   was built for the running one, from the folder `paradvise` beside its own real path. */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

/* The start of GCC's plugin_gcc_version, which no release has changed. */
struct compiler_version {
    const char *number;
};

typedef void start_function(void *plugin, struct compiler_version *version, const char *folder);

EXPORTED int plugin_is_GPL_compatible;
EXPORTED int plugin_init(void *plugin, struct compiler_version *version);

/* Always returns success, since a failing plugin would end the compile. */
int plugin_init(void *plugin, struct compiler_version *version)
{
    Dl_info self;
    char own[PATH_MAX];
    static char folder[PATH_MAX + 16];
    if (!dladdr(folder, &self) || !realpath(self.dli_fname, own)) {
        fputs("paradvise: no advice: the plugin cannot find its own folder\n", stderr);
        return 0;
    }
    *strrchr(own, '/') = '\0';
    snprintf(folder, sizeof folder, "%s/paradvise", own);

    char path[sizeof folder + 64];
    snprintf(path, sizeof path, "%s/gcc-%s.so", folder, version->number);
    if (access(path, F_OK) != 0) {
        fprintf(stderr,
                "paradvise: no advice: there is no back end for GCC %s in %s; "
                "build one with 'make GCC=<this compiler>' and install it\n",
                version->number, folder);
        return 0;
    }
    void *back_end = dlopen(path, RTLD_LAZY);
    start_function *start = back_end ? (start_function *)dlsym(back_end, "paradvise_start") : NULL;
    if (start)
        start(plugin, version, folder);
    else
        fprintf(stderr,
                "paradvise: no advice: %s; rebuild the back end with 'make GCC=<this compiler>' "
                "and install it\n",
                dlerror());
    return 0;
}
