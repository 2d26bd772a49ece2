#include "settings/settings.h"

#include "base/json.h"
#include "base/secrets.h"
#include "settings/counting.h"

#include <math.h>
#include <string.h>

static const char *const decoder_names[] = {
    [BEST_DECODER] = "auto", [CPU_DECODER] = "cpu", [GPU_DECODER] = "nvdec", NULL};
static const char *const events_names[] = {
    [TRIPOD_EVENTS_FROM_MOTION] = "motion", [TRIPOD_EVENTS_FROM_OBJECTS] = "objects", NULL};

static const char *decoder_from_text(const option *entry, const char *text) {
    return choose_name(entry, decoder_names, text) ? NULL : "auto, cpu or nvdec";
}
static const char *events_from_text(const option *entry, const char *text) {
    return choose_name(entry, events_names, text) ? NULL : "motion or objects";
}

static const option_type decoder_option = {decoder_from_text, NULL}, events_option = {events_from_text, NULL};

static option_table run_option_table(run_settings *run) {
    return (option_table){{
        {"--output", "DIR", "the folder for the results", &file_option, &run->output, .letter = "-o"},
        {"--config", "FILE", "JSON with cameras and their options", &file_option, .target = &run->config_file},
        {"--join", NULL, "treat the inputs as one recording, in the order given", &flag_option, .target = &run->joins},
        {"--resume", NULL, "skip finished inputs, and append to a live camera's results", &flag_option,
         .target = &run->resumes},
        {"--jsonl", NULL, "also print events, crossings and visits as they happen, as JSON lines", &flag_option,
         .target = &run->jsonl},
        {"--records", "all|TYPE,...", "print these instead: event_start, event, crossing, visit, track, gap_start, gap",
         &records_option, .target = &run->records},
        {"--metrics", "FILE", "keep each camera's state in this file, for Prometheus", &file_option,
         .target = &run->metrics_file},
        {"--jobs", "N", "recordings at once (default: one a thread, or 32 on a GPU)", &int_option, &run->jobs, 1,
         .high = 1024},
    }};
}

