#include "run/tracking.h"

#include "base/stored.h"

#include <inttypes.h>
#include <math.h>

static outcome open_file(camera_settings *settings, camera_info *camera, detections *given) {
    tripod_watcher_params *params = &settings->watcher;
    TRY(read_detections(settings->detections_file, &settings->objects, settings->reading.warnings, given));
    camera->classes = &given->names;
    params->source = given->finder_width ? TRIPOD_TRACK_OBJECTS : TRIPOD_TRACK_GIVEN;
    if (given->finder_width) {
        params->finder_width = given->finder_width;
        params->finder_height = given->finder_height;
        params->keeps_unnamed = given->keeps_unnamed;
    }
    return DONE;
}

static outcome open_finder(tripod_context *ctx, model_store *models, camera_settings *settings, camera_info *camera,
                           network *net) {
    tripod_watcher_params *params = &settings->watcher;
    const common_options *common = &camera->run->settings.common;
    TRY(open_network(models, &settings->objects, common->device, tripod_context_threads(ctx), net));
    camera->classes = &net->classes;
    params->source = TRIPOD_TRACK_OBJECTS;
    params->finder = network_as_finder;
    params->finder_user = net;
    params->finder_width = net->width;
    params->finder_height = net->height;
    params->keeps_unnamed = lists_other(&settings->objects);
    return DONE;
}

outcome open_tracking(tripod_context *ctx, model_store *models, camera_settings *settings, camera_info *camera,
                      tracking *out) {
    tripod_watcher_params *params = &settings->watcher;
    const char *model_file = settings->objects.model_file;
    camera->classes = &out->given.names;
    if (settings->detections_file) {
        TRY(open_file(settings, camera, &out->given));
    } else if (needs_network(&settings->objects)) {
        TRY(open_finder(ctx, models, settings, camera, &out->net));
    } else if (model_file || settings->people) {
        TRY(model_file ? load_detector(ctx, model_file, &out->cascade) : DONE);
        params->source = TRIPOD_TRACK_DETECTOR;
        params->detector = out->cascade;
    }
    const bool has_finder = params->source == TRIPOD_TRACK_OBJECTS;
    camera->unnamed_class = has_finder ? OTHER_CLASS : settings->people && !model_file ? "person" : "";
    if (params->events == UNCHOSEN_EVENTS)
        params->events =
            has_finder || settings->objects.classes.count ? TRIPOD_EVENTS_FROM_OBJECTS : TRIPOD_EVENTS_FROM_MOTION;
    return DONE;
}

outcome push_frame(tracking *what, const camera_info *camera, tripod_context *ctx, tripod_watcher *watcher,
                   const tripod_frame *picture, const input_frame *frame, const tripod_watch_result **result) {
    if (camera->settings->detections_file) {
        const tripod_found found = detections_in(&what->given, frame->number);
        TRY(check_call(ctx, tripod_watcher_give_classes(watcher, &found)));
    }
    const tripod_status status = tripod_watcher_push(watcher, picture, frame->time_s, result);
    outcome of_network = what->net.failure;
    what->net.failure = DONE;
    return of_network ? of_network : check_call_on(camera->input.text, ctx, status);
}

void warn_of_unused_detections(const tracking *what, const camera_info *camera) {
    const detections *given = &what->given;
    const input_options *reading = &camera->settings->reading;
    if (given->next < given->count && !reading->frames && isinf(reading->end_s) && !must_stop(reading->stop))
        send_warning(reading->warnings, "%s has boxes up to frame %" PRId64 ", after the end of %s",
                     camera->settings->detections_file, given->rows[given->count - 1].frame, camera->input.text);
}

void close_tracking(tracking *what) {
    tripod_detector_destroy(what->cascade);
    close_network(&what->net);
    free_detections(&what->given);
}
