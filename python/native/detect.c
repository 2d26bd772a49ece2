#include "native.h"

HANDLE_CONVERTER(as_detector, "detector")

static void destroy_detector(void *detector) { tripod_detector_destroy(detector); }

FUNCTION(channels) {
    handle on;
    tripod_image picture, sums;
    int order, kind;
    PARSE("O&O&iiO&", as_context, &on, as_image, &picture, &order, &kind, as_image, &sums);
    CALL(on.ctx, tripod_channels(on.ctx, &picture, order, kind, &sums));
    Py_RETURN_NONE;
}

FUNCTION(channel_cell) {
    int kind;
    PARSE("i", &kind);
    return PyLong_FromLong(tripod_channel_cell(kind));
}

FUNCTION(detector_create) {
    handle on;
    const char *bytes;
    Py_ssize_t size;
    PARSE("O&z#", as_context, &on, &bytes, &size);
    tripod_detector *detector;
    CALL(on.ctx, tripod_detector_create(on.ctx, bytes, size, &detector));
    return wrap_handle("detector", PyTuple_GetItem(args, 0), detector, destroy_detector);
}

FUNCTION(detector_model) {
    handle detector;
    PARSE("O&", as_detector, &detector);
    const tripod_model_info *info = tripod_detector_model(detector.pointer);
    return Py_BuildValue("i(ii)(ii)i", info->channels, info->window_width, info->window_height, info->object_width,
                         info->object_height, info->trees);
}

typedef struct search_and_mask {
    tripod_search search;
    tripod_image mask;
} search_and_mask;

static int as_search(PyObject *tuple, search_and_mask *out) {
    tripod_search *search = &out->search;
    tripod_search_defaults(search, sizeof *search);
    const int parsed = PyArg_ParseTuple(tuple, "iiddO&", &search->min_height, &search->max_height, &search->min_score,
                                        &search->overlap, as_optional_image, &out->mask);
    search->mask = parsed && out->mask.memory ? &out->mask : NULL;
    return parsed;
}

static PyObject *results_of(handle detector) {
    const tripod_detection *found;
    size_t count;
    CALL(detector.ctx, tripod_detector_results(detector.pointer, &found, &count));
    return copy_of_list(found, count, sizeof *found);
}

FUNCTION(detect) {
    handle detector;
    tripod_image picture;
    int order;
    search_and_mask how;
    PARSE("O&O&iO&", as_detector, &detector, as_image, &picture, &order, as_search, &how);
    CALL(detector.ctx, tripod_detect(detector.pointer, &picture, order, &how.search));
    return results_of(detector);
}

FUNCTION(detect_in_channels) {
    handle detector;
    PyObject *views;
    long long width, height;
    search_and_mask how;
    PARSE("O&O!LLO&", as_detector, &detector, &PyTuple_Type, &views, &width, &height, as_search, &how);
    /* The library refuses more than it has room for before it reads any. */
    tripod_image sums[32];
    for (Py_ssize_t i = 0; i < PyTuple_Size(views) && i < 32; i++)
        if (!as_image(PyTuple_GetItem(views, i), &sums[i]))
            return NULL;
    CALL(detector.ctx,
         tripod_detect_in_channels(detector.pointer, sums, PyTuple_Size(views), width, height, &how.search));
    return results_of(detector);
}

PyMethodDef detect_functions[] = {ENTRY(channels),
                                  ENTRY(channel_cell),
                                  ENTRY(detector_create),
                                  ENTRY(detector_model),
                                  ENTRY(detect),
                                  ENTRY(detect_in_channels),
                                  {0}};
