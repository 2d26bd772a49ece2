/* The input with its tracks, lines, zones and counts drawn. Frames wait until the watcher has settled them.
 * Where they would take much memory, only their times wait, and a recording is read a second time. */
#include "media/converter.h"
#include "media/gpu_decoding.h"
#include "media/second_reading.h"
#include "media/writer.h"
#include "output/canvas.h"
#include "output/file_list.h"
#include "output/outputs.h"
#include "output/results_folder.h"
#include "settings/counting.h"

#include <inttypes.h>
#include <libavutil/common.h>
#include <math.h>
#include <string.h>

static const double trail_s = 2, retry_after_s = 10;

enum { MOST_WAITING = 130, TRAIL_STEPS = 4096, MOST_WAITING_BYTES = 64 << 20, ENCODING_THREADS = 4 };

typedef struct waiting_frame {
    AVFrame *picture; /* NULL if it is to be read again. */
    int64_t number;
    double time_s;
} waiting_frame;

typedef struct trail_step {
    int64_t track;
    double time_s;
    float from[2], to[2];
} trail_step;

/* Both lists are rings. */
typedef struct annotation {
    const camera_info *camera;
    path listed_name, name; /* Within the camera's folder, and whole. */
    double retry_s;
    writer *file;
    input *again;   /* Or NULL. */
    double start_s; /* The time that is 0 in the file. */
    converter drawable;
    waiting_frame waiting[MOST_WAITING];
    int64_t first, end;
    trail_step steps[TRAIL_STEPS];
    int64_t step_count;
} annotation;

static bool wants_annotation(const camera_settings *settings) { return settings->annotate; }

static outcome open_annotation(void *state, const camera_info *camera) {
    annotation *video = state;
    video->camera = camera;
    video->drawable.formats = list_formats(YUV420_FORMAT);
    video->drawable.width = FFALIGN(camera->width, 2);
    video->drawable.height = FFALIGN(camera->height, 2);
    const char *const *names = (const char *const *)camera->plan->inputs;
    const double frames = fmin(camera->settings->watcher.look_ahead * camera->rate, MOST_WAITING);
    if (camera->is_live || frames * 1.5 * camera->width * camera->height <= MOST_WAITING_BYTES ||
        !can_read_again(names, camera->plan->input_count))
        return DONE;
    return open_second_reading(names, camera->plan->input_count, camera->settings->reading, &video->again);
}

/* A live camera starts another file each time that it is resumed, or could not write. */
static outcome start_file(annotation *video, double time_s) {
    const camera_info *camera = video->camera;
    const path wanted = name_in_day(camera->folder->day.text, "annotated.mp4");
    TRY(claim_new_file(camera->folder, wanted.text, &video->listed_name));
    video->name = join_path(camera->plan->folder, video->listed_name.text);
    if (!camera->is_live && strcmp(video->listed_name.text, wanted.text) != 0)
        send_warning(camera->warnings, "the video is %s, since tripod did not write the annotated.mp4 that is there",
                     video->name.text);
    video->start_s = camera->is_live ? time_s : 0;
    return open_writer(video->name.text,
                       (writer_params){PLAYABLE_VIDEO, video->drawable.width, video->drawable.height,
                                       AV_PIX_FMT_YUV420P, camera->rate, ENCODING_THREADS, camera->pixel_aspect,
                                       camera->is_live},
                       &video->file);
}

/* Frames that still wait go into the next file. */
static outcome close_annotation(void *state) {
    annotation *video = state;
    outcome result = close_writer(video->file);
    if (video->file)
        discard_empty_file(video->camera->folder, video->listed_name.text);
    video->file = NULL;
    return result;
}

static void draw_outline(pen with, const tripod_polygon *shape) {
    for (size_t i = 0; i < shape->corners; i++) {
        const double *from = shape->xy + 2 * i, *to = shape->xy + 2 * ((i + 1) % shape->corners);
        draw_line(with, from[0], from[1], to[0], to[1]);
    }
}

static void draw_counts(const annotation *video, const tripod_frame *canvas, const tripod_watch_result *result,
                        int64_t frame) {
    const camera_settings *settings = video->camera->settings;
    const pen yellow = {canvas, {40, 230, 255}, numbered_pen(canvas, 0).thickness},
              white = {canvas, {255, 255, 255}, yellow.thickness};
    for (size_t i = 0; i < result->line_count; i++) {
        const tripod_polygon *line = &settings->lines.polygons[i];
        /* The totals may be of a later frame. */
        tripod_line_totals totals = result->lines[i];
        for (const tripod_crossing *later = result->crossings;
             later && later < result->crossings + result->crossing_count; later++)
            *(later->direction == TRIPOD_TO_LEFT ? &totals.left : &totals.right) -=
                later->line == (int)i && later->frame > frame;
        draw_outline(yellow, line);
        draw_label(yellow, line->xy[0], line->xy[1], "%s: %s %" PRId64 " %s %" PRId64, settings->lines.names[i],
                   direction_name(settings, (int)i, TRIPOD_TO_LEFT), totals.left,
                   direction_name(settings, (int)i, TRIPOD_TO_RIGHT), totals.right);
    }
    for (size_t i = 0; i < result->zone_count; i++) {
        const tripod_polygon *zone = &settings->zones.polygons[i];
        draw_outline(white, zone);
        draw_label(white, zone->xy[0], zone->xy[1], "%s: %d", settings->zones.names[i], result->zones[i].inside);
    }
}

