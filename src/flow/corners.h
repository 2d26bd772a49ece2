/* Shi-Tomasi corners: the least eigenvalue of Sobel gradients over 3x3 pixels, and its local peaks. Every sum is
 * a whole number below 2^24, so floats hold it exactly in any order. */
#ifndef TP_CORNERS_H
#define TP_CORNERS_H

#include "device/fetch.h"
#include "simd/lanes.h"

enum { CORNER_MARGIN = 2, CORNER_SQUARE = 4 /* The side of what a GPU thread takes. */ };

typedef struct corner_job {
    tp_plane gray, mask;
    tp_plane strengths; /* f32; 0 in the margin. The CPU holds only three rows of them, in its scratch. */
    tp_plane peaks;     /* A tp_list_header, and then the peaks in any order. */
    int width, height, has_mask;
    float quality;
} corner_job;

/* Where the list's header has the greatest strength. It is the bits of a float that is not negative, which sort like
 * it. */
enum { CORNER_STRONGEST };

INLINE bool is_in_margin(const corner_job *job, int x, int y) {
    return x < CORNER_MARGIN || y < CORNER_MARGIN || x >= job->width - CORNER_MARGIN ||
           y >= job->height - CORNER_MARGIN;
}

/* The highest key is the first corner. */
INLINE u64 corner_key(float strength, int x, int y) {
    return (u64)tp_float_bits(strength) << 32 | ~((u32)y << 16 | (u32)x);
}

INLINE real corner_discriminant(real xx, real xy, real yy) {
    const real apart = xx - yy, twice = xy + xy;
    return real_fma(apart, apart, twice * twice);
}

INLINE real corner_strength(real xx, real xy, real yy) {
    return real_max(xx + yy - real_sqrt(corner_discriminant(xx, xy, yy)), REAL(0.F));
}

/* For values above 0. Of equal neighbours only the first is a peak, so no 2x2 pixels hold two. */
INLINE integer is_peak(GLOBAL const float *above, GLOBAL const float *at, GLOBAL const float *below) {
    const real before =
        real_max(real_max(real_load(above - 1), real_load(above)), real_max(real_load(above + 1), real_load(at - 1)));
    const real after =
        real_max(real_max(real_load(below - 1), real_load(below)), real_max(real_load(below + 1), real_load(at + 1)));
    return (real_load(at) > before) & (real_load(at) >= after);
}

#ifdef TP_HOST
#include "device/context.h"

#include <string.h>

INLINE tp_list_header *list_of(const corner_job *job) { return (tp_list_header *)tp_row(&job->peaks, 0); }
INLINE bool is_allowed(const corner_job *job, int x, int y) { return !job->has_mask || tp_row(&job->mask, y)[x]; }

/* Gives what a peak must exceed, as far as is known yet. The host drops those that prove too weak in the end. */
INLINE float note_strongest(const corner_job *job, float strength) {
    int *strongest = &list_of(job)->own[CORNER_STRONGEST], seen = __atomic_load_n(strongest, __ATOMIC_RELAXED);
    while (seen < (int)tp_float_bits(strength) &&
           !__atomic_compare_exchange_n(strongest, &seen, (int)tp_float_bits(strength), false, __ATOMIC_RELAXED,
                                        __ATOMIC_RELAXED))
        continue;
    return job->quality * fmaxf(strength, tp_bits_float(seen));
}

/* The scratch has this many rows: three of strengths, one of keys, and those of the SIMD version's sums. */
enum { CORNER_KEYS = 3, CORNER_SUMS, CORNER_ROWS = CORNER_SUMS + 9 };

INLINE void *scratch_row(const corner_job *job, void *scratch, int row) {
    return (u8 *)scratch + 64 + row * job->strengths.stride;
}

INLINE void note_peaks(const corner_job *job, const u64 *keys, int count) {
    if (count)
        memcpy((u64 *)(list_of(job) + 1) + __atomic_fetch_add(&list_of(job)->count, count, __ATOMIC_RELAXED), keys,
               count * sizeof *keys);
}

INLINE size_t most_peaks(const corner_job *job) { return (size_t)(job->width / 2 + 1) * (job->height / 2 + 1); }

/* Waits for the job's peaks, and leaves up to `most` corners in the context's results. */
tripod_status tp_choose_corners(tripod_context *ctx, const corner_job *job, double min_distance, size_t most,
                                size_t *count);

/* The items are the rows within the margin. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_find_peaks);
extern const tp_gpu_program tp_corners_gpu;
#endif

#endif
