/* The one owner of a camera's folder. It holds the lock, knows which files tripod wrote and from what input, and alone
 * deletes any. No other file is ever replaced, and no input. */
#ifndef OUTPUT_RESULTS_FOLDER_H
#define OUTPUT_RESULTS_FOLDER_H

#include "base/append_file.h"
#include "base/clock.h"
#include "settings/plan.h"

/* Starts with its first two, and must not move. */
typedef struct results_folder {
    const run_plan *run;
    const camera_plan *camera;

    bool is_live, is_locked;
    bool resumes;  /* A live camera goes on from its earlier results. */
    bool is_ready; /* No earlier results stand in the way, even if the list could not be written. */
    int lock;
    char *header;
    append_file list;
    short_text day; /* NO_DAY for a recording. */
    path current;   /* That day's folder. */
} results_folder;

/* Before a run starts: refuses what is sure to be refused at the camera's first frame. It changes nothing. */
outcome check_results(const run_plan *run, const camera_plan *camera);
/* Whether a recording's results are complete, and from the same input. */
bool has_finished(const camera_plan *camera);

/* At the first frame. Locks the folder if it is there, and decides whether this run may write to it. It changes
 * nothing. `day` is that frame's, or NULL for a recording. */
outcome reserve_results(results_folder *folder, const char *day);
/* Makes the folder, and deletes the day's earlier results unless the run goes on from them. */
outcome start_results(results_folder *folder);
/* Moves a live camera on to another day. It adds to the results that are there. */
outcome change_day(results_folder *folder, const char *day);

/* The day that was written to last, or empty. */
short_text find_last_day(const results_folder *folder);
/* The highest number, from `event` on, that a clip which is to stay has already. */
int64_t last_clip_number(const results_folder *folder, int64_t event);

/* Lists a file that is about to be made, and makes its folder. `wanted` and *name are within the camera's folder.
 * If a file has that name, *name is the first numbered copy that none has. */
outcome claim_new_file(results_folder *folder, const char *wanted, path *name);
/* Deletes a file from claim_new_file, if it is empty. */
void discard_empty_file(results_folder *folder, const char *name);
/* Deletes the oldest clips, until the rest have at most this size. */
void prune_clips(results_folder *folder, double bytes_kept);

void release_results(results_folder *folder);

#endif
