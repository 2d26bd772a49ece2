/* Collects scenes, and makes a flat of the shading that shading.c finds in them. */
#include "flatfield/flatfield.h"
#include "flatfield/shading.h"

#include <stdlib.h>
#include <string.h>
#include <tripod/pixel.h>

enum { MOST_SCENES = 512, FEWEST_SCENES = 8 };

static size_t values_in(const tripod_image *image) { return image->width * image->height * image->channels; }

/* Shrinks an f32 image of the calibration's size into `to`, and waits. */
static tripod_status shrink(tripod_flatfield *field, const tripod_image *image, float *to) {
    const tripod_image *small = &field->scenes.small,
                       host = tripod_image_wrap(to, small->width, small->height, TRIPOD_F32, small->channels);
    TP_TRY(tripod_resize(field->ctx, image, TRIPOD_AREA, small));
    TP_TRY(tripod_copy(field->ctx, small, &host));
    return tripod_wait(field->ctx);
}

static tripod_status make_room(tripod_flatfield *field, const tripod_image *frame) {
    tp_scenes *scenes = &field->scenes;
    const s64 longer = TP_MAX(TP_MAX(frame->width, frame->height), SHADING_SIDE);
    TP_TRY(tp_reserve_floats(field, &scenes->full, TP_ON_DEVICE));
    TP_TRY(tp_reserve_image(field->ctx, &scenes->small, TP_ON_DEVICE, TP_CEIL_DIV(frame->width * SHADING_SIDE, longer),
                            TP_CEIL_DIV(frame->height * SHADING_SIDE, longer), TRIPOD_F32, frame->channels));
    const size_t values = values_in(&scenes->small);
    /* One more, for the dark. Pages that are never written cost nothing. */
    if (!scenes->pixels && !(scenes->pixels = malloc((MOST_SCENES + 1) * values * sizeof(float))))
        return TP_ERROR(field->ctx, TRIPOD_OUT_OF_MEMORY, "no memory for the scenes");
    if (scenes->kept == MOST_SCENES) {
        scenes->kept /= 2;
        scenes->skip_mask = 2 * scenes->skip_mask + 1;
        for (int i = 1; i < scenes->kept; i++)
            memcpy(scenes->pixels + i * values, scenes->pixels + 2 * i * values, values * sizeof(float));
    }
    return TRIPOD_OK;
}

tripod_status tripod_flatfield_add_scene(tripod_flatfield *field, const tripod_image *frame) {
    TP_TRY(tp_accept_frame(field, frame, false));
    tp_scenes *scenes = &field->scenes;
    if (!(scenes->seen & scenes->skip_mask)) {
        TP_TRY(make_room(field, frame));
        TP_TRY(tripod_convert(field->ctx, frame, 1, 0, &scenes->full));
        TP_TRY(shrink(field, &scenes->full, scenes->pixels + scenes->kept * values_in(&scenes->small)));
        scenes->kept++;
    }
    scenes->depth = frame->depth;
    scenes->seen++;
    return TRIPOD_OK;
}

/* What one channel of the scenes shows. */
typedef struct channel_fit {
    shading fit;
    double level, change;
} channel_fit;

