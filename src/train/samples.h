/* The windows that a model learns from, as their integrals. Any feature of any of them then takes four reads, so the
 * pool of features needs no memory. */
#ifndef TP_SAMPLES_H
#define TP_SAMPLES_H

#include "detect/detector.h"

enum {
    SAMPLE_UNIT = 3,      /* Sums are stored in thirds, as if their cells had not been rescaled. They wrap. */
    SAMPLE_SLACK = 24,    /* As SUM_SLACK. */
    LARGEST_FEATURE = 72, /* In cells. Its sums fit 16 bits, here and in the cascade. */
};

/* The positives held out come first, then those to learn from, then the negatives. */
typedef struct tp_samples {
    tp_window window;
    int capacity, first_positive, first_negative, count;
    tp_buffer sums; /* For each corner of each channel, a row with all samples. */
} tp_samples;

tripod_status tp_reserve_samples(tripod_context *ctx, tp_samples *samples, int capacity);

/* Stores the window whose corner is at the place (x, y) of channels in host memory. */
void tp_store_sample(tp_samples *samples, int slot, const tripod_image *sums, s32 x, s32 y, s32 step);

typedef struct tp_feature_rows {
    const u16 *corners[4];
} tp_feature_rows;

tp_feature_rows tp_rows_of(const tp_samples *samples, const tp_test *test);

INLINE u16 tp_feature_value(tp_feature_rows rows, int sample) {
    return (u16)(rows.corners[3][sample] - rows.corners[2][sample] - rows.corners[1][sample] + rows.corners[0][sample] +
                 SAMPLE_SLACK);
}

INLINE bool tp_sample_passes(tp_feature_rows rows, const tp_test *test, int sample) {
    return (float)tp_feature_value(rows, sample) >= test->threshold * SAMPLE_UNIT + SAMPLE_SLACK;
}

/* Which of the tree's leaves each of the first `count` samples reaches. */
void tp_find_leaves(const tp_samples *samples, const tp_tree *tree, int count, u8 *leaves);

#endif
