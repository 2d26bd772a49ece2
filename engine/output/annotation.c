/* The input with its tracks, lines, zones and counts drawn. Frames wait until the watcher has settled them. */
#include "media/converter.h"
#include "media/gpu_decoding.h"
#include "media/pictures.h"
#include "output/canvas.h"
#include "output/outputs.h"

#include <inttypes.h>
#include <math.h>
#include <unistd.h>

static const double trail_s = 2;

enum { MOST_WAITING = 130, TRAIL_STEPS = 4096 };

typedef struct waiting_frame {
    AVFrame *picture;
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
    path name;
    picture_file file;
    double start_s; /* The time that is 0 in the file. */
    converter drawable;
    waiting_frame waiting[MOST_WAITING];
    int64_t first, end;
    trail_step steps[TRAIL_STEPS];
    int64_t step_count;
} annotation;

static bool wants_annotation(const camera_settings *settings) { return settings->annotate; }

static outcome open_annotation(void *state, const camera_info *camera, const char *folder) {
    annotation *video = state;
    video->camera = camera;
    video->name = join_path(folder, "annotated.mp4");
    for (int copy = 2; camera->appends && access(video->name.text, F_OK) == 0; copy++) {
        char name[32];
        snprintf(name, sizeof name, "annotated-%d.mp4", copy);
        video->name = join_path(folder, name);
    }
    video->file = (picture_file){.name = video->name.text, .rate = camera->rate, .pixel_aspect = camera->pixel_aspect};
    video->drawable.width = camera->width;
    video->drawable.height = camera->height;
    return DONE;
}

static void draw_outline(pen with, const tripod_polygon *shape) {
    for (size_t i = 0; i < shape->corners; i++) {
        const double *from = shape->xy + 2 * i, *to = shape->xy + 2 * ((i + 1) % shape->corners);
        draw_line(with, from[0], from[1], to[0], to[1]);
    }
}

static void draw_counts(const annotation *video, const tripod_image *canvas, const tripod_watch_result *result,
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
        draw_label(yellow, line->xy[0], line->xy[1], "%s: left %" PRId64 " right %" PRId64, settings->lines.names[i],
                   totals.left, totals.right);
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

static outcome write_oldest(annotation *video, const tripod_watch_result *result) {
    waiting_frame *frame = &video->waiting[video->first % MOST_WAITING];
    tripod_image canvas;
    TRY(make_drawable(&video->drawable, frame->picture, &canvas));
    draw_counts(video, &canvas, result, frame->number);
    for (size_t i = 0; i < result->sighting_count; i++) {
        const tripod_sighting *seen = &result->sightings[i];
        if (seen->frame != frame->number)
            continue;
        add_step(video, seen);
        draw_box(numbered_pen(&canvas, seen->track), seen->box.left, seen->box.top, seen->box.width, seen->box.height);
        draw_label(numbered_pen(&canvas, seen->track), seen->box.left, seen->box.top, "%" PRId64, seen->track);
    }
    const trail_step *step;
    for (int64_t back = 1; (step = step_back(video, back, frame->time_s)); back++)
        draw_line(numbered_pen(&canvas, step->track), step->from[0], step->from[1], step->to[0], step->to[1]);
    if (video->camera->is_live && !video->file.count)
        video->start_s = frame->time_s;
    outcome written = write_picture(&video->file, &canvas, frame->time_s - video->start_s, true);
    av_frame_free(&frame->picture);
    video->first++;
    return written;
}

static outcome annotate(void *state, record *next) {
    if (next->type != FRAME_RECORD)
        return DONE;
    annotation *video = state;
    const input_frame *frame = next->frame.input;
    const tripod_watch_result *result = next->frame.analysis;
    if (frame->picture) {
        AVFrame *held = av_frame_clone(frame->picture);
        video->waiting[video->end++ % MOST_WAITING] = (waiting_frame){held, result->frame, frame->time_s};
        /* A GPU's decoder has few frames to lend. */
        if (!held || bring_to_host(held) < 0)
            return fail(TRIPOD_FAILED, "cannot keep a frame to draw on");
    }
    while (video->first < video->end && video->waiting[video->first % MOST_WAITING].number <= result->settled_frame)
        TRY(write_oldest(video, result));
    return DONE;
}

/* Frames that still wait go into the next file. */
static outcome close_annotation(void *state) {
    annotation *video = state;
    outcome result = close_pictures(&video->file);
    video->file = (picture_file){0};
    return result;
}

static outcome release_annotation(void *state) {
    annotation *video = state;
    for (; video->first < video->end; video->first++)
        av_frame_free(&video->waiting[video->first % MOST_WAITING].picture);
    close_converter(&video->drawable);
    return DONE;
}

const output_type annotation_output = {sizeof(annotation), (const char *const[]){"annotated.mp4", NULL},
                                       wants_annotation,   open_annotation,
                                       annotate,           close_annotation,
                                       release_annotation};
