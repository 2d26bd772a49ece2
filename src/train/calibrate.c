/* Direct backward pruning (Zhang and Viola, 2007), on positives that the trees have not seen: those that they have
 * seen score too well. */
#include "train/boost.h"

#include "core/order.h"

#include <stdlib.h>
#include <string.h>

/* The share that the cascade may reject. They are mostly hidden or oddly posed, and keeping them is slow. */
static const double lost_share = 0.05;

static void add_tree(const tp_samples *samples, const tp_tree *tree, u8 *leaves, float *scores) {
    tp_find_leaves(samples, tree, samples->first_positive, leaves);
    for (int i = 0; i < samples->first_positive; i++)
        scores[i] += tree->leaves[leaves[i]];
}

tripod_status tp_calibrate(tripod_context *ctx, const tp_samples *samples, tp_tree *trees, int count) {
    const int held_out = samples->first_positive;
    tp_buffer memory = {0};
    TP_TRY(tp_reserve(ctx, &memory, TP_ON_HOST, held_out * (3 * sizeof(float) + 1)));
    float *finals = memory.memory, *sorted = finals + held_out, *running = sorted + held_out;
    u8 *leaves = (u8 *)(running + held_out);
    for (int i = 0; i < count; i++)
        add_tree(samples, &trees[i], leaves, finals);
    memcpy(sorted, finals, held_out * sizeof *sorted);
    qsort(sorted, held_out, sizeof *sorted, tp_compare_floats);
    const float least_kept = sorted[(int)(held_out * lost_share)];
    for (int i = 0; i < count; i++) {
        add_tree(samples, &trees[i], leaves, running);
        /* Never above 0, or a few easy positives would rule out all harder ones. */
        float lowest = 0;
        for (int k = 0; k < held_out; k++)
            lowest = finals[k] >= least_kept ? fminf(lowest, running[k]) : lowest;
        trees[i].reject = lowest - 0.01F;
    }
    tp_release(ctx, &memory);
    return TRIPOD_OK;
}
