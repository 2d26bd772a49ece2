#include "output/folder.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const table_names[] = {"events.csv",  "tracks.txt",    "crossings.csv", "zones.csv",
                                   "objects.csv", "movements.csv", "gaps.csv",      NULL};

static int is_day(const struct dirent *entry) {
    return fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]", entry->d_name, 0) == 0;
}

int list_days(const char *folder, struct dirent ***days) {
    *days = NULL;
    const int count = scandir(folder, days, is_day, versionsort);
    return count < 0 ? 0 : count;
}

short_text day_of(double unix_time) {
    short_text day = as_date(unix_time);
    day.text[strcspn(day.text, "T")] = 0;
    return day;
}

short_text event_file(int64_t number, const char *extension) {
    short_text name;
    snprintf(name.text, sizeof name.text, "event-%06" PRId64 ".%s", number, extension);
    return name;
}

path crossing_file(const tripod_crossing *crossing) {
    path name;
    snprintf(name.text, sizeof name.text, "crossings/line%d-frame%" PRId64 "-track%" PRId64 ".jpg", crossing->line + 1,
             crossing->frame, crossing->track);
    return name;
}

path numbered_copy(const char *name, int copy) {
    path numbered = as_path(name);
    const char *dot = strrchr(name, '.');
    if (copy > 1)
        snprintf(numbered.text, sizeof numbered.text, "%.*s-%d%s", (int)(dot - name), name, copy, dot);
    return numbered;
}

outcome check_replacing(const char *name, bool is_own, bool has_consent) {
    if (!is_own)
        return fail(
            TRIPOD_WRONG_USAGE,
            "%s exists, and tripod did not write it, so not even -y replaces it; move it, or choose another folder",
            name);
    return has_consent ? DONE : fail(TRIPOD_WRONG_USAGE, "%s exists; give -y to overwrite it", name);
}
