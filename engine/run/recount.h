/* Counts a run's stored tracks again, with other lines, zones, anchor, ground or interval. */
#ifndef RUN_RECOUNT_H
#define RUN_RECOUNT_H

#include "output/record.h"

/* Each setting that was not given is empty, NaN or this. */
#define UNCHOSEN_ANCHOR ((tripod_anchor)2)
camera_settings unchosen_counting(void);

/* `folder` has the results of a recording or of a day, or folders of such. The caller gets the messages, and a
 * FINISHED_RECORD for each. `run` has the output, and whether to overwrite it. */
outcome recount(const char *folder, const run_plan *run, const camera_settings *given, const stop_flag *stop,
                record_handler caller);

#endif
