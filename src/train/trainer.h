#ifndef TP_TRAINER_H
#define TP_TRAINER_H

#include "train/boost.h"
#include "train/variants.h"

enum {
    FEWEST_POSITIVES = 10,
    MOST_POSITIVES = 20000,
    HELD_OUT_ONE_IN = 10,
    NEGATIVES_A_ROUND = 10000,
    SCORES_KEPT = 4096, /* The best of the false boxes in the negatives held out. */
};

struct tripod_trainer {
    tripod_context *ctx;
    tripod_trainer_params params;
    tripod_image *positives; /* Copies, in host memory. */
    int positive_count;
    double object_share; /* Of a positive's height. */

    tp_samples samples;
    tp_model model;
    tripod_detector *detector; /* Of the model so far. NULL until the positives have ended. */
    tp_variants variants;
    tp_buffer host_sums[MOST_OCTAVES], file;

    /* Of this pass over the negatives. */
    s64 pictures, candidates, held_out_pictures;
    s64 pictures_before; /* In the last one. */
    float false_scores[SCORES_KEPT];
    int false_count;

    tripod_training state;
};

INLINE bool tp_is_held_out(s64 index) { return index % HELD_OUT_ONE_IN == HELD_OUT_ONE_IN - 1; }

/* Sets the window from the first positive (positives.c). */
tripod_status tp_choose_window(tripod_trainer *trainer, const tripod_image *first);
/* Makes room for all samples, and stores those of the positives. */
tripod_status tp_sample_positives(tripod_trainer *trainer);
/* The share of the positives held out that the detector finds with a score of at least `min_score`. */
tripod_status tp_measure_recall(tripod_trainer *trainer, double min_score, double *recall);

/* Both take a host picture (negatives.c). */
tripod_status tp_mine_negative(tripod_trainer *trainer, const tripod_image *picture);
tripod_status tp_score_negative(tripod_trainer *trainer, const tripod_image *picture);

/* Copies the sums of one of the detector's octaves to the host (trainer.c). */
tripod_status tp_fetch_sums(tripod_trainer *trainer, int octave, tripod_image *sums);
/* Searches a host picture as it is. */
tripod_status tp_search_host_picture(tripod_trainer *trainer, const tripod_image *picture,
                                     const tripod_detection **found, size_t *count);

#endif