static option_table camera_option_table(camera_settings *settings) {
    tripod_watcher_params *watcher = &settings->watcher;
    return (option_table){{
        {"--people", NULL, "track people (the terms of the model's training data are unclear)", &flag_option,
         .target = &settings->people},
        {"--min-height", "PX", "of a person (default: a twelfth of the picture's shorter side)", &int_option,
         &watcher->min_height, 1, .high = TRIPOD_MAX_SIDE},
        {"--detections", "FILE", "track another detector's boxes, as MOTChallenge rows", &file_option,
         .target = &settings->detections_file},
        {"--max-objects", "N", "at most this many are ever in view", &int_option, &watcher->max_objects, 1,
         .high = 1000},
        {"--events", "motion|objects", "what opens an event: anything, or only a track (the default with --objects)",
         &events_option, .target = &watcher->events},
        {"--event-zone", "NAME", "only what is in this zone opens an event; may be repeated", &names_option,
         .target = &settings->event_zones},
        {"--ignore", "X,Y,X,Y,...", "a polygon in which nothing counts; may be repeated", &polygons_option,
         .target = &settings->ignore},
        {"--skim", NULL, "decode a recording's key frames, and the rest only around changes", &flag_option,
         .target = &settings->reading.skims},
        {"--annotate", NULL, "also write annotated.mp4, with tracks, lines and counts drawn", &flag_option,
         .target = &settings->annotate},
        {"--crossing-pictures", NULL, "also save a small picture of each crossing, for checking the counts",
         &flag_option, .target = &settings->crossing_pictures},
        {"--clips", NULL, "also cut out each event, without encoding it again", &flag_option,
         .target = &settings->clips},
        {"--clip-audio", NULL, "the same, and keep their sound", &flag_option,
         .target = &settings->reading.keeps_sound},
        {"--clips-from", "URL", "cut the clips from this other stream of the camera, which is not decoded",
         &file_option, .target = &settings->reading.clips_from},
        {"--clips-limit", "SIZE", "delete the oldest clips past this (default: 10GB if live)", &bytes_option,
         .target = &settings->clips_limit},
        {"--flatfield", "CAL", "correct the frames with this calibration first", &file_option,
         .target = &settings->flatfield_file},
        {"--sensitivity", "0..100", "higher sees fainter changes (default 50)", &number_option, &watcher->sensitivity,
         .high = 100},
        {"--min-size", "PERCENT", "smallest object, as a square's side against the picture's shorter (default 3)",
         &number_option, &watcher->min_size, .high = 100},
        {"--analysis-size", "PX", "the shorter side at which motion is analysed (default 360)", &int_option,
         &watcher->analysis_size, 16, .high = TRIPOD_MAX_SIDE},
        {"--min-event-length", "T", "drop shorter events (default 0.1s)", &duration_option,
         .target = &watcher->min_event_length},
        {"--time-before-event", "T", "how early an event's clip starts (default 1.5s)", &duration_option,
         .target = &settings->time_before_event},
        {"--time-post-event", "T", "stillness that ends an event and its clip (default 2s)", &duration_option,
         .target = &watcher->time_post_event},
        {"--hold-time", "T", "after which what has stopped becomes background (default 60s)", &duration_option,
         .target = &watcher->hold_time},
        {"--look-ahead", "T", "to fill the gaps in tracks (default 4s, or 0 if live)", &duration_option,
         &watcher->look_ahead, .high = 60},
        {"--recorded-at", "TIME",
         "when the recording began, or 'name' for the time in its file's name (default: its metadata)", &date_option,
         .target = &settings->recorded_at},
        {"--decoder", "NAME", "auto (the default), cpu or nvdec", &decoder_option, .target = &settings->decoder},
    }};
}

void list_watch_options(run_settings *run, camera_settings *camera, watch_options *options) {
    *options = (watch_options){run_option_table(run),
                               object_option_table(&camera->objects),
                               counting_option_table(camera),
                               camera_option_table(camera),
                               alert_option_table(&camera->alerts),
                               live_option_table(&camera->reading),
                               input_option_table(&camera->reading),
                               common_option_table(&run->common)};
}

camera_settings default_camera_settings(void) {
    camera_settings settings = {.interval = 900,
                                .time_before_event = 1.5,
                                .clips_limit = NAN,
                                .recorded_at.unix_time = NAN,
                                .alerts.command_timeout_s = 30,
                                .reading = default_input_options()};
    tripod_watcher_defaults(&settings.watcher, sizeof settings.watcher);
    settings.watcher.look_ahead = NAN;
    settings.watcher.events = UNCHOSEN_EVENTS;
    return settings;
}

outcome copy_camera_settings(const camera_settings *from, camera_settings *to) {
    *to = *from;
    to->lines = to->zones = to->ignore = to->ground = to->event_zones = to->objects.classes = (shape_list){0};
    to->directions = json_deep_copy(from->directions);
    const bool copied = !to->directions == !from->directions && copy_shapes(&from->ground, &to->ground) &&
                        copy_shapes(&from->lines, &to->lines) && copy_shapes(&from->zones, &to->zones) &&
                        copy_shapes(&from->ignore, &to->ignore) && copy_shapes(&from->event_zones, &to->event_zones) &&
                        copy_shapes(&from->objects.classes, &to->objects.classes);
    return copied ? DONE : out_of_memory();
}

