/* The part of CUDA's driver API that tripod calls, declared here so that building needs no toolkit, and the
 * state that the back end's files share. */
#ifndef TP_CUDA_API_H
#define TP_CUDA_API_H

#include "device/backend.h"
#include "device/driver.h"

enum {
    CUDA_ERROR_OUT_OF_MEMORY = 2,
    CUDA_ERROR_NO_BINARY_FOR_GPU = 209,
    CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT = 16,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75,
    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR = 76,
    CU_EVENT_DISABLE_TIMING = 2,
    CU_FUNC_ATTRIBUTE_PTX_VERSION = 5,
    CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6,
    CU_MEMHOSTALLOC_PORTABLE = 1,
    CU_MEMORYTYPE_HOST = 1,
    CU_MEMORYTYPE_DEVICE = 2,
    CU_STREAM_NON_BLOCKING = 1,
};

/* CUDA_MEMCPY2D is two of these and a size. */
typedef struct cuda_copy_end {
    size_t x, y;
    int memory_type;
    void *host;
    u64 device;
    void *array;
    size_t pitch;
} cuda_copy_end;

typedef struct cuda_copy {
    cuda_copy_end from, to;
    size_t row_bytes, rows;
} cuda_copy;

typedef struct cuda_launch_attribute {
    int id, padding;
    _Alignas(8) int value[16];
} cuda_launch_attribute;

typedef struct cuda_launch_config {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    cuda_launch_attribute *attributes;
    unsigned attribute_count;
} cuda_launch_config;

typedef struct cuda_node_params {
    void *function;
    unsigned grid[3], block[3], shared_bytes;
    void **arguments, **extra, *kernel, *context;
} cuda_node_params;

#define CUDA_FUNCTIONS(X)                                                                             \
    X(int, cuGraphCreate, void **, unsigned)                                                          \
    X(int, cuGraphDestroy, void *)                                                                    \
    X(int, cuGraphAddKernelNode_v2, void **, void *, void *const *, size_t, const cuda_node_params *) \
    X(int, cuGraphInstantiateWithFlags, void **, void *, unsigned long long)                          \
    X(int, cuGraphExecKernelNodeSetParams_v2, void *, void *, const cuda_node_params *)               \
    X(int, cuGraphExecDestroy, void *)                                                                \
    X(int, cuGraphLaunch, void *, void *)                                                             \
    X(int, cuInit, unsigned)                                                                          \
    X(int, cuGetErrorString, int, const char **)                                                      \
    X(int, cuDeviceGetCount, int *)                                                                   \
    X(int, cuDeviceGet, int *, int)                                                                   \
    X(int, cuDeviceGetName, char *, int, int)                                                         \
    X(int, cuDeviceGetAttribute, int *, int, int)                                                     \
    X(int, cuDeviceTotalMem_v2, size_t *, int)                                                        \
    X(int, cuDevicePrimaryCtxRetain, void **, int)                                                    \
    X(int, cuDevicePrimaryCtxRelease_v2, int)                                                         \
    X(int, cuCtxPushCurrent_v2, void *)                                                               \
    X(int, cuCtxPopCurrent_v2, void **)                                                               \
    X(int, cuStreamCreate, void **, unsigned)                                                         \
    X(int, cuStreamDestroy_v2, void *)                                                                \
    X(int, cuStreamSynchronize, void *)                                                               \
    X(int, cuStreamWaitEvent, void *, void *, unsigned)                                               \
    X(int, cuEventCreate, void **, unsigned)                                                          \
    X(int, cuEventDestroy_v2, void *)                                                                 \
    X(int, cuEventRecord, void *, void *)                                                             \
    X(int, cuEventSynchronize, void *)                                                                \
    X(int, cuEventElapsedTime, float *, void *, void *)                                               \
    X(int, cuMemAlloc_v2, void **, size_t)                                                            \
    X(int, cuMemFree_v2, void *)                                                                      \
    X(int, cuMemHostAlloc, void **, size_t, unsigned)                                                 \
    X(int, cuMemFreeHost, void *)                                                                     \
    X(int, cuMemsetD8Async, void *, unsigned char, size_t, void *)                                    \
    X(int, cuMemcpyAsync, void *, const void *, size_t, void *)                                       \
    X(int, cuMemcpy2DAsync_v2, const cuda_copy *, void *)                                             \
    X(int, cuModuleLoadData, void **, const void *)                                                   \
    X(int, cuModuleUnload, void *)                                                                    \
    X(int, cuModuleGetFunction, void **, void *, const char *)                                        \
    X(int, cuFuncGetAttribute, int *, int, void *)                                                    \
    X(int, cuLaunchKernelEx, const cuda_launch_config *, void *, void **, void **)

typedef struct cuda_api {
    CUDA_FUNCTIONS(TP_DRIVER_FIELD)
} cuda_api;

enum { CLOCK_STARTED, CLOCK_STOPPED, STREAM_LEFT, MARKED, EVENTS };

typedef struct cuda_driver {
    cuda_api api;
    int gpu, architecture;
    void *context, *own_stream;
    void *events[EVENTS];
    bool gathers;
    struct cuda_graphs *graphs;
} cuda_driver;

typedef struct cuda_function {
    void *handle;
    bool early_launch;
} cuda_function;

bool tp_cuda_enter(const tp_device *device);
tripod_status tp_cuda_leave(tp_device *device, const char *call, int error);

/* The caller's thread keeps its own current context. Entering fails only once the driver has shut down. */
#define CALL_IN_CONTEXT(function, ...)                                                                  \
    (tp_cuda_enter(device)                                                                              \
         ? tp_cuda_leave(device, #function, ((cuda_driver *)device->driver)->api.function(__VA_ARGS__)) \
         : TP_FAIL(&device->message, TRIPOD_DEVICE_FAILED, "the CUDA context is gone"))

/* cuda_launch.c */
tripod_status tp_cuda_launch(tp_device *device, void *function, const tp_gpu_kernel *kernel, size_t blocks,
                             const void *jobs, size_t count);
tripod_status tp_cuda_gather(tp_device *device, bool gathers);
/* Sends the launches that were gathered. */
tripod_status tp_cuda_flush(tp_device *device);
void tp_cuda_forget_graphs(tp_device *device);

/* Compiles a program's source for an architecture such as 90, with NVRTC. You free *binary. */
tripod_status tp_cuda_compile(tp_device *device, const tp_gpu_program *program, int architecture, void **binary);

#endif
