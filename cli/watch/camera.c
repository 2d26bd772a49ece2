#include "watch/camera.h"

#include "progress.h"
#include "report/results.h"
#include "stored.h"
#include "upload.h"
#include "watch/detections.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double usual_look_ahead_s = 4;

typedef struct watching {
    watch_run run;
    watch_settings settings; /* The camera's, with the defaults for its kind of input. */
    tripod_flatfield *flatfield;
    tripod_detector *detector;
    detections given;
    input *in;
    upload uploaded;
    results out;
} watching;

/* The library numbers lines and zones, and the user named them. */
static outcome report_refusal(const watching *work, tripod_status status) {
    const char *cause = tripod_context_message(work->run.ctx);
    const named_shapes *shapes = strncmp(cause, "line ", 5) == 0   ? &work->settings.lines
                                 : strncmp(cause, "zone ", 5) == 0 ? &work->settings.zones
                                                                   : NULL;
    if (status != TRIPOD_BAD_ARGUMENT || !shapes)
        return library_on(work->run.input.text, work->run.ctx, status);
    char *rest;
    const long number = strtol(cause + 5, &rest, 10);
    return FAIL(WRONG_USAGE, "%s: the %.4s '%s'%s", work->run.input.text, cause, shapes->names[number - 1], rest);
}

static outcome create_watcher(watching *work) {
    const watch_settings *settings = &work->settings;
    tripod_context *ctx = work->run.ctx;
    tripod_watcher_params params = settings->watcher;
    tripod_line *lines = calloc(settings->lines.shapes.count + 1, sizeof *lines);
    if (!lines)
        return OUT_OF_MEMORY();
    for (params.lines = lines; params.line_count < settings->lines.shapes.count; params.line_count++)
        memcpy(&lines[params.line_count], settings->lines.shapes.items[params.line_count].xy, sizeof *lines);
    params.zones = settings->zones.shapes.items;
    params.zone_count = settings->zones.shapes.count;
    params.ignore = settings->ignore.items;
    params.ignore_count = settings->ignore.count;
    params.detector = work->detector;
    params.source = work->detector || settings->people ? TRIPOD_TRACK_DETECTOR
                    : settings->detections_file        ? TRIPOD_TRACK_GIVEN
                                                       : TRIPOD_TRACK_MOTION;
    const tripod_status status = tripod_watcher_create(ctx, &params, &work->run.watcher);
    free(lines);
    TRY(report_refusal(work, status));
    return library(ctx, tripod_watcher_set_flatfield(work->run.watcher, work->flatfield, TRIPOD_CORRECT));
}

static outcome start_watching(watching *work) {
    watch_run *run = &work->run;
    watch_settings *settings = &work->settings;
    input_options *reading = &settings->reading;
    TRY(settings->flatfield_file ? load_calibration(run->ctx, settings->flatfield_file, &work->flatfield) : DONE);
    TRY(settings->model_file ? load_detector(run->ctx, settings->model_file, &work->detector) : DONE);
    TRY(settings->detections_file ? read_detections(settings->detections_file, &work->given) : DONE);
    const bool is_cuda = tripod_context_device(run->ctx)->kind == TRIPOD_CUDA,
               must_use_gpu = strcmp(settings->decoder, "nvdec") == 0;
    if (must_use_gpu && (!is_cuda || work->flatfield))
        return FAIL(WRONG_USAGE, "--decoder nvdec needs --device cuda, and cannot go with --flatfield");
    reading->gpu = (gpu_decoding){
        is_cuda && !work->flatfield && strcmp(settings->decoder, "cpu") != 0 ? run->ctx : NULL, must_use_gpu};
    reading->threads = tripod_context_threads(run->ctx);
    reading->formats = work->flatfield ? deep_frame_formats : frame_formats;
    reading->keeps_sizes = !work->flatfield;
    reading->keeps_packets = settings->clips;
    reading->reports_gaps = true;
    TRY(open_inputs(run->camera->inputs, run->camera->input_count, reading, &work->in));
    run->is_live = input_is_live(work->in);
    run->rate = input_rate(work->in);
    if (isnan(settings->watcher.look_ahead))
        settings->watcher.look_ahead = run->is_live ? 0 : usual_look_ahead_s;
    return create_watcher(work);
}

