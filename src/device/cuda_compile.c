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
    const bool compiled = !api.nvrtcCompileProgram(unit, TP_COUNT(options), options);

    size_t size = 0;
    (compiled ? api.nvrtcGetCUBINSize : api.nvrtcGetProgramLogSize)(unit, &size);
    char *output = *binary = calloc(size + 1, 1);
    if (output)
        (compiled ? api.nvrtcGetCUBIN : api.nvrtcGetProgramLog)(unit, output);
    api.nvrtcDestroyProgram(&unit);
    if (!output)
        return TP_FAIL(&device->message, TRIPOD_OUT_OF_MEMORY, "no memory to compile %s", program->name);
    if (compiled)
        return TRIPOD_OK;
    tp_write_message(&device->message, "%s cannot build the %s kernels: %s", device->info.name, program->name, output);
    free(output);
    return program->refusal;
}
