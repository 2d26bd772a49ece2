#ifndef TP_BOOST_H
#define TP_BOOST_H

#include "train/samples.h"

#include <tripod/train.h>

/* Grows `count` trees from nothing, without their rejection thresholds. `round` varies the random choices. */
tripod_status tp_boost(tripod_context *ctx, const tp_samples *samples, const tripod_trainer_params *params, int round,
                       tp_tree *trees, int count);

/* Sets the rejection thresholds from the positives held out. */
tripod_status tp_calibrate(tripod_context *ctx, const tp_samples *samples, tp_tree *trees, int count);

#endif
