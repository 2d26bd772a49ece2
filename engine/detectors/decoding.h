/* From a detector's outputs to boxes. */
#ifndef DETECTORS_DECODING_H
#define DETECTORS_DECODING_H

#include "detectors/layout.h"

enum { MOST_FOUND = 1000 };

/* The model's classes that count. The first `wanted` get their places here as numbers, and the others TRIPOD_NO_CLASS.
 */
typedef struct class_choice {
    int *indices;
    int count, wanted;
} class_choice;

typedef struct found_boxes {
    tripod_detection boxes[MOST_FOUND];
    int32_t classes[MOST_FOUND];
    size_t count;
} found_boxes;

/* Gives the boxes of one picture of a batch, best first and in the input's pixels, with their overlaps suppressed. */
outcome decode_boxes(const layout *form, const tensor_list *outputs, int picture, class_choice wanted,
                     double least_score, found_boxes *out);

#endif
