#include "native.h"

HANDLE_CONVERTER(as_counter, "counter")

static void destroy_counter(void *counter) { tripod_counter_destroy(counter); }

FUNCTION(counter_create) {
    handle on;
    PyObject *zones;
    Py_ssize_t line_bytes;
    tripod_counter_params params;
    tripod_counter_defaults(&params, sizeof params);
    PARSE("O&(ii)idy#O!", as_context, &on, &params.width, &params.height, &params.anchor, &params.lost_time,
          &params.lines, &line_bytes, &PyTuple_Type, &zones);
    params.line_count = line_bytes / sizeof *params.lines;
    params.zones = view_polygons(zones, &params.zone_count);
    tripod_counter *counter;
    const bool made =
        params.zones && succeeded(tripod_counter_create(on.ctx, &params, &counter), tripod_context_message(on.ctx));
    PyMem_Free((void *)params.zones);
    return made ? wrap_handle("counter", PyTuple_GetItem(args, 0), counter, destroy_counter) : NULL;
}

static PyObject *copy_of_result(const tripod_count_result *result) {
    return Py_BuildValue(
        "NNNNNN", COPY(result->crossings, result->crossing_count), COPY(result->visits, result->visit_count),
        COPY(result->lines, result->line_count), COPY(result->zones, result->zone_count),
        COPY(result->crossing_classes, result->crossing_count), COPY(result->visit_classes, result->visit_count));
}

FUNCTION(counter_push) {
    handle counter;
    tripod_tracked_frame frame = {0};
    Py_ssize_t sighting_bytes, class_bytes;
    PARSE("O&Ldy#y#", as_counter, &counter, &frame.frame, &frame.time_s, &frame.sightings, &sighting_bytes,
          &frame.classes, &class_bytes);
    frame.sighting_count = sighting_bytes / sizeof *frame.sightings;
    const tripod_count_result *result;
    CALL(counter.ctx, tripod_counter_push(counter.pointer, &frame, &result));
    return copy_of_result(result);
}

FUNCTION(counter_flush) {
    handle counter;
    PARSE("O&", as_counter, &counter);
    const tripod_count_result *result;
    CALL(counter.ctx, tripod_counter_flush(counter.pointer, &result));
    return copy_of_result(result);
}

PyMethodDef counter_functions[] = {ENTRY(counter_create), ENTRY(counter_push), ENTRY(counter_flush), {0}};
