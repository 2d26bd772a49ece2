#include "output/summary.h"

#include "base/json.h"
#include "output/outputs.h"
#include "settings/counting.h"

#include <math.h>

enum { SUMMARY_FORMAT = 1 };

double duration_of(const record *next) {
    return next->summary->last.time_s - next->summary->start_s + 1 / next->camera->rate;
}

static json_t *lines_as_json(const camera_info *camera, const totals *sums) {
    const shape_list *lines = &camera->settings->lines;
    json_t *all = json_object();
    for (size_t i = 0; i < lines->count; i++) {
        const line_speeds speeds = camera->ground.points ? speeds_of_line(sums, (int)i) : (line_speeds){NAN, NAN};
        json_object_set_new(all, lines->names[i],
                            json_pack("{s:I, s:I, s:o*, s:o*}", "left", (json_int_t)sums->lines[i].left, "right",
                                      (json_int_t)sums->lines[i].right, "mean_speed_m_s", seconds_as_json(speeds.mean),
                                      "p85_speed_m_s", seconds_as_json(speeds.percentile_85)));
    }
    return all;
}

static json_t *zones_as_json(const shape_list *zones, const tripod_zone_totals *counts) {
    json_t *all = json_object();
    for (size_t i = 0; i < zones->count; i++)
        json_object_set_new(all, zones->names[i],
                            json_pack("{s:I, s:o, s:i}", "visits", (json_int_t)counts[i].visits, "seconds",
                                      seconds_as_json(counts[i].seconds), "most_inside", counts[i].most_inside));
    return all;
}

/* What a resumed run goes on from. */
static json_t *last_as_json(numbering last, double clock_origin) {
    return json_pack("{s:I, s:I, s:I, s:o, s:o}", "frame", (json_int_t)last.frame, "event", (json_int_t)last.event,
                     "track", (json_int_t)last.track, "time_s", seconds_as_json(last.time_s), "unix_time_of_0",
                     seconds_as_json(clock_origin));
}

static json_t *describe_run(const record *next) {
    const camera_info *camera = next->camera;
    const folder_summary *summary = next->summary;
    const bool is_skimmed = camera->settings->reading.skims && !camera->is_live;
    const json_entry times[] = {{"decode", seconds_as_json(summary->decode_s)},
                                {"analyse", seconds_as_json(summary->analyse_s)},
                                {"write", seconds_as_json(summary->write_s)},
                                {"total", seconds_as_json(seconds_now() - summary->started_s)}};
    const json_entry entries[] = {
        {"format", json_integer(SUMMARY_FORMAT)},
        {"version", json_string(tripod_version())},
        {"input", name_as_json(camera->input.text)},
        {"joined_inputs", json_integer(camera->plan->input_count)},
        {"live", json_boolean(camera->is_live)},
        {"width", json_integer(camera->width)},
        {"height", json_integer(camera->height)},
        {"pixel_aspect", json_real(camera->pixel_aspect)},
        {"frames", json_integer(summary->frames)},
        {"dropped_frames", json_integer(summary->dropped)},
        {"skimmed", json_boolean(is_skimmed)},
        {"decoded_frames", json_integer(summary->frames - summary->skipped_frames)},
        {"skipped_s", seconds_as_json(summary->skipped_s)},
        {"shortest_sure_visit_s", is_skimmed ? seconds_as_json(summary->longest_leap_s) : NULL},
        {"gaps", json_integer(summary->sums.gaps)},
        {"write_errors", json_integer(summary->write_errors)},
        {"start_s", seconds_as_json(summary->start_s)},
        {"start_time", date_as_json(unix_time_at(next->clock, summary->start_s))},
        {"duration_s", seconds_as_json(duration_of(next))},
        {"complete", json_boolean(summary->is_complete)},
        {"device", json_string(camera->device->name)},
        {"hardware", name_as_json(camera->device->description)},
        {"decoder", json_string(!summary->used_gpu_decoder  ? "cpu"
                                : summary->used_cpu_decoder ? "nvdec and cpu"
                                                            : "nvdec")},
        {"events", json_integer(summary->sums.events)},
        {"tracks", json_integer(summary->sums.tracks)},
        {"lines", NULL},
        {"zones", NULL},
        {"ground_error_m", NULL},
        {"last", camera->is_live ? last_as_json(summary->last, next->clock->origin) : NULL},
        {"settings", camera_settings_as_json(camera->settings)},
        {"time_s", object_of(times, COUNT(times))},
    };
    json_t *all = object_of(entries, COUNT(entries));
    if (camera->pixel_aspect == 1)
        json_object_del(all, "pixel_aspect");
    return all;
}

json_t *summary_as_json(const record *next) {
    const camera_info *camera = next->camera;
    const totals *sums = &next->summary->sums;
    json_t *all = camera->recounted ? json_deep_copy(camera->recounted) : describe_run(next);
    json_object_set_new(all, "lines", lines_as_json(camera, sums));
    json_object_set_new(all, "zones", zones_as_json(&camera->settings->zones, sums->zones));
    json_object_set_new(all, "ground_error_m",
                        camera->ground.points ? seconds_as_json(camera->ground.error_m) : json_null());
    if (camera->recounted) {
        add_counting_as_json(camera->settings, json_object_get(all, "settings"));
        json_object_set_new(all, "complete", json_boolean(next->summary->is_complete));
    }
    return all;
}

json_t *read_summary(const char *folder) { return json_load_file(join_path(folder, "summary.json").text, 0, NULL); }

outcome write_summary(const char *folder, json_t *summary) {
    if (!summary)
        return out_of_memory();
    replacement file;
    outcome started = start_replacing(join_path(folder, "summary.json").text, &file);
    if (started != DONE) {
        json_decref(summary);
        return started;
    }
    write_json(summary, file.draft);
    return finish_replacing(&file);
}

static outcome take_summary(void *state, record *next) {
    return next->type == SUMMARY_RECORD ? write_summary(next->summary->folder.text, summary_as_json(next)) : DONE;
}

const output_type summary_output = {
    .files = (const char *const[]){"summary.json", NULL}, .take = take_summary, .is_recounted = true};
