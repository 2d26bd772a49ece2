#include "run/camera.h"

#include "base/secrets.h"
#include "media/correction.h"
#include "media/prefetch.h"
#include "media/upload.h"
#include "run/recorder.h"
#include "run/tracking.h"
#include "settings/counting.h"

#include <math.h>
#include <stdlib.h>

enum { MANY_THREADS = 6 };
static const double usual_look_ahead_s = 4;

typedef struct camera {
    camera_info info;
    camera_settings settings; /* A copy of the plan's, which the first frame completes. */
    tripod_context *ctx;
    correction flatfield;
    model_store *models;
    tracking tracked;
    input *in;
    upload uploaded;
    tripod_watcher *watcher;
    results_folder folder;
    recorder out;
} camera;

tripod_exit_code send_failures(record_handler to, const camera_info *about, outcome result) {
    for (const failure *one = result; one; one = one->next)
        to.take(to.user, &(record){MESSAGE_RECORD, about, .message = {one->code, one->text}});
    return free_outcome(result, NULL);
}

static void pass_warning_on(void *arg, const char *text) {
    const camera *self = arg;
    self->out.caller.take(self->out.caller.user,
                          &(record){MESSAGE_RECORD, &self->info, .message = {TRIPOD_DONE, text}});
}

static outcome open_camera(camera *self) {
    camera_settings *settings = &self->settings;
    input_options *reading = &settings->reading;
    tripod_context *ctx = self->ctx;
    if (settings->flatfield_file)
        TRY(open_correction(ctx, settings->flatfield_file, self->info.input.text, reading->warnings, &self->flatfield));
    TRY(open_tracking(ctx, self->models, settings, &self->info, &self->tracked));
    const bool can_use_gpu = self->info.device->kind == TRIPOD_CUDA && !settings->flatfield_file;
    if (settings->decoder == GPU_DECODER && !can_use_gpu)
        return fail(TRIPOD_WRONG_USAGE, "--decoder nvdec needs --device cuda, and cannot go with --flatfield");
    reading->gpu =
        (gpu_decoding){can_use_gpu && settings->decoder != CPU_DECODER ? ctx : NULL, settings->decoder == GPU_DECODER};
    reading->threads = tripod_context_threads(ctx);
    reading->formats = settings->flatfield_file ? DEEP_FORMATS : EIGHT_BIT_FORMATS;
    reading->keeps_sizes = !settings->flatfield_file;
    reading->keeps_packets = settings->clips;
    reading->packet_lead_s = settings->clips ? settings->time_before_event : 0;
    reading->reports_gaps = true;
    /* On one core, a frame is best analysed while that core's cache has it. */
    reading->reads_in_step = reading->skims || (reading->threads == 1 && self->info.device->kind == TRIPOD_CPU);
    return open_input((const char *const *)self->info.plan->inputs, self->info.plan->input_count, reading, &self->in);
}

static outcome create_watcher(camera *self) {
    const camera_settings *settings = &self->settings;
    tripod_watcher_params params = settings->watcher;
    tripod_line *lines = list_lines(&settings->lines);
    tripod_polygon *event_zones = calloc(settings->event_zones.count + 1, sizeof *event_zones);
    if (!lines || !event_zones) {
        free(lines);
        free(event_zones);
        return out_of_memory();
    }
    for (params.event_zones = event_zones; params.event_zone_count < settings->event_zones.count;
         params.event_zone_count++)
        event_zones[params.event_zone_count] =
            *find_shape(&settings->zones, settings->event_zones.names[params.event_zone_count]);
    /* The study counts for the tables. Only the annotated video needs the watcher's own totals. */
    params.lines = lines;
    params.line_count = settings->annotate ? settings->lines.count : 0;
    params.line_names = (const char *const *)settings->lines.names;
    params.zones = settings->zones.polygons;
    params.zone_names = (const char *const *)settings->zones.names;
    params.zone_count = settings->annotate ? settings->zones.count : 0;
    params.ignore = settings->ignore.polygons;
    params.ignore_count = settings->ignore.count;
    params.pixel_aspect = self->info.pixel_aspect;
    const tripod_status status = tripod_watcher_create(self->ctx, &params, &self->watcher);
    free(lines);
    free(event_zones);
    return check_call_on(self->info.input.text, self->ctx, status);
}

/* Only the first frame shows whether the input is live. */
static outcome start_watching(camera *self, const input_frame *first) {
    camera_info *info = &self->info;
    const tripod_image picture = view_planes(first).planes[0];
    info->is_live = first->is_live;
    info->width = (int)picture.width;
    info->height = (int)picture.height;
    info->rate = first->rate;
    info->pixel_aspect = pixel_aspect_of(first);
    info->first_frame_s = seconds_now();
    if (isnan(self->settings.watcher.look_ahead))
        self->settings.watcher.look_ahead = info->is_live ? 0 : usual_look_ahead_s;
    if (self->settings.reading.skims && !first->can_skim)
        send_warning(self->settings.reading.warnings, "%s cannot be skimmed, since it is %s; all of it is decoded",
                     info->input.text, info->is_live ? "live" : "interlaced, VP8, a playlist or not a video");
    resolve_percentages(&self->settings, info->width, info->height);
    TRY(fit_ground(&self->settings.ground, &info->ground));
    TRY(create_watcher(self));
    self->out.watcher = self->watcher;
    return prepare_recorder(&self->out, first);
}

