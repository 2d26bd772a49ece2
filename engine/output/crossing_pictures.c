/* A small picture of each crossing. A crossing is known only seconds after its frame, so small copies of the last
 * frames are held, with the tracks' boxes. */
#include "base/list.h"
#include "media/converter.h"
#include "media/frame_view.h"
#include "media/gpu_decoding.h"
#include "media/pictures.h"
#include "media/shrinker.h"
#include "output/canvas.h"
#include "output/file_list.h"
#include "output/folder.h"
#include "output/outputs.h"
#include "output/results_folder.h"

#include <libavutil/common.h>
#include <math.h>

enum { HELD_FRAMES = 192, HELD_SIDE = 360, PICTURE_SIDE = 160 };
static const double least_step_s = 0.08, margin = 1.7;

typedef struct held_frame {
    AVFrame *picture;
    double time_s;
    tripod_sighting *boxes;
    int box_count;
} held_frame;

typedef struct crossing_pictures {
    held_frame frames[HELD_FRAMES]; /* A ring, in the order of time. */
    int64_t first, end;
    shrinker shrinking;
    converter small, cut_out;
} crossing_pictures;

static bool wants_pictures(const camera_settings *settings) { return settings->crossing_pictures; }

static held_frame *held_at(crossing_pictures *self, int64_t index) { return &self->frames[index % HELD_FRAMES]; }

static void drop_oldest(crossing_pictures *self) {
    held_frame *old = held_at(self, self->first++);
    av_frame_free(&old->picture);
    av_free(old->boxes);
}

/* NULL if that fails. */
static AVFrame *small_copy(crossing_pictures *self, const camera_info *camera, const AVFrame *picture) {
    const double scale = fmin(1, (double)HELD_SIDE / FFMIN(camera->width, camera->height));
    self->small.formats = list_formats(YUV420_FORMAT);
    self->small.width = 2 * (int)ceil(scale * camera->width / 2);
    self->small.height = 2 * (int)ceil(scale * camera->height / 2);
    AVFrame *copy = av_frame_clone(picture);
    if (copy && bring_to_host(copy) < 0)
        av_frame_free(&copy);
    AVFrame *shrunk = copy ? shrink_frame(&self->shrinking, copy, self->small.width, self->small.height) : NULL;
    if (shrunk || (copy && convert_frame(&self->small, copy) < 0))
        av_frame_free(&copy);
    return shrunk ? shrunk : copy;
}

static outcome hold_frame(crossing_pictures *self, const record *next) {
    const input_frame *frame = next->frame.input;
    const double kept_s = next->camera->settings->watcher.look_ahead + TRIPOD_CROSSING_DELAY_S + 1;
    if (!frame->picture || frame->is_glimpse || !next->camera->settings->lines.count ||
        (self->first < self->end &&
         frame->time_s - held_at(self, self->end - 1)->time_s < fmax(least_step_s, kept_s / HELD_FRAMES) - 1e-6))
        return DONE;
    while (self->end - self->first == HELD_FRAMES ||
           (self->first + 2 < self->end && frame->time_s - held_at(self, self->first)->time_s > kept_s))
        drop_oldest(self);
    AVFrame *copy = small_copy(self, next->camera, frame->picture);
    if (!copy)
        return fail(TRIPOD_FAILED, "cannot keep a frame for the pictures of crossings");
    *held_at(self, self->end++) = (held_frame){copy, .time_s = frame->time_s};
    return DONE;
}

static outcome hold_boxes(crossing_pictures *self, const tripod_tracked_frame *frame) {
    for (size_t i = 0; frame && i < frame->sighting_count; i++) {
        const tripod_sighting *seen = &frame->sightings[i];
        int64_t at = self->end - 1;
        while (at >= self->first && held_at(self, at)->time_s > seen->time_s)
            at--;
        held_frame *held = at >= self->first ? held_at(self, at) : NULL;
        if (held && held->time_s == seen->time_s && !APPEND(held->boxes, held->box_count, *seen))
            return out_of_memory();
    }
    return DONE;
}

