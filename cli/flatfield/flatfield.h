/* tripod flatfield */
#ifndef CLI_FLATFIELD_H
#define CLI_FLATFIELD_H

#include "base/files.h"
#include "frames.h"
#include "media/correction.h"
#include "options.h"
#include "output_names.h"

outcome run_calibrate(int argc, char **argv);
outcome run_estimate(int argc, char **argv);
outcome run_apply(int argc, char **argv);

/* Standard deviations against the mean. */
typedef struct unevenness {
    double before, after;
    const char *of; /* What it was measured on, or NULL. */
} unevenness;

/* Corrects `probe`, a picture on the device from the input `name`. */
outcome measure_unevenness(tripod_context *ctx, tripod_flatfield *field, const char *name, const tripod_image *probe,
                           unevenness *found);

outcome check_calibration_outputs(const common_options *common, const char *name);
/* Writes the calibration and the picture of its gain, and says what was found. */
outcome finish_calibration(tripod_context *ctx, tripod_flatfield *field, const char *name, unevenness found,
                           bool quiet);

#endif
