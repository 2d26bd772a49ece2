#include "detectors/session.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool succeeds(const session *model, onnx_status *status) {
    if (status)
        model->api.ReleaseStatus(status);
    return !status;
}

static outcome check(const session *model, tripod_exit_code code, const char *what, onnx_status *status) {
    if (!status)
        return DONE;
    const char *text = model->api.GetErrorMessage(status);
    outcome result = fail(code, "%s %s: %.*s", model->file.text, what, (int)strcspn(text, "\n"), text);
    model->api.ReleaseStatus(status);
    return result;
}

#define CALL(name, ...) TRY(check(model, TRIPOD_FAILED, "cannot be run", model->api.name(__VA_ARGS__)))

static bool add_cuda(const session *model, void *options, int gpu) {
    const onnx_api *api = &model->api;
    char number[16];
    snprintf(number, sizeof number, "%d", gpu);
    const char *keys[] = {"device_id", "cudnn_conv_algo_search"}, *values[] = {number, "HEURISTIC"};
    void *cuda;
    if (!succeeds(model, api->CreateCUDAProviderOptions(&cuda)))
        return false;
    const bool is_added = succeeds(model, api->UpdateCUDAProviderOptions(cuda, keys, values, COUNT(keys))) &&
                          succeeds(model, api->SessionOptionsAppendExecutionProvider_CUDA_V2(options, cuda));
    api->ReleaseCUDAProviderOptions(cuda);
    return is_added;
}

static outcome create_with(session *model, void *options, int threads, int gpu) {
    CALL(SetSessionLogSeverityLevel, options, ONNX_FATAL_LOGS);
    CALL(SetIntraOpNumThreads, options, threads);
    /* Its threads would otherwise keep their cores busy between two pictures. */
    CALL(AddSessionConfigEntry, options, "session.force_spinning_stop", "1");
    model->is_on_gpu = gpu >= 0 && add_cuda(model, options, gpu);
    return check(model, TRIPOD_UNREADABLE, "is damaged, or is no ONNX model that this ONNX Runtime can load",
                 model->api.CreateSession(model->environment, model->file.text, options, &model->handle));
}

static outcome create(session *model, int threads, int gpu) {
    void *options;
    CALL(CreateSessionOptions, &options);
    outcome result = create_with(model, options, threads, gpu);
    model->api.ReleaseSessionOptions(options);
    if (result == DONE || !model->is_on_gpu)
        return result;
    free_outcome(result, NULL);
    return create(model, threads, -1);
}

static outcome describe(const session *model, const void *shape, tensor *out) {
    size_t axes = 0;
    if (shape)
        CALL(GetDimensionsCount, shape, &axes);
    if (!shape || axes > MOST_AXES)
        return fail(TRIPOD_UNREADABLE, "%s is no detector: '%s' is not a tensor of up to %d axes", model->file.text,
                    out->name, MOST_AXES);
    out->axes = (int)axes;
    CALL(GetDimensions, shape, out->shape, axes);
    CALL(GetTensorElementType, shape, &out->type);
    return DONE;
}

static outcome describe_input(session *model, size_t i) {
    void *type, *shape = NULL;
    CALL(SessionGetInputName, model->handle, i, model->allocator, &model->input_names[i]);
    CALL(SessionGetInputTypeInfo, model->handle, i, &type);
    model->inputs.items[i].name = model->input_names[i];
    succeeds(model, model->api.CastTypeInfoToTensorInfo(type, &shape));
    outcome result = describe(model, shape, &model->inputs.items[i]);
    model->api.ReleaseTypeInfo(type);
    return result;
}

