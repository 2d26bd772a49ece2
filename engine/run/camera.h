/* The loop of one camera: from its input, through the watcher, to its records. */
#ifndef RUN_CAMERA_H
#define RUN_CAMERA_H

#include "detectors/network.h"
#include "output/record.h"

/* Watches it to its end, on a context that it has to itself. Its failures go to the caller as messages. */
tripod_exit_code watch_camera(const run_plan *run, const camera_plan *plan, tripod_context *ctx, model_store *models,
                              output_health *health, const stop_flag *stop, input_scheduler scheduler,
                              record_handler caller);

/* Sends each failure as a message, frees them, and gives their code. `camera` may be NULL. */
tripod_exit_code send_failures(record_handler to, const camera_info *camera, outcome result);

#endif
