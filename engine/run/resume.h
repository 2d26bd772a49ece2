/* What --resume takes from an earlier run's results. */
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "output/summary.h"

/* Of a recording. */
bool has_finished(const camera_plan *camera);

/* Where a live camera's last day ended. Its time is NaN if there is none, and so is *clock_origin if it is not known.
 * `day` starts zeroed, and gets that folder with its totals. */
numbering read_last_day(const camera_plan *camera, folder_summary *day, double *clock_origin);

/* Makes `day` go on from what `folder` holds. */
void resume_day(folder_summary *day, const char *folder, const camera_settings *settings);

#endif
