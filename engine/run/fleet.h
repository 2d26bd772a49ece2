/* Shares a run's cameras among threads. */
#ifndef RUN_FLEET_H
#define RUN_FLEET_H

#include "output/record.h"

/* Refuses a plan that would overwrite what it may not. */
outcome check_overwriting(const run_plan *plan);

/* Watches all the cameras to their ends. Failures go to the caller as messages. */
tripod_exit_code watch_fleet(const run_plan *plan, const stop_flag *stop, record_handler caller);

#endif
