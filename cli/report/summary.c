#include "report/report.h"

#include <inttypes.h>
#include <jansson.h>
#include <libavutil/avstring.h>
#include <math.h>
#include <string.h>

enum { SUMMARY_FORMAT = 1 };

/* File names are bytes, and JSON is Unicode. */
static json_t *name_as_json(const char *name) {
    path text = join_path("", name);
    const uint8_t *end = (uint8_t *)text.text + strlen(text.text);
    for (const uint8_t *at = (uint8_t *)text.text; at < end;) {
        uint8_t *start = (uint8_t *)at;
        int32_t code;
        if (av_utf8_decode(&code, &at, end, 0) < 0)
            memset(start, '?', at - start);
    }
    return json_string(text.text);
}

static json_t *polygons_as_json(const tripod_polygon *polygons, size_t count) {
    json_t *all = json_array();
    for (size_t i = 0; i < count; i++) {
        json_t *corners = json_array();
        for (size_t k = 0; k < 2 * polygons[i].corners; k++)
            json_array_append_new(corners, json_real(polygons[i].xy[k]));
        json_array_append_new(all, corners);
    }
    return all;
}

static json_t *settings_as_json(const watch_settings *settings) {
    const tripod_watcher_params *watcher = &settings->watcher;
    const input_options *reading = &settings->reading;
    return json_pack("{s:f, s:f, s:f, s:f, s:f, s:o, s:I, s:b, s:o, s:o, s:f, s:o, s:o}",                          //
                     "sensitivity", watcher->sensitivity,                                                          //
                     "min_size", watcher->min_size,                                                                //
                     "min_event_length_s", watcher->min_event_length,                                              //
                     "time_before_event_s", settings->time_before_event,                                           //
                     "time_post_event_s", watcher->time_post_event,                                                //
                     "ignore", polygons_as_json(watcher->ignore, watcher->ignore_count),                           //
                     "seed", (json_int_t)watcher->seed,                                                            //
                     "annotate", settings->annotate,                                                               //
                     "flatfield", settings->flatfield_file ? name_as_json(settings->flatfield_file) : json_null(), //
                     "fps", reading->fps > 0 ? json_real(reading->fps) : json_null(),                              //
                     "start_s", reading->start_s,                                                                  //
                     "end_s", isfinite(reading->end_s) ? json_real(reading->end_s) : json_null(),                  //
                     "frames", reading->frames ? json_integer(reading->frames) : json_null());
}

static double to_milliseconds(double seconds) { return round(seconds * 1e3) / 1e3; }

outcome write_summary(const char *name, const watch_run *run) {
    const tripod_device_info *device = tripod_context_device(run->ctx);
    json_t *summary =
        json_pack("{s:i, s:s, s:o, s:i, s:i, s:I, s:f, s:b, s:s, s:o, s:I, s:o, s:{s:f, s:f, s:f, s:f}}", //
                  "format", SUMMARY_FORMAT,                                                               //
                  "version", tripod_version(),                                                            //
                  "input", name_as_json(run->input),                                                      //
                  "width", run->width, "height", run->height,                                             //
                  "frames", (json_int_t)run->frames,                                                      //
                  "duration_s", to_milliseconds(run->last_s - run->first_s + 1 / run->rate),              //
                  "complete", run->complete,                                                              //
                  "device", device->name,                                                                 //
                  "hardware", name_as_json(device->description),                                          //
                  "events", (json_int_t)run->events,                                                      //
                  "settings", settings_as_json(run->settings),                                            //
                  "time_s", "decode", to_milliseconds(run->decode_s), "analyse", to_milliseconds(run->analyse_s),
                  "write", to_milliseconds(run->write_s), "total", to_milliseconds(run->total_s));
    FILE *file;
    outcome result = summary ? create_file(name, &file) : OUT_OF_MEMORY();
    if (result == DONE) {
        print_json(json_incref(summary), file);
        result = close_file(name, file);
    }
    json_decref(summary);
    return result;
}
