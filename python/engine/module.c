/* tripod._engine: thin wrappers of tripod/engine.h, and the merging for tripod-ray. A call that can fail gives its exit
 * code and its message, from which the package makes an exception. */
#include "base/thread.h"
#include "engine_module.h"
#include "output/index.h"

/* A run or a video. One is NULL, and both are once it is destroyed. */
typedef struct handle {
    tripod_run *run;
    tripod_video *video;
    pid_t process;
} handle;

static const char capsule_name[] = "tripod engine";

static tripod_exit_code destroy(handle *held, tripod_message *why) {
    const handle own = *held;
    tripod_exit_code code = TRIPOD_DONE;
    *held = (handle){0};
    /* After fork, its threads are the parent's. */
    if (own.process == getpid())
        WITHOUT_GIL(code = own.run ? tripod_run_destroy(own.run, why) : tripod_video_destroy(own.video, why));
    return code;
}

static void drop_handle(PyObject *capsule) {
    handle *held = PyCapsule_GetPointer(capsule, capsule_name);
    destroy(held, NULL);
    PyMem_Free(held);
}

static PyObject *new_handle(handle **held) {
    if (!(*held = PyMem_Calloc(1, sizeof **held))) {
        PyErr_NoMemory();
        return NULL;
    }
    (*held)->process = getpid();
    PyObject *capsule = PyCapsule_New(*held, capsule_name, drop_handle);
    if (!capsule)
        PyMem_Free(*held);
    return capsule;
}

static int as_handle(PyObject *capsule, handle **held) {
    return (*held = PyCapsule_GetPointer(capsule, capsule_name)) != NULL;
}

static int as_open_handle(PyObject *capsule, handle **held) {
    if (as_handle(capsule, held) && (*held)->process != getpid())
        PyErr_SetString(PyExc_ValueError, "it is closed, or belongs to the process that this one was forked from");
    return !PyErr_Occurred();
}

FUNCTION(run_create) {
    PyObject *names;
    const char *config;
    PARSE("O!s", &PyTuple_Type, &names, &config);
    const Py_ssize_t count = PyTuple_Size(names);
    char **inputs = PyMem_Calloc(count + 1, sizeof *inputs);
    if (!inputs)
        return PyErr_NoMemory();
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        PyBytes_AsStringAndSize(PyTuple_GetItem(names, i), &inputs[i], NULL);
    handle *held;
    PyObject *capsule = PyErr_Occurred() ? NULL : new_handle(&held);
    tripod_exit_code code = TRIPOD_DONE;
    tripod_message why;
    if (capsule)
        WITHOUT_GIL(code = tripod_run_create((const char *const *)inputs, count, config, &held->run, &why));
    PyMem_Free(inputs);
    return capsule ? Py_BuildValue("NiN", capsule, code, as_text(why.text)) : NULL;
}

FUNCTION(video_create) {
    const char *name, *config;
    PARSE("ys", &name, &config);
    handle *held;
    PyObject *capsule = new_handle(&held);
    if (!capsule)
        return NULL;
    tripod_exit_code code;
    tripod_message why;
    WITHOUT_GIL(code = tripod_video_create(name, config, &held->video, &why));
    return Py_BuildValue("NiN", capsule, code, as_text(why.text));
}

FUNCTION(wait) {
    handle *held;
    double seconds;
    PARSE("O&d", as_open_handle, &held, &seconds);
    int is_ready;
    WITHOUT_GIL(is_ready = held->run ? tripod_run_wait(held->run, seconds) : tripod_video_wait(held->video, seconds));
    return PyBool_FromLong(is_ready);
}

/* The next two come after `wait`, so they do not block. */
FUNCTION(run_next) {
    handle *held;
    PARSE("O&", as_open_handle, &held);
    return Py_BuildValue("z", tripod_run_next(held->run));
}

FUNCTION(video_next) {
    handle *held;
    PARSE("O&", as_open_handle, &held);
    const tripod_video_frame *frame = tripod_video_next(held->video);
    if (!frame)
        Py_RETURN_NONE;
    const tripod_image *planes = frame->picture.planes;
    const int count = planes[2].memory ? 3 : planes[1].memory ? 2 : 1;
    PyObject *copies = PyTuple_New(count);
    for (int i = 0; copies && i < count; i++) {
        PyObject *copy = copy_of_image(&planes[i]);
        if (!copy || PyTuple_SetItem(copies, i, copy) < 0)
            Py_CLEAR(copies);
    }
    return Py_BuildValue("Nidd", copies, frame->picture.color, frame->time_s, frame->pixel_aspect);
}

FUNCTION(video_warning) {
    handle *held;
    PARSE("O&", as_open_handle, &held);
    return as_text(tripod_video_warning(held->video));
}

FUNCTION(run_stop) {
    handle *held;
    PARSE("O&", as_handle, &held);
    if (held->run)
        tripod_run_stop(held->run);
    Py_RETURN_NONE;
}

FUNCTION(destroy) {
    handle *held;
    PARSE("O&", as_handle, &held);
    tripod_message why = {""};
    const tripod_exit_code code = destroy(held, &why);
    return Py_BuildValue("iN", code, as_text(why.text));
}

static tripod_exit_code write_overview(const char *output, const index_entry *entries, int count, tripod_message *why) {
    const locale_t callers = use_c_locale();
    outcome result = write_index(output, entries, count);
    result = result == DONE ? write_merged(output, entries, count) : result;
    uselocale(callers);
    return free_outcome(result, why);
}

FUNCTION(check_merged) {
    const char *output;
    int has_consent;
    PARSE("yp", &output, &has_consent);
    tripod_message why;
    const tripod_exit_code code = free_outcome(check_merged(output, has_consent), &why);
    return Py_BuildValue("iN", code, as_text(why.text));
}

FUNCTION(merge) {
    const char *output;
    PyObject *given;
    PARSE("yO!", &output, &PyTuple_Type, &given);
    const int count = (int)PyTuple_Size(given);
    index_entry *entries = PyMem_Calloc(count + 1, sizeof *entries);
    if (!entries)
        return PyErr_NoMemory();
    tripod_exit_code worst = TRIPOD_DONE, written = TRIPOD_DONE;
    for (int i = 0; i < count && PyArg_ParseTuple(PyTuple_GetItem(given, i), "yi", &entries[i].name, &entries[i].code);
         i++) {
        entries[i].has_ended = true;
        worst = worse_code(worst, entries[i].code);
    }
    tripod_message why;
    if (!PyErr_Occurred())
        WITHOUT_GIL(written = write_overview(output, entries, count, &why));
    PyMem_Free(entries);
    if (written != TRIPOD_DONE)
        PyErr_Format(PyExc_OSError, "%s", why.text);
    return PyErr_Occurred() ? NULL : PyLong_FromLong(worst);
}

PyMODINIT_FUNC PyInit__engine(void) {
    static PyMethodDef functions[] = {ENTRY(run_create),
                                      ENTRY(run_next),
                                      ENTRY(run_stop),
                                      ENTRY(video_create),
                                      ENTRY(video_next),
                                      ENTRY(video_warning),
                                      ENTRY(wait),
                                      ENTRY(destroy),
                                      ENTRY(check_merged),
                                      ENTRY(merge),
                                      {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "tripod._engine", .m_methods = functions};
    tripod_engine_capture_logs();
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddFunctions(module, network_functions) < 0)
        Py_CLEAR(module);
    return module;
}
