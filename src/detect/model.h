/* A model as it is trained and stored. docs/formats.md describes the file. */
#ifndef TP_MODEL_H
#define TP_MODEL_H

#include "core/portable.h"
#include "core/status.h"

#include <tripod/detect.h>

enum { MOST_CLASSIFIERS = 8, MOST_TREES = 16384, MOST_WINDOW_CELLS = 128, MOST_MODEL_BYTES = 64 << 20 };

/* Is the sum of a box of one channel's cells at least `threshold`? */
typedef struct tp_test {
    u16 channel, left, top, width, height, unused;
    float threshold;
} tp_test;

/* The leaf is leaves[2 * a + b], where a is the answer of tests[0], and b that of tests[1 + a]. */
typedef struct tp_tree {
    tp_test tests[3];
    float leaves[4];
    float reject; /* A window ends here unless its running score is above this. */
} tp_tree;

typedef struct tp_window {
    u32 width, height;                 /* In cells. */
    float object_width, object_height; /* The same. The object is in the middle. */
    u32 trees;
} tp_window;

typedef struct tp_classifier {
    tp_window window;
    tp_tree *trees;
} tp_classifier;

/* Each classifier serves an octave of heights. Halving the picture lets the last serve all above it. */
typedef struct tp_model {
    u32 channels; /* A tripod_channel_kind. */
    u32 count;
    float zero; /* The sum of leaves that is reported as a score of 0. */
    tp_classifier classifiers[MOST_CLASSIFIERS];
} tp_model;

/* Reads either format, and checks the result. *model must be freed even after a failure. */
tripod_status tp_read_model(const void *bytes, size_t size, tp_model *model, tripod_message *why);
tripod_status tp_read_opencv_model(const u8 *bytes, size_t size, tp_model *model, tripod_message *why);
void tp_free_model(tp_model *model);

size_t tp_model_file_size(const tp_model *model);
void tp_write_model(const tp_model *model, u8 *file);

/* The file of the built-in model. */
extern const u8 tp_person_model[], tp_person_model_end[];

#endif
