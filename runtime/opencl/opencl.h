/* What the OpenCL adapter's files share. */
#ifndef PARADVISE_OPENCL_H
#define PARADVISE_OPENCL_H

#include "runtime/device/device.h"

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

/* Calls the real function. A program that found ours without having OpenCL gets an error. */
#define OPENCL(name, caller, ...)                                                                  \
    __extension__({                                                                                \
        __typeof__(&name) real = DRIVER(name, caller);                                             \
        real ? real(__VA_ARGS__) : CL_INVALID_PLATFORM;                                            \
    })

/* The device's time for the event's command will count for that work. Takes over one reference. */
void commands_watch(cl_event event, const struct call *work, const void *caller, uint64_t queued);

/* Counts the commands that have ended. */
void commands_collect(const void *caller);

/* The event's times as the device has them, whether or not the program asked for profiling. */
bool queues_read_time(cl_event event, cl_profiling_info which, cl_ulong *time, const void *caller);

#endif
