/* Stands in for ONNX Runtime, and passes all calls on to the one in REAL_ONNXRUNTIME. It pretends to have the CUDA
 * provider, and prints the size of each batch. */
#include "detectors/onnx_api.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static onnx_api real;
static void *table[256];

static onnx_status *succeed(void) { return NULL; }

/* The pause lets the other cameras catch up. */
static onnx_status *create_tensor(const void *memory, void *values, size_t bytes, const int64_t *shape, size_t axes,
                                  int type, void **out) {
    printf("batch %d\n", (int)*shape);
    usleep(10000);
    return real.CreateTensorWithDataAsOrtValue(memory, values, bytes, shape, axes, type, out);
}

static void *const *get_table(uint32_t version) {
    void *(*const *(*get_base)(void))(uint32_t) = dlsym(dlopen(getenv("REAL_ONNXRUNTIME"), RTLD_NOW), "OrtGetApiBase");
    void *const *original = (*get_base())(version);
#define TAKE(place, result, name, parameters) real.name = original[place];
    ONNX_CALLS(TAKE)
    onnx_api own = real;
    own.CreateTensorWithDataAsOrtValue = create_tensor;
    own.CreateCUDAProviderOptions = (void *)succeed;
    own.UpdateCUDAProviderOptions = (void *)succeed;
    own.SessionOptionsAppendExecutionProvider_CUDA_V2 = (void *)succeed;
    own.ReleaseCUDAProviderOptions = (void *)succeed;
#define GIVE(place, result, name, parameters) table[place] = own.name;
    ONNX_CALLS(GIVE)
    return table;
}

__attribute__((visibility("default"))) const void *OrtGetApiBase(void) {
    static const void *const base[] = {get_table, NULL};
    return base;
}
