/* Pictures of fields and of tracks. */
#include "flow/flow.h"
#include "media/pictures.h"
#include "output/canvas.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const float *motion_at(const tripod_image *field, int64_t x, int64_t y) {
    return (const float *)((const uint8_t *)field->memory + y * field->stride) + 2 * x;
}

/* Middlebury's wheel (Baker and others, 2011), with `strength` from 0, white, to 1. */
static void colour_of(double u, double v, double strength, uint8_t *bgr) {
    static const struct {
        double steps, bgr[3];
    } hues[] = {{15, {0, 0, 1}}, {6, {0, 1, 1}}, {4, {0, 1, 0}}, {11, {1, 1, 0}}, {13, {1, 0, 0}}, {6, {1, 0, 1}}};
    double place = 55 * (atan2(-v, -u) / M_PI + 1) / 2;
    size_t hue = 0;
    for (; hue + 1 < COUNT(hues) && place > hues[hue].steps; hue++)
        place -= hues[hue].steps;
    for (int c = 0; c < 3; c++) {
        const double pure =
            hues[hue].bgr[c] + (hues[(hue + 1) % COUNT(hues)].bgr[c] - hues[hue].bgr[c]) * place / hues[hue].steps;
        bgr[c] = (uint8_t)lround(255 * (1 - fmin(strength, 1) * (1 - pure)));
    }
}

/* The length that 99% of the motions stay under, so that a few wild ones do not pale the rest. */
static double usual_longest(const tripod_image *field) {
    enum { BINS = 256, PER_OCTAVE = 16 };
    int64_t counts[BINS] = {0}, above = 0;
    for (int64_t y = 0; y < field->height; y++)
        for (int64_t x = 0; x < field->width; x++)
            counts[(int)fmin(PER_OCTAVE * log2(fmax(hypotf(motion_at(field, x, y)[0], motion_at(field, x, y)[1]), 1)),
                             BINS - 1)]++;
    int bin = BINS - 1;
    while (bin && (above += counts[bin]) <= field->width * field->height / 100)
        bin--;
    return exp2((bin + 1.0) / PER_OCTAVE);
}

outcome write_colour_wheel(const char *name, const tripod_image *field) {
    uint8_t *pixels = malloc(3 * field->width * field->height), *next = pixels;
    if (!pixels)
        return out_of_memory();
    const double longest = usual_longest(field);
    for (int64_t y = 0; y < field->height; y++)
        for (int64_t x = 0; x < field->width; x++, next += 3) {
            const float *motion = motion_at(field, x, y);
            colour_of(motion[0], motion[1], hypotf(motion[0], motion[1]) / longest, next);
        }
    const tripod_image picture = tripod_image_wrap(pixels, field->width, field->height, TRIPOD_U8, 3);
    outcome result = save_picture(name, &picture);
    free(pixels);
    return result;
}

outcome start_canvas(follower *with, const tripod_image *picture, tripod_image *out) {
    tripod_image gray;
    TRY(gray_of(with, picture, &gray));
    TRY(download_image(with->ctx, &gray, &with->host_mask));
    uint8_t *next = malloc(3 * gray.width * gray.height);
    *out = tripod_image_wrap(next, gray.width, gray.height, TRIPOD_U8, 3);
    if (!next)
        return out_of_memory();
    for (int64_t y = 0; y < gray.height; y++)
        for (int64_t x = 0; x < gray.width; x++, next += 3)
            memset(next, ((const uint8_t *)with->host_mask.memory)[y * with->host_mask.stride + x] * 2 / 3, 3);
    return DONE;
}

void draw_step(const tripod_image *on, tripod_point from, tripod_point to, bool is_followed) {
    if (!on->memory || !isfinite(from.x + from.y))
        return;
    /* A canvas has the centres of its pixels at halves. */
    const double x = from.x + 0.5, y = from.y + 0.5, u = to.x - from.x, v = to.y - from.y;
    const tripod_frame canvas = {TRIPOD_BGR, {*on}};
    pen with = {&canvas, {255, 255, 255}, 1};
    if (is_followed) {
        colour_of(u, v, hypot(u, v), with.bgr);
        draw_line(with, x, y, x + u, y + v);
    } else {
        draw_line(with, x - 2, y - 2, x + 2, y + 2);
        draw_line(with, x - 2, y + 2, x + 2, y - 2);
    }
}
