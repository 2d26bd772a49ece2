/* Trains a model for tripod_detector_create, by Gentle AdaBoost (Friedman, Hastie and Tibshirani, 2000).
 *
 * Add the positives. Then add all the negatives and call tripod_trainer_learn, again and again, until it reports that
 * the model is done. Negatives are not kept, so there may be more of them than fit in memory. The same pictures in the
 * same order give the same model, on any device and with any number of threads. */
#ifndef TRIPOD_TRAIN_H
#define TRIPOD_TRAIN_H

#include <tripod/detect.h>

typedef struct tripod_trainer tripod_trainer;

typedef struct tripod_trainer_params {
    size_t struct_size; /* Set by tripod_trainer_defaults; do not change it. */
    uint64_t seed;      /* Default 0. */
    /* The size of the object in the middle of the first positive, in its pixels. The rest is its surroundings, which
     * help. The default, 0, is the whole picture. */
    int object_width, object_height;
    int trees;  /* 1 to 16384. Default 2048. */
    int rounds; /* 1 to 16. Each after the first adds the negatives that fooled the one before. Default 4. */
    /* Called as trees grow, unless it is NULL. Returning other than 0 ends the call with TRIPOD_CANCELLED. */
    int (*progress)(void *user, int trees_done, int trees);
    void *user;
} tripod_trainer_params;

/* Fills *params with the defaults. Pass sizeof *params as size. */
TRIPOD_API tripod_status tripod_trainer_defaults(tripod_trainer_params *params, size_t size);

/* Copies *params, which may be NULL for the defaults. You own *out; ctx must outlive it. */
TRIPOD_API tripod_status tripod_trainer_create(tripod_context *ctx, const tripod_trainer_params *params,
                                               tripod_trainer **out);

/* Pictures are 8-bit gray or BGR, in host memory. A positive shows one object, framed as in the first positive, at any
 * scale; its mirror image counts too. There must be 10 to 20000. A negative shows none, and may have any size.
 * Every tenth of each is held aside, to calibrate and to score. */
TRIPOD_API tripod_status tripod_trainer_add_positive(tripod_trainer *trainer, const tripod_image *picture);
TRIPOD_API tripod_status tripod_trainer_add_negative(tripod_trainer *trainer, const tripod_image *picture);

typedef struct tripod_training {
    int round;                    /* From 1. One more pass than there are rounds scores the model. */
    int trees;                    /* In the model so far. */
    int64_t positives, negatives; /* The windows that it learnt from. */
    /* Once it is done: the model's file, and how it does on the pictures held aside, at a score of 0. */
    const void *model;
    size_t model_size;
    double recall, false_per_picture;
} tripod_training;

/* Ends a pass over the negatives. The trainer owns *state until its next call. */
TRIPOD_API tripod_status tripod_trainer_learn(tripod_trainer *trainer, const tripod_training **state);

/* NULL is allowed. */
TRIPOD_API void tripod_trainer_destroy(tripod_trainer *trainer);

#endif