/* `work` has room for two floats for each pixel of each scene. */
static channel_fit fit_channel(const tripod_flatfield *field, int channel, float *work) {
    const tp_scenes *scenes = &field->scenes;
    const s64 pixels = scenes->small.width * scenes->small.height, count = pixels * scenes->kept,
              step = scenes->small.channels;
    const float *values = scenes->pixels + channel, *dark = values + count * step;
    /* A clipped value shows no shading. A kernel narrower than a level would find the flats of its staircase,
     * whose steps shrinking makes finer. */
    const bool is_integer = scenes->depth != TRIPOD_F32;
    const float top = is_integer ? 0.99F * tp_highest(scenes->depth) : INFINITY;
    const float level = is_integer ? (float)pixels / (float)(field->flat.width * field->flat.height) : 0;
    double sum = 0, deviation = 0, used = 0;
    for (s64 pixel = 0; pixel < pixels; pixel++) {
        double moments[3] = {0};
        for (s64 i = pixel; i < count; i += pixels) {
            const float signal = values[i * step] - dark[pixel * step];
            const bool is_useful = signal > (is_integer ? 1 : 0) && values[i * step] < top;
            work[i] = is_useful ? logf(signal) : NAN;
            work[count + i] = is_useful ? level / signal * (level / signal) : 0;
            moments[0] += is_useful;
            moments[1] += is_useful ? signal : 0;
            moments[2] += is_useful ? (double)signal * signal : 0;
        }
        used += moments[0];
        sum += moments[1];
        deviation += sqrt(fmax(moments[0] * moments[2] - moments[1] * moments[1], 0));
    }
    const shading_input input = {work, work + count, (int)scenes->small.width, (int)scenes->small.height, scenes->kept};
    return (channel_fit){tp_fit_shading(&input), sum / used, deviation / sum};
}

/* Adds the shading, at the scenes' level, to a host image that holds the dark. `across` has room for a row's terms. */
static void add_shading(const channel_fit *found, int channel, double (*across)[SHADING_TERMS],
                        const tripod_image *flat) {
    for (s64 x = 0; x < flat->width; x++)
        tp_legendre(x, flat->width, across[x]);
    for (s64 y = 0; y < flat->height; y++) {
        double down[SHADING_TERMS], row[SHADING_TERMS];
        tp_legendre(y, flat->height, down);
        tp_shading_row(&found->fit, down, row);
        float *values = (float *)tp_host_row(flat, y) + channel;
        for (s64 x = 0; x < flat->width; x++)
            values[x * flat->channels] += (float)(found->level * exp(tp_shading_dot(row, across[x])));
    }
}

static tripod_status estimate_with(tripod_flatfield *field, void *work) {
    tp_scenes *scenes = &field->scenes;
    tripod_context *ctx = field->ctx;
    const int colours = TP_MIN(scenes->small.channels, 3);
    TP_TRY(tp_reserve_floats(field, &scenes->host, TP_PINNED));
    TP_TRY(tripod_copy(ctx, &field->dark, &scenes->host));
    TP_TRY(shrink(field, &field->dark, scenes->pixels + scenes->kept * values_in(&scenes->small)));
    double change = 0;
    for (int c = 0; c < colours; c++) {
        const channel_fit found = fit_channel(field, c, work);
        if (!(found.level > 0))
            return TP_REFUSE(ctx, "channel %d of the scenes is all black or all saturated", c);
        add_shading(&found, c, work, &scenes->host);
        change += found.change / colours;
    }
    TP_TRY(tripod_copy(ctx, &scenes->host, &field->flat));
    field->facts.flats = 0;
    field->facts.scenes = scenes->seen;
    field->facts.scene_change = change;
    field->facts.flat_depth = scenes->depth;
    tp_forget_gain(field);
    return tripod_wait(ctx);
}

tripod_status tripod_flatfield_estimate(tripod_flatfield *field) {
    if (!field)
        return TRIPOD_BAD_ARGUMENT;
    const tp_scenes *scenes = &field->scenes;
    if (scenes->kept < FEWEST_SCENES)
        return TP_REFUSE(field->ctx, "estimating the shading needs at least %d varied frames, but got %d",
                         FEWEST_SCENES, scenes->kept);
    void *work = malloc(TP_MAX(2 * sizeof(float) * scenes->kept * scenes->small.width * scenes->small.height,
                               sizeof(double) * SHADING_TERMS * field->flat.width));
    if (!work)
        return TP_ERROR(field->ctx, TRIPOD_OUT_OF_MEMORY, "no memory to estimate the shading");
    const tripod_status status = estimate_with(field, work);
    free(work);
    return status;
}