outcome open_session(const char *file, int threads, int gpu, session *model) {
    struct stat facts;
    if (access(file, R_OK) != 0 || stat(file, &facts) != 0 || S_ISDIR(facts.st_mode))
        return fail(TRIPOD_UNREADABLE, "cannot read %s: %s", file, strerror(access(file, R_OK) ? errno : EISDIR));
    if (has_extension(file, "pt,pth,safetensors,tflite,engine"))
        return fail(TRIPOD_UNREADABLE, "%s is not an ONNX file; export it first, as with 'yolo export format=onnx'",
                    file);
    model->file = as_path(file);
    TRY(load_onnx_runtime(&model->api));
    CALL(CreateEnv, ONNX_FATAL_LOGS, "tripod", &model->environment);
    CALL(DisableTelemetryEvents, model->environment);
    CALL(GetAllocatorWithDefaultOptions, &model->allocator);
    CALL(CreateCpuMemoryInfo, 0, 0, &model->memory);
    TRY(create(model, threads, gpu));
    CALL(SessionGetModelMetadata, model->handle, &model->metadata);
    CALL(SessionGetInputCount, model->handle, &model->inputs.count);
    CALL(SessionGetOutputCount, model->handle, &model->output_count);
    if (model->inputs.count > MOST_TENSORS || model->output_count > MOST_TENSORS)
        return fail(TRIPOD_UNREADABLE, "%s has %zu inputs and %zu outputs, which no detector that tripod knows has",
                    file, model->inputs.count, model->output_count);
    for (size_t i = 0; i < model->inputs.count; i++)
        TRY(describe_input(model, i));
    for (size_t i = 0; i < model->output_count; i++)
        CALL(SessionGetOutputName, model->handle, i, model->allocator, &model->output_names[i]);
    return DONE;
}

static void free_text(const session *model, char *text) {
    if (text)
        succeeds(model, model->api.AllocatorFree(model->allocator, text));
}

void close_session(session *model) {
    if (!model->environment)
        return;
    for (int i = 0; i < MOST_TENSORS; i++) {
        free_text(model, model->input_names[i]);
        free_text(model, model->output_names[i]);
    }
    model->api.ReleaseModelMetadata(model->metadata);
    model->api.ReleaseSession(model->handle);
    model->api.ReleaseMemoryInfo(model->memory);
    model->api.ReleaseEnv(model->environment);
}

char *read_metadata(const session *model, const char *key) {
    char *value = NULL;
    succeeds(model, model->api.ModelMetadataLookupCustomMetadataMap(model->metadata, model->allocator, key, &value));
    char *copy = value ? strdup(value) : NULL;
    free_text(model, value);
    return copy;
}

size_t value_count(const tensor *of) {
    size_t count = 1;
    for (int i = 0; i < of->axes; i++)
        count *= (size_t)of->shape[i];
    return count;
}

static outcome run_with(const session *model, const tensor_list *inputs, void **handles, tensor_list *outputs) {
    for (size_t i = 0; i < inputs->count; i++) {
        const tensor *one = &inputs->items[i];
        CALL(CreateTensorWithDataAsOrtValue, model->memory, one->values,
             value_count(one) * (one->type == ONNX_INT64 ? 8 : 4), one->shape, one->axes, one->type, &handles[i]);
    }
    outputs->count = model->output_count;
    CALL(Run, model->handle, NULL, model->input_names, handles, inputs->count, model->output_names, outputs->count,
         outputs->handles);
    for (size_t i = 0; i < outputs->count; i++) {
        void *shape = NULL;
        outputs->items[i].name = model->output_names[i];
        succeeds(model, model->api.GetTensorTypeAndShape(outputs->handles[i], &shape));
        outcome described = describe(model, shape, &outputs->items[i]);
        model->api.ReleaseTensorTypeAndShapeInfo(shape);
        TRY(described);
        CALL(GetTensorMutableData, outputs->handles[i], &outputs->items[i].values);
    }
    return DONE;
}

outcome run_session(const session *model, const tensor_list *inputs, tensor_list *outputs) {
    void *handles[MOST_TENSORS] = {0};
    outcome result = run_with(model, inputs, handles, outputs);
    for (size_t i = 0; i < inputs->count; i++)
        model->api.ReleaseValue(handles[i]);
    return result;
}

void release_outputs(const session *model, tensor_list *outputs) {
    for (size_t i = 0; i < outputs->count; i++)
        model->api.ReleaseValue(outputs->handles[i]);
}
