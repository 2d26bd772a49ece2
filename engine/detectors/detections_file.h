/* Another detector's boxes, from a MOTChallenge file, or those that an earlier run stored. */
#ifndef DETECTORS_DETECTIONS_FILE_H
#define DETECTORS_DETECTIONS_FILE_H

#include "detectors/labels.h"
#include "settings/objects.h"

/* The first row of stored boxes has this, the format, the finder's width and height, and the objects. */
#define STORED_BOXES_TITLE "tripod boxes"
enum { STORED_BOXES_FORMAT = 1 };

typedef struct detection_row {
    int64_t frame;
    tripod_detection box;
    int32_t class_index;
} detection_row;

/* Starts zeroed. */
typedef struct detections {
    detection_row *rows; /* By frame. */
    tripod_detection *boxes;
    int32_t *classes;
    size_t count, room, next;
    int columns, class_column; /* The second is 0 if there is none. */
    labels names;
    int finder_width, finder_height; /* Only for stored boxes. */
    bool keeps_unnamed;
} detections;

/* Keeps only the chosen objects, if there are any. */
outcome read_detections(const char *name, const object_settings *chosen, warning_handler warnings, detections *out);
/* Frames must be asked for in rising order. */
tripod_found detections_in(detections *from, int64_t frame);
void free_detections(detections *from);

#endif
