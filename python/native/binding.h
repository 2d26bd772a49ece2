/* What the two extension modules share. From Python 3.11, both are on its stable ABI. */
#ifndef BINDING_H
#define BINDING_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <tripod/tripod.h>

/* (bytes, height, width, channels) of a host image, without its padding. */
PyObject *copy_of_image(const tripod_image *image);

PyObject *copy_of_list(const void *items, size_t count, size_t size);

#define WITHOUT_GIL(statement)                            \
    do {                                                  \
        PyThreadState *saved_state = PyEval_SaveThread(); \
        statement;                                        \
        PyEval_RestoreThread(saved_state);                \
    } while (0)

#define PARSE(...)                                \
    do {                                          \
        if (!PyArg_ParseTuple(args, __VA_ARGS__)) \
            return NULL;                          \
    } while (0)

#define FUNCTION(name) static PyObject *py_##name(PyObject *module, PyObject *args)
#define ENTRY(name) \
    { #name, py_##name, METH_VARARGS, NULL }

#endif
