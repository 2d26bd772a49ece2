#include "native.h"

FUNCTION(find_corners) {
    handle on;
    tripod_image gray, mask;
    tripod_corner_params params;
    tripod_corner_defaults(&params, sizeof params);
    PARSE("O&O&O&idd", as_context, &on, as_image, &gray, as_optional_image, &mask, &params.count, &params.quality,
          &params.min_distance);
    const tripod_point *corners;
    size_t count;
    CALL(on.ctx, tripod_find_corners(on.ctx, &gray, mask.memory ? &mask : NULL, &params, &corners, &count));
    return copy_of_list(corners, count, sizeof *corners);
}

HANDLE_CONVERTER(as_pyramid, "pyramid")

static void destroy_pyramid(void *pyramid) { tripod_pyramid_destroy(pyramid); }

FUNCTION(pyramid_create) {
    handle on;
    tripod_pyramid_params params;
    tripod_pyramid_defaults(&params, sizeof params);
    PARSE("O&idd", as_context, &on, &params.levels, &params.black, &params.white);
    tripod_pyramid *pyramid;
    CALL(on.ctx, tripod_pyramid_create(on.ctx, &params, &pyramid));
    return wrap_handle("pyramid", PyTuple_GetItem(args, 0), pyramid, destroy_pyramid);
}

FUNCTION(pyramid_build) {
    handle pyramid;
    tripod_image picture;
    PARSE("O&O&", as_pyramid, &pyramid, as_image, &picture);
    CALL(pyramid.ctx, tripod_pyramid_build(pyramid.pointer, &picture));
    Py_RETURN_NONE;
}

FUNCTION(track_points) {
    handle from, to;
    tripod_image points = {0}, guesses = {0}, found = {0}, status = {0}, errors = {0};
    tripod_point_params params;
    tripod_point_defaults(&params, sizeof params);
    PARSE("O&O&(iiiddpdi)|O&O&O&O&O&", as_pyramid, &from, as_pyramid, &to, &params.window_width, &params.window_height,
          &params.iterations, &params.stop_distance, &params.min_eigenvalue, &params.check, &params.check_distance,
          &params.error_measure, as_image, &points, as_optional_image, &guesses, as_image, &found, as_image, &status,
          as_image, &errors);
    params.has_guesses = guesses.memory != NULL;
    if (params.has_guesses)
        CALL(from.ctx, tripod_copy(from.ctx, &guesses, &found));
    CALL(from.ctx, tripod_track_points(from.pointer, to.pointer, &params, &points, &found, &status, &errors));
    Py_RETURN_NONE;
}

HANDLE_CONVERTER(as_flow, "flow")

static void destroy_flow(void *flow) { tripod_flow_destroy(flow); }

FUNCTION(flow_create) {
    handle on;
    tripod_flow_params params;
    tripod_flow_defaults(&params, sizeof params);
    PARSE("O&iiiiidd", as_context, &on, &params.method, &params.order, &params.window, &params.levels,
          &params.iterations, &params.black, &params.white);
    tripod_flow *flow;
    CALL(on.ctx, tripod_flow_create(on.ctx, &params, &flow));
    return wrap_handle("flow", PyTuple_GetItem(args, 0), flow, destroy_flow);
}

FUNCTION(flow_compute) {
    handle flow;
    tripod_image a, b, initial, field, errors;
    PARSE("O&O&O&O&O&O&", as_flow, &flow, as_image, &a, as_image, &b, as_optional_image, &initial, as_image, &field,
          as_optional_image, &errors);
    CALL(flow.ctx, tripod_flow_compute(flow.pointer, &a, &b, initial.memory ? &initial : NULL, &field,
                                       errors.memory ? &errors : NULL));
    Py_RETURN_NONE;
}

PyMethodDef flow_functions[] = {ENTRY(find_corners),
                                ENTRY(pyramid_create),
                                ENTRY(pyramid_build),
                                ENTRY(track_points),
                                ENTRY(flow_create),
                                ENTRY(flow_compute),
                                {0}};
