/* The adapter for libgomp's target regions. libgomp tells nothing of what it does, so the bytes are
   worked out from the maps and from what is on the device already. The copies of a region cannot be
   timed apart from its kernel. */
#include "runtime/core/internal.h"
#include "runtime/device/device.h"

#include <errno.h>
#include <stdlib.h>
#include <strings.h>

/* From libgomp's interface with the compiler. */
enum { DEFAULT_DEVICE = -1, HOST_ON_REQUEST = -2, NOWAIT = 1, EXIT_DATA = 2 };
enum {
    COPIES_TO = 1,
    COPIES_FROM = 2,
    SPECIAL = 0x0c,
    ALWAYS = 0x10,
    ATTACHES = 0x40,
    IMPLICIT = 0x20
};

enum { DEEPEST_DATA = 16 };

int omp_get_num_devices(void);
int omp_get_default_device(void);
int omp_target_is_present(const void *address, int device);

static _Atomic bool has_device_code;

EXPORT_FOR(GOMP_offload_register_ver, "GOMP_4.5")
void GOMP_offload_register_ver(unsigned version, const void *table, int type, const void *data)
{
    has_device_code = true;
    DRIVER(GOMP_offload_register_ver, CALLER)(version, table, type, data);
}

/* The device that will be used; negative for the host, or if nothing is recorded. */
static int device_for(int wanted, const void *caller)
{
    if (!thread_self() || wanted < DEFAULT_DEVICE || !has_device_code)
        return -1;
    int saved_errno = errno;
    int device = wanted == DEFAULT_DEVICE ? DRIVER(omp_get_default_device, caller)() : wanted;
    bool exists = device >= 0 && device < DRIVER(omp_get_num_devices, caller)();
    errno = saved_errno;
    return exists ? device : -1;
}

static bool host_is_wanted(int wanted, const void *caller)
{
    const char *policy = getenv("OMP_TARGET_OFFLOAD");
    return wanted < DEFAULT_DEVICE || (policy && strcasecmp(policy, "disabled") == 0) ||
           (wanted > 0 && wanted == DRIVER(omp_get_num_devices, caller)());
}

struct maps {
    size_t count;
    void **addresses;
    size_t *sizes;
    unsigned short *kinds;
};

/* The bytes of the maps that copy that way. Unless it says `always`, a map copies only what is not
   on the device. An update copies only what is. */
static uint64_t bytes_crossing(struct maps maps, int device, int direction, bool update,
                               const void *caller)
{
    uint64_t bytes = 0;
    for (size_t i = 0; device >= 0 && i < maps.count; i++) {
        int kind = maps.kinds[i] & 0xff;
        bool implicit = (kind & (ATTACHES | IMPLICIT | ALWAYS)) == (ATTACHES | IMPLICIT);
        if ((kind & direction) && !(kind & SPECIAL) && (implicit || !(kind & ATTACHES)) &&
            ((kind & ALWAYS) ||
             update == !!DRIVER(omp_target_is_present, caller)(maps.addresses[i], device)))
            bytes += maps.sizes[i];
    }
    return bytes;
}

/* One call into libgomp that uses a device. */
struct visit {
    struct wait wait;
    uint64_t to, from;
};

static void visit_begin(struct visit *visit, int device, const struct call *call,
                        const void *caller)
{
    if (device >= 0)
        wait_begin(&visit->wait, call, caller);
}

/* Without a kernel, the call's time is that of its copies. */
static void visit_end(struct visit *visit, const struct call *kernel)
{
    struct wait *wait = &visit->wait;
    if (!wait->thread)
        return;
    device_wait_end(wait);
    device_count(wait->call, wait->caller, 0, visit->to + visit->from);
    if (visit->to)
        device_count(&device_copy_to, wait->caller, 1, visit->to);
    if (visit->from)
        device_count(&device_copy_from, wait->caller, 1, visit->from);
    if (kernel)
        device_count(kernel, wait->caller, 1, 0);
    if (kernel || visit->to || visit->from)
        device_worked(kernel      ? kernel
                      : visit->to ? &device_copy_to
                                  : &device_copy_from,
                      wait->caller, wait->start, moment_now());
}

