/* Reads the files that the library stored. */
#ifndef BASE_STORED_H
#define BASE_STORED_H

#include "base/outcome.h"

outcome load_calibration(tripod_context *ctx, const char *name, tripod_flatfield **field);
/* The built-in one if `name` is NULL. */
outcome load_detector(tripod_context *ctx, const char *name, tripod_detector **detector);

#endif
