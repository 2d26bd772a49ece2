/* The names in a folder of results. */
#ifndef OUTPUT_FOLDER_H
#define OUTPUT_FOLDER_H

#include "base/clock.h"
#include "base/files.h"

#include <dirent.h>

enum { EVENTS, TRACKS, CROSSINGS, VISITS, GAPS, TABLES };
/* Ends with NULL. */
extern const char *const table_names[TABLES + 1];

#define SKIPPED_TABLE "skipped.csv"

/* The folders of a live camera's days, in order. The caller frees the entries and the list. */
int list_days(const char *folder, struct dirent ***days);
/* "2025-06-30" */
short_text day_of(double unix_time);

/* "event-000012.jpg" */
short_text event_file(int64_t number, const char *extension);
/* "annotated.mp4" for the first copy, and then "annotated-2.mp4". */
path numbered_copy(const char *name, int copy);

/* For a file that exists. */
outcome check_replacing(const char *name, bool is_own, bool has_consent);

#endif
