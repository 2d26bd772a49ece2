#include "run/resume.h"

#include "base/json.h"
#include "output/folder.h"

#include <libavutil/common.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool has_finished(const camera_plan *camera) {
    json_t *summary = read_summary(camera->folder), *name = name_as_json(*camera->inputs);
    const bool finished = json_is_true(json_object_get(summary, "complete")) &&
                          json_equal(json_object_get(summary, "input"), name) &&
                          json_integer_value(json_object_get(summary, "joined_inputs")) == camera->input_count;
    json_decref(summary);
    json_decref(name);
    return finished;
}

/* A summary may have been edited, and there must be room to count on. */
static int64_t as_count(int64_t number) { return av_clip64(number, 0, INT64_MAX / 2); }

/* A busy day's tables take seconds to read, so those that are in hand are not read again. */
static void read_totals(folder_summary *day, const char *folder, const camera_settings *settings) {
    if (strcmp(day->folder.text, folder) == 0)
        return;
    day->folder = as_path(folder);
    clear_totals(&day->sums);
    add_tables_to_totals(&day->sums, folder, settings);
}

void resume_day(folder_summary *day, const char *folder, const camera_settings *settings) {
    read_totals(day, folder, settings);
    json_t *summary = read_summary(folder);
    const json_t *start = json_object_get(summary, "start_s");
    day->frames = as_count(json_integer_value(json_object_get(summary, "frames")));
    day->dropped = as_count(json_integer_value(json_object_get(summary, "dropped_frames")));
    day->start_s = start ? json_number_value(start) : day->start_s;
    json_decref(summary);
}

/* After a kill, the rows are ahead of the summary. */
static numbering read_numbering(const folder_summary *day, double *clock_origin) {
    json_t *summary = read_summary(day->folder.text);
    json_int_t frame = 0, event = 0, track = 0;
    double time_s = 0;
    json_unpack(json_object_get(summary, "last"), "{s:I, s:I, s:I, s:F, s:F}", "frame", &frame, "event", &event,
                "track", &track, "time_s", &time_s, "unix_time_of_0", clock_origin);
    json_decref(summary);
    const numbering rows = day->sums.last;
    return (numbering){as_count(FFMAX(frame, rows.frame)), as_count(FFMAX(event, rows.event)),
                       as_count(FFMAX(track, rows.track)), fmax(time_s, rows.time_s)};
}

numbering read_last_day(const camera_plan *camera, folder_summary *day, double *clock_origin) {
    struct dirent **days;
    const int count = list_days(camera->folder, &days);
    numbering last = {.time_s = NAN};
    *clock_origin = NAN;
    if (count) {
        read_totals(day, join_path(camera->folder, days[count - 1]->d_name).text, &camera->settings);
        last = read_numbering(day, clock_origin);
    }
    for (int i = 0; i < count; i++)
        free(days[i]);
    free(days);
    return last;
}
