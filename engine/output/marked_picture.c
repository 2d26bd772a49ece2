#include "output/marked_picture.h"

#include "media/frame_view.h"
#include "output/canvas.h"

#include <libavutil/common.h>

outcome mark_picture(converter *scaler, const camera_info *camera, int longer_side, tripod_found objects,
                     AVFrame *frame, tripod_image *marked) {
    const double scale = FFMIN(1, longer_side / FFMAX(camera->pixel_aspect * camera->width, camera->height));
    const double across = scale * camera->pixel_aspect;
    scaler->width = FFMAX((int)(across * camera->width), 1);
    scaler->height = FFMAX((int)(scale * camera->height), 1);
    scaler->formats = list_formats(BGR_FORMAT);
    tripod_frame canvas;
    TRY(make_drawable(scaler, frame, &canvas));
    const pen with = numbered_pen(&canvas, 0);
    for (size_t i = 0; i < objects.count; i++) {
        const tripod_detection *box = &objects.boxes[i];
        draw_box(with, across * box->left, scale * box->top, across * box->width, scale * box->height);
        const char *name = objects.classes ? class_name(camera, objects.classes[i]) : "";
        if (*name)
            draw_label(with, across * box->left, scale * box->top, "%s", name);
    }
    *marked = canvas.planes[0];
    return DONE;
}
