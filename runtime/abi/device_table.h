/* What the adapters for devices leave in a profile. A device's work is counted in sites, under the
   names below and the line that asked for it. The table says when the device was busy. */
#ifndef PARADVISE_DEVICE_TABLE_H
#define PARADVISE_DEVICE_TABLE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define DEVICE_KERNEL "kernel " /* and then its name */
#define DEVICE_COPY_TO "copy to device"
#define DEVICE_COPY_FROM "copy from device"
#define DEVICE_COPY_WITHIN "copy within device"
#define DEVICE_FALLBACK "target region on the host"

/* A change of layout needs a new name. */
#define DEVICE_TABLE "device-1"

enum { DEVICE_SLICES = 512, DEVICE_SPANS = 32768, DEVICE_NAME_BYTES = 80 };

/* Moments are nanoseconds after `origin`, which is on the process's own CLOCK_MONOTONIC. */
struct device_table {
    uint64_t origin, first, last, busy_ns;
    uint64_t slice_ns, slices[DEVICE_SLICES]; /* the busy time in each */
    uint64_t span_count;
    struct device_span { /* only with --trace */
        uint64_t start, end;
        char name[DEVICE_NAME_BYTES];
    } spans[DEVICE_SPANS];
};

static inline bool device_is_kernel(const char *site_name)
{
    return strncmp(site_name, DEVICE_KERNEL, strlen(DEVICE_KERNEL)) == 0;
}

#endif
