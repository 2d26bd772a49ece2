/* The files that sum up the results of several inputs, for `watch` and for tripod-ray. */
#ifndef OUTPUT_INDEX_H
#define OUTPUT_INDEX_H

#include "base/outcome.h"

#include <jansson.h>

typedef struct index_entry {
    const char *name; /* Its folder, within the output. */
    bool has_ended;
    tripod_exit_code code;
} index_entry;

/* "complete", "cannot be read" and so on. */
const char *describe_state(const index_entry *entry);

/* Refuses an index.html that is there, unless tripod wrote it and may overwrite it. */
outcome check_index(const char *output, bool has_consent);
/* The same for the files of write_summed, and for all of them with those of write_merged. */
outcome check_summed(const char *output, bool has_consent);
outcome check_merged(const char *output, bool has_consent);

/* index.html, which links the reports. */
outcome write_index(const char *output, const index_entry *entries, int count);

/* The study's four tables, over all the inputs (summed.c). */
outcome write_summed(const char *output, const index_entry *entries, int count);

/* Those, counts.csv, with a row for each recording, and summary.json, with their totals (merged.c). */
outcome write_merged(const char *output, const index_entry *entries, int count);

#endif
