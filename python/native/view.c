/* Views of arrays' memory: through the buffer protocol on the host, through DLPack on CUDA, or our own on a device. */
#include "native.h"

typedef struct view {
    tripod_tensor tensor;
    Py_buffer buffer;
    PyObject *owner; /* The DLPack capsule, or the context that `allocated` is from. */
    tripod_context *ctx;
    tripod_image allocated;
} view;

/* The start of DLPack's DLManagedTensor. */
typedef struct dlpack_tensor {
    void *data;
    int32_t device_type, device_id, rank;
    uint8_t type_code, bits;
    uint16_t lanes;
    const int64_t *shape, *strides; /* In values. NULL strides are those of a C array. */
    uint64_t byte_offset;
} dlpack_tensor;

enum { DLPACK_CUDA = 2, DLPACK_CUDA_MANAGED = 13 };

static void drop_view(PyObject *capsule) {
    view *held = PyCapsule_GetPointer(capsule, "view");
    PyBuffer_Release(&held->buffer);
    tripod_image_destroy(held->ctx, &held->allocated);
    Py_XDECREF(held->owner);
    PyMem_Free(held);
}

static PyObject *new_view(view **held) {
    *held = PyMem_Calloc(1, sizeof **held);
    PyObject *capsule = *held ? PyCapsule_New(*held, "view", drop_view) : PyErr_NoMemory();
    if (!capsule)
        PyMem_Free(*held);
    return capsule;
}

static bool check_layout(int rank, size_t value_bytes, tripod_depth depth) {
    if (rank > TRIPOD_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "the array has %d axes, and the limit is %d", rank, TRIPOD_MAX_RANK);
    else if (value_bytes != tripod_depth_size(depth))
        PyErr_SetString(PyExc_TypeError, "the array's values do not have the size of its dtype");
    return !PyErr_Occurred();
}

/* Returns the bytes of the whole. */
static int64_t make_contiguous(tripod_tensor *tensor) {
    int64_t step = (int64_t)tripod_depth_size(tensor->depth);
    for (int i = tensor->rank - 1; i >= 0; i--) {
        tensor->strides[i] = step;
        step *= tensor->shape[i];
    }
    return step;
}

FUNCTION(view_buffer) {
    PyObject *array;
    int depth, writable;
    PARSE("Oip", &array, &depth, &writable);
    view *held;
    PyObject *capsule = new_view(&held);
    if (!capsule || PyObject_GetBuffer(array, &held->buffer, writable ? PyBUF_STRIDED : PyBUF_STRIDED_RO) < 0 ||
        !check_layout(held->buffer.ndim, held->buffer.itemsize, depth)) {
        Py_XDECREF(capsule);
        return NULL;
    }
    held->tensor = (tripod_tensor){TRIPOD_CPU, depth, held->buffer.ndim, .memory = held->buffer.buf};
    for (int i = 0; i < held->buffer.ndim; i++) {
        held->tensor.shape[i] = held->buffer.shape[i];
        held->tensor.strides[i] = held->buffer.strides[i];
    }
    return capsule;
}

/* The capsule is held, not consumed, so its maker frees it. */
FUNCTION(view_dlpack) {
    PyObject *exported;
    int depth;
    PARSE("Oi", &exported, &depth);
    const dlpack_tensor *from = PyCapsule_GetPointer(exported, "dltensor");
    if (!from || !check_layout(from->rank, from->bits / 8 * from->lanes, depth))
        return NULL;
    if (from->device_type != DLPACK_CUDA && from->device_type != DLPACK_CUDA_MANAGED)
        return PyErr_Format(PyExc_ValueError, "the array is on a device of DLPack's type %d, which is not CUDA",
                            from->device_type);
    view *held;
    PyObject *capsule = new_view(&held);
    if (!capsule)
        return NULL;
    held->owner = Py_NewRef(exported);
    held->tensor = (tripod_tensor){TRIPOD_CUDA, depth, from->rank, from->data, .offset = from->byte_offset};
    for (int i = 0; i < from->rank; i++)
        held->tensor.shape[i] = from->shape[i];
    make_contiguous(&held->tensor);
    for (int i = 0; from->strides && i < from->rank; i++)
        held->tensor.strides[i] = from->strides[i] * (from->bits / 8);
    return capsule;
}