static void note_lines_outside(const watching *work) {
    const named_shapes *lines = &work->settings.lines;
    for (size_t i = 0; i < lines->shapes.count; i++) {
        const double *xy = lines->shapes.items[i].xy;
        if (fmin(fmin(xy[0], xy[1]), fmin(xy[2], xy[3])) < 0 || fmax(xy[0], xy[2]) > work->run.width ||
            fmax(xy[1], xy[3]) > work->run.height)
            say("%s: the line '%s' ends outside the %dx%d picture", work->run.input.text, lines->names[i],
                work->run.width, work->run.height);
    }
}

static outcome analyse(watching *work, const input_frame *frame, const tripod_watch_result **result) {
    watch_run *run = &work->run;
    tripod_frame view = view_as_frame(frame->picture);
    if (work->flatfield) {
        view = (tripod_frame){.color = TRIPOD_BGR};
        TRY(upload_picture(run->ctx, &work->uploaded, frame->picture, view.planes));
    }
    if (work->settings.detections_file) {
        const tripod_detection *boxes;
        const size_t count = detections_in(&work->given, frame->number, &boxes);
        TRY(library(run->ctx, tripod_watcher_give(run->watcher, boxes, count)));
    }
    return report_refusal(work, tripod_watcher_push(run->watcher, &view, frame->time_s, result));
}

static outcome take_frame(watching *work, input_frame *frame) {
    watch_run *run = &work->run;
    const tripod_watch_result *result = NULL;
    const double started = seconds_now();
    TRY(frame->picture ? analyse(work, frame, &result)
                       : library(run->ctx, tripod_watcher_flush(run->watcher, &result)));
    const double analysed = seconds_now();
    run->analyse_s += analysed - started;
    /* Only now, so that a bad input or setting leaves earlier results as they are. */
    if (!work->out.run && frame->picture) {
        TRY(open_results(&work->out, run, frame));
        note_lines_outside(work);
    }
    const outcome written = write_results(&work->out, frame, result);
    run->write_s += seconds_now() - analysed;
    return written;
}

static outcome watch_frames(watching *work) {
    const fleet *all = work->run.fleet;
    progress bar = start_progress(all->common.quiet || all->count > 1);
    int64_t frames = 0;
    input_frame *frame;
    while (read_input(work->in, &frame)) {
        TRY(take_frame(work, frame));
        if (!work->run.is_live || bar.on_terminal)
            show_progress(&bar, frames + 1, frame->share);
        frames += frame->picture != NULL;
    }
    end_progress(&bar, frames, work->run.ctx);
    const detections *given = &work->given;
    if (given->next < given->count && !work->settings.reading.frames && isinf(work->settings.reading.end_s) &&
        !interrupted())
        say("%s has boxes up to frame %" PRId64 ", after the end of %s", work->settings.detections_file,
            given->rows[given->count - 1].frame, work->run.input.text);
    return take_frame(work, &(input_frame){0});
}

outcome watch_camera(const fleet *all, const camera *one, tripod_context *ctx) {
    watching *work = calloc(1, sizeof *work);
    if (!work)
        return OUT_OF_MEMORY();
    work->settings = *one->settings;
    work->run =
        (watch_run){all, one, &work->settings, ctx, .input = join_path("", *one->inputs), .started_s = seconds_now()};
    hide_secrets(work->run.input.text);
    outcome result = start_watching(work);
    if (result == DONE)
        result = watch_frames(work);
    if (work->in)
        result = worse(result, close_input(work->in, &work->run.decode_s));
    result = worse(result, close_results(&work->out, result));
    release_upload(ctx, &work->uploaded);
    tripod_watcher_destroy(work->run.watcher);
    tripod_detector_destroy(work->detector);
    tripod_flatfield_destroy(work->flatfield);
    free_detections(&work->given);
    free(work);
    return result;
}
