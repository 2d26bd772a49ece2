#include "train/samples.h"

static u16 *corner_row(const tp_samples *samples, int channel, int x, int y) {
    const s64 corner = ((s64)channel * (samples->window.height + 1) + y) * (samples->window.width + 1) + x;
    return (u16 *)samples->sums.memory + corner * samples->capacity;
}

tripod_status tp_reserve_samples(tripod_context *ctx, tp_samples *samples, int capacity) {
    samples->capacity = capacity;
    const size_t corners = (size_t)CHANNELS * (samples->window.height + 1) * (samples->window.width + 1);
    return tp_reserve(ctx, &samples->sums, TP_ON_HOST, corners * capacity * sizeof(u16));
}

void tp_store_sample(tp_samples *samples, int slot, const tripod_image *sums, s32 x, s32 y, s32 step) {
    const s32 columns = (s32)sums->width - 1, rows = (s32)(sums->height / CHANNELS) - 1;
    const double gain = SAMPLE_UNIT * ldexp(1, 2 * PLACE_BITS) / step / step;
    for (int c = 0; c < CHANNELS; c++) {
        const u8 *plane = tp_host_row(sums, (s64)c * (rows + 1));
        u32 top[MOST_WINDOW_CELLS + 1];
        for (int row = 0; row <= (int)samples->window.height; row++) {
            const cascade_tap down = tap_at(y + row * step, rows);
            u32 left = 0;
            for (int column = 0; column <= (int)samples->window.width; column++) {
                const u32 sum = resampled_sum(plane, sums->stride, tap_at(x + column * step, columns), down);
                top[column] = row ? top[column] : sum;
                left = column ? left : sum - top[0];
                corner_row(samples, c, column, row)[slot] = (u16)lrint(gain * (s32)(sum - top[column] - left));
            }
        }
    }
}

tp_feature_rows tp_rows_of(const tp_samples *samples, const tp_test *test) {
    tp_feature_rows rows;
    for (int i = 0; i < 4; i++)
        rows.corners[i] =
            corner_row(samples, test->channel, test->left + i % 2 * test->width, test->top + i / 2 * test->height);
    return rows;
}

void tp_find_leaves(const tp_samples *samples, const tp_tree *tree, int count, u8 *leaves) {
    tp_feature_rows rows[3];
    for (int i = 0; i < 3; i++)
        rows[i] = tp_rows_of(samples, &tree->tests[i]);
    for (int i = 0; i < count; i++) {
        const int side = tp_sample_passes(rows[0], &tree->tests[0], i);
        leaves[i] = (u8)(2 * side + tp_sample_passes(rows[1 + side], &tree->tests[1 + side], i));
    }
}
