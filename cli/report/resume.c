#include "report/results.h"

#include <dirent.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>

bool has_finished(const camera *one) {
    json_t *summary = read_summary(one->folder), *name = name_as_json(*one->inputs);
    const bool finished = json_is_true(json_object_get(summary, "complete")) &&
                          json_equal(json_object_get(summary, "input"), name) &&
                          json_integer_value(json_object_get(summary, "joined_inputs")) == one->input_count;
    json_decref(summary);
    json_decref(name);
    return finished;
}

static int is_day(const struct dirent *entry) {
    return fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]", entry->d_name, 0) == 0;
}

int list_days(const char *folder, struct dirent ***days) {
    *days = NULL;
    const int count = scandir(folder, days, is_day, versionsort);
    return count < 0 ? 0 : count;
}

/* After a kill, the rows are ahead of the summary. Either may have been edited. */
static int64_t last_of(int64_t in_summary, int64_t in_rows) {
    return av_clip64(FFMAX(in_summary, in_rows), 0, INT64_MAX / 2);
}

static void take_numbering(results *out, const char *folder, const input_frame *first, double *stopped_s) {
    watch_run *run = out->run;
    json_t *summary = read_summary(folder);
    json_int_t frame = 0, event = 0, track = 0;
    double time_s = 0, origin = NAN;
    json_unpack(json_object_get(summary, "last"), "{s:I, s:I, s:I, s:F, s:F}", "frame", &frame, "event", &event,
                "track", &track, "time_s", &time_s, "unix_time_of_0", &origin);
    json_decref(summary);
    read_tables(&out->tables, run, folder);
    const numbering rows = out->tables.last;
    *stopped_s = fmax(time_s, rows.time_s);
    run->before = (numbering){last_of(frame, rows.frame), last_of(event, rows.event), last_of(track, rows.track),
                              fmax(first->clock - origin, *stopped_s) - first->time_s};
    run->clock_origin = first->clock - first->time_s - run->before.time_s;
}

void resume_numbering(results *out, const input_frame *first, double *stopped_s) {
    const char *root = out->run->camera->folder;
    struct dirent **days;
    const int count = list_days(root, &days);
    if (count)
        take_numbering(out, join_path(root, days[count - 1]->d_name).text, first, stopped_s);
    for (int i = 0; i < count; i++)
        free(days[i]);
    free(days);
}
