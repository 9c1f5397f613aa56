/* Usage: steps STEPS. A small kernel in each step, with a needless copy of a large table before it.
   It prints the results, and all the answers of OpenCL that profiling might change. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { TABLE_BYTES = 64 << 20, ITEMS = 64 };

int main(int count, char **arguments)
{
    const char *source = "kernel void advance(global int *x) { x[get_global_id(0)] += 1; }";
    cl_platform_id platform;
    cl_device_id device = NULL;
    cl_int error = clGetPlatformIDs(1, &platform, NULL);
    printf("%d %d\n", error, clFinish(NULL));
    if (error || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL)) {
        clCreateCommandQueueWithProperties(NULL, NULL, NULL, &error);
        printf("no device: %d\n", error);
        return 0;
    }
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, TABLE_BYTES, NULL, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    int *table = calloc(1, TABLE_BYTES), result[ITEMS];
    size_t items = ITEMS, size;
    for (int step = 0; step < atoi(arguments[count - 1]); step++) {
        clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, TABLE_BYTES, table, 0, NULL, NULL); /* planted */
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
    }
    cl_event event;
    cl_ulong answer;
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, result, 0, NULL, &event);
    printf("%d %d\n", result[1], clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof answer, &answer, NULL));
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof answer, &answer, NULL);
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, NULL, &size);
    printf("%lu %zu %d\n", answer, size, clEnqueueReadBuffer(queue, buffer, CL_TRUE, TABLE_BYTES, 4, result, 0, NULL, NULL));
    return clFinish(queue);
}
