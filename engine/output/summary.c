#include "output/summary.h"

#include "base/json.h"
#include "output/outputs.h"

enum { SUMMARY_FORMAT = 1 };

static json_t *lines_as_json(const shape_list *lines, const tripod_line_totals *counts) {
    json_t *all = json_object();
    for (size_t i = 0; i < lines->count; i++)
        json_object_set_new(
            all, lines->names[i],
            json_pack("{s:I, s:I}", "left", (json_int_t)counts[i].left, "right", (json_int_t)counts[i].right));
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

json_t *summary_as_json(const record *next) {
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
        {"duration_s", seconds_as_json(summary->last.time_s - summary->start_s + 1 / camera->rate)},
        {"complete", json_boolean(summary->is_complete)},
        {"device", json_string(camera->device->name)},
        {"hardware", name_as_json(camera->device->description)},
        {"decoder", json_string(!summary->used_gpu_decoder  ? "cpu"
                                : summary->used_cpu_decoder ? "nvdec and cpu"
                                                            : "nvdec")},
        {"events", json_integer(summary->sums.events)},
        {"tracks", json_integer(summary->sums.tracks)},
        {"lines", lines_as_json(&camera->settings->lines, summary->sums.lines)},
        {"zones", zones_as_json(&camera->settings->zones, summary->sums.zones)},
        {"last", camera->is_live ? last_as_json(summary->last, next->clock->origin) : NULL},
        {"settings", camera_settings_as_json(camera->settings)},
        {"time_s", object_of(times, COUNT(times))},
    };
    json_t *all = object_of(entries, COUNT(entries));
    if (camera->pixel_aspect == 1)
        json_object_del(all, "pixel_aspect");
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

const output_type summary_output = {.files = (const char *const[]){"summary.json", NULL}, .take = take_summary};
