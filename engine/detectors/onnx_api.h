/* The part of ONNX Runtime's C interface that tripod calls. Its library gives a table of calls, which only ever grows,
 * so each keeps its place. */
#ifndef DETECTORS_ONNX_API_H
#define DETECTORS_ONNX_API_H

#include "base/outcome.h"

enum { ONNX_API_VERSION = 14, ONNX_FATAL_LOGS = 4, ONNX_FLOAT = 1, ONNX_INT64 = 7, ONNX_FLOAT16 = 10 };

/* NULL is success. All other objects are void pointers here. */
typedef struct onnx_status onnx_status;

#define ONNX_CALLS(X)                                                                                            \
    X(2, const char *, GetErrorMessage, (const onnx_status *))                                                   \
    X(3, onnx_status *, CreateEnv, (int, const char *, void **))                                                 \
    X(6, onnx_status *, DisableTelemetryEvents, (const void *))                                                  \
    X(7, onnx_status *, CreateSession, (const void *, const char *, const void *, void **))                      \
    X(9, onnx_status *, Run,                                                                                     \
      (void *, const void *, char *const *, void *const *, size_t, char *const *, size_t, void **))              \
    X(10, onnx_status *, CreateSessionOptions, (void **))                                                        \
    X(22, onnx_status *, SetSessionLogSeverityLevel, (void *, int))                                              \
    X(24, onnx_status *, SetIntraOpNumThreads, (void *, int))                                                    \
    X(30, onnx_status *, SessionGetInputCount, (const void *, size_t *))                                         \
    X(31, onnx_status *, SessionGetOutputCount, (const void *, size_t *))                                        \
    X(33, onnx_status *, SessionGetInputTypeInfo, (const void *, size_t, void **))                               \
    X(36, onnx_status *, SessionGetInputName, (const void *, size_t, void *, char **))                           \
    X(37, onnx_status *, SessionGetOutputName, (const void *, size_t, void *, char **))                          \
    X(49, onnx_status *, CreateTensorWithDataAsOrtValue,                                                         \
      (const void *, void *, size_t, const int64_t *, size_t, int, void **))                                     \
    X(51, onnx_status *, GetTensorMutableData, (void *, void **))                                                \
    X(55, onnx_status *, CastTypeInfoToTensorInfo, (const void *, void **))                                      \
    X(60, onnx_status *, GetTensorElementType, (const void *, int *))                                            \
    X(61, onnx_status *, GetDimensionsCount, (const void *, size_t *))                                           \
    X(62, onnx_status *, GetDimensions, (const void *, int64_t *, size_t))                                       \
    X(65, onnx_status *, GetTensorTypeAndShape, (const void *, void **))                                         \
    X(69, onnx_status *, CreateCpuMemoryInfo, (int, int, void **))                                               \
    X(76, onnx_status *, AllocatorFree, (void *, void *))                                                        \
    X(78, onnx_status *, GetAllocatorWithDefaultOptions, (void **))                                              \
    X(92, void, ReleaseEnv, (void *))                                                                            \
    X(93, void, ReleaseStatus, (onnx_status *))                                                                  \
    X(94, void, ReleaseMemoryInfo, (void *))                                                                     \
    X(95, void, ReleaseSession, (void *))                                                                        \
    X(96, void, ReleaseValue, (void *))                                                                          \
    X(98, void, ReleaseTypeInfo, (void *))                                                                       \
    X(99, void, ReleaseTensorTypeAndShapeInfo, (void *))                                                         \
    X(100, void, ReleaseSessionOptions, (void *))                                                                \
    X(111, onnx_status *, SessionGetModelMetadata, (const void *, void **))                                      \
    X(116, onnx_status *, ModelMetadataLookupCustomMetadataMap, (const void *, void *, const char *, char **))   \
    X(118, void, ReleaseModelMetadata, (void *))                                                                 \
    X(130, onnx_status *, AddSessionConfigEntry, (void *, const char *, const char *))                           \
    X(204, onnx_status *, SessionOptionsAppendExecutionProvider_CUDA_V2, (void *, const void *))                 \
    X(205, onnx_status *, CreateCUDAProviderOptions, (void **))                                                  \
    X(206, onnx_status *, UpdateCUDAProviderOptions, (void *, const char *const *, const char *const *, size_t)) \
    X(208, void, ReleaseCUDAProviderOptions, (void *))

typedef struct onnx_api {
#define DECLARE(place, result, name, parameters) result(*name) parameters; // NOLINT(bugprone-macro-parentheses)
    ONNX_CALLS(DECLARE)
#undef DECLARE
} onnx_api;

/* Finds the library, as docs/objects.md says. It stays loaded. */
outcome load_onnx_runtime(onnx_api *api);

#endif