/* The frame nearest to the crossing that has its track, or NULL. */
static const held_frame *find_frame(crossing_pictures *self, const tripod_crossing *crossing, tripod_detection *box) {
    const held_frame *best = NULL;
    for (int64_t at = self->first; at < self->end; at++) {
        const held_frame *held = held_at(self, at);
        for (int i = 0; i < held->box_count; i++)
            if (held->boxes[i].track == crossing->track &&
                (!best || fabs(held->time_s - crossing->time_s) < fabs(best->time_s - crossing->time_s))) {
                best = held;
                *box = held->boxes[i].box;
            }
    }
    return best;
}

/* Crops one axis to `length` around `middle`, in even numbers of the held frame's pixels. */
static void crop_axis(double middle, double length, int side, size_t *before, size_t *after) {
    const int kept = 2 * (int)fmin(ceil(length / 2), side / 2.0);
    *before = 2 * (size_t)av_clipd((middle - kept / 2.0) / 2, 0, (side - kept) / 2.0);
    *after = side - kept - *before;
}

static outcome draw_and_save(crossing_pictures *self, const record *next, AVFrame *part, tripod_detection box) {
    const camera_info *camera = next->camera;
    const double aspect = camera->pixel_aspect;
    const double to_x = (double)part->width / camera->width, to_y = (double)part->height / camera->height;
    const double side = fmax(margin * fmax(aspect * box.width, box.height), PICTURE_SIDE / 3.0 / to_y);
    crop_axis(to_x * (box.left + box.width / 2), to_x * side / aspect, part->width, &part->crop_left,
              &part->crop_right);
    crop_axis(to_y * (box.top + box.height / 2), to_y * side, part->height, &part->crop_top, &part->crop_bottom);
    const double left = (double)part->crop_left / to_x, top = (double)part->crop_top / to_y;
    if (av_frame_apply_cropping(part, AV_FRAME_CROP_UNALIGNED) < 0)
        return fail(TRIPOD_FAILED, "cannot cut out the picture of a crossing");
    const double width = part->width / to_x, height = part->height / to_y;
    const double down = PICTURE_SIDE / fmax(aspect * width, height), across = aspect * down;
    self->cut_out.formats = list_formats(BGR_FORMAT);
    self->cut_out.width = FFMAX((int)lround(across * width), 1);
    self->cut_out.height = FFMAX((int)lround(down * height), 1);
    tripod_frame canvas;
    TRY(make_drawable(&self->cut_out, part, &canvas));
    const double *line = camera->settings->lines.polygons[next->crossing.line].xy;
    draw_line((pen){&canvas, {40, 230, 255}, 1}, across * (line[0] - left), down * (line[1] - top),
              across * (line[2] - left), down * (line[3] - top));
    draw_box((pen){&canvas, {80, 220, 60}, 2}, across * (box.left - left), down * (box.top - top), across * box.width,
             down * box.height);
    path name;
    TRY(claim_new_file(camera->folder, name_in_day(camera->folder->day.text, crossing_file(&next->crossing).text).text,
                       &name));
    outcome result = save_picture(join_path(camera->plan->folder, name.text).text, canvas.planes);
    if (result != DONE)
        discard_empty_file(camera->folder, name.text);
    return result;
}

static outcome write_picture_of(crossing_pictures *self, const record *next) {
    tripod_detection box;
    const held_frame *held = find_frame(self, &next->crossing, &box);
    if (!held)
        return DONE;
    AVFrame *part = av_frame_clone(held->picture);
    outcome result = part ? draw_and_save(self, next, part, box) : out_of_memory();
    av_frame_free(&part);
    return result;
}

static outcome take_for_pictures(void *state, record *next) {
    switch (next->type) {
    case PICTURE_RECORD: return hold_frame(state, next);
    case TRACKED_RECORD: return hold_boxes(state, next->tracked.frame);
    case CROSSING_RECORD: return write_picture_of(state, next);
    default: return DONE;
    }
}

static outcome release_pictures(void *state) {
    crossing_pictures *self = state;
    while (self->first < self->end)
        drop_oldest(self);
    close_shrinker(&self->shrinking);
    close_converter(&self->small);
    close_converter(&self->cut_out);
    return DONE;
}

const output_type crossing_pictures_output = {sizeof(crossing_pictures), .is_wanted = wants_pictures,
                                              .take = take_for_pictures, .release = release_pictures};
