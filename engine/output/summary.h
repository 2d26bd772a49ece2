/* The state of one folder's results, which summary.json stores. */
#ifndef OUTPUT_SUMMARY_H
#define OUTPUT_SUMMARY_H

#include "output/totals.h"

typedef struct folder_summary {
    path folder;
    bool is_complete;
    int64_t frames, dropped, write_errors;
    double start_s;
    totals sums;

    /* These are of the whole run. */
    numbering last;
    int64_t skipped_frames;
    double skipped_s, longest_leap_s;
    double at_rest_s; /* The time that was analysed, though --skim could probably have skipped it. */
    bool used_gpu_decoder, used_cpu_decoder;
    double started_s, decode_s, analyse_s, write_s;
} folder_summary;

/* Of a record that has a summary, as the next is. */
double duration_of(const record *next);
/* NULL if there is no memory. */
json_t *summary_as_json(const record *next);
/* NULL if the folder has none. */
json_t *read_summary(const char *folder);
/* Takes the JSON over. */
outcome write_summary(const char *folder, json_t *summary);

#endif