static outcome correct(camera *self, const input_frame *frame, tripod_frame *view) {
    *view = view_planes(&(input_frame){.picture = frame->small ? frame->small : frame->picture});
    if (!self->settings.flatfield_file)
        return DONE;
    TRY(upload_picture(self->ctx, &self->uploaded, frame, view->planes));
    TRY(correct_and_normalize(&self->flatfield, frame, view->planes));
    *view = (tripod_frame){TRIPOD_BGR, {self->flatfield.corrected}};
    return DONE;
}

static outcome analyse(camera *self, const input_frame *frame, const tripod_watch_result **result) {
    if (!frame->picture)
        return check_call(self->ctx, tripod_watcher_flush(self->watcher, result));
    tripod_frame view;
    TRY(correct(self, frame, &view));
    return push_frame(&self->tracked, &self->info, self->ctx, self->watcher, &view, frame, result);
}

/* With many cores, the watcher's thread sets the pace. Motion alone needs only the picture at the analysed size. */
static outcome share_scaling(camera *self) {
    const camera_settings *settings = &self->settings;
    if (settings->reading.threads < MANY_THREADS || settings->reading.reads_in_step || settings->flatfield_file ||
        settings->watcher.source != TRIPOD_TRACK_MOTION)
        return DONE;
    tripod_image heat, scene;
    TRY(check_call(self->ctx, tripod_watcher_heat(self->watcher, &heat, &scene)));
    shrink_ahead(self->in, (int)heat.width, (int)heat.height);
    return DONE;
}

/* Leaps from key frame to key frame, until the next one shows something new. */
static outcome skim(camera *self) {
    for (input_frame *key; glimpse_input(self->in, &key);) {
        const double started_s = seconds_now();
        tripod_frame view;
        int has_changed;
        TRY(correct(self, key, &view));
        TRY(check_call_on(self->info.input.text, self->ctx,
                          tripod_watcher_glance(self->watcher, &view, key->time_s, &has_changed)));
        self->out.summary.analyse_s += seconds_now() - started_s;
        if (has_changed)
            break;
        leap_input(self->in);
        TRY(record_leap(&self->out, key));
    }
    return DONE;
}

/* Nothing is written before the watcher has taken a frame, so a bad input or setting leaves earlier results alone. */
static outcome take_frame(camera *self, input_frame *frame) {
    const bool is_first = !self->watcher;
    TRY(is_first ? start_watching(self, frame) : DONE);
    retime_frame(&self->out, frame);
    const tripod_watch_result *result;
    const double started_s = seconds_now();
    TRY(analyse(self, frame, &result));
    const double analysed_s = seconds_now();
    self->out.summary.analyse_s += analysed_s - started_s;
    if (is_first)
        warn_of_shapes(&self->info);
    TRY(is_first ? share_scaling(self) : DONE);
    outcome written = record_frame(&self->out, frame, result);
    self->out.summary.write_s += seconds_now() - analysed_s;
    return written == DONE && self->settings.reading.skims && result->is_at_rest ? skim(self) : written;
}

static outcome watch_frames(camera *self) {
    TRY(open_camera(self));
    TRY(open_alerts(&self->out));
    for (input_frame *frame; read_input(self->in, &frame);)
        TRY(take_frame(self, frame));
    if (!self->watcher)
        return DONE;
    warn_of_unused_detections(&self->tracked, &self->info);
    return take_frame(self, &(input_frame){0});
}

tripod_exit_code watch_camera(const run_plan *run, const camera_plan *plan, tripod_context *ctx, model_store *models,
                              output_health *health, const stop_flag *stop, input_scheduler scheduler,
                              record_handler caller) {
    camera *self = calloc(1, sizeof *self);
    if (!self)
        return send_failures(caller, NULL, out_of_memory());
    self->ctx = ctx;
    self->models = models;
    outcome result = copy_camera_settings(&plan->settings, &self->settings);
    self->settings.reading.stop = stop;
    self->settings.reading.scheduler = scheduler;
    self->settings.reading.warnings = (warning_handler){pass_warning_on, self};
    self->info = (camera_info){plan, run, &self->settings, tripod_context_device(ctx), .input = as_path(*plan->inputs)};
    hide_secrets(self->info.input.text);
    self->info.health = health;
    self->info.warnings = self->settings.reading.warnings;
    self->folder = (results_folder){.run = run, .camera = plan};
    self->info.folder = plan->folder ? &self->folder : NULL;
    self->out = (recorder){&self->info, caller, ctx, .summary.started_s = seconds_now()};

    result = result == DONE ? watch_frames(self) : result;
    result = worse(result, close_input(self->in, &self->out.summary.decode_s));
    tripod_exit_code code = send_failures(caller, &self->info, result);
    code = worse_code(code, send_failures(caller, &self->info, close_recorder(&self->out, code)));
    release_results(&self->folder);
    release_upload(ctx, &self->uploaded);
    tripod_watcher_destroy(self->watcher);
    close_tracking(&self->tracked);
    close_correction(&self->flatfield);
    free_camera_settings(&self->settings);
    free(self);
    return code;
}
