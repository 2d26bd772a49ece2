/* The CUDA back end, on the driver API and the primary context. */
#include "device/cuda_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Hopper can start a kernel's blocks while the one before it drains; dialect.h makes them wait. */
enum { EARLY_LAUNCH_ARCHITECTURE = 90 };

static cuda_driver *driver_of(const tp_device *device) { return device->driver; }

static tripod_status report(tp_device *device, const char *call, int error) {
    if (!error)
        return TRIPOD_OK;
    const char *text = NULL;
    driver_of(device)->api.cuGetErrorString(error, &text);
    const tripod_status status = error == CUDA_ERROR_OUT_OF_MEMORY       ? TRIPOD_OUT_OF_MEMORY
                                 : error == CUDA_ERROR_NO_BINARY_FOR_GPU ? TRIPOD_UNSUPPORTED
                                 : driver_of(device)->context            ? TRIPOD_DEVICE_FAILED
                                                                         : TRIPOD_NO_DEVICE;
    return TP_FAIL(&device->message, status, "%s (CUDA error %d in %s)", text ? text : "unknown cause", error, call);
}

bool tp_cuda_enter(const tp_device *device) {
    return !driver_of(device)->api.cuCtxPushCurrent_v2(driver_of(device)->context);
}

tripod_status tp_cuda_leave(tp_device *device, const char *call, int error) {
    void *popped;
    driver_of(device)->api.cuCtxPopCurrent_v2(&popped);
    return report(device, call, error);
}

#define CALL(function, ...) report(device, #function, driver_of(device)->api.function(__VA_ARGS__))
/* For what must follow the launches before it. */
#define CALL_IN_ORDER(function, ...) \
    (tp_cuda_flush(device) ? TRIPOD_DEVICE_FAILED : CALL_IN_CONTEXT(function, __VA_ARGS__))

static tripod_status cuda_connect(tp_device *device, int *count) {
    static const char *const names[] = {CUDA_FUNCTIONS(TP_DRIVER_NAME) NULL};
    if (!TP_WITH_CUDA)
        return TP_FAIL(&device->message, TRIPOD_NO_DEVICE,
                       "this build has no CUDA kernels: run make where there is an nvcc");
    cuda_driver *driver = device->driver = calloc(1, sizeof *driver);
    if (!driver)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory for the CUDA driver");
    TP_TRY(tp_load_driver(&device->message, "libcuda.so.1", names, &driver->api));
    TP_TRY(CALL(cuInit, 0));
    TP_TRY(CALL(cuDeviceGetCount, count));
    return *count ? TRIPOD_OK : TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "the driver sees no GPU");
}

static tripod_status cuda_describe(tp_device *device, int index) {
    char name[256];
    int gpu, major, minor;
    size_t bytes;
    TP_TRY(CALL(cuDeviceGet, &gpu, index));
    TP_TRY(CALL(cuDeviceGetName, name, sizeof name, gpu));
    TP_TRY(CALL(cuDeviceTotalMem_v2, &bytes, gpu));
    TP_TRY(CALL(cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, gpu));
    TP_TRY(CALL(cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, gpu));
    TP_TRY(CALL(cuDeviceGetAttribute, &device->compute_units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, gpu));
    if (10 * major + minor < TP_OLDEST_CUDA_ARCHITECTURE)
        return TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "%s has compute capability %d.%d, and this build needs %.1f",
                       name, major, minor, TP_OLDEST_CUDA_ARCHITECTURE / 10.0);
    snprintf(device->info.description, sizeof device->info.description, "%s, %zu MiB, compute capability %d.%d", name,
             bytes >> 20, major, minor);
    driver_of(device)->architecture = 10 * major + minor;
    device->info.is_gpu = 1;
    device->info.memory_bytes = bytes;
    device->features = TP_HAS_EVERYTHING;
    return TRIPOD_OK;
}

static tripod_status cuda_open(tp_device *device, int *index) {
    cuda_driver *driver = driver_of(device);
    device->batch = TP_CUDA_BATCH;
    device->kernels_reach_pinned = true;
    TP_TRY(CALL(cuDeviceGet, &driver->gpu, *index));
    TP_TRY(CALL(cuDevicePrimaryCtxRetain, &driver->context, driver->gpu));
    if (!device->stream) {
        TP_TRY(CALL_IN_CONTEXT(cuStreamCreate, &driver->own_stream, CU_STREAM_NON_BLOCKING));
        device->stream = driver->own_stream;
    }
    for (int i = 0; i < EVENTS; i++)
        TP_TRY(CALL_IN_CONTEXT(cuEventCreate, &driver->events[i], i == MARKED ? CU_EVENT_DISABLE_TIMING : 0));
    return TRIPOD_OK;
}

static void cuda_close(tp_device *device) {
    cuda_driver *driver = driver_of(device);
    if (driver && driver->context) {
        tp_cuda_forget_graphs(device);
        for (int i = 0; i < EVENTS; i++)
            if (driver->events[i])
                driver->api.cuEventDestroy_v2(driver->events[i]);
        if (driver->own_stream)
            driver->api.cuStreamDestroy_v2(driver->own_stream);
        driver->api.cuDevicePrimaryCtxRelease_v2(driver->gpu);
    }
    free(driver);
}

