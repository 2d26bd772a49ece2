/* The module, its errors, and contexts. */
#include "native.h"

bool succeeded(tripod_status status, const char *message) {
    if (status == TRIPOD_OK)
        return true;
    PyObject *kind = status == TRIPOD_BAD_ARGUMENT || status == TRIPOD_BAD_FILE ? PyExc_ValueError
                     : status == TRIPOD_OUT_OF_MEMORY                           ? PyExc_MemoryError
                                                                                : PyExc_RuntimeError;
    PyErr_Format(kind, "%s", message);
    return false;
}

static void release_handle(handle *held) {
    held->destroy(held->pointer);
    Py_XDECREF(held->context);
}

static void drop_handle(PyObject *capsule) {
    handle *held = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    release_handle(held);
    PyMem_Free(held);
}

HANDLE_CONVERTER(as_context, "context")

PyObject *wrap_handle(const char *kind, PyObject *context, void *pointer, void (*destroy)(void *)) {
    handle owner = {.ctx = pointer};
    if (context)
        as_context(context, &owner);
    handle made = {pointer, owner.ctx, destroy, Py_XNewRef(context)}, *held = PyMem_Malloc(sizeof made);
    PyObject *capsule = held ? PyCapsule_New(memcpy(held, &made, sizeof made), kind, drop_handle) : PyErr_NoMemory();
    if (!capsule) {
        release_handle(&made);
        PyMem_Free(held);
    }
    return capsule;
}

static void destroy_context(void *ctx) { tripod_context_destroy(ctx); }

FUNCTION(open_context) {
    tripod_context_params params;
    tripod_context_defaults(&params, sizeof params);
    PARSE("si", &params.device, &params.threads);
    tripod_context *ctx;
    tripod_message why;
    tripod_status status;
    WITHOUT_GIL(status = tripod_context_create(&params, &ctx, &why));
    if (!succeeded(status, why.text))
        return NULL;
    return Py_BuildValue("Ns", wrap_handle("context", NULL, ctx, destroy_context), tripod_context_device(ctx)->name);
}

FUNCTION(set_stream) {
    handle on;
    unsigned long long stream;
    PARSE("O&K", as_context, &on, &stream);
    CALL(on.ctx, tripod_context_set_stream(on.ctx, (void *)(uintptr_t)stream));
    Py_RETURN_NONE;
}

static void list_device(const tripod_device_info *info, void *list) {
    PyObject *entry = PyErr_Occurred()
                          ? NULL
                          : Py_BuildValue("sNNN", info->name, PyBool_FromLong(info->available),
                                          PyBool_FromLong(info->is_gpu), PyUnicode_FromFormat("%s", info->description));
    if (entry)
        PyList_Append(list, entry);
    Py_XDECREF(entry);
}

FUNCTION(devices) {
    PyObject *list = PyList_New(0);
    if (list)
        tripod_list_devices(list_device, list);
    if (PyErr_Occurred())
        Py_CLEAR(list);
    return list;
}

FUNCTION(version) { return PyUnicode_FromString(tripod_version()); }

PyMODINIT_FUNC PyInit__native(void) {
    static PyMethodDef own[] = {ENTRY(open_context), ENTRY(set_stream), ENTRY(devices), ENTRY(version), {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tripod._native", .m_methods = own};
    PyMethodDef *others[] = {view_functions,   kernel_functions,  flatfield_functions,
                             motion_functions, flow_functions,    detect_functions,
                             watch_functions,  counter_functions, NULL};
    PyObject *module = PyModule_Create(&definition);
    for (PyMethodDef **functions = others; module && *functions; functions++)
        if (PyModule_AddFunctions(module, *functions) < 0)
            Py_CLEAR(module);
    return module;
}
