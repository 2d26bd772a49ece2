/* Greedy non-maximum suppression with box voting. From the best hit down, a hit is kept unless it overlaps a kept one.
 * The kept box moves to the weighted mean of those much like it, and so can lie between the search's scales and steps.
 */
#ifndef TP_OVERLAPS_H
#define TP_OVERLAPS_H

#include "detect/cascade.h"

/* A hit that stays. The sums are of whole numbers, so their order does not matter. */
typedef struct kept_hit {
    cascade_hit hit;
    s32 shift_sums[4], weight; /* Of the votes: each side's weighted shifts, and their weights. */
    s32 unused[3];
} kept_hit;

enum { FULL_WEIGHT = 16, SORT_TEAM = 16 /* GPU threads that find the rank of one hit. */ };

INLINE bool is_better(cascade_hit a, cascade_hit b) {
    return a.score != b.score ? a.score > b.score : a.tile != b.tile ? a.tile < b.tile : a.window < b.window;
}

INLINE s64 area_of(cascade_hit a) { return (s64)(a.sides[2] - a.sides[0]) * (a.sides[3] - a.sides[1]); }

INLINE s64 shared_area(cascade_hit a, cascade_hit b) {
    const s32 width = TP_MIN(a.sides[2], b.sides[2]) - TP_MAX(a.sides[0], b.sides[0]);
    const s32 height = TP_MIN(a.sides[3], b.sides[3]) - TP_MAX(a.sides[1], b.sides[1]);
    return (s64)TP_MAX(width, 0) * TP_MAX(height, 0);
}

INLINE bool suppresses(cascade_hit kept, cascade_hit hit, int overlap) {
    const s64 shared = shared_area(kept, hit);
    return shared && 1024 * shared > overlap * TP_MIN(area_of(kept), area_of(hit));
}

INLINE s32 vote_weight(cascade_hit kept, cascade_hit hit) {
    const s64 shared = shared_area(kept, hit);
    if (2 * shared < area_of(kept) + area_of(hit) - shared)
        return 0;
    const s64 share = tp_divide((s64)TP_MIN(hit.margin, kept.margin) * 64, kept.margin);
    return (s32)(share * share * FULL_WEIGHT >> 12);
}

INLINE kept_hit keep_hit(cascade_hit hit) {
    const kept_hit kept = {hit, {0, 0, 0, 0}, FULL_WEIGHT, {0, 0, 0}};
    return kept;
}

#ifdef TP_HOST
#include "device/context.h"

/* From job->hits to job->kept, unless there were more hits than job->capacity. A GPU sorts them into job->queue. */
tripod_status tp_suppress_overlaps(tripod_context *ctx, const cascade_job *job);
extern const tp_gpu_program tp_overlaps_gpu;
#endif

#endif