static tripod_status cuda_allocate(tp_device *device, size_t bytes, bool pinned, void **memory) {
    const tripod_status status = pinned ? CALL_IN_CONTEXT(cuMemHostAlloc, memory, bytes, CU_MEMHOSTALLOC_PORTABLE)
                                        : CALL_IN_CONTEXT(cuMemAlloc_v2, memory, bytes);
    if (status == TRIPOD_OUT_OF_MEMORY)
        return TP_FAIL(&device->message, status, "cannot allocate %zu bytes for %s", bytes, device->info.name);
    return status;
}

static void cuda_release(tp_device *device, void *memory, bool pinned) {
    (void)(pinned ? CALL_IN_CONTEXT(cuMemFreeHost, memory) : CALL_IN_CONTEXT(cuMemFree_v2, memory));
}

static tripod_status cuda_zero(tp_device *device, void *memory, size_t bytes) {
    return CALL_IN_ORDER(cuMemsetD8Async, memory, 0, bytes, device->stream);
}

static cuda_copy_end copy_end(const tp_plane *plane, bool on_host) {
    return (cuda_copy_end){.memory_type = on_host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
                           .host = tp_row(plane, 0),
                           .device = (uintptr_t)tp_row(plane, 0),
                           .pitch = (size_t)plane->stride};
}

static tripod_status cuda_transfer(tp_device *device, const tp_transfer *transfer) {
    if (transfer->rows == 1)
        return CALL_IN_ORDER(cuMemcpyAsync, tp_row(&transfer->to, 0), tp_row(&transfer->from, 0), transfer->row_bytes,
                             device->stream);
    const cuda_copy copy = {copy_end(&transfer->from, transfer->from_host), copy_end(&transfer->to, transfer->to_host),
                            transfer->row_bytes, transfer->rows};
    return CALL_IN_ORDER(cuMemcpy2DAsync_v2, &copy, device->stream);
}

static tripod_status cuda_wait(tp_device *device) { return CALL_IN_ORDER(cuStreamSynchronize, device->stream); }

static tripod_status cuda_switch_stream(tp_device *device, void *stream) {
    void *left = driver_of(device)->events[STREAM_LEFT];
    TP_TRY(CALL_IN_ORDER(cuEventRecord, left, device->stream));
    TP_TRY(CALL_IN_CONTEXT(cuStreamWaitEvent, stream, left, 0));
    device->stream = stream;
    return TRIPOD_OK;
}

static tripod_status cuda_mark(tp_device *device) {
    return CALL_IN_ORDER(cuEventRecord, driver_of(device)->events[MARKED], device->stream);
}

static tripod_status cuda_wait_for_mark(tp_device *device) {
    return CALL_IN_CONTEXT(cuEventSynchronize, driver_of(device)->events[MARKED]);
}

static tripod_status cuda_start_clock(tp_device *device) {
    return CALL_IN_ORDER(cuEventRecord, driver_of(device)->events[CLOCK_STARTED], device->stream);
}

static tripod_status cuda_stop_clock(tp_device *device, double *seconds) {
    void **events = driver_of(device)->events;
    float milliseconds;
    TP_TRY(CALL_IN_ORDER(cuEventRecord, events[CLOCK_STOPPED], device->stream));
    TP_TRY(CALL_IN_CONTEXT(cuEventSynchronize, events[CLOCK_STOPPED]));
    TP_TRY(CALL_IN_CONTEXT(cuEventElapsedTime, &milliseconds, events[CLOCK_STARTED], events[CLOCK_STOPPED]));
    *seconds = 1e-3 * milliseconds;
    return TRIPOD_OK;
}

static tripod_status cuda_load(tp_device *device, const tp_gpu_program *program, void **module) {
    if (program->fatbin)
        return CALL_IN_CONTEXT(cuModuleLoadData, module, program->fatbin);
    void *binary;
    TP_TRY(tp_cuda_compile(device, program, driver_of(device)->architecture, &binary));
    const tripod_status status = CALL_IN_CONTEXT(cuModuleLoadData, module, binary);
    free(binary);
    return status;
}

static void cuda_unload(tp_device *device, void *module) {
    tp_cuda_forget_graphs(device);
    (void)CALL_IN_CONTEXT(cuModuleUnload, module);
}

static tripod_status cuda_find(tp_device *device, void *module, const char *name, void **function) {
    cuda_function found;
    int architecture;
    TP_TRY(CALL_IN_CONTEXT(cuModuleGetFunction, &found.handle, module, name));
    TP_TRY(CALL_IN_CONTEXT(cuFuncGetAttribute, &architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, found.handle));
    found.early_launch = architecture >= EARLY_LAUNCH_ARCHITECTURE;
    *function = malloc(sizeof found);
    if (!*function)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory to load the kernel %s", name);
    memcpy(*function, &found, sizeof found);
    return TRIPOD_OK;
}

static void cuda_forget(tp_device *device, void *function) { free(function); }

const tp_backend tp_cuda_backend = {
    .name = "cuda",
    .connect = cuda_connect,
    .describe = cuda_describe,
    .open = cuda_open,
    .close = cuda_close,
    .allocate = cuda_allocate,
    .release = cuda_release,
    .zero = cuda_zero,
    .copy = cuda_transfer,
    .wait = cuda_wait,
    .switch_stream = cuda_switch_stream,
    .mark = cuda_mark,
    .wait_for_mark = cuda_wait_for_mark,
    .start_clock = cuda_start_clock,
    .stop_clock = cuda_stop_clock,
    .load = cuda_load,
    .unload = cuda_unload,
    .find = cuda_find,
    .forget = cuda_forget,
    .launch = tp_cuda_launch,
    .gather = tp_cuda_gather,
};
