#include "watch/settings.h"

#include "output.h"

#include <libavutil/avstring.h>
#include <libavutil/eval.h>
#include <libavutil/parseutils.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 200 };

static const char *check_name(const named_shapes *list, const char *name) {
    for (const char *c = name; *c; c++)
        if ((unsigned char)*c < ' ')
            return "named without tabs or line breaks";
    for (size_t i = 0; i < list->shapes.count; i++)
        if (strcmp(list->names[i], name) == 0)
            return "named unlike the others";
    json_t *text = json_string(name);
    const bool is_text = text;
    json_decref(text);
    return !is_text || strlen(name) > LONGEST_NAME ? "named in UTF-8, in at most 200 bytes"
           : list->shapes.count == MOST_SHAPES     ? "one of at most 1000"
                                                   : NULL;
}

/* A line's `low` is 2. The name may hold '=' too. */
static const char *read_named_shape(const option *entry, const char *value) {
    named_shapes *list = entry->target;
    const char *form = entry->low == 2 ? "NAME=X0,Y0,X1,Y1" : "NAME=X,Y,X,Y,X,Y, with three or more corners";
    const char *equals = strrchr(value, '=');
    if (!equals || equals == value)
        return form;
    char **names = realloc(list->names, (list->shapes.count + 1) * sizeof *names);
    list->names = names ? names : list->names;
    char *name = names ? strndup(value, equals - value) : NULL;
    const char *fault = name ? check_name(list, name) : "short enough to fit in memory";
    if (!fault && !add_polygon(&list->shapes, equals + 1, entry->low == 2 ? 2 : 3, entry->low == 2 ? 2 : SIZE_MAX))
        fault = form;
    if (fault)
        free(name);
    else
        names[list->shapes.count - 1] = name;
    return fault;
}

static const char *read_bytes(const option *entry, const char *value) {
    char *end;
    const double size = *(double *)entry->target = av_strtod(value, &end);
    /* FFmpeg counts a final B as eight bits. */
    if (end > value && end[-1] == 'B')
        *(double *)entry->target /= 8;
    return end != value && !*end && size >= 1000 ? NULL : "a size of at least 1kB, such as 500MB or 20GB";
}

static const char *read_moment(const option *entry, const char *value) {
    int64_t microseconds = 0;
    /* FFmpeg would take a time of day alone as today's. */
    const bool valid =
        strspn(value, "0123456789") == 4 && value[4] == '-' && av_parse_time(&microseconds, value, false) >= 0;
    *(double *)entry->target = (double)microseconds / 1e6;
    return valid ? NULL : "a date and time such as 2025-06-30T14:00:00, local or with Z or +02:00";
}

static const char *read_decoder(const option *entry, const char *value) {
    *(const char **)entry->target = value;
    return av_match_name(value, "auto,cpu,nvdec") && !strchr(value, ',') ? NULL : "auto, cpu or nvdec";
}

const option *watch_option_table(watch_settings *settings) {
    tripod_watcher_params *watcher = &settings->watcher;
    input_options *reading = &settings->reading;
    *settings = (watch_settings){
        .decoder = "auto",
        .time_before_event = 1.5,
        .clips_limit = NAN,
        .recorded_at = NAN,
        .table = {
            {"--people", NULL, "track people, rather than whatever moves", .target = &settings->people},
            {"--model", "FILE", "track the objects of this model from 'tripod train'", read_text,
             .target = &settings->model_file},
            {"--min-height", "PX", "of a person (default: a twelfth of the picture's shorter side)", read_int,
             &watcher->min_height, 1, .high = TRIPOD_MAX_SIDE},
            {"--detections", "FILE", "track another detector's boxes, as MOTChallenge rows", read_text,
             .target = &settings->detections_file},
            {"--line", "NAME=X0,Y0,X1,Y1", "count the tracks that cross it; may be repeated", read_named_shape,
             &settings->lines, .low = 2},
            {"--zone", "NAME=X,Y,...", "time the tracks in this polygon; may be repeated", read_named_shape,
             .target = &settings->zones},
            {"--ignore", "X,Y,X,Y,...", "a polygon in which nothing counts; may be repeated", read_polygon,
             .target = &settings->ignore},
            {"--annotate", NULL, "also write annotated.mp4, with tracks, lines and counts drawn",
             .target = &settings->annotate},
            {"--clips", NULL, "also cut out each event, without encoding it again", .target = &settings->clips},
            {"--clips-limit", "SIZE", "delete the oldest clips past this (default: 10GB if live)", read_bytes,
             .target = &settings->clips_limit},
            {"--flatfield", "CAL", "correct the frames with this calibration first", read_text,
             .target = &settings->flatfield_file},
            {"--sensitivity", "0..100", "higher sees fainter changes (default 50)", read_number, &watcher->sensitivity,
             .high = 100},
            {"--min-size", "PERCENT", "smallest object, as a square's side against the picture's shorter (default 3)",
             read_number, &watcher->min_size, .high = 100},
            {"--min-event-length", "T", "drop shorter events (default 0.1s)", read_duration,
             .target = &watcher->min_event_length},
            {"--time-before-event", "T", "how early an event's clip starts (default 1.5s)", read_duration,
             .target = &settings->time_before_event},
            {"--time-post-event", "T", "stillness that ends an event and its clip (default 2s)", read_duration,
             .target = &watcher->time_post_event},
            {"--hold-time", "T", "after which what has stopped becomes background (default 60s)", read_duration,
             .target = &watcher->hold_time},
            {"--look-ahead", "T", "to fill the gaps in tracks (default 4s, or 0 if live)", read_duration,
             .target = &watcher->look_ahead},
            {"--recorded-at", "TIME", "when the recording began (default: from its metadata)", read_moment,
             .target = &settings->recorded_at},
            {"--live", NULL, "treat a pipe as a camera", .target = &reading->is_live},
            {"--timeout", "T", "reconnect to a camera that is silent for this long (default 10s)", read_duration,
             .target = &reading->timeout_s},
            {"--decoder", "NAME", "auto (the default), cpu or nvdec", read_decoder, .target = &settings->decoder},
        }};
    tripod_watcher_defaults(watcher, sizeof *watcher);
    watcher->look_ahead = NAN;
    input_option_table(reading);
    return settings->table;
}

