/* A model in ONNX Runtime. Any number of threads may run it at once. */
#ifndef DETECTORS_SESSION_H
#define DETECTORS_SESSION_H

#include "base/files.h"
#include "detectors/onnx_api.h"

enum { MOST_TENSORS = 8, MOST_AXES = 6 };

typedef struct tensor {
    const char *name;
    int type, axes;
    int64_t shape[MOST_AXES]; /* Below 1 where a model leaves it open. */
    void *values;
} tensor;

typedef struct tensor_list {
    tensor items[MOST_TENSORS];
    size_t count;
    void *handles[MOST_TENSORS]; /* Of outputs, which own their values. */
} tensor_list;

/* Starts zeroed, and must be closed even after a failure. */
typedef struct session {
    onnx_api api;
    path file;
    void *environment, *handle, *allocator, *memory, *metadata;
    char *input_names[MOST_TENSORS], *output_names[MOST_TENSORS];
    size_t output_count;
    tensor_list inputs; /* As the model declares them. */
    bool is_on_gpu;
} session;

/* `gpu` is the number of a CUDA device, which is used if ONNX Runtime can, or -1. */
outcome open_session(const char *file, int threads, int gpu, session *out);
void close_session(session *model);

/* Gives a copy for the caller to free, or NULL if the model has no such key. */
char *read_metadata(const session *model, const char *key);

/* *outputs starts zeroed, and must be released even after a failure. */
outcome run_session(const session *model, const tensor_list *inputs, tensor_list *outputs);
void release_outputs(const session *model, tensor_list *outputs);

size_t value_count(const tensor *of);

#endif
