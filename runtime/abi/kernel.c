#include "runtime/abi/kernel.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>

bool kernel_read(const char *path, char *text, size_t size)
{
    long file = kernel_call(SYS_openat, AT_FDCWD, (long)path, O_RDONLY | O_CLOEXEC, 0);
    if (file < 0)
        return false;
    long length = kernel_call(SYS_read, file, (long)text, (long)size - 1, 0);
    kernel_call(SYS_close, file, 0, 0, 0);
    text[length > 0 ? length : 0] = '\0';
    return length > 0;
}

bool kernel_schedstat(const char *path, uint64_t *cpu_ns, uint64_t *queued_ns)
{
    char text[80], *rest;
    if (!kernel_read(path, text, sizeof text))
        return false;
    *cpu_ns = strtoull(text, &rest, 10);
    *queued_ns = strtoull(rest, NULL, 10);
    return true;
}

int64_t kernel_clock_offset(void)
{
    char text[128];
    if (!kernel_read("/proc/self/timens_offsets", text, sizeof text))
        return 0;
    char *rest = text + strcspn(text, " "); /* the first line is "monotonic SECONDS NANOSECONDS" */
    int64_t seconds = strtoll(rest, &rest, 10);
    return seconds * 1000000000 + strtoll(rest, NULL, 10);
}