outcome check_settings(const watch_settings *settings) {
    if (settings->detections_file && (settings->people || settings->model_file))
        return FAIL(WRONG_USAGE, "--detections cannot go with --people or --model: each says what to track");
    if (settings->watcher.min_height && !settings->people && !settings->model_file)
        return FAIL(WRONG_USAGE, "--min-height is for --people or --model; --min-size is for motion");
    if (settings->reading.timeout_s < 0.1)
        return FAIL(WRONG_USAGE, "--timeout is %g s, but must be at least 0.1 s", settings->reading.timeout_s);
    return DONE;
}

static json_t *corners_as_json(const tripod_polygon *shape) {
    json_t *corners = json_array();
    for (size_t i = 0; i < 2 * shape->corners; i++)
        json_array_append_new(corners, json_real(shape->xy[i]));
    return corners;
}

static json_t *shapes_as_json(const named_shapes *list) {
    json_t *all = json_object();
    for (size_t i = 0; i < list->shapes.count; i++)
        json_object_set_new(all, list->names[i], corners_as_json(&list->shapes.items[i]));
    return all;
}

json_t *settings_as_json(const watch_settings *settings) {
    const tripod_watcher_params *watcher = &settings->watcher;
    const input_options *reading = &settings->reading;
    json_t *ignore = json_array();
    for (size_t i = 0; i < settings->ignore.count; i++)
        json_array_append_new(ignore, corners_as_json(&settings->ignore.items[i]));
    const json_entry entries[] = {
        {"people", json_boolean(settings->people)},
        {"model", name_as_json(settings->model_file)},
        {"min_height", watcher->min_height ? json_integer(watcher->min_height) : NULL},
        {"detections", name_as_json(settings->detections_file)},
        {"lines", shapes_as_json(&settings->lines)},
        {"zones", shapes_as_json(&settings->zones)},
        {"ignore", ignore},
        {"sensitivity", json_real(watcher->sensitivity)},
        {"min_size", json_real(watcher->min_size)},
        {"min_event_length_s", json_real(watcher->min_event_length)},
        {"time_before_event_s", json_real(settings->time_before_event)},
        {"time_post_event_s", json_real(watcher->time_post_event)},
        {"hold_time_s", json_real(watcher->hold_time)},
        {"look_ahead_s", json_real(watcher->look_ahead)},
        {"seed", json_integer((json_int_t)watcher->seed)},
        {"annotate", json_boolean(settings->annotate)},
        {"clips", json_boolean(settings->clips)},
        {"flatfield", name_as_json(settings->flatfield_file)},
        {"fps", reading->fps > 0 ? json_real(reading->fps) : NULL},
        {"start_s", json_real(reading->start_s)},
        {"end_s", json_real(reading->end_s)},
        {"frames", reading->frames ? json_integer(reading->frames) : NULL},
    };
    return object_of(entries, COUNT(entries));
}

static void free_shapes(named_shapes *list) {
    for (size_t i = 0; i < list->shapes.count; i++)
        free(list->names[i]);
    free(list->names);
    free_polygons(&list->shapes);
}

void free_settings(watch_settings *settings) {
    free_shapes(&settings->lines);
    free_shapes(&settings->zones);
    free_polygons(&settings->ignore);
}
