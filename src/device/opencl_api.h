/* The part of OpenCL 1.2 that tripod calls, declared here so that building needs no headers, and the
 * state that the back end's two files share. Handles are `void *`. */
#ifndef TP_OPENCL_API_H
#define TP_OPENCL_API_H

#include "device/backend.h"
#include "device/driver.h"

enum {
    CL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    CL_OUT_OF_HOST_MEMORY = -6,
    CL_BUILD_PROGRAM_FAILURE = -11,
    CL_INVALID_BUFFER_SIZE = -61,
    CL_PLATFORM_NAME = 0x0902,
    CL_DEVICE_TYPE = 0x1000,
    CL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    CL_DEVICE_MAX_WORK_GROUP_SIZE = 0x1004,
    CL_DEVICE_SINGLE_FP_CONFIG = 0x101B,
    CL_DEVICE_GLOBAL_MEM_SIZE = 0x101F,
    CL_DEVICE_ENDIAN_LITTLE = 0x1026,
    CL_DEVICE_COMPILER_AVAILABLE = 0x1028,
    CL_DEVICE_NAME = 0x102B,
    CL_DRIVER_VERSION = 0x102D,
    CL_DEVICE_PLATFORM = 0x1031,
    CL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000,
    CL_DEVICE_TYPE_CPU = 1 << 1,
    CL_DEVICE_TYPE_GPU = 1 << 2,
    CL_FP_DENORM = 1 << 0,
    CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,
    CL_QUEUE_CONTEXT = 0x1090,
    CL_QUEUE_DEVICE = 0x1091,
    CL_QUEUE_PROPERTIES = 0x1093,
    CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE = 1 << 0,
    CL_MEM_READ_WRITE = 1 << 0,
    CL_MEM_ALLOC_HOST_PTR = 1 << 4,
    CL_MEM_SIZE = 0x1102,
    CL_MAP_READ_AND_WRITE = 3,
    CL_PROGRAM_BINARY_SIZES = 0x1165,
    CL_PROGRAM_BINARIES = 0x1166,
    CL_PROGRAM_BUILD_LOG = 0x1183,
};
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFFU

#define CL_INFO u32, size_t, void *, size_t *
#define CL_EVENTS u32, const void *, void *
#define CL_RECT const size_t *, const size_t *, const size_t *, size_t, size_t, size_t, size_t
#define CL_NO_EVENTS 0, NULL, NULL

#define OPENCL_FUNCTIONS(X)                                                                                     \
    X(int, clGetPlatformIDs, u32, void **, u32 *)                                                               \
    X(int, clGetPlatformInfo, void *, CL_INFO)                                                                  \
    X(int, clGetDeviceIDs, void *, u64, u32, void **, u32 *)                                                    \
    X(int, clGetDeviceInfo, void *, CL_INFO)                                                                    \
    X(void *, clCreateContext, const void *, u32, void *const *, void *, void *, int *)                         \
    X(int, clReleaseContext, void *)                                                                            \
    X(void *, clCreateCommandQueue, void *, void *, u64, int *)                                                 \
    X(int, clGetCommandQueueInfo, void *, CL_INFO)                                                              \
    X(int, clReleaseCommandQueue, void *)                                                                       \
    X(int, clFinish, void *)                                                                                    \
    X(void *, clCreateBuffer, void *, u64, size_t, void *, int *)                                               \
    X(int, clGetMemObjectInfo, void *, CL_INFO)                                                                 \
    X(int, clReleaseMemObject, void *)                                                                          \
    X(void *, clEnqueueMapBuffer, void *, void *, u32, u64, size_t, size_t, CL_EVENTS, int *)                   \
    X(int, clEnqueueUnmapMemObject, void *, void *, void *, CL_EVENTS)                                          \
    X(int, clEnqueueFillBuffer, void *, void *, const void *, size_t, size_t, size_t, CL_EVENTS)                \
    X(int, clEnqueueReadBuffer, void *, void *, u32, size_t, size_t, void *, CL_EVENTS)                         \
    X(int, clEnqueueWriteBuffer, void *, void *, u32, size_t, size_t, const void *, CL_EVENTS)                  \
    X(int, clEnqueueCopyBuffer, void *, void *, void *, size_t, size_t, size_t, CL_EVENTS)                      \
    X(int, clEnqueueReadBufferRect, void *, void *, u32, CL_RECT, void *, CL_EVENTS)                            \
    X(int, clEnqueueWriteBufferRect, void *, void *, u32, CL_RECT, const void *, CL_EVENTS)                     \
    X(int, clEnqueueCopyBufferRect, void *, void *, void *, CL_RECT, CL_EVENTS)                                 \
    X(void *, clCreateProgramWithSource, void *, u32, const char *const *, const size_t *, int *)               \
    X(void *, clCreateProgramWithBinary, void *, u32, void *const *, const size_t *, const u8 **, int *, int *) \
    X(int, clBuildProgram, void *, u32, void *const *, const char *, void *, void *)                            \
    X(int, clGetProgramInfo, void *, CL_INFO)                                                                   \
    X(int, clGetProgramBuildInfo, void *, void *, CL_INFO)                                                      \
    X(int, clReleaseProgram, void *)                                                                            \
    X(void *, clCreateKernel, void *, const char *, int *)                                                      \
    X(int, clSetKernelArg, void *, u32, size_t, const void *)                                                   \
    X(int, clReleaseKernel, void *)                                                                             \
    X(int, clEnqueueNDRangeKernel, void *, void *, u32, const size_t *, const size_t *, const size_t *, CL_EVENTS)

typedef struct opencl_api {
    OPENCL_FUNCTIONS(TP_DRIVER_FIELD)
} opencl_api;

enum { OPENCL_MOST_DEVICES = 64 };

typedef struct opencl_driver {
    opencl_api api;
    void *ids[OPENCL_MOST_DEVICES]; /* Of all platforms, in order. */
    int count;
    void *id, *context;
    bool owns_context, owns_queue;
} opencl_driver;

/* Turns an error code into a status and a message. */
tripod_status tp_opencl_report(tp_device *device, const char *call, int error);

#define CL_CALL(function, ...) \
    tp_opencl_report(device, #function, ((opencl_driver *)device->driver)->api.function(__VA_ARGS__))

tripod_status tp_opencl_build(tp_device *device, const tp_gpu_program *program, void **module);

#endif
