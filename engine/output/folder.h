/* The names in a folder of results. */
#ifndef OUTPUT_FOLDER_H
#define OUTPUT_FOLDER_H

#include "base/clock.h"
#include "base/files.h"

#include <dirent.h>

enum { EVENTS, TRACKS, CROSSINGS, VISITS, GAPS, TABLES };
/* Ends with NULL. */
extern const char *const table_names[TABLES + 1];

/* The folders of a live camera's days, in order. The caller frees the entries and the list. */
int list_days(const char *folder, struct dirent ***days);
path day_folder(const char *folder, double unix_time);

/* "event-000012.jpg" */
short_text event_file(int64_t number, const char *extension);
/* Deletes the oldest of a folder's such files, until the rest have at most this size. */
void remove_event_files(const char *folder, double bytes_kept);

#endif
