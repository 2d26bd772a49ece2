/* All that `watch` writes for one camera. A live one has a folder for each day. */
#ifndef REPORT_RESULTS_H
#define REPORT_RESULTS_H

#include "report/annotation.h"
#include "report/clips.h"
#include "report/tables.h"
#include "report/thumbnails.h"

/* Starts zeroed, and must not move. */
typedef struct results {
    watch_run *run;
    path folder;
    bool is_open;
    tables tables;
    thumbnails thumbnails;
    annotation video;
    clips clips;

    /* Of the folder. Times are the watcher's. */
    int64_t frames, dropped;
    double first_s;

    numbering last; /* The watcher's. */
    char gap_cause[256];
    double summary_due_s, report_due_s;
} results;

/* Refuses to overwrite results without consent, or an input in any case. */
outcome check_results_folder(const fleet *all, const camera *one, const char *folder);

outcome open_results(results *out, watch_run *run, const input_frame *first);
/* A frame without a picture is the start of a gap, or without a cause too, the end. */
outcome write_results(results *out, input_frame *frame, const tripod_watch_result *result);
/* `so_far` says whether the results are complete. */
outcome close_results(results *out, outcome so_far);

/* summary.c */
json_t *describe_results(const results *out, bool complete);
outcome write_summary(const char *folder, const json_t *summary);
/* NULL if there is none. */
json_t *read_summary(const char *folder);
void show_results(const results *out);

/* resume.c */
bool has_finished(const camera *one);
/* The folders of a live camera's days, in order. The caller frees the entries and the list. */
struct dirent;
int list_days(const char *folder, struct dirent ***days);
/* Sets the run's numbering and clock from the camera's last day, and *stopped_s to when that ended, or NaN. */
void resume_numbering(results *out, const input_frame *first, double *stopped_s);

/* heatmap.c. It also gives the scene, as a JPEG file in `folder`. */
outcome write_heatmap(const char *folder, const watch_run *run);

/* page.c and index.c. A title must be UTF-8. */
void start_page(FILE *page, const char *title);
void print_html(FILE *page, const char *text);
outcome write_report(const results *out, json_t *summary);
outcome write_index(const fleet *all, bool has_ended);

#endif
