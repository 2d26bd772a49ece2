#include "native.h"

HANDLE_CONVERTER(as_watcher, "watcher")

static void destroy_watcher(void *watcher) { tripod_watcher_destroy(watcher); }

tripod_polygon *view_polygons(PyObject *tuple, size_t *count) {
    *count = PyTuple_Size(tuple);
    tripod_polygon *polygons = PyMem_Calloc(*count, sizeof *polygons);
    if (!polygons)
        PyErr_NoMemory();
    for (Py_ssize_t i = 0; polygons && i < (Py_ssize_t)*count; i++) {
        char *bytes;
        Py_ssize_t size;
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), &bytes, &size) < 0) {
            PyMem_Free(polygons);
            return NULL;
        }
        polygons[i] = (tripod_polygon){(const double *)bytes, size / (2 * sizeof(double))};
    }
    return polygons;
}

static bool view_found(PyObject *packed, tripod_found *found) {
    Py_ssize_t box_bytes, class_bytes;
    if (!PyArg_ParseTuple(packed, "y#y#", &found->boxes, &box_bytes, &found->classes, &class_bytes))
        return false;
    found->count = class_bytes / sizeof *found->classes;
    return true;
}

/* `finder` keeps its result alive. An exception stays set for the call that is in progress. */
static int call_finder(void *finder, const tripod_image *picture, tripod_found *found) {
    const PyGILState_STATE state = PyGILState_Ensure();
    PyObject *packed = PyObject_CallFunction(finder, "(N)", copy_of_image(picture));
    const bool has_found = packed && view_found(packed, found);
    Py_XDECREF(packed);
    PyGILState_Release(state);
    return !has_found;
}

FUNCTION(watcher_create) {
    handle on, detector = {0};
    PyObject *event_zones, *ignore, *zones;
    Py_ssize_t line_bytes;
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    PARSE("O&(Kddddddiid)(iiii)(Oiii)O!O!y#O!|O&", as_context, &on, &params.seed, &params.sensitivity, &params.min_size,
          &params.min_event_length, &params.time_post_event, &params.hold_time, &params.look_ahead, &params.source,
          &params.min_height, &params.pixel_aspect, &params.anchor, &params.events, &params.max_objects,
          &params.analysis_size, &params.finder_user, &params.finder_width, &params.finder_height,
          &params.keeps_unnamed, &PyTuple_Type, &event_zones, &PyTuple_Type, &ignore, &params.lines, &line_bytes,
          &PyTuple_Type, &zones, as_detector, &detector);
    params.line_count = line_bytes / sizeof *params.lines;
    params.finder = params.source == TRIPOD_TRACK_OBJECTS ? call_finder : NULL;
    params.detector = detector.pointer;
    params.ignore = view_polygons(ignore, &params.ignore_count);
    params.zones = params.ignore ? view_polygons(zones, &params.zone_count) : NULL;
    params.event_zones = params.zones ? view_polygons(event_zones, &params.event_zone_count) : NULL;
    tripod_watcher *watcher;
    const bool made = params.event_zones &&
                      succeeded(tripod_watcher_create(on.ctx, &params, &watcher), tripod_context_message(on.ctx));
    PyMem_Free((void *)params.ignore);
    PyMem_Free((void *)params.zones);
    PyMem_Free((void *)params.event_zones);
    return made ? wrap_handle("watcher", PyTuple_GetItem(args, 0), watcher, destroy_watcher) : NULL;
}

FUNCTION(watcher_set_flatfield) {
    handle watcher, field = {0};
    int uses;
    PARSE("O&i|O&", as_watcher, &watcher, &uses, as_flatfield, &field);
    CALL(watcher.ctx, tripod_watcher_set_flatfield(watcher.pointer, field.pointer, uses));
    Py_RETURN_NONE;
}

FUNCTION(watcher_give) {
    handle watcher;
    PyObject *packed;
    tripod_found found;
    PARSE("O&O!", as_watcher, &watcher, &PyTuple_Type, &packed);
    if (!view_found(packed, &found))
        return NULL;
    CALL(watcher.ctx, tripod_watcher_give_classes(watcher.pointer, &found));
    Py_RETURN_NONE;
}

/* Lists come as their structs' bytes. */
static PyObject *copy_of_result(const tripod_watch_result *result) {
    return Py_BuildValue(
        "LLNNNNNNNN(NNN)", (long long)result->frame, (long long)result->settled_frame,
        COPY(result->objects, result->object_count), COPY(result->ended, result->ended != NULL),
        COPY(result->ongoing, result->ongoing != NULL), COPY(result->sightings, result->sighting_count),
        COPY(result->crossings, result->crossing_count), COPY(result->visits, result->visit_count),
        COPY(result->lines, result->line_count), COPY(result->zones, result->zone_count),
        COPY(result->sighting_classes, result->sighting_count), COPY(result->crossing_classes, result->crossing_count),
        COPY(result->visit_classes, result->visit_count));
}

FUNCTION(watcher_push) {
    handle watcher;
    tripod_frame frame = {0};
    double time_s;
    PARSE("O&diO&|O&O&", as_watcher, &watcher, &time_s, &frame.color, as_image, &frame.planes[0], as_image,
          &frame.planes[1], as_image, &frame.planes[2]);
    const tripod_watch_result *result;
    tripod_status status;
    WITHOUT_GIL(status = tripod_watcher_push(watcher.pointer, &frame, time_s, &result));
    return !PyErr_Occurred() && succeeded(status, tripod_context_message(watcher.ctx)) ? copy_of_result(result) : NULL;
}

FUNCTION(watcher_flush) {
    handle watcher;
    PARSE("O&", as_watcher, &watcher);
    const tripod_watch_result *result;
    CALL(watcher.ctx, tripod_watcher_flush(watcher.pointer, &result));
    return copy_of_result(result);
}

FUNCTION(watcher_heat) {
    handle watcher;
    tripod_image heat, scene;
    PARSE("O&", as_watcher, &watcher);
    CALL(watcher.ctx, tripod_watcher_heat(watcher.pointer, &heat, &scene));
    return copy_of_image(&heat);
}

PyMethodDef watch_functions[] = {ENTRY(watcher_create),
                                 ENTRY(watcher_set_flatfield),
                                 ENTRY(watcher_give),
                                 ENTRY(watcher_push),
                                 ENTRY(watcher_flush),
                                 ENTRY(watcher_heat),
                                 {0}};
