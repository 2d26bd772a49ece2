/* heatmap.png: where things moved, in colour over the scene in gray. The scene alone is scene.jpg. */
#include "media/pictures.h"
#include "media/writer.h"
#include "output/outputs.h"
#include "output/summary.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>

static const void *row_of(const tripod_image *image, int64_t y) {
    return (const uint8_t *)image->memory + image->offset + y * image->stride;
}

/* `warmth` is from 0 to 1. */
static void paint_pixel(double gray, double warmth, uint8_t *rgb) {
    static const double ramp[][3] = {{40, 20, 140}, {150, 30, 150}, {235, 80, 60}, {255, 180, 30}, {255, 255, 190}};
    const int steps = COUNT(ramp) - 1, below = (int)fmin(warmth * steps, steps - 1);
    const double past = warmth * steps - below, opacity = 0.85 * fmin(4 * warmth, 1);
    for (int c = 0; c < 3; c++) {
        const double color = ramp[below][c] + past * (ramp[below + 1][c] - ramp[below][c]);
        rgb[c] = (uint8_t)lround(opacity * color + (1 - opacity) * 0.7 * gray);
    }
}

static void paint(const tripod_image *heat, const tripod_image *scene, uint8_t *rgb) {
    uint32_t most = 1;
    for (int64_t y = 0; y < heat->height; y++)
        for (int64_t x = 0; x < heat->width; x++)
            most = FFMAX(most, ((const uint32_t *)row_of(heat, y))[x]);
    for (int64_t y = 0; y < heat->height; y++)
        for (int64_t x = 0; x < heat->width; x++, rgb += 3) {
            const uint8_t *pixel = (const uint8_t *)row_of(scene, y) + x * scene->channels;
            const double gray = scene->channels == 1 ? *pixel : (pixel[0] + 2 * pixel[1] + pixel[2]) / 4.0;
            /* The root keeps a path that was walked once in sight beside a busy one. */
            paint_pixel(gray, sqrt((double)((const uint32_t *)row_of(heat, y))[x] / most), rgb);
        }
}

static outcome write_heatmap(void *state, record *next) {
    if (next->type != REPORT_RECORD)
        return DONE;
    const char *folder = next->summary->folder.text;
    const tripod_image heat = next->heat, scene = next->scene;
    TRY(save_picture(join_path(folder, "scene.jpg").text, &scene));
    const tripod_image picture =
        tripod_image_wrap(malloc(3 * heat.width * heat.height), heat.width, heat.height, TRIPOD_U8, 3);
    if (!picture.memory)
        return out_of_memory();
    paint(&heat, &scene, picture.memory);
    writer *out;
    outcome result = open_writer(join_path(folder, "heatmap.png").text,
                                 (writer_params){PNG_PICTURE, next->camera->width, next->camera->height,
                                                 AV_PIX_FMT_RGB24, 1, 1, .pixel_aspect = next->camera->pixel_aspect},
                                 &out);
    if (result == DONE)
        result = write_image(out, &picture, AV_PIX_FMT_RGB24, 0);
    free(picture.memory);
    return worse(result, close_writer(out));
}

const output_type heatmap_output = {.files = (const char *const[]){"heatmap.png", "scene.jpg", NULL},
                                    .take = write_heatmap};
