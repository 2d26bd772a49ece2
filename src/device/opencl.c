/* The OpenCL back end: devices, memory and launches. opencl_build.c makes its programs. */
#include "device/opencl_api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Pinned memory is a mapped buffer, whose handle is kept this far before the bytes that we hand out. */
enum { PINNED_HEADER = 256 };

static opencl_driver *driver_of(const tp_device *device) { return device->driver; }

static void *handle_of(const tp_plane *plane) { return (void *)(uintptr_t)plane->memory; }

tripod_status tp_opencl_report(tp_device *device, const char *call, int error) {
    if (!error)
        return TRIPOD_OK;
    if (error == CL_MEM_OBJECT_ALLOCATION_FAILURE || error == CL_OUT_OF_HOST_MEMORY || error == CL_INVALID_BUFFER_SIZE)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "%s is out of memory (OpenCL error %d in %s)",
                       device->info.name, error, call);
    return TP_FAIL(&device->message, driver_of(device)->context ? TRIPOD_DEVICE_FAILED : TRIPOD_NO_DEVICE,
                   "OpenCL error %d in %s", error, call);
}

static tripod_status opencl_connect(tp_device *device, int *count) {
    static const char *const names[] = {OPENCL_FUNCTIONS(TP_DRIVER_NAME) NULL};
    opencl_driver *driver = device->driver = calloc(1, sizeof *driver);
    if (!driver)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory for the OpenCL driver");
    TP_TRY(tp_load_driver(&device->message, "libOpenCL.so.1", names, &driver->api));
    void *platforms[OPENCL_MOST_DEVICES];
    u32 platform_count = 0;
    if (driver->api.clGetPlatformIDs(TP_COUNT(platforms), platforms, &platform_count) || !platform_count)
        return TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "no OpenCL platform is installed");
    for (size_t i = 0; i < TP_MIN(platform_count, TP_COUNT(platforms)); i++) {
        const u32 room = OPENCL_MOST_DEVICES - driver->count;
        u32 found;
        if (!driver->api.clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_ALL, room, driver->ids + driver->count, &found))
            driver->count += (int)TP_MIN(found, room);
    }
    *count = driver->count;
    return *count ? TRIPOD_OK : TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "no OpenCL platform has a device");
}

#define DEVICE_INFO(what, value) CL_CALL(clGetDeviceInfo, id, what, sizeof(value), &(value), NULL)

static tripod_status find_features(tp_device *device, void *id) {
    u64 single, twice;
    u32 units;
    TP_TRY(DEVICE_INFO(CL_DEVICE_SINGLE_FP_CONFIG, single));
    TP_TRY(DEVICE_INFO(CL_DEVICE_DOUBLE_FP_CONFIG, twice));
    TP_TRY(DEVICE_INFO(CL_DEVICE_MAX_COMPUTE_UNITS, units));
    device->compute_units = (int)units;
    device->features = (twice ? TP_HAS_F64 : 0) | (single & CL_FP_DENORM ? TP_HAS_DENORMALS : 0) |
                       (single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT ? TP_HAS_EXACT_DIVISION : 0);
    return TRIPOD_OK;
}

static tripod_status opencl_describe(tp_device *device, int index) {
    void *id = driver_of(device)->ids[index], *platform;
    char name[256], platform_name[128];
    u64 type, bytes;
    u32 little_endian, has_compiler;
    size_t group_size;
    TP_TRY(DEVICE_INFO(CL_DEVICE_NAME, name));
    TP_TRY(DEVICE_INFO(CL_DEVICE_TYPE, type));
    TP_TRY(DEVICE_INFO(CL_DEVICE_GLOBAL_MEM_SIZE, bytes));
    TP_TRY(DEVICE_INFO(CL_DEVICE_ENDIAN_LITTLE, little_endian));
    TP_TRY(DEVICE_INFO(CL_DEVICE_COMPILER_AVAILABLE, has_compiler));
    TP_TRY(DEVICE_INFO(CL_DEVICE_MAX_WORK_GROUP_SIZE, group_size));
    TP_TRY(DEVICE_INFO(CL_DEVICE_PLATFORM, platform));
    TP_TRY(CL_CALL(clGetPlatformInfo, platform, CL_PLATFORM_NAME, sizeof platform_name, platform_name, NULL));
    TP_TRY(find_features(device, id));
    if (group_size < TP_BLOCK || !little_endian || !has_compiler)
        return TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "%s lacks %s", name,
                       !has_compiler    ? "a compiler"
                       : !little_endian ? "little-endian memory"
                                        : "work groups of 256");
    snprintf(device->info.description, sizeof device->info.description, "%s, %u MiB, on %s%s%s%s", name,
             (unsigned)(bytes >> 20), platform_name, device->features & TP_HAS_F64 ? "" : "; no double precision",
             device->features & TP_HAS_DENORMALS ? "" : "; no denormals",
             device->features & TP_HAS_EXACT_DIVISION ? "" : "; no correctly rounded division");
    device->info.is_gpu = (type & CL_DEVICE_TYPE_GPU) && !(type & CL_DEVICE_TYPE_CPU);
    return TRIPOD_OK;
}

