/* What the adapters for devices share. */
#ifndef PARADVISE_DEVICE_H
#define PARADVISE_DEVICE_H

#include "runtime/abi/device_table.h"
#include "runtime/core/core.h"

extern const struct call device_copy_to CORE(device_copy_to);
extern const struct call device_copy_from CORE(device_copy_from);

struct driver_function {
    void *_Atomic address;
    _Atomic uint32_t unloads;
};

/* Null if no library of the process has the function. */
void *driver_find(struct driver_function *cache, const char *name, const void *caller)
    CORE(driver_find);

/* The function that a wrapper hides, even if its library came in with a module. */
#define DRIVER(name, caller)                                                                       \
    __extension__({                                                                                \
        static struct driver_function cache;                                                       \
        (__typeof__(&name))driver_find(&cache, #name, caller);                                     \
    })

/* Counts one piece of work that the device was asked for, or a call that moves bytes. */
void device_count(const struct call *work, const void *caller, uint64_t count, uint64_t bytes)
    CORE(device_count);

/* The device did that work between these moments. */
void device_worked(const struct call *work, const void *caller, uint64_t start, uint64_t end)
    CORE(device_worked);

/* Ends the host's wait in a listed call, and traces it. */
void device_wait_end(struct wait *wait) CORE(device_wait_end);

#endif
