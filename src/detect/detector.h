/* A detector's insides, which the trainer uses too. */
#ifndef TP_DETECTOR_H
#define TP_DETECTOR_H

#include "detect/model.h"
#include "detect/overlaps.h"

enum { SCALES = 8 /* In an octave. */, MOST_OCTAVES = 16 };

/* What decides the tiles. */
typedef struct tp_extent {
    int width, height, min_height, max_height, octaves;
} tp_extent;

/* A picture's halvings, and their channels. It starts zeroed. */
typedef struct tp_octaves {
    tp_buffer halves[2], memory[MOST_OCTAVES];
    tripod_image sums[MOST_OCTAVES];
} tp_octaves;

struct tripod_detector {
    tripod_context *ctx;
    tripod_model_info info;
    tp_window windows[MOST_CLASSIFIERS];
    int classifiers, first_trees[MOST_CLASSIFIERS]; /* Each has its trees once for each scale. */
    float score_unit, zero;

    tp_extent extent;
    int tile_count;
    tp_buffer trees, host_tiles, tiles, hits, kept, resampled, queue, host_kept, found;
    tp_octaves octaves;
    cascade_job job;
    double min_score;
    bool has_searched;
};

/* The model is not kept. */
tripod_status tp_create_detector(tripod_context *ctx, const tp_model *model, tripod_detector **out);

/* Turns the model's trees into the cascade's, and sets the job's layout (plan.c). */
tripod_status tp_compile_model(tripod_detector *detector, const tp_model *model);
/* Makes the tiles, in the order of their octaves. */
tripod_status tp_plan_tiles(tripod_detector *detector, tp_extent extent);
/* The length of a sum at one of an octave's scales, as a place. */
s32 tp_scale_step(tripod_channel_kind kind, int scale);

/* Fills octaves->sums[first..end-1]. */
tripod_status tp_build_octaves(tripod_context *ctx, tp_octaves *octaves, const tripod_image *picture,
                               tripod_color order, tripod_channel_kind kind, int first, int end);
void tp_release_octaves(tripod_context *ctx, tp_octaves *octaves);

INLINE const cascade_tile *tp_tiles(const tripod_detector *detector) { return detector->host_tiles.memory; }
/* After tripod_detector_results, the hit of each detection. */
INLINE const kept_hit *tp_kept_hits(const tripod_detector *detector) {
    return (const kept_hit *)((const cascade_counts *)detector->host_kept.memory + 1);
}

#endif
