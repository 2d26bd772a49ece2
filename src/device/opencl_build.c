/* Builds OpenCL programs, or takes them from the disk cache. */
#include "device/disk_cache.h"
#include "device/opencl_api.h"

#include <stdio.h>
#include <stdlib.h>

static void choose_options(const tp_device *device, char *options, size_t size) {
    const opencl_driver *driver = device->driver;
    /* NVIDIA's compiler takes inline PTX, which gives OpenCL the instructions that CUDA has. */
    u32 nvidia_generation = 0;
    driver->api.clGetDeviceInfo(driver->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof nvidia_generation,
                                &nvidia_generation, NULL);
    snprintf(options, size, "-cl-std=CL1.2 -w%s%s",
             device->features & TP_HAS_EXACT_DIVISION ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
             nvidia_generation >= 7 && !getenv("TRIPOD_OPENCL_PORTABLE") ? " -DTP_PTX" : "");
}

static u64 cache_key(const tp_device *device, const tp_gpu_program *program, const char *options) {
    const opencl_driver *driver = device->driver;
    char version[256] = "";
    driver->api.clGetDeviceInfo(driver->id, CL_DRIVER_VERSION, sizeof version, version, NULL);
    return tp_cache_key((const char *[]){program->source, options, device->info.description, version, NULL});
}

static void *build_from_cache(const opencl_driver *driver, u64 key, const char *options) {
    size_t size;
    u8 *binary = tp_cache_read(key, &size);
    if (!binary)
        return NULL;
    int error;
    void *module = driver->api.clCreateProgramWithBinary(driver->context, 1, &driver->id, &size, (const u8 *[]){binary},
                                                         NULL, &error);
    free(binary);
    if (!error && !driver->api.clBuildProgram(module, 1, &driver->id, options, NULL, NULL))
        return module;
    if (!error)
        driver->api.clReleaseProgram(module);
    return NULL;
}

/* Does nothing in a caller's context of several devices, where there is more than one binary. */
static void save_to_cache(const opencl_driver *driver, u64 key, void *module) {
    size_t size = 0;
    if (driver->api.clGetProgramInfo(module, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || !size)
        return;
    u8 *binary = malloc(size);
    if (binary && !driver->api.clGetProgramInfo(module, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL))
        tp_cache_write(key, binary, size);
    free(binary);
}

static tripod_status report_build_log(tp_device *device, const tp_gpu_program *program, void *module, int error) {
    const opencl_driver *driver = device->driver;
    size_t size = 0;
    driver->api.clGetProgramBuildInfo(module, driver->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log)
        driver->api.clGetProgramBuildInfo(module, driver->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    tp_write_message(&device->message, "%s cannot build the %s kernels (OpenCL error %d): %s", device->info.name,
                     program->name, error, log ? log : "");
    free(log);
    return error == CL_BUILD_PROGRAM_FAILURE ? program->refusal : TRIPOD_DEVICE_FAILED;
}

tripod_status tp_opencl_build(tp_device *device, const tp_gpu_program *program, void **module) {
    const opencl_driver *driver = device->driver;
    char options[128];
    choose_options(device, options, sizeof options);
    const u64 key = cache_key(device, program, options);
    *module = build_from_cache(driver, key, options);
    if (*module)
        return TRIPOD_OK;

    int error;
    *module = driver->api.clCreateProgramWithSource(driver->context, 1, &program->source, NULL, &error);
    TP_TRY(tp_opencl_report(device, "clCreateProgramWithSource", error));
    error = driver->api.clBuildProgram(*module, 1, &driver->id, options, NULL, NULL);
    if (error) {
        const tripod_status status = report_build_log(device, program, *module, error);
        driver->api.clReleaseProgram(*module);
        return status;
    }
    save_to_cache(driver, key, *module);
    return TRIPOD_OK;
}
