/* The OpenCL calls that start kernels, move data or wait. The time that the host spends in any of
   them counts as waiting for the device. */
#include "runtime/opencl/opencl.h"

#include <errno.h>

enum { KERNELS = 512 };

/* One call that enqueues a command. */
struct enqueue {
    struct wait wait;
    cl_event *event; /* to pass on: the program's, or else `own` */
    cl_event own;
};

static void enqueue_begin(struct enqueue *enqueue, const struct call *call, const void *caller,
                          cl_event *event)
{
    wait_begin(&enqueue->wait, call, caller);
    enqueue->event = event || !enqueue->wait.thread ? event : &enqueue->own;
}

static void finish_call(struct wait *wait)
{
    int saved_errno = errno;
    if (wait->thread)
        commands_collect(wait->caller);
    device_wait_end(wait);
    errno = saved_errno;
}

static cl_int enqueue_end(struct enqueue *enqueue, cl_int status, const struct call *work,
                          size_t bytes)
{
    struct wait *wait = &enqueue->wait;
    if (wait->thread && status == CL_SUCCESS) {
        device_count(wait->call, wait->caller, 0, bytes);
        device_count(work, wait->caller, 1, bytes);
        if (enqueue->event != &enqueue->own)
            OPENCL(clRetainEvent, wait->caller, *enqueue->event);
        commands_watch(*enqueue->event, work, wait->caller, wait->start);
    }
    finish_call(wait);
    return status;
}

/* Sites know a kernel by the address of its entry here. */
static const struct call *kernel_work(cl_kernel kernel, const void *caller)
{
    static const struct call unnamed = {.name = DEVICE_KERNEL "without a name"};
    static struct {
        _Atomic bool ready;
        struct call call;
        char name[DEVICE_NAME_BYTES];
    } kernels[KERNELS];
    static _Atomic unsigned count;
    char name[1024] = DEVICE_KERNEL;
    if (OPENCL(clGetKernelInfo, caller, kernel, CL_KERNEL_FUNCTION_NAME,
               sizeof name - strlen(DEVICE_KERNEL), name + strlen(DEVICE_KERNEL),
               NULL) != CL_SUCCESS)
        return &unnamed;
    name[DEVICE_NAME_BYTES - 1] = '\0';
    for (unsigned i = 0; i < count && i < KERNELS; i++)
        if (kernels[i].ready && strcmp(kernels[i].name, name) == 0)
            return &kernels[i].call;
    unsigned index = count < KERNELS ? count++ : KERNELS;
    if (index >= KERNELS)
        return &unnamed;
    kernels[index].call.name = memcpy(kernels[index].name, name, DEVICE_NAME_BYTES);
    kernels[index].ready = true;
    return &kernels[index].call;
}

#define EVENTS cl_uint awaited_count, const cl_event *awaited, cl_event *event
#define LISTED(name) static const struct call call = {#name, WAIT_DEVICE, .listed = true}

/* The body of a wrapper whose last parameters are EVENTS. `work` and `bytes` are looked at only
   once the arguments have proved good. */
#define ENQUEUE(name, work, bytes, ...)                                                            \
    LISTED(name);                                                                                  \
    struct enqueue enqueue;                                                                        \
    enqueue_begin(&enqueue, &call, CALLER, event);                                                 \
    cl_int status = OPENCL(name, CALLER, __VA_ARGS__, awaited_count, awaited, enqueue.event);      \
    bool counts = enqueue.wait.thread && status == CL_SUCCESS;                                     \
    return enqueue_end(&enqueue, status, counts ? (work) : NULL, counts ? (bytes) : 0)

EXPORT_FOR(clEnqueueNDRangeKernel, "OPENCL_1.0")
cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                              const size_t *offset, const size_t *global, const size_t *local,
                              EVENTS)
{
    ENQUEUE(clEnqueueNDRangeKernel, kernel_work(kernel, CALLER), 0, queue, kernel, rank, offset,
            global, local);
}

EXPORT_FOR(clEnqueueTask, "OPENCL_1.0")
cl_int clEnqueueTask(cl_command_queue queue, cl_kernel kernel, EVENTS)
{
    ENQUEUE(clEnqueueTask, kernel_work(kernel, CALLER), 0, queue, kernel);
}

EXPORT_FOR(clEnqueueWriteBuffer, "OPENCL_1.0")
cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                            size_t size, const void *data, EVENTS)
{
    ENQUEUE(clEnqueueWriteBuffer, &device_copy_to, size, queue, buffer, blocks, offset, size, data);
}

EXPORT_FOR(clEnqueueReadBuffer, "OPENCL_1.0")
cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t size, void *data, EVENTS)
{
    ENQUEUE(clEnqueueReadBuffer, &device_copy_from, size, queue, buffer, blocks, offset, size,
            data);
}

#define RECTANGLE                                                                                  \
    cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin,                   \
        const size_t *host_origin, const size_t *region, size_t row, size_t slice,                 \
        size_t host_row, size_t host_slice

EXPORT_FOR(clEnqueueWriteBufferRect, "OPENCL_1.1")
cl_int clEnqueueWriteBufferRect(RECTANGLE, const void *data, EVENTS)
{
    ENQUEUE(clEnqueueWriteBufferRect, &device_copy_to, region[0] * region[1] * region[2], queue,
            buffer, blocks, origin, host_origin, region, row, slice, host_row, host_slice, data);
}

EXPORT_FOR(clEnqueueReadBufferRect, "OPENCL_1.1")
cl_int clEnqueueReadBufferRect(RECTANGLE, void *data, EVENTS)
{
    ENQUEUE(clEnqueueReadBufferRect, &device_copy_from, region[0] * region[1] * region[2], queue,
            buffer, blocks, origin, host_origin, region, row, slice, host_row, host_slice, data);
}

EXPORT_FOR(clEnqueueCopyBuffer, "OPENCL_1.0")
cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                           size_t to_offset, size_t size, EVENTS)
{
    static const struct call within = {.name = DEVICE_COPY_WITHIN};
    ENQUEUE(clEnqueueCopyBuffer, &within, size, queue, from, to, from_offset, to_offset, size);
}

/* The body of a wrapper that only waits. */
#define AWAIT(name, ...)                                                                           \
    LISTED(name);                                                                                  \
    struct wait wait;                                                                              \
    wait_begin(&wait, &call, CALLER);                                                              \
    cl_int status = OPENCL(name, CALLER, __VA_ARGS__);                                             \
    finish_call(&wait);                                                                            \
    return status

EXPORT_FOR(clFinish, "OPENCL_1.0")
cl_int clFinish(cl_command_queue queue)
{
    AWAIT(clFinish, queue);
}

EXPORT_FOR(clWaitForEvents, "OPENCL_1.0")
cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
    AWAIT(clWaitForEvents, count, events);
}

/* The last chance for a program that polls its events instead of waiting. */
EXPORT_FOR(clReleaseCommandQueue, "OPENCL_1.0")
cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    commands_collect(CALLER);
    return OPENCL(clReleaseCommandQueue, CALLER, queue);
}
