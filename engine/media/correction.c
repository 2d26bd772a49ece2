#include "media/correction.h"

#include "base/stored.h"
#include "media/upload.h"

#include <stdlib.h>
#include <string.h>

/* The calibration holds its TIFFs upright and whole. It is set only where nothing else would tell that, so that other
 * frames make the same file as ever. */
enum { UPRIGHT_TAG = 1 };

outcome tag_calibration(tripod_context *ctx, tripod_flatfield *field, const input_frame *frame) {
    const former_reading then = former_reading_of(frame->picture);
    return is_upright(then.turn) && !then.was_sheared ? DONE
                                                      : check_call(ctx, tripod_flatfield_set_tag(field, UPRIGHT_TAG));
}

outcome open_correction(tripod_context *ctx, const char *file, const char *input, warning_handler warnings,
                        correction *out) {
    *out = (correction){ctx, file, input, .warnings = warnings};
    return load_calibration(ctx, file, &out->stored);
}

/* Where an old calibration has the pixel that is now at (x, y) of the picture. */
static const float *former_pixel(const tripod_image *mean, former_reading then, const tripod_image *picture, int64_t x,
                                 int64_t y) {
    const orientation turn = then.turn;
    x = turn.flipped_x ? picture->width - 1 - x : x;
    y = turn.flipped_y ? picture->height - 1 - y : y;
    int64_t column = turn.transposed ? y : x, row = turn.transposed ? x : y;
    column = then.as_rgba && turn.flipped_x ? mean->width - 1 - column : column;
    row = then.as_rgba && turn.flipped_y ? mean->height - 1 - row : row;
    return (const float *)((const uint8_t *)mean->memory + mean->offset + row * mean->stride) + column * mean->channels;
}

/* Undoes the way in which libtiff brought a sample to 8 bits. */
static float true_value(float value, former_reading then) {
    value -= then.is_signed && value > 127.5F ? 256 : 0;
    return then.bits != 16 ? value : then.drops_byte ? 256 * value + 127.5F : 257 * value;
}

static outcome add_fitted_mean(correction *self, const tripod_image *mean, former_reading then, bool rescales,
                               const tripod_image *picture,
                               tripod_status (*add)(tripod_flatfield *field, const tripod_image *frame)) {
    tripod_context *ctx = self->ctx;
    const int channels = then.as_rgba && picture->channels == 1 ? 1 : mean->channels;
    float *values = calloc(picture->width * picture->height, channels * sizeof *values), *next = values;
    if (!values)
        return out_of_memory();
    for (int64_t y = 0; y < picture->height; y++)
        for (int64_t x = 0; x < picture->width; x++)
            for (int c = 0; c < channels; c++) {
                const float value = former_pixel(mean, then, picture, x, y)[c];
                *next++ = rescales ? true_value(value, then) : value;
            }
    const tripod_image host = tripod_image_wrap(values, picture->width, picture->height, TRIPOD_F32, channels);
    tripod_image on_device = {0};
    tripod_status status = tripod_image_create(ctx, host.width, host.height, TRIPOD_F32, channels, &on_device);
    status = status ? status : tripod_copy(ctx, &host, &on_device);
    status = status ? status : add(self->fitted, &on_device);
    outcome result = check_call(ctx, status);
    result = worse(result, check_call(ctx, tripod_wait(ctx)));
    tripod_image_destroy(ctx, &on_device);
    free(values);
    return result;
}

/* One that cannot have come from such frames is left as it is, for the library to take or refuse. */
static outcome fit_calibration(correction *self, former_reading then, const tripod_image *picture) {
    tripod_context *ctx = self->ctx;
    const tripod_flatfield_state *old;
    TRY(check_call_on(self->file, ctx, tripod_flatfield_describe(self->stored, &old)));
    const bool is_8_bit_rgba = then.as_rgba && old->depth == TRIPOD_U8;
    const bool rescales = is_8_bit_rgba && picture->depth != TRIPOD_U8;
    const bool has_size = old->width == (then.turn.transposed ? picture->height : picture->width) &&
                          old->height == (then.turn.transposed ? picture->width : picture->height);
    const bool has_depth = rescales || !old->darks || old->depth == picture->depth || old->depth == TRIPOD_F32 ||
                           picture->depth == TRIPOD_F32;
    const bool has_channels = old->channels <= picture->channels || is_8_bit_rgba;
    if (old->tag == UPRIGHT_TAG || !has_size || !has_depth || !has_channels)
        return DONE;
    if (then.was_sheared && is_8_bit_rgba && old->channels == 3)
        send_warning(self->warnings,
                     "%s: if tripod 0.1 made it from TIFFs like %s, which it sheared, it is wrong; calibrate again",
                     self->file, self->input);
    const bool is_turned = then.turn.transposed || (!then.as_rgba && !is_upright(then.turn));
    if (!is_turned && !rescales && old->channels <= picture->channels)
        return DONE;
    tripod_flatfield_params params;
    tripod_flatfield_defaults(&params, sizeof params);
    params.defect_ratio = old->defect_ratio;
    TRY(check_call(ctx, tripod_flatfield_create(ctx, &params, &self->fitted)));
    if (old->flats || old->scenes)
        TRY(add_fitted_mean(self, &old->flat, then, rescales, picture, tripod_flatfield_add_flat));
    return old->darks ? add_fitted_mean(self, &old->dark, then, rescales, picture, tripod_flatfield_add_dark) : DONE;
}

outcome correct_frame(correction *self, const input_frame *frame, const tripod_image *picture) {
    const former_reading then = former_reading_of(frame->picture);
    if (memcmp(&then, &self->fitted_to, sizeof then) != 0) {
        tripod_flatfield_destroy(self->fitted);
        self->fitted = NULL;
        self->fitted_to = then;
        TRY(fit_calibration(self, then, picture));
    }
    TRY(reserve_image(self->ctx, &self->corrected, picture->width, picture->height, picture->depth, picture->channels));
    return check_call_on(self->input, self->ctx,
                         tripod_flatfield_apply(self->fitted ? self->fitted : self->stored, picture, &self->corrected));
}

outcome correct_and_normalize(correction *self, const input_frame *frame, const tripod_image *picture) {
    TRY(correct_frame(self, frame, picture));
    find_float_levels(&self->range, frame->picture);
    if (picture->depth != TRIPOD_F32 || self->range.white == 0)
        return DONE;
    const double scale = 1 / ((double)self->range.white - self->range.black);
    return check_call(self->ctx,
                      tripod_convert(self->ctx, &self->corrected, scale, -scale * self->range.black, &self->corrected));
}

void close_correction(correction *self) {
    tripod_image_destroy(self->ctx, &self->corrected);
    tripod_flatfield_destroy(self->fitted);
    tripod_flatfield_destroy(self->stored);
}
