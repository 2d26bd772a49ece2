/* What the files of tripod._engine share. */
#ifndef ENGINE_MODULE_H
#define ENGINE_MODULE_H

#include "binding.h"

#include <tripod/engine.h>

/* Messages hold the names of files, which need not be UTF-8. */
static inline PyObject *as_text(const char *text) {
    return text ? PyUnicode_DecodeFSDefault(text) : Py_NewRef(Py_None);
}

extern PyMethodDef network_functions[];

#endif
