/* tripod._native: the C API call for call, on Python's stable ABI. The package around it makes it pleasant.
 * Contexts, handles and views of arrays are all capsules. */
#ifndef NATIVE_H
#define NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tripod/tripod.h>

/* A context, or something that was made from one. Its capsule's name says which. */
typedef struct handle {
    void *pointer;
    tripod_context *ctx;
    void (*destroy)(void *pointer);
    PyObject *context; /* Keeps `ctx` alive. */
} handle;

/* Takes `pointer` over, also on failure. `context` is NULL for a context itself. */
PyObject *wrap_handle(const char *kind, PyObject *context, void *pointer, void (*destroy)(void *));

/* Defines `function`, a converter for PyArg_ParseTuple's O& that fills a `handle`. */
#define HANDLE_CONVERTER(function, kind)                          \
    int function(PyObject *capsule, handle *out) {                \
        const handle *held = PyCapsule_GetPointer(capsule, kind); \
        if (held)                                                 \
            *out = *held;                                         \
        return held != NULL;                                      \
    }
int as_context(PyObject *capsule, handle *out);
int as_flatfield(PyObject *capsule, handle *out);
int as_detector(PyObject *capsule, handle *out);
int as_tensor(PyObject *view, tripod_tensor *out);
int as_image(PyObject *view, tripod_image *out);
/* None gives a zeroed image. */
int as_optional_image(PyObject *view, tripod_image *out);

/* (bytes, height, width, channels) of a host image, without its padding. */
PyObject *copy_of_image(const tripod_image *image);

PyObject *copy_of_list(const void *items, size_t count, size_t size);

/* Raises the exception for a failed call. */
bool succeeded(tripod_status status, const char *message);

/* Makes a call without the GIL, and returns NULL from the calling function if it fails. */
#define CALL(ctx, call)                                           \
    do {                                                          \
        PyThreadState *call_state = PyEval_SaveThread();          \
        const tripod_status call_status = (call);                 \
        PyEval_RestoreThread(call_state);                         \
        if (!succeeded(call_status, tripod_context_message(ctx))) \
            return NULL;                                          \
    } while (0)

#define PARSE(...)                                \
    do {                                          \
        if (!PyArg_ParseTuple(args, __VA_ARGS__)) \
            return NULL;                          \
    } while (0)

#define FUNCTION(name) static PyObject *py_##name(PyObject *module, PyObject *args)
#define ENTRY(name) \
    { #name, py_##name, METH_VARARGS, NULL }

/* Each file's functions. */
extern PyMethodDef view_functions[], kernel_functions[], flatfield_functions[], motion_functions[], flow_functions[],
    detect_functions[], watch_functions[];

#endif
