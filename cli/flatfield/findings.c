/* What calibrating tells the user: the unevenness, warnings, defects and a picture of the gain. */
#include "flatfield/flatfield.h"
#include "media/pictures.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEFECTS_SHOWN = 8 };

static const float *floats_in(const tripod_image *image, int64_t y) {
    return (const float *)((const uint8_t *)image->memory + y * image->stride);
}

/* The standard deviation against the mean, of the finite values, averaged over the channels. */
static double spread_of(const tripod_image *host) {
    double spread = 0;
    for (int c = 0; c < host->channels; c++) {
        double count = 0, sum = 0, squares = 0;
        for (int64_t y = 0; y < host->height; y++)
            for (int64_t x = 0; x < host->width; x++) {
                const double value = floats_in(host, y)[x * host->channels + c];
                count += isfinite(value);
                sum += isfinite(value) ? value : 0;
                squares += isfinite(value) ? value * value : 0;
            }
        spread += sqrt(fmax(count * squares - sum * sum, 0)) / sum / host->channels;
    }
    return spread;
}

static outcome measure_with(tripod_context *ctx, tripod_flatfield *field, const char *name, const tripod_image *probe,
                            tripod_image *images, unevenness *found) {
    for (int i = 0; i < 2; i++)
        TRY(reserve_image(ctx, &images[i], probe->width, probe->height, TRIPOD_F32, probe->channels));
    TRY(check_call(ctx, tripod_convert(ctx, probe, 1, 0, &images[0])));
    TRY(check_call_on(name, ctx, tripod_flatfield_apply(field, &images[0], &images[1])));
    for (int i = 0; i < 2; i++) {
        TRY(download_image(ctx, &images[i], &images[2]));
        *(i ? &found->after : &found->before) = spread_of(&images[2]);
    }
    return DONE;
}

outcome measure_unevenness(tripod_context *ctx, tripod_flatfield *field, const char *name, const tripod_image *probe,
                           unevenness *found) {
    tripod_image images[3] = {0};
    outcome result = measure_with(ctx, field, name, probe, images, found);
    for (size_t i = 0; i < COUNT(images); i++)
        tripod_image_destroy(ctx, &images[i]);
    return result;
}

static path gain_picture_name(const char *calibration) { return with_suffix(calibration, ".png"); }

static double clamp(double value, double high) { return fmin(fmax(value, 0), high); }

outcome check_calibration_outputs(const common_options *common, const char *name) {
    const path picture = gain_picture_name(name);
    return check_outputs(common, (const char *[]){name, picture.text}, 2);
}

/* The gains between which all but the outermost thousandths lie. */
static void find_gain_range(const tripod_image *gain, double *low, double *high) {
    enum { BINS = 8192, PER_OCTAVE = 512 };
    int64_t counts[BINS] = {0}, all = 0, below = 0;
    for (int64_t y = 0; y < gain->height; y++)
        for (int64_t i = 0; i < gain->width * gain->channels; i++)
            if (floats_in(gain, y)[i] > 0) {
                counts[(int)clamp(BINS / 2.0 + PER_OCTAVE * log2f(floats_in(gain, y)[i]), BINS - 1)]++;
                all++;
            }
    for (int bin = 0; bin < BINS; below += counts[bin++]) {
        if (below <= all / 1000)
            *low = exp2((bin - BINS / 2.0) / PER_OCTAVE);
        if (below < all - all / 1000)
            *high = exp2((bin + 1 - BINS / 2.0) / PER_OCTAVE);
    }
}

static outcome draw_gain(const char *name, const tripod_flatfield_state *state, double low, double high) {
    static const uint8_t dead_and_hot[2][3] = {{255, 80, 0}, {0, 0, 255}};
    uint8_t *pixels = calloc(state->width * state->height, 3), *next = pixels;
    if (!pixels)
        return out_of_memory();
    for (int64_t y = 0; y < state->height; y++)
        for (int64_t i = 0; i < 3 * state->width; i++)
            *next++ = (uint8_t)clamp(
                255 * (floats_in(&state->gain, y)[state->channels == 1 ? i / 3 : i] - low) / (high - low), 255);
    for (size_t i = 0; i < state->defect_count; i++) {
        const tripod_defect *defect = &state->defects[i];
        memcpy(pixels + 3 * (defect->y * state->width + defect->x), dead_and_hot[defect->is_hot], 3);
    }
    const tripod_image picture = tripod_image_wrap(pixels, state->width, state->height, TRIPOD_U8, 3);
    outcome result = save_picture(name, &picture);
    free(pixels);
    return result;
}

static void warn(const tripod_flatfield_state *state) {
    double level = INFINITY;
    for (int c = 0; c < state->channels; c++)
        level = fmin(level, state->levels[c]);
    if (state->saturated > 0.01)
        send_warning(to_terminal,
                     "warning: %.0f%% of the flat is saturated, which hides the shading there; use less light",
                     100 * state->saturated);
    if (state->flats && state->depth != TRIPOD_F32 && level < (state->depth == TRIPOD_U8 ? 40 : 200))
        send_warning(
            to_terminal,
            "warning: the flats are too dark, at %.0f levels above the dark, so the gain is noisy; use more light",
            level);
    if (state->scenes && state->scene_change < 0.05)
        send_warning(to_terminal,
                     "warning: the frames differ by only %.1f%%, so the scene itself may be taken for shading",
                     100 * state->scene_change);
}

static void show_defects(const tripod_flatfield_state *state) {
    size_t hot = 0;
    for (size_t i = 0; i < state->defect_count; i++)
        hot += state->defects[i].is_hot;
    printf("defects: %zu dead, %zu hot", state->defect_count - hot, hot);
    for (size_t i = 0; i < state->defect_count && i < DEFECTS_SHOWN; i++)
        printf("%s(%d, %d)", i ? " " : ", at ", state->defects[i].x, state->defects[i].y);
    puts(state->defect_count > DEFECTS_SHOWN ? " ..." : "");
}

outcome finish_calibration(tripod_context *ctx, tripod_flatfield *field, const char *name, unevenness found,
                           bool quiet) {
    const tripod_flatfield_state *state;
    const void *bytes;
    size_t size;
    double low = 0, high = 1;
    TRY(check_call(ctx, tripod_flatfield_describe(field, &state)));
    TRY(check_call(ctx, tripod_flatfield_save(field, &bytes, &size)));
    TRY(write_whole_file(name, bytes, size));
    find_gain_range(&state->gain, &low, &high);
    TRY(draw_gain(gain_picture_name(name).text, state, low, high));
    warn(state);
    if (quiet)
        return DONE;
    printf("%s: %" PRId64 "x%" PRId64 " %s; %s: %" PRId64 ", darks: %" PRId64 "\n", name, state->width, state->height,
           state->channels == 1 ? "gray" : "colour", state->scenes ? "scenes" : "flats", state->flats + state->scenes,
           state->darks);
    printf("unevenness: %.2f%% before, %.2f%% after, on %s\n", 100 * found.before, 100 * found.after, found.of);
    show_defects(state);
    printf("%s: the gain, from %.3f (black) to %.3f (white); dead pixels are blue, hot ones red\n",
           gain_picture_name(name).text, low, high);
    return DONE;
}
