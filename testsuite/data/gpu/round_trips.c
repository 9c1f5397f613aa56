/* Usage: round_trips STEPS [queued]. A tiny kernel in each step, for which the host waits at once,
   unless there is a second argument. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments)
{
    const char *source = "kernel void advance(global int *x) { x[get_global_id(0)] += 1; }";
    cl_platform_id platform;
    cl_device_id device;
    if (clGetPlatformIDs(1, &platform, NULL) || clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
        return 1;
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 1, &device, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "advance", NULL);
    int result = 0;
    size_t items = 1;
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof result, &result, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    for (int step = 0; step < atoi(arguments[1]); step++) {
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, 0, NULL, NULL);
        if (count == 2)
            clFinish(queue); /* planted */
    }
    clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL);
    printf("%d\n", result);
}