static trail_step *step_back(annotation *video, int64_t back, double now_s) {
    if (back > FFMIN(video->step_count, TRAIL_STEPS))
        return NULL;
    trail_step *step = &video->steps[(video->step_count - back) % TRAIL_STEPS];
    return now_s - step->time_s <= trail_s ? step : NULL;
}

static void add_step(annotation *video, const tripod_sighting *seen) {
    const float x = seen->box.left + seen->box.width / 2, y = seen->box.top + seen->box.height;
    const trail_step *last;
    for (int64_t back = 1; (last = step_back(video, back, seen->time_s)) && last->track != seen->track; back++)
        continue;
    const trail_step step = {seen->track, seen->time_s, {last ? last->to[0] : x, last ? last->to[1] : y}, {x, y}};
    video->steps[video->step_count++ % TRAIL_STEPS] = step;
}

static outcome draw_and_write(annotation *video, waiting_frame *frame, const tripod_watch_result *result) {
    if (video->again && !(frame->picture = read_again(video->again, frame->time_s)))
        return fail(TRIPOD_FAILED, "cannot read %s again at %.1f s, to draw on it", video->camera->input.text,
                    frame->time_s);
    TRY(video->file ? DONE : start_file(video, frame->time_s));
    tripod_frame canvas;
    TRY(make_drawable(&video->drawable, frame->picture, &canvas));
    draw_counts(video, &canvas, result, frame->number);
    for (size_t i = 0; i < result->sighting_count; i++) {
        const tripod_sighting *seen = &result->sightings[i];
        if (seen->frame != frame->number)
            continue;
        const char *name = video->camera->classes->count ? class_name(video->camera, result->sighting_classes[i]) : "";
        add_step(video, seen);
        draw_box(numbered_pen(&canvas, seen->track), seen->box.left, seen->box.top, seen->box.width, seen->box.height);
        draw_label(numbered_pen(&canvas, seen->track), seen->box.left, seen->box.top, "%" PRId64 "%s%s", seen->track,
                   *name ? " " : "", name);
    }
    const trail_step *step;
    for (int64_t back = 1; (step = step_back(video, back, frame->time_s)); back++)
        draw_line(numbered_pen(&canvas, step->track), step->from[0], step->from[1], step->to[0], step->to[1]);
    return write_frame(video->file, frame->picture, frame->time_s - video->start_s);
}

static outcome write_oldest(annotation *video, const tripod_watch_result *result) {
    waiting_frame *frame = &video->waiting[video->first++ % MOST_WAITING];
    outcome written = frame->time_s >= video->retry_s ? draw_and_write(video, frame, result) : DONE;
    av_frame_free(&frame->picture);
    if (written == DONE)
        return DONE;
    video->retry_s = frame->time_s + retry_after_s;
    return worse(written, close_annotation(video));
}

static outcome annotate(void *state, record *next) {
    if (next->type != FRAME_RECORD || next->frame.input->is_glimpse)
        return DONE;
    annotation *video = state;
    const input_frame *frame = next->frame.input;
    const tripod_watch_result *result = next->frame.analysis;
    if (frame->picture) {
        AVFrame *held = video->again ? NULL : av_frame_clone(frame->picture);
        /* A GPU's decoder has few frames to lend. */
        if (!video->again && (!held || bring_to_host(held) < 0)) {
            av_frame_free(&held);
            return fail(TRIPOD_FAILED, "cannot keep a frame to draw on");
        }
        video->waiting[video->end++ % MOST_WAITING] = (waiting_frame){held, result->frame, frame->time_s};
    }
    outcome written = DONE;
    while (video->first < video->end && video->waiting[video->first % MOST_WAITING].number <= result->settled_frame)
        written = worse(written, write_oldest(video, result));
    return written;
}

static outcome release_annotation(void *state) {
    annotation *video = state;
    for (; video->first < video->end; video->first++)
        av_frame_free(&video->waiting[video->first % MOST_WAITING].picture);
    close_converter(&video->drawable);
    /* The first reading reports any damage. */
    free_outcome(close_input(video->again, NULL), NULL);
    return DONE;
}

const output_type annotation_output = {
    sizeof(annotation),           NULL, wants_annotation, open_annotation, annotate, close_annotation,
    .release = release_annotation};
