/* The background model, blobs and the watcher. */
#include "native.h"

HANDLE_CONVERTER(as_background, "background")

static void destroy_background(void *model) { tripod_background_destroy(model); }

FUNCTION(background_create) {
    handle on;
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    PARSE("O&Kiiii", as_context, &on, &params.seed, &params.samples, &params.matches, &params.radius,
          &params.update_interval);
    tripod_background *model;
    CALL(on.ctx, tripod_background_create(on.ctx, &params, &model));
    return wrap_handle("background", PyTuple_GetItem(args, 0), model, destroy_background);
}

FUNCTION(background_apply) {
    handle model;
    tripod_image frame, mask;
    PARSE("O&O&O&", as_background, &model, as_image, &frame, as_image, &mask);
    CALL(model.ctx, tripod_background_apply(model.pointer, &frame, &mask));
    Py_RETURN_NONE;
}

FUNCTION(background_picture) {
    handle model;
    tripod_image picture;
    PARSE("O&O&", as_background, &model, as_image, &picture);
    CALL(model.ctx, tripod_background_picture(model.pointer, &picture));
    Py_RETURN_NONE;
}

FUNCTION(clean_mask) {
    handle on;
    tripod_image mask, keep, out;
    int radius;
    PARSE("O&O&O&iO&", as_context, &on, as_image, &mask, as_optional_image, &keep, &radius, as_image, &out);
    CALL(on.ctx, tripod_clean_mask(on.ctx, &mask, keep.memory ? &keep : NULL, radius, &out));
    Py_RETURN_NONE;
}

FUNCTION(find_blobs) {
    handle on;
    tripod_image mask;
    int min_area;
    PARSE("O&O&i", as_context, &on, as_image, &mask, &min_area);
    const tripod_blob *blobs;
    size_t count;
    CALL(on.ctx, tripod_find_blobs(on.ctx, &mask, min_area, &blobs, &count));
    return copy_of_list(blobs, count, sizeof *blobs);
}

HANDLE_CONVERTER(as_watcher, "watcher")

static void destroy_watcher(void *watcher) { tripod_watcher_destroy(watcher); }

/* Views a tuple of bytes objects that hold doubles. `polygons` has room for them. */
static bool view_polygons(PyObject *tuple, tripod_polygon *polygons) {
    for (Py_ssize_t i = 0; i < PyTuple_Size(tuple); i++) {
        char *bytes;
        Py_ssize_t size;
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(tuple, i), &bytes, &size) < 0)
            return false;
        polygons[i] = (tripod_polygon){(const double *)bytes, size / (2 * sizeof(double))};
    }
    return true;
}

FUNCTION(watcher_create) {
    handle on;
    PyObject *ignore;
    tripod_watcher_params params;
    tripod_watcher_defaults(&params, sizeof params);
    PARSE("O&KddddO!", as_context, &on, &params.seed, &params.sensitivity, &params.min_size, &params.min_event_length,
          &params.time_post_event, &PyTuple_Type, &ignore);
    params.ignore_count = PyTuple_Size(ignore);
    tripod_polygon *polygons = PyMem_Calloc(params.ignore_count, sizeof *polygons);
    if (!polygons)
        return PyErr_NoMemory();
    params.ignore = polygons;
    tripod_watcher *watcher;
    const bool made = view_polygons(ignore, polygons) &&
                      succeeded(tripod_watcher_create(on.ctx, &params, &watcher), tripod_context_message(on.ctx));
    PyMem_Free(polygons);
    return made ? wrap_handle("watcher", PyTuple_GetItem(args, 0), watcher, destroy_watcher) : NULL;
}

FUNCTION(watcher_set_flatfield) {
    handle watcher, field = {0};
    PARSE("O&|O&", as_watcher, &watcher, as_flatfield, &field);
    CALL(watcher.ctx, tripod_watcher_set_flatfield(watcher.pointer, field.pointer));
    Py_RETURN_NONE;
}

static PyObject *copy_of_result(const tripod_watch_result *result) {
    const tripod_event *event = result->ended;
    PyObject *ended = event ? Py_BuildValue("LddLLiiiii", (long long)event->number, event->start_s, event->end_s,
                                            (long long)event->first_frame, (long long)event->last_frame, event->left,
                                            event->top, event->width, event->height, event->most_objects)
                            : Py_NewRef(Py_None);
    return Py_BuildValue("LNN", (long long)result->frame,
                         copy_of_list(result->objects, result->object_count, sizeof *result->objects), ended);
}

FUNCTION(watcher_push) {
    handle watcher;
    tripod_frame frame = {0};
    double time_s;
    PARSE("O&O&id", as_watcher, &watcher, as_image, &frame.planes[0], &frame.color, &time_s);
    const tripod_watch_result *result;
    CALL(watcher.ctx, tripod_watcher_push(watcher.pointer, &frame, time_s, &result));
    return copy_of_result(result);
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

PyMethodDef motion_functions[] = {ENTRY(background_create),
                                  ENTRY(background_apply),
                                  ENTRY(background_picture),
                                  ENTRY(clean_mask),
                                  ENTRY(find_blobs),
                                  ENTRY(watcher_create),
                                  ENTRY(watcher_set_flatfield),
                                  ENTRY(watcher_push),
                                  ENTRY(watcher_flush),
                                  ENTRY(watcher_heat),
                                  {0}};
