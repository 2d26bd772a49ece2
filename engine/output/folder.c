#include "output/folder.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const table_names[] = {"events.csv", "tracks.txt", "crossings.csv", "zones.csv", "gaps.csv", NULL};

static int is_day(const struct dirent *entry) {
    return fnmatch("[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]", entry->d_name, 0) == 0;
}

int list_days(const char *folder, struct dirent ***days) {
    *days = NULL;
    const int count = scandir(folder, days, is_day, versionsort);
    return count < 0 ? 0 : count;
}

path day_folder(const char *folder, double unix_time) {
    short_text day = as_date(unix_time);
    day.text[strcspn(day.text, "T")] = 0;
    return join_path(folder, day.text);
}

short_text event_file(int64_t number, const char *extension) {
    short_text name;
    snprintf(name.text, sizeof name.text, "event-%06" PRId64 ".%s", number, extension);
    return name;
}

static int is_event_file(const struct dirent *entry) {
    return fnmatch("event-+([0-9]).@(jpg|mp4|mkv)", entry->d_name, FNM_EXTMATCH) == 0;
}

static int by_number(const struct dirent **a, const struct dirent **b) {
    const size_t lengths[] = {strlen((*a)->d_name), strlen((*b)->d_name)};
    return lengths[0] != lengths[1] ? (lengths[0] > lengths[1]) - (lengths[0] < lengths[1])
                                    : strcmp((*a)->d_name, (*b)->d_name);
}

void remove_event_files(const char *folder, double bytes_kept) {
    struct dirent **entries = NULL;
    for (int i = scandir(folder, &entries, is_event_file, by_number) - 1; i >= 0; free(entries[i--])) {
        const path name = join_path(folder, entries[i]->d_name);
        struct stat facts;
        if (stat(name.text, &facts) == 0 && (bytes_kept -= (double)facts.st_size) < 0)
            unlink(name.text);
    }
    free(entries);
}