outcome check_camera_settings(const camera_settings *settings) {
    if (settings->detections_file && (settings->people || settings->objects.model_file))
        return fail(TRIPOD_WRONG_USAGE, "--detections cannot go with --people or --model: each says what to track");
    const object_settings *objects = &settings->objects;
    if (settings->people && needs_network(objects))
        return fail(TRIPOD_WRONG_USAGE, "--people cannot go with a neural detector; give --objects person instead");
    if (needs_network(objects) && !objects->classes.count)
        return fail(TRIPOD_WRONG_USAGE,
                    "%s needs --objects, to say which of its classes to track, as in --objects person,car",
                    objects->model_file);
    if (objects->labels_file && (!needs_network(objects) || settings->detections_file))
        return fail(TRIPOD_WRONG_USAGE,
                    "--labels names the classes of a neural detector, so it needs --objects and no --detections");
    if (settings->watcher.min_height && ((!settings->people && !objects->model_file) || needs_network(objects)))
        return fail(TRIPOD_WRONG_USAGE,
                    "--min-height is for --people or a cascade's --model; --min-size is for motion");
    for (size_t i = 0; i < settings->event_zones.count; i++)
        if (!find_shape(&settings->zones, settings->event_zones.names[i]))
            return fail(TRIPOD_WRONG_USAGE, "--event-zone names '%s', but no --zone has that name",
                        settings->event_zones.names[i]);
    TRY(check_counting(settings));
    TRY(check_alerts(&settings->alerts));
    return check_input_options(&settings->reading);
}

json_t *camera_settings_as_json(const camera_settings *settings) {
    const tripod_watcher_params *watcher = &settings->watcher;
    const input_options *reading = &settings->reading;
    path clips_from = as_path(reading->clips_from ? reading->clips_from : "");
    hide_secrets(clips_from.text);
    const json_entry entries[] = {
        {"people", json_boolean(settings->people)},
        {"objects", names_as_json(&settings->objects.classes)},
        {"labels", name_as_json(settings->objects.labels_file)},
        {"model", name_as_json(settings->objects.model_file)},
        {"min_height", watcher->min_height ? json_integer(watcher->min_height) : NULL},
        {"detections", name_as_json(settings->detections_file)},
        {"ignore", polygons_as_json(&settings->ignore)},
        {"sensitivity", json_real(watcher->sensitivity)},
        {"min_size", json_real(watcher->min_size)},
        {"analysis_size", json_integer(watcher->analysis_size)},
        {"max_objects", watcher->max_objects ? json_integer(watcher->max_objects) : NULL},
        {"events", json_string(events_names[watcher->events])},
        {"event_zone", names_as_json(&settings->event_zones)},
        {"min_event_length_s", json_real(watcher->min_event_length)},
        {"time_before_event_s", json_real(settings->time_before_event)},
        {"time_post_event_s", json_real(watcher->time_post_event)},
        {"hold_time_s", json_real(watcher->hold_time)},
        {"look_ahead_s", json_real(watcher->look_ahead)},
        {"seed", json_integer((json_int_t)watcher->seed)},
        {"skim", json_boolean(reading->skims)},
        {"annotate", json_boolean(settings->annotate)},
        {"crossing_pictures", json_boolean(settings->crossing_pictures)},
        {"clips", json_boolean(settings->clips)},
        {"clip_audio", json_boolean(reading->keeps_sound)},
        {"clips_from", reading->clips_from ? name_as_json(clips_from.text) : NULL},
        {"flatfield", name_as_json(settings->flatfield_file)},
        {"fps", reading->fps > 0 ? json_real(reading->fps) : NULL},
        {"start_s", json_real(reading->start_s)},
        {"end_s", json_real(reading->end_s)},
        {"frames", reading->frames ? json_integer(reading->frames) : NULL},
    };
    json_t *all = object_of(entries, COUNT(entries));
    add_counting_as_json(settings, all);
    return all;
}

void free_camera_settings(camera_settings *settings) {
    free_shapes(&settings->lines);
    free_shapes(&settings->zones);
    free_shapes(&settings->ignore);
    free_shapes(&settings->ground);
    json_decref(settings->directions);
    free_shapes(&settings->event_zones);
    free_shapes(&settings->objects.classes);
}
