/* Stands in for a glibc before 2.36, whose dlsym(RTLD_NEXT) gives a function's oldest version. Both
   calls must be tail calls, since RTLD_NEXT depends on the caller. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <string.h>

void *dlsym(void *handle, const char *name)
{
    if (handle == RTLD_NEXT && strstr(name, "set_nest_lock"))
        return dlvsym(handle, name, "OMP_1.0");
    __typeof__(&dlsym) real = (__typeof__(real))dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5");
    return real(handle, name);
}
