/* A small picture of each event, from the frame in which most moved. */
#include "media/pictures.h"
#include "output/file_list.h"
#include "output/folder.h"
#include "output/marked_picture.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <libavutil/common.h>

enum { LONGER_SIDE = 320, THUMBNAIL_BOXES = 32 };

typedef struct thumbnails {
    AVFrame *best;
    int64_t number, area; /* Of the event, and of the motion in `best`. */
    tripod_detection boxes[THUMBNAIL_BOXES];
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
    for (size_t i = 0; i < held->box_count; i++) {
        const tripod_blob *blob = &result->objects[i];
        held->boxes[i] =
            (tripod_detection){(float)blob->left, (float)blob->top, (float)blob->width, (float)blob->height, 1};
    }
    return held->best ? DONE : out_of_memory();
}

static outcome write_thumbnail(thumbnails *held, const camera_info *camera, const tripod_event *event) {
    tripod_image marked;
    TRY(mark_picture(&held->small, camera, LONGER_SIDE, (tripod_found){held->boxes, NULL, held->box_count}, held->best,
                     &marked));
    const path wanted = join_path("thumbnails", event_file(event->number, "jpg").text);
    path name;
    TRY(claim_new_file(camera->folder, name_in_day(camera->folder->day.text, wanted.text).text, &name));
    outcome result = save_picture(join_path(camera->plan->folder, name.text).text, &marked);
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
