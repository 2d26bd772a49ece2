/* A small picture of each event, from the frame in which most moved. */
#include "media/converter.h"
#include "media/frame_view.h"
#include "media/pictures.h"
#include "output/canvas.h"
#include "output/file_list.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <string.h>

enum { LONGER_SIDE = 320, THUMBNAIL_BOXES = 32 };

typedef struct thumbnails {
    AVFrame *best;
    int64_t number, area; /* Of the event, and of the motion in `best`. */
    tripod_blob boxes[THUMBNAIL_BOXES];
    size_t box_count;
    converter small;
} thumbnails;

static outcome consider_thumbnail(thumbnails *held, const AVFrame *picture, const tripod_watch_result *result) {
    int64_t area = 0;
    for (size_t i = 0; i < result->object_count; i++)
        area += result->objects[i].area;
    if (!picture || !result->ongoing || (held->number == result->ongoing->number && area <= held->area))
        return DONE;
    av_frame_free(&held->best);
    held->best = av_frame_clone(picture);
    held->number = result->ongoing->number;
    held->area = area;
    held->box_count = FFMIN(result->object_count, THUMBNAIL_BOXES);
    memcpy(held->boxes, result->objects, held->box_count * sizeof *held->boxes);
    return held->best ? DONE : out_of_memory();
}

static outcome write_thumbnail(thumbnails *held, const camera_info *camera, const tripod_event *event) {
    const double scale = FFMIN(1, LONGER_SIDE / FFMAX(camera->pixel_aspect * camera->width, camera->height));
    const double across = scale * camera->pixel_aspect;
    held->small.width = FFMAX((int)(across * camera->width), 1);
    held->small.height = FFMAX((int)(scale * camera->height), 1);
    held->small.formats = list_formats(BGR_FORMAT);
    tripod_frame canvas;
    TRY(make_drawable(&held->small, held->best, &canvas));
    for (const tripod_blob *box = held->boxes; box < held->boxes + held->box_count; box++)
        draw_box(numbered_pen(&canvas, 0), across * box->left, scale * box->top, across * box->width,
                 scale * box->height);
    const path wanted = join_path("thumbnails", event_file(event->number, "jpg").text);
    path name;
    TRY(claim_new_file(camera->folder, name_in_day(camera->folder->day.text, wanted.text).text, &name));
    outcome result = save_picture(join_path(camera->plan->folder, name.text).text, canvas.planes);
    if (result != DONE)
        discard_empty_file(camera->folder, name.text);
    av_frame_free(&held->best);
    return result;
}

static outcome take_for_thumbnails(void *state, record *next) {
    switch (next->type) {
    case EVENT_RECORD: return write_thumbnail(state, next->camera, &next->event.motion);
    case FRAME_RECORD: return consider_thumbnail(state, next->frame.input->picture, next->frame.analysis);
    default: return DONE;
    }
}

static outcome release_thumbnails(void *state) {
    thumbnails *held = state;
    av_frame_free(&held->best);
    close_converter(&held->small);
    return DONE;
}

const output_type thumbnails_output = {sizeof(thumbnails), .take = take_for_thumbnails, .release = release_thumbnails};
