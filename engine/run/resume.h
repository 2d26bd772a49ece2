/* What --resume takes from an earlier run's results. */
#ifndef RUN_RESUME_H
#define RUN_RESUME_H

#include "output/summary.h"

/* Where the results in a day's folder end. *clock_origin stays as it is if they do not say.
 * `day` starts zeroed, and gets that folder with its totals. */
numbering read_last_day(folder_summary *day, const char *folder, const camera_info *camera, double *clock_origin);

/* Makes `day` go on from what `folder` holds. */
void resume_day(folder_summary *day, const char *folder, const camera_info *camera);

#endif
