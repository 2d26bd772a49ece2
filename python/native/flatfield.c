#include "native.h"

HANDLE_CONVERTER(as_flatfield, "flatfield")

static void destroy_flatfield(void *field) { tripod_flatfield_destroy(field); }

FUNCTION(flatfield_create) {
    handle on;
    tripod_flatfield_params params;
    tripod_flatfield_defaults(&params, sizeof params);
    PARSE("O&|d", as_context, &on, &params.defect_ratio);
    tripod_flatfield *field;
    CALL(on.ctx, tripod_flatfield_create(on.ctx, &params, &field));
    return wrap_handle("flatfield", PyTuple_GetItem(args, 0), field, destroy_flatfield);
}

FUNCTION(flatfield_load) {
    handle on;
    const char *bytes;
    Py_ssize_t size;
    PARSE("O&y#", as_context, &on, &bytes, &size);
    tripod_flatfield *field;
    CALL(on.ctx, tripod_flatfield_load(on.ctx, bytes, size, &field));
    return wrap_handle("flatfield", PyTuple_GetItem(args, 0), field, destroy_flatfield);
}

FUNCTION(flatfield_save) {
    handle field;
    const void *bytes;
    size_t size;
    PARSE("O&", as_flatfield, &field);
    CALL(field.ctx, tripod_flatfield_save(field.pointer, &bytes, &size));
    return PyBytes_FromStringAndSize(bytes, (Py_ssize_t)size);
}

#define ADDING_FUNCTION(name)                                  \
    FUNCTION(name) {                                           \
        handle field;                                          \
        tripod_image frame;                                    \
        PARSE("O&O&", as_flatfield, &field, as_image, &frame); \
        CALL(field.ctx, tripod_##name(field.pointer, &frame)); \
        Py_RETURN_NONE;                                        \
    }
ADDING_FUNCTION(flatfield_add_flat)
ADDING_FUNCTION(flatfield_add_dark)
ADDING_FUNCTION(flatfield_add_scene)

FUNCTION(flatfield_estimate) {
    handle field;
    PARSE("O&", as_flatfield, &field);
    CALL(field.ctx, tripod_flatfield_estimate(field.pointer));
    Py_RETURN_NONE;
}

FUNCTION(flatfield_apply) {
    handle field;
    tripod_image frame, out;
    PARSE("O&O&O&", as_flatfield, &field, as_image, &frame, as_image, &out);
    CALL(field.ctx, tripod_flatfield_apply(field.pointer, &frame, &out));
    Py_RETURN_NONE;
}

FUNCTION(flatfield_describe) {
    handle field;
    const tripod_flatfield_state *state;
    PARSE("O&", as_flatfield, &field);
    CALL(field.ctx, tripod_flatfield_describe(field.pointer, &state));
    return Py_BuildValue("LLL(ddd)d(NNN)N", (long long)state->flats, (long long)state->darks, (long long)state->scenes,
                         state->levels[0], state->levels[1], state->levels[2], state->saturated,
                         copy_of_image(&state->flat), copy_of_image(&state->dark), copy_of_image(&state->gain),
                         copy_of_list(state->defects, state->defect_count, sizeof *state->defects));
}

PyMethodDef flatfield_functions[] = {ENTRY(flatfield_create),   ENTRY(flatfield_load),
                                     ENTRY(flatfield_save),     ENTRY(flatfield_add_flat),
                                     ENTRY(flatfield_add_dark), ENTRY(flatfield_add_scene),
                                     ENTRY(flatfield_estimate), ENTRY(flatfield_apply),
                                     ENTRY(flatfield_describe), {0}};
