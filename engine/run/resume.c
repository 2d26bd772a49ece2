#include "run/resume.h"

#include "output/folder.h"

#include <libavutil/common.h>
#include <math.h>
#include <string.h>

/* A summary may have been edited, and there must be room to count on. */
static int64_t as_count(int64_t number) { return av_clip64(number, 0, INT64_MAX / 2); }

/* A busy day's tables take seconds to read, so those that are in hand are not read again. */
static void read_totals(folder_summary *day, const char *folder, const camera_info *camera) {
    if (strcmp(day->folder.text, folder) == 0)
        return;
    day->folder = as_path(folder);
    clear_totals(&day->sums);
    add_tables_to_totals(&day->sums, folder, camera, EVENTS);
}

void resume_day(folder_summary *day, const char *folder, const camera_info *camera) {
    read_totals(day, folder, camera);
    json_t *summary = read_summary(folder);
    const json_t *start = json_object_get(summary, "start_s");
    day->frames = as_count(json_integer_value(json_object_get(summary, "frames")));
    day->dropped = as_count(json_integer_value(json_object_get(summary, "dropped_frames")));
    day->write_errors = as_count(json_integer_value(json_object_get(summary, "write_errors")));
    day->start_s = start ? json_number_value(start) : day->start_s;
    json_decref(summary);
}

/* After a kill, the rows are ahead of the summary. */
numbering read_last_day(folder_summary *day, const char *folder, const camera_info *camera, double *clock_origin) {
    read_totals(day, folder, camera);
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