static tripod_status adopt_queue(tp_device *device, int *index) {
    opencl_driver *driver = driver_of(device);
    void *queue = device->stream;
    u64 properties;
    TP_TRY(CL_CALL(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL));
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return TP_FAIL(&device->message, TRIPOD_BAD_ARGUMENT, "the queue runs its commands out of order");
    TP_TRY(CL_CALL(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, sizeof driver->id, &driver->id, NULL));
    TP_TRY(CL_CALL(clGetCommandQueueInfo, queue, CL_QUEUE_CONTEXT, sizeof driver->context, &driver->context, NULL));
    for (*index = 0; *index < driver->count; ++*index)
        if (driver->ids[*index] == driver->id)
            return TRIPOD_OK;
    return TP_FAIL(&device->message, TRIPOD_NO_DEVICE, "the queue's device is not one that a platform lists");
}

static tripod_status opencl_open(tp_device *device, int *index) {
    opencl_driver *driver = driver_of(device);
    device->batch = TP_OPENCL_BATCH;
    if (device->stream)
        return adopt_queue(device, index);
    int error;
    driver->id = driver->ids[*index];
    driver->context = driver->api.clCreateContext(NULL, 1, &driver->id, NULL, NULL, &error);
    TP_TRY(tp_opencl_report(device, "clCreateContext", error));
    driver->owns_context = true;
    device->stream = driver->api.clCreateCommandQueue(driver->context, driver->id, 0, &error);
    driver->owns_queue = !error;
    return tp_opencl_report(device, "clCreateCommandQueue", error);
}

static void opencl_close(tp_device *device) {
    opencl_driver *driver = driver_of(device);
    if (driver && driver->owns_queue)
        driver->api.clReleaseCommandQueue(device->stream);
    if (driver && driver->owns_context)
        driver->api.clReleaseContext(driver->context);
    free(driver);
}

static tripod_status opencl_allocate(tp_device *device, size_t bytes, bool pinned, void **memory) {
    const opencl_driver *driver = driver_of(device);
    int error;
    bytes += pinned ? PINNED_HEADER : 0;
    void *buffer = *memory = driver->api.clCreateBuffer(
        driver->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, NULL, &error);
    if (error || !pinned)
        return tp_opencl_report(device, "clCreateBuffer", error);
    u8 *mapped = driver->api.clEnqueueMapBuffer(device->stream, buffer, true, CL_MAP_READ_AND_WRITE, 0, bytes,
                                                CL_NO_EVENTS, &error);
    if (error) {
        driver->api.clReleaseMemObject(buffer);
        return tp_opencl_report(device, "clEnqueueMapBuffer", error);
    }
    memcpy(mapped, &buffer, sizeof buffer);
    *memory = mapped + PINNED_HEADER;
    return TRIPOD_OK;
}

static void opencl_release(tp_device *device, void *memory, bool pinned) {
    const opencl_api *api = &driver_of(device)->api;
    if (pinned) {
        u8 *mapped = (u8 *)memory - PINNED_HEADER;
        memcpy(&memory, mapped, sizeof memory);
        api->clEnqueueUnmapMemObject(device->stream, memory, mapped, CL_NO_EVENTS);
        api->clFinish(device->stream);
    }
    api->clReleaseMemObject(memory);
}

static tripod_status opencl_zero(tp_device *device, void *memory, size_t bytes) {
    static const u8 zeros[16];
    const size_t pattern = bytes % sizeof zeros ? 1 : sizeof zeros;
    return CL_CALL(clEnqueueFillBuffer, device->stream, memory, zeros, pattern, 0, bytes, CL_NO_EVENTS);
}

static tripod_status copy_row(tp_device *device, const tp_transfer *transfer) {
    const tp_plane *from = &transfer->from, *to = &transfer->to;
    if (transfer->from_host)
        return CL_CALL(clEnqueueWriteBuffer, device->stream, handle_of(to), false, to->offset, transfer->row_bytes,
                       tp_row(from, 0), CL_NO_EVENTS);
    if (transfer->to_host)
        return CL_CALL(clEnqueueReadBuffer, device->stream, handle_of(from), false, from->offset, transfer->row_bytes,
                       tp_row(to, 0), CL_NO_EVENTS);
    return CL_CALL(clEnqueueCopyBuffer, device->stream, handle_of(from), handle_of(to), from->offset, to->offset,
                   transfer->row_bytes, CL_NO_EVENTS);
}

