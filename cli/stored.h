/* Reads the files that the library stored. */
#ifndef STORED_H
#define STORED_H

#include "cli.h"

outcome load_calibration(tripod_context *ctx, const char *name, tripod_flatfield **field);
/* The built-in one if `name` is NULL. */
outcome load_detector(tripod_context *ctx, const char *name, tripod_detector **detector);

#endif
