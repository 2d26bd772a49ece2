/* The model that --objects uses without --model. It is fetched only on request. */
#ifndef DETECTORS_DEFAULT_MODEL_H
#define DETECTORS_DEFAULT_MODEL_H

#include "base/files.h"
#include "base/thread.h"

typedef struct published_model {
    const char *description, *file, *url, *sha256;
    int64_t size;
} published_model;

extern const published_model default_model;

/* Where it is kept. */
outcome place_default_model(path *file);
/* The same, but it must be there. */
outcome find_default_model(path *file);

/* Writes `file` only if all that `url` gives has the model's hash. */
outcome fetch_model(const published_model *model, const char *url, const char *file, const stop_flag *stop);

#endif
