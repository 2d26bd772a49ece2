/* The background model, and blobs. */
#include "native.h"

HANDLE_CONVERTER(as_background, "background")

static void destroy_background(void *model) { tripod_background_destroy(model); }

FUNCTION(background_create) {
    handle on;
    tripod_background_params params;
    tripod_background_defaults(&params, sizeof params);
    PARSE("O&iKiiiii", as_context, &on, &params.model, &params.seed, &params.samples, &params.matches, &params.radius,
          &params.update_interval, &params.hold_frames);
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

PyMethodDef motion_functions[] = {ENTRY(background_create), ENTRY(background_apply), ENTRY(background_picture),
                                  ENTRY(clean_mask),        ENTRY(find_blobs),       {0}};