EXPORT_FOR(GOMP_target_ext, "GOMP_4.5")
void GOMP_target_ext(int wanted, void (*body)(void *), size_t count, void **addresses,
                     size_t *sizes, unsigned short *kinds, unsigned flags, void **depend,
                     void **arguments)
{
    static const struct call call = {"omp target", WAIT_DEVICE, .listed = true};
    static const struct call kernel = {.name = DEVICE_KERNEL "of a target region"};
    static const struct call fallback = {.name = DEVICE_FALLBACK};
    const void *caller = CALLER;
    struct maps maps = {count, addresses, sizes, kinds};
    int device = device_for(wanted, caller);
    struct visit visit = {.to = bytes_crossing(maps, device, COPIES_TO, false, caller),
                          .from = bytes_crossing(maps, device, COPIES_FROM, false, caller)};
    bool falls_back = device < 0 && thread_self() && !host_is_wanted(wanted, caller);
    uint64_t start = falls_back ? moment_now() : 0;
    visit_begin(&visit, device, &call, caller);
    DRIVER(GOMP_target_ext, caller)
    (wanted, body, count, addresses, sizes, kinds, flags, depend, arguments);
    visit_end(&visit, &kernel);
    if (falls_back && thread_self()) {
        device_count(&fallback, caller, 1, 0);
        tally_of(thread_self(), &fallback, caller)->counts.total_ns += moment_now() - start;
    }
}

/* What the open data regions will copy back. It counts for the line that opened them. */
static _Thread_local struct {
    unsigned depth;
    struct open_region {
        const void *caller;
        int device;
        uint64_t from;
    } regions[DEEPEST_DATA];
} open_data;

EXPORT_FOR(GOMP_target_data_ext, "GOMP_4.5")
void GOMP_target_data_ext(int wanted, size_t count, void **addresses, size_t *sizes,
                          unsigned short *kinds)
{
    static const struct call call = {"omp target data", WAIT_DEVICE, .listed = true};
    const void *caller = CALLER;
    struct maps maps = {count, addresses, sizes, kinds};
    int device = device_for(wanted, caller);
    struct visit visit = {.to = bytes_crossing(maps, device, COPIES_TO, false, caller)};
    open_data.regions[open_data.depth++ % DEEPEST_DATA] = (struct open_region){
        caller, device, bytes_crossing(maps, device, COPIES_FROM, false, caller)};
    visit_begin(&visit, device, &call, caller);
    DRIVER(GOMP_target_data_ext, caller)(wanted, count, addresses, sizes, kinds);
    visit_end(&visit, NULL);
}

EXPORT_FOR(GOMP_target_end_data, "GOMP_4.0")
void GOMP_target_end_data(void)
{
    static const struct call call = {"end of omp target data", WAIT_DEVICE, .listed = true};
    struct open_region region = open_data.depth
                                    ? open_data.regions[--open_data.depth % DEEPEST_DATA]
                                    : (struct open_region){CALLER, .device = -1};
    struct visit visit = {.from = region.from};
    visit_begin(&visit, region.device, &call, region.caller);
    DRIVER(GOMP_target_end_data, region.caller)();
    visit_end(&visit, NULL);
}

EXPORT_FOR(GOMP_target_update_ext, "GOMP_4.5")
void GOMP_target_update_ext(int wanted, size_t count, void **addresses, size_t *sizes,
                            unsigned short *kinds, unsigned flags, void **depend)
{
    static const struct call call = {"omp target update", WAIT_DEVICE, .listed = true};
    const void *caller = CALLER;
    struct maps maps = {count, addresses, sizes, kinds};
    int device = device_for(wanted, caller);
    struct visit visit = {.to = bytes_crossing(maps, device, COPIES_TO, true, caller),
                          .from = bytes_crossing(maps, device, COPIES_FROM, true, caller)};
    visit_begin(&visit, device, &call, caller);
    DRIVER(GOMP_target_update_ext, caller)(wanted, count, addresses, sizes, kinds, flags, depend);
    visit_end(&visit, NULL);
}

/* Data comes back only with its last reference, which shows afterwards. */
EXPORT_FOR(GOMP_target_enter_exit_data, "GOMP_4.5")
void GOMP_target_enter_exit_data(int wanted, size_t count, void **addresses, size_t *sizes,
                                 unsigned short *kinds, unsigned flags, void **depend)
{
    static const struct call calls[] = {{"omp target enter data", WAIT_DEVICE, .listed = true},
                                        {"omp target exit data", WAIT_DEVICE, .listed = true}};
    const void *caller = CALLER;
    struct maps maps = {count, addresses, sizes, kinds};
    int device = device_for(wanted, caller);
    bool exits = flags & EXIT_DATA;
    struct visit visit = {.to = exits ? 0 : bytes_crossing(maps, device, COPIES_TO, false, caller)};
    visit_begin(&visit, device, &calls[exits], caller);
    DRIVER(GOMP_target_enter_exit_data, caller)
    (wanted, count, addresses, sizes, kinds, flags, depend);
    if (exits && !(flags & NOWAIT))
        visit.from = bytes_crossing(maps, device, COPIES_FROM, false, caller);
    visit_end(&visit, NULL);
}
