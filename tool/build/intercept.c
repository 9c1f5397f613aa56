/* Preloaded into every process of a build (see protocol.h). It needs only libc, and in anything but
   a compiler driver it does nothing. */
#include "tool/build/protocol.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Such as gcc, g++-12, x86_64-linux-gnu-gfortran-12 or gcc12. */
static bool is_driver(const char *name)
{
    static const char *const drivers[] = {"gcc", "g++", "gfortran", "cc", "c++", "ccache"};
    const char *end = name + strlen(name);
    while (end > name && strchr("0123456789.-", end[-1]))
        end--;
    const char *start = end;
    while (start > name && start[-1] != '-')
        start--;
    for (size_t i = 0; i < sizeof drivers / sizeof *drivers; i++) {
        size_t length = end - start;
        if (strlen(drivers[i]) == length && strncmp(start, drivers[i], length) == 0)
            return strcmp(name, "cc1") != 0;
    }
    return false;
}

static void hand_over(const char *command, char *program, int argc, char **argv)
{
    char *lead[] = {"paradvise", "build", WRAPPER_OPTION, program};
    char **words = calloc(1, sizeof lead + (argc + 1) * sizeof *words);
    if (!words)
        return;
    memcpy(mempcpy(words, lead, sizeof lead), argv, argc * sizeof *argv);
    execv(command, words);
    free(words);
}

/* glibc passes the program's arguments to constructors. */
__attribute__((constructor)) static void intercept(int argc, char **argv)
{
    int saved_errno = errno;
    const char *command = getenv(BUILD_COMMAND_VARIABLE);
    char program[PATH_MAX] = "";
    if (command && argc > 1 && readlink("/proc/self/exe", program, sizeof program - 1) > 0 &&
        is_driver(basename(program)))
        hand_over(command, program, argc, argv);
    errno = saved_errno;
}
