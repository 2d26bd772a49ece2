/* Compiles the callers' own GPU code with NVRTC, the only part of the CUDA toolkit that tripod ever opens. */
#include "device/cuda_api.h"

#include <stdio.h>
#include <stdlib.h>

#define NVRTC_FUNCTIONS(X)                                                                             \
    X(int, nvrtcCreateProgram, void **, const char *, const char *, int, const char **, const char **) \
    X(int, nvrtcCompileProgram, void *, int, const char **)                                            \
    X(int, nvrtcGetProgramLogSize, void *, size_t *)                                                   \
    X(int, nvrtcGetProgramLog, void *, char *)                                                         \
    X(int, nvrtcGetCUBINSize, void *, size_t *)                                                        \
    X(int, nvrtcGetCUBIN, void *, char *)                                                              \
    X(int, nvrtcDestroyProgram, void **)

enum { NVRTC_ERROR_COMPILATION = 6 };

typedef struct nvrtc_api {
    NVRTC_FUNCTIONS(TP_DRIVER_FIELD)
} nvrtc_api;

static tripod_status load_nvrtc(tripod_message *message, nvrtc_api *api) {
    static const char *const names[] = {NVRTC_FUNCTIONS(TP_DRIVER_NAME) NULL};
    static const char *const libraries[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"};
    for (size_t i = 0; i < TP_COUNT(libraries); i++)
        if (tp_load_driver(message, libraries[i], names, api) == TRIPOD_OK)
            return TRIPOD_OK;
    return TP_FAIL(message, TRIPOD_UNSUPPORTED,
                   "compiling for CUDA needs NVRTC, and libnvrtc.so is not on the library path");
}

tripod_status tp_cuda_compile(tp_device *device, const tp_gpu_program *program, int architecture, void **binary) {
    nvrtc_api api;
    void *unit;
    TP_TRY(load_nvrtc(&device->message, &api));
    if (api.nvrtcCreateProgram(&unit, program->source, program->name, 0, NULL, NULL))
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory to compile %s", program->name);
    char target[32];
    snprintf(target, sizeof target, "-arch=sm_%d", architecture);
    const char *options[] = {target, "-fmad=false", "-w", "-D__asm__=asm"};
    int error = api.nvrtcCompileProgram(unit, TP_COUNT(options), options);
    const bool is_refused = error == NVRTC_ERROR_COMPILATION;

    size_t size = 0;
    if (!error || is_refused)
        error = (is_refused ? api.nvrtcGetProgramLogSize : api.nvrtcGetCUBINSize)(unit, &size);
    char *output = *binary = error ? NULL : calloc(size + 1, 1);
    if (output)
        error = (is_refused ? api.nvrtcGetProgramLog : api.nvrtcGetCUBIN)(unit, output);
    api.nvrtcDestroyProgram(&unit);
    const tripod_status status =
        error        ? TP_FAIL(&device->message, TRIPOD_DEVICE_FAILED, "NVRTC error %d in %s", error, program->name)
        : !output    ? TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory to compile %s", program->name)
        : is_refused ? TP_FAIL(&device->message, program->refusal, "%s cannot build the %s kernels: %s",
                               device->info.name, program->name, output)
                     : TRIPOD_OK;
    if (status != TRIPOD_OK)
        free(output);
    return status;
}
