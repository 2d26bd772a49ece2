/* summary.json, and what ends a run on the terminal. */
#include "report/results.h"

#include <inttypes.h>
#include <math.h>

enum { SUMMARY_FORMAT = 1 };

static json_t *lines_as_json(const tables *all) {
    const named_shapes *lines = &all->run->settings->lines;
    json_t *totals = json_object();
    for (size_t i = 0; i < lines->shapes.count; i++)
        json_object_set_new(
            totals, lines->names[i],
            json_pack("{s:I, s:I}", "left", (json_int_t)all->lines[i].left, "right", (json_int_t)all->lines[i].right));
    return totals;
}

static json_t *zones_as_json(const tables *all) {
    const named_shapes *zones = &all->run->settings->zones;
    json_t *totals = json_object();
    for (size_t i = 0; i < zones->shapes.count; i++)
        json_object_set_new(totals, zones->names[i],
                            json_pack("{s:I, s:o, s:i}", "visits", (json_int_t)all->zones[i].visits, "seconds",
                                      seconds_as_json(all->zones[i].seconds), "most_inside",
                                      all->zones[i].most_inside));
    return totals;
}

/* What a resumed run goes on from. An event in progress has its number already, since its clip has. */
static json_t *last_as_json(const results *out) {
    const numbering before = out->run->before, own = out->last;
    return json_pack("{s:I, s:I, s:I, s:o, s:o}", "frame", (json_int_t)before.frame + own.frame, "event",
                     (json_int_t)before.event + own.event, "track", (json_int_t)before.track + own.track, "time_s",
                     seconds_as_json(before.time_s + own.time_s), "unix_time_of_0",
                     seconds_as_json(out->run->clock_origin));
}

json_t *describe_results(const results *out, bool complete) {
    const watch_run *run = out->run;
    const tripod_device_info *device = tripod_context_device(run->ctx);
    const double start_s = run->before.time_s + out->first_s;
    const json_entry times[] = {{"decode", seconds_as_json(run->decode_s)},
                                {"analyse", seconds_as_json(run->analyse_s)},
                                {"write", seconds_as_json(run->write_s)},
                                {"total", seconds_as_json(seconds_now() - run->started_s)}};
    const json_entry entries[] = {
        {"format", json_integer(SUMMARY_FORMAT)},
        {"version", json_string(tripod_version())},
        {"input", name_as_json(run->input.text)},
        {"joined_inputs", json_integer(run->camera->input_count)},
        {"live", json_boolean(run->is_live)},
        {"width", json_integer(run->width)},
        {"height", json_integer(run->height)},
        {"frames", json_integer(out->frames)},
        {"dropped_frames", json_integer(out->dropped)},
        {"gaps", json_integer(out->tables.counts[GAPS])},
        {"start_s", seconds_as_json(start_s)},
        {"start_time", isnan(run->clock_origin) ? NULL : json_string(as_date(run->clock_origin + start_s).text)},
        {"duration_s", seconds_as_json(out->last.time_s - out->first_s + 1 / run->rate)},
        {"complete", json_boolean(complete)},
        {"device", json_string(device->name)},
        {"hardware", name_as_json(device->description)},
        {"decoder", json_string(!run->used_gpu_decoder  ? "cpu"
                                : run->used_cpu_decoder ? "nvdec and cpu"
                                                        : "nvdec")},
        {"events", json_integer(out->tables.counts[EVENTS])},
        {"tracks", json_integer(out->tables.counts[TRACKS])},
        {"lines", lines_as_json(&out->tables)},
        {"zones", zones_as_json(&out->tables)},
        {"last", run->is_live ? last_as_json(out) : NULL},
        {"settings", settings_as_json(run->settings)},
        {"time_s", object_of(times, COUNT(times))},
    };
    return object_of(entries, COUNT(entries));
}

outcome write_summary(const char *folder, const json_t *summary) {
    replacement file;
    TRY(start_replacing(join_path(folder, "summary.json").text, &file));
    print_json(json_incref((json_t *)summary), file.draft);
    return finish_replacing(&file);
}

json_t *read_summary(const char *folder) { return json_load_file(join_path(folder, "summary.json").text, 0, NULL); }

static void show_events(const tables *all) {
    const int64_t count = all->counts[EVENTS];
    if (count)
        printf("%5s  %11s  %11s  %8s  %7s\n", "event", "start", "end", "length", "objects");
    for (const tripod_event *event = all->first_events; event < all->first_events + FFMIN(count, EVENTS_SHOWN); event++)
        printf("%5" PRId64 "  %11s  %11s  %6.1f s  %7d\n", event->number, as_clock(event->start_s).text,
               as_clock(event->end_s).text, event->end_s - event->start_s, event->most_objects);
    if (count > EVENTS_SHOWN)
        printf("%5s\n", "...");
}

void show_results(const results *out) {
    const watch_run *run = out->run;
    const tables *all = &out->tables;
    const watch_settings *settings = run->settings;
    if (run->fleet->common.quiet || run->fleet->jsonl)
        return;
    flockfile(stdout);
    if (run->fleet->count == 1)
        show_events(all);
    printf("%" PRId64 " event%s and %" PRId64 " track%s, in %s\n", all->counts[EVENTS],
           all->counts[EVENTS] == 1 ? "" : "s", all->counts[TRACKS], all->counts[TRACKS] == 1 ? "" : "s",
           join_path(out->folder.text, "report.html").text);
    for (size_t i = 0; i < settings->lines.shapes.count; i++)
        printf("  line %s: %" PRId64 " left, %" PRId64 " right\n", settings->lines.names[i], all->lines[i].left,
               all->lines[i].right);
    for (size_t i = 0; i < settings->zones.shapes.count; i++)
        printf("  zone %s: %" PRId64 " visits, %.1f s in all, at most %d at once\n", settings->zones.names[i],
               all->zones[i].visits, all->zones[i].seconds, all->zones[i].most_inside);
    fflush(stdout);
    funlockfile(stdout);
}
