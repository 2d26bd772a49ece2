/* --metrics: the state of all of a run's cameras, in Prometheus' text format. A thread of its own writes the file, so
 * it stays fresh while cameras are away, and a slow disk holds none of them up. */
#ifndef OUTPUT_METRICS_H
#define OUTPUT_METRICS_H

#include "output/record.h"

typedef struct metrics metrics;

/* Before a run starts: refuses to replace a file that is not tripod's. It changes nothing. */
outcome check_metrics_file(const run_plan *plan);

/* *out is NULL if the run has no such file, which the other calls allow. It must be closed, even after a failure.
 * `health` has an item for each camera. */
outcome open_metrics(const run_plan *plan, const output_health *health, warning_handler warnings, metrics **out);
/* From any thread. */
void take_for_metrics(metrics *self, const record *next);
void note_camera_down(metrics *self, const camera_plan *camera);
/* Writes the file a last time. */
outcome close_metrics(metrics *self);

#endif