static tripod_status copy_rows(tp_device *device, const tp_transfer *transfer) {
    const tp_plane *from = &transfer->from, *to = &transfer->to;
    const size_t region[] = {transfer->row_bytes, transfer->rows, 1}, host_origin[3] = {0};
    const size_t from_origin[3] = {from->offset % from->stride, from->offset / from->stride};
    const size_t to_origin[3] = {to->offset % to->stride, to->offset / to->stride};
    if (transfer->from_host)
        return CL_CALL(clEnqueueWriteBufferRect, device->stream, handle_of(to), false, to_origin, host_origin, region,
                       to->stride, 0, from->stride, 0, tp_row(from, 0), CL_NO_EVENTS);
    if (transfer->to_host)
        return CL_CALL(clEnqueueReadBufferRect, device->stream, handle_of(from), false, from_origin, host_origin,
                       region, from->stride, 0, to->stride, 0, tp_row(to, 0), CL_NO_EVENTS);
    return CL_CALL(clEnqueueCopyBufferRect, device->stream, handle_of(from), handle_of(to), from_origin, to_origin,
                   region, from->stride, 0, to->stride, 0, CL_NO_EVENTS);
}

static tripod_status opencl_measure(tp_device *device, void *memory, size_t *bytes) {
    return CL_CALL(clGetMemObjectInfo, memory, CL_MEM_SIZE, sizeof *bytes, bytes, NULL);
}

static bool has_whole_strides(tp_device *device, const tp_plane *plane, size_t rows) {
    size_t size = 0;
    opencl_measure(device, handle_of(plane), &size);
    return plane->offset + rows * plane->stride <= size;
}

/* NVIDIA's driver wants room for the last row's padding too. Where there is none, that row goes alone. */
static tripod_status opencl_copy(tp_device *device, const tp_transfer *transfer) {
    if (transfer->rows == 1)
        return copy_row(device, transfer);
    if ((transfer->from_host || has_whole_strides(device, &transfer->from, transfer->rows)) &&
        (transfer->to_host || has_whole_strides(device, &transfer->to, transfer->rows)))
        return copy_rows(device, transfer);
    tp_transfer part = *transfer;
    part.rows--;
    TP_TRY(copy_rows(device, &part));
    part.from.offset += (s64)part.rows * part.from.stride;
    part.to.offset += (s64)part.rows * part.to.stride;
    return copy_row(device, &part);
}

static tripod_status opencl_wait(tp_device *device) { return CL_CALL(clFinish, device->stream); }

static void opencl_unload(tp_device *device, void *module) { driver_of(device)->api.clReleaseProgram(module); }

static tripod_status opencl_find(tp_device *device, void *module, const char *name, void **function) {
    int error;
    *function = driver_of(device)->api.clCreateKernel(module, name, &error);
    return tp_opencl_report(device, "clCreateKernel", error);
}

static void opencl_forget(tp_device *device, void *function) { driver_of(device)->api.clReleaseKernel(function); }

/* The arguments are the jobs, then a buffer for each plane that they could have: see dialect.h. */
static tripod_status opencl_launch(tp_device *device, void *function, const tp_gpu_kernel *kernel, size_t blocks,
                                   const void *jobs, size_t count) {
    const size_t capacity = kernel->batch ? TP_OPENCL_BATCH : 1;
    u64 batch[(size_t)TP_OPENCL_BATCH * TP_BATCH_JOB_BYTES / sizeof(u64)] = {0};
    const void *argument = kernel->batch ? memcpy(batch, jobs, count * kernel->job_size) : jobs;
    TP_TRY(CL_CALL(clSetKernelArg, function, 0, capacity * kernel->job_size, argument));
    u32 index = 1;
    for (size_t job = 0; job < capacity; job++) {
        const tp_plane *planes = (const tp_plane *)((const u8 *)argument + job * kernel->job_size);
        for (int i = 0; i < (kernel->batch ? TP_BATCH_PLANES : TP_MOST_PLANES); i++) {
            void *buffer = i < kernel->planes ? handle_of(&planes[i]) : NULL;
            TP_TRY(CL_CALL(clSetKernelArg, function, index++, sizeof buffer, &buffer));
        }
    }
    const size_t global[] = {blocks * TP_BLOCK, count}, local[] = {TP_BLOCK, 1};
    return CL_CALL(clEnqueueNDRangeKernel, device->stream, function, 2, NULL, global, local, CL_NO_EVENTS);
}

const tp_backend tp_opencl_backend = {
    .name = "opencl",
    .connect = opencl_connect,
    .describe = opencl_describe,
    .open = opencl_open,
    .close = opencl_close,
    .allocate = opencl_allocate,
    .release = opencl_release,
    .zero = opencl_zero,
    .copy = opencl_copy,
    .wait = opencl_wait,
    .measure = opencl_measure,
    .load = tp_opencl_build,
    .unload = opencl_unload,
    .find = opencl_find,
    .forget = opencl_forget,
    .launch = opencl_launch,
};
