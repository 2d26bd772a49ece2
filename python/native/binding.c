#include "binding.h"

PyObject *copy_of_image(const tripod_image *image) {
    const int64_t row_bytes = image->width * image->channels * (int64_t)tripod_depth_size(image->depth);
    PyObject *bytes = PyByteArray_FromStringAndSize(NULL, row_bytes * image->height);
    for (int64_t y = 0; bytes && y < image->height; y++)
        memcpy(PyByteArray_AsString(bytes) + y * row_bytes,
               (const char *)image->memory + image->offset + y * image->stride, row_bytes);
    return Py_BuildValue("NLLi", bytes, (long long)image->height, (long long)image->width, image->channels);
}

PyObject *copy_of_list(const void *items, size_t count, size_t size) {
    return PyByteArray_FromStringAndSize(items, (Py_ssize_t)(count * size));
}