int as_tensor(PyObject *capsule, tripod_tensor *out) {
    const view *held = PyCapsule_GetPointer(capsule, "view");
    if (held)
        *out = held->tensor;
    return held != NULL;
}

static bool steps_by(const tripod_tensor *tensor, int axis, int64_t bytes) {
    return tensor->shape[axis] == 1 || tensor->strides[axis] == bytes;
}

static bool to_image(const tripod_tensor *tensor, tripod_image *image) {
    const int64_t channels = tensor->rank == 3 ? tensor->shape[2] : 1,
                  bytes = (int64_t)tripod_depth_size(tensor->depth);
    if (tensor->rank < 2 || tensor->rank > 3 || channels > INT_MAX)
        return false;
    const int64_t row_bytes = tensor->shape[1] * channels * bytes;
    *image = (tripod_image){
        tensor->device, tensor->depth,    (int)channels,    tensor->memory,
        tensor->offset, tensor->shape[1], tensor->shape[0], tensor->shape[0] == 1 ? row_bytes : tensor->strides[0]};
    return steps_by(tensor, 1, channels * bytes) && (tensor->rank == 2 || steps_by(tensor, 2, bytes)) &&
           llabs(image->stride) >= row_bytes;
}

int as_image(PyObject *capsule, tripod_image *out) {
    tripod_tensor tensor;
    if (as_tensor(capsule, &tensor) && !to_image(&tensor, out))
        PyErr_SetString(PyExc_ValueError, "the array is not laid out like an image");
    return !PyErr_Occurred();
}

int as_optional_image(PyObject *capsule, tripod_image *out) {
    *out = (tripod_image){0};
    return capsule == Py_None || as_image(capsule, out);
}

/* (Is it laid out like an image?, its lowest address, the address after its highest) */
FUNCTION(layout) {
    tripod_tensor tensor;
    tripod_image image;
    PARSE("O&", as_tensor, &tensor);
    long long first = (long long)tensor.memory + (long long)tensor.offset,
              end = first + (long long)tripod_depth_size(tensor.depth);
    for (int i = 0; i < tensor.rank; i++)
        *(tensor.strides[i] < 0 ? &first : &end) += (tensor.shape[i] - 1) * tensor.strides[i];
    return Py_BuildValue("NLL", PyBool_FromLong(to_image(&tensor, &image)), first, end);
}

static tripod_image as_one_row(tripod_tensor contiguous) {
    const int64_t bytes = make_contiguous(&contiguous);
    return (tripod_image){contiguous.device, TRIPOD_U8, 1, contiguous.memory, contiguous.offset, bytes, 1, bytes};
}

/* A contiguous view of the same shape on the context's device. */
FUNCTION(allocate_like) {
    PyObject *context;
    handle on;
    tripod_tensor like;
    PARSE("OO&", &context, as_tensor, &like);
    view *held;
    PyObject *capsule = as_context(context, &on) ? new_view(&held) : NULL;
    if (!capsule)
        return NULL;
    *held = (view){like, .owner = Py_NewRef(context), .ctx = on.ctx};
    const tripod_status status =
        tripod_image_create(on.ctx, make_contiguous(&held->tensor), 1, TRIPOD_U8, 1, &held->allocated);
    held->tensor.device = held->allocated.device;
    held->tensor.memory = held->allocated.memory;
    if (!succeeded(status, tripod_context_message(on.ctx)))
        Py_CLEAR(capsule);
    return capsule;
}

/* Between contiguous views. Waits. */
FUNCTION(transfer) {
    handle on;
    tripod_tensor from, to;
    PARSE("O&O&O&", as_context, &on, as_tensor, &from, as_tensor, &to);
    const tripod_image src = as_one_row(from), dst = as_one_row(to);
    CALL(on.ctx, tripod_copy(on.ctx, &src, &dst));
    CALL(on.ctx, tripod_wait(on.ctx));
    Py_RETURN_NONE;
}

PyMethodDef view_functions[] = {ENTRY(view_buffer),   ENTRY(view_dlpack), ENTRY(layout),
                                ENTRY(allocate_like), ENTRY(transfer),    {0}};
