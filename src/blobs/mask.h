/* Cleaning and counting masks. The fast versions of the clean-up work on one bit a pixel. */
#ifndef TP_MASK_H
#define TP_MASK_H

#include "device/job.h"

enum {
    CLEAN_MOST_RADIUS = 15,
    /* A GPU block makes a tile of this many rows and 32-pixel words, and the CPU a band of rows. */
    CLEAN_TILE_ROWS = 16,
    CLEAN_TILE_WORDS = 14,
    CLEAN_BAND = 64,
};

typedef struct clean_job {
    tp_plane mask, keep, out;
    int width, height;
    int radius, has_keep;
} clean_job;

/* How far away a pixel can still affect the result: the vote, the dilation and the erosion. */
INLINE int clean_reach(int radius) { return 1 + 2 * radius; }

/* A full adder on every bit of three words. */
#define ODD_OF(a, b, c) ((a) ^ (b) ^ (c))
#define TWO_OF(a, b, c) (((a) & (b)) | ((c) & ((a) | (b))))

/* Are five or more of nine bits set? `ones` and `twos` are the digits of three sums of three. */
#define FIVE_OF(ones, twos)                                                            \
    ((TWO_OF((twos)[0], (twos)[1], (twos)[2]) &                                        \
      ((ones)[0] | (ones)[1] | (ones)[2] | ODD_OF((twos)[0], (twos)[1], (twos)[2]))) | \
     ((ones)[0] & (ones)[1] & (ones)[2] & ODD_OF((twos)[0], (twos)[1], (twos)[2])))

typedef struct count_job {
    tp_plane mask, counts;
    s64 width, height;
} count_job;

#ifdef TP_HOST
#include "device/context.h"

tp_cpu_kernel TP_CPU_VERSIONS(tp_clean_mask), TP_CPU_VERSIONS(tp_count_mask);
extern const tp_gpu_program tp_mask_gpu;

/* Two copies of a band with its surroundings. The reference takes a byte a pixel, and SIMD less. */
INLINE size_t clean_copy_bytes(const clean_job *job) {
    const size_t reach = clean_reach(job->radius);
    return TP_ROUND_UP(job->width + 2 * reach + 64, 64) * (CLEAN_BAND + 2 * reach + 2);
}
#endif

#endif
