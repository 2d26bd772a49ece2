/* tripod._native: thin wrappers of libtripod's calls. The package around it makes them pleasant.
 * Contexts, handles and views of arrays are all capsules. */
#ifndef NATIVE_H
#define NATIVE_H

#include "binding.h"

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

/* Raises the exception for a failed call. */
bool succeeded(tripod_status status, const char *message);

/* Makes a call without the GIL, and returns NULL from the calling function if it fails. */
#define CALL(ctx, call)                                           \
    do {                                                          \
        tripod_status call_status;                                \
        WITHOUT_GIL(call_status = (call));                        \
        if (!succeeded(call_status, tripod_context_message(ctx))) \
            return NULL;                                          \
    } while (0)

/* Each file's functions. */
extern PyMethodDef view_functions[], kernel_functions[], flatfield_functions[], motion_functions[], flow_functions[],
    detect_functions[], watch_functions[], counter_functions[];

#define COPY(list, count) copy_of_list(list, count, sizeof *(list))

/* Views a tuple of bytes objects that hold doubles. The caller frees the list, which is NULL after a failure. */
tripod_polygon *view_polygons(PyObject *tuple, size_t *count);

#endif
