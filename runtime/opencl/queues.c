/* A device times commands only on a queue with profiling. So every queue gets it, and the queries
   that would show this answer as if it had not. */
#include "runtime/opencl/opencl.h"

enum { QUEUES = 256, MOST_PROPERTIES = 16 };

/* A queue to which profiling was added. A later queue at the same address replaces it. */
static struct queue {
    _Atomic(cl_command_queue) handle;
    size_t count; /* of the properties as the program gave them, with their final 0 */
    cl_queue_properties properties[MOST_PROPERTIES];
} queues[QUEUES];

static struct queue *find_queue(cl_command_queue handle)
{
    for (struct queue *queue = queues; queue < queues + QUEUES; queue++)
        if (queue->handle == handle)
            return queue;
    return NULL;
}

static bool has_room(void)
{
    return thread_self() && find_queue(NULL);
}

static cl_command_queue created(cl_command_queue handle, bool altered,
                                const cl_queue_properties *properties, size_t count)
{
    struct queue *stale = handle ? find_queue(handle) : NULL;
    if (stale)
        stale->handle = NULL;
    for (struct queue *queue = queues; handle && altered && queue < queues + QUEUES; queue++) {
        cl_command_queue none = NULL;
        if (atomic_compare_exchange_strong(&queue->handle, &none, handle)) {
            for (size_t i = 0; i < count; i++)
                queue->properties[i] = properties[i];
            queue->count = count;
            break;
        }
    }
    return handle;
}

static cl_command_queue without_opencl(cl_int *error)
{
    if (error)
        *error = CL_INVALID_PLATFORM;
    return NULL;
}

EXPORT_FOR(clCreateCommandQueue, "OPENCL_1.0")
cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *error)
{
    __typeof__(&clCreateCommandQueue) create = DRIVER(clCreateCommandQueue, CALLER);
    if (!create)
        return without_opencl(error);
    cl_command_queue timed =
        has_room() && !(properties & CL_QUEUE_PROFILING_ENABLE)
            ? create(context, device, properties | CL_QUEUE_PROFILING_ENABLE, error)
            : NULL;
    return created(timed ? timed : create(context, device, properties, error), timed, NULL, 0);
}

/* Copies the list with profiling on, and returns its length as given; -1 if it must stay as it is.
 */
static int add_profiling(const cl_queue_properties *given, cl_queue_properties *list)
{
    int length = 0, flags = -1;
    for (; given && given[length]; length += 2) {
        if (length + 2 >= MOST_PROPERTIES)
            return -1;
        list[length] = given[length];
        list[length + 1] = given[length + 1];
        flags = given[length] == CL_QUEUE_PROPERTIES ? length : flags;
    }
    flags = flags < 0 ? length : flags;
    if (list[flags + 1] & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE))
        return -1;
    list[flags] = CL_QUEUE_PROPERTIES;
    list[flags + 1] |= CL_QUEUE_PROFILING_ENABLE;
    return given ? length + 1 : 0;
}

EXPORT_FOR(clCreateCommandQueueWithProperties, "OPENCL_2.0")
cl_command_queue clCreateCommandQueueWithProperties(cl_context context, cl_device_id device,
                                                    const cl_queue_properties *properties,
                                                    cl_int *error)
{
    __typeof__(&clCreateCommandQueueWithProperties) create =
        DRIVER(clCreateCommandQueueWithProperties, CALLER);
    if (!create)
        return without_opencl(error);
    cl_queue_properties list[MOST_PROPERTIES + 2] = {0};
    int count = has_room() ? add_profiling(properties, list) : -1;
    cl_command_queue timed = count >= 0 ? create(context, device, list, error) : NULL;
    return created(timed ? timed : create(context, device, properties, error), timed, properties,
                   timed ? count : 0);
}

static cl_int give_properties(const struct queue *queue, size_t size, void *value, size_t *needed)
{
    size_t bytes = queue->count * sizeof *queue->properties;
    if (value && size < bytes)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, queue->properties, bytes);
    if (needed)
        *needed = bytes;
    return CL_SUCCESS;
}

EXPORT_FOR(clGetCommandQueueInfo, "OPENCL_1.0")
cl_int clGetCommandQueueInfo(cl_command_queue handle, cl_command_queue_info name, size_t size,
                             void *value, size_t *needed)
{
    const struct queue *altered = handle ? find_queue(handle) : NULL;
    size_t unused;
    if (altered && name == CL_QUEUE_PROPERTIES_ARRAY &&
        OPENCL(clGetCommandQueueInfo, CALLER, handle, name, 0, NULL, &unused) == CL_SUCCESS)
        return give_properties(altered, size, value, needed);
    cl_int status = OPENCL(clGetCommandQueueInfo, CALLER, handle, name, size, value, needed);
    if (altered && status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value)
        *(cl_command_queue_properties *)value &= ~CL_QUEUE_PROFILING_ENABLE;
    return status;
}

EXPORT_FOR(clGetEventProfilingInfo, "OPENCL_1.0")
cl_int clGetEventProfilingInfo(cl_event event, cl_profiling_info name, size_t size, void *value,
                               size_t *needed)
{
    cl_command_queue handle = NULL;
    if (OPENCL(clGetEventInfo, CALLER, event, CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue),
               (void *)&handle, NULL) == CL_SUCCESS &&
        handle && find_queue(handle))
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    return OPENCL(clGetEventProfilingInfo, CALLER, event, name, size, value, needed);
}

bool queues_read_time(cl_event event, cl_profiling_info which, cl_ulong *time, const void *caller)
{
    return OPENCL(clGetEventProfilingInfo, caller, event, which, sizeof *time, time, NULL) ==
           CL_SUCCESS;
}
