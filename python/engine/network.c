/* The wrappers of a neural detector. */
#include "engine_module.h"

static const char capsule_name[] = "tripod network";

static void drop_network(PyObject *capsule) { tripod_network_destroy(PyCapsule_GetPointer(capsule, capsule_name)); }

static int as_network(PyObject *capsule, tripod_network **network) {
    return (*network = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

FUNCTION(network_create) {
    const char *config;
    PARSE("s", &config);
    tripod_network *network;
    tripod_exit_code code;
    tripod_message why;
    WITHOUT_GIL(code = tripod_network_create(config, &network, &why));
    PyObject *capsule = network ? PyCapsule_New(network, capsule_name, drop_network) : Py_NewRef(Py_None);
    if (!capsule)
        tripod_network_destroy(network);
    return Py_BuildValue("NiN", capsule, code, as_text(why.text));
}

FUNCTION(network_describe) {
    tripod_network *network;
    PARSE("O&", as_network, &network);
    const tripod_network_info *info = tripod_network_describe(network);
    PyObject *names = PyTuple_New((Py_ssize_t)info->class_count);
    for (size_t i = 0; names && i < info->class_count; i++) {
        PyObject *name = as_text(info->classes[i]);
        if (!name || PyTuple_SetItem(names, (Py_ssize_t)i, name) < 0)
            Py_CLEAR(names);
    }
    return Py_BuildValue("(ii)N", info->width, info->height, names);
}

FUNCTION(network_find) {
    tripod_network *network;
    char *pixels;
    Py_ssize_t size;
    int width, height, failed;
    PARSE("O&y#ii", as_network, &network, &pixels, &size, &width, &height);
    const tripod_image picture = tripod_image_wrap(pixels, width, height, TRIPOD_U8, 3);
    tripod_found found;
    WITHOUT_GIL(failed = tripod_network_find(network, &picture, &found));
    if (failed)
        return PyErr_Format(PyExc_RuntimeError, "%s", tripod_network_message(network));
    return Py_BuildValue("NN", copy_of_list(found.boxes, found.count, sizeof *found.boxes),
                         copy_of_list(found.classes, found.count, sizeof *found.classes));
}

PyMethodDef network_functions[] = {ENTRY(network_create), ENTRY(network_describe), ENTRY(network_find), {0}};
