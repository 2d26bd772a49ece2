/* Another detector's boxes, from a MOTChallenge file. */
#ifndef DETECTORS_DETECTIONS_FILE_H
#define DETECTORS_DETECTIONS_FILE_H

#include "base/outcome.h"

typedef struct detection_row {
    int64_t frame;
    tripod_detection box;
} detection_row;

/* Starts zeroed. */
typedef struct detections {
    detection_row *rows; /* By frame. */
    tripod_detection *boxes;
    size_t count, room, next;
    int columns;
} detections;

outcome read_detections(const char *name, warning_handler warnings, detections *out);
/* Frames must be asked for in rising order. */
size_t detections_in(detections *from, int64_t frame, const tripod_detection **boxes);
void free_detections(detections *from);

#endif
