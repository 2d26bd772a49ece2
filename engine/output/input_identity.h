/* Tells whether results were made from the input in hand, or from another. */
#ifndef OUTPUT_INPUT_IDENTITY_H
#define OUTPUT_INPUT_IDENTITY_H

#include "settings/plan.h"

/* A list with an object for each input: its name without secrets and, for a file or a folder, a hash. */
json_t *identify_inputs(const camera_plan *camera);

typedef enum input_match {
    SAME_INPUT,
    CHANGED_INPUT, /* It has grown or was touched, so reading it anew loses nothing. */
    OTHER_INPUT,
} input_match;

/* `earlier` is from identify_inputs. */
input_match match_inputs(const json_t *earlier, const camera_plan *camera);

/* The same from a summary alone, which has only the first input's name. */
input_match match_summary(const json_t *summary, const camera_plan *camera);

#endif
