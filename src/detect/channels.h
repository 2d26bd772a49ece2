/* From pixels to the cells of ten channels in one step, so that no channel reaches memory at full size. Every version
 * adds a cell's pixels row by row, from the left. */
#ifndef TP_CHANNELS_H
#define TP_CHANNELS_H

#include "pixel/color.h"

enum { BINS = 6, MAGNITUDE = BINS, LIGHTNESS, CHANNELS = LIGHTNESS + 3 };
enum { TRIPOD_CELL = 2, OPENCV_CELL = 4 };

typedef struct cells_job {
    tp_plane src, dst; /* `dst` has a plane of bytes for each channel. */
    int width, height; /* Of `src`. */
    int channels, red; /* Which channel is: 0 or 2. */
    int cell;          /* Its side, which also tells the kind. */
} cells_job;

INLINE void add_hard_bins(real dx, real dy, real *sums) {
    const real magnitude = real_of(integer_of(real_fma(real_sqrt(real_fma(dx, dx, dy * dy)), 0.08838835F, 0.5F)));
    /* Both are whole numbers, so this is the sign of dy, or of dx where dy is 0. */
    const real side = real_fma(dy, 2048.F, dx);
    const real across = 1.7320508F * real_select(side >= 0, dx, -dx), up = real_abs(dy);
    const real third = real_select(up < across, 0.F, real_select(up > -across, 1.F, 2.F));
    const real bin = real_select(side >= 0, third, third + 3);
    UNROLL
    for (int k = 0; k < BINS; k++)
        sums[k] += real_select(bin == (float)k, magnitude, 0.F);
    sums[MAGNITUDE] += magnitude;
}

/* A bin takes what the gradient's projection on its direction has above that on the next direction's. */
INLINE void add_soft_bins(real dx, real dy, real *sums) {
    const float cos_30 = 0.8660254F;
    const real magnitude = real_sqrt(real_fma(dx, dx, dy * dy));
    const real gain = 12 / real_sqrt(magnitude + 16), least = magnitude * cos_30, bin_gain = gain * 7.5F;
    const real projections[BINS] = {dx, real_fma(dx, cos_30, 0.5F * dy),  real_fma(dy, cos_30, 0.5F * dx),
                                    dy, real_fma(dy, cos_30, -0.5F * dx), real_fma(dx, cos_30, -0.5F * dy)};
    UNROLL
    for (int k = 0; k < BINS; k++)
        sums[k] = real_fma(real_max(real_abs(projections[k]) - least, REAL(0.F)), bin_gain, sums[k]);
    sums[MAGNITUDE] = real_fma(magnitude, gain, sums[MAGNITUDE]);
}

/* `above`, `gray` and `below` point at the pixel's own column. */
INLINE void add_pixel(const real *above, const real *gray, const real *below, const real *rgb, int cell, real *sums) {
    const real falling = below[1] - above[-1], rising = above[1] - below[-1];
    const real dx = real_fma(gray[1] - gray[-1], 2.F, falling + rising);
    const real dy = real_fma(below[0] - above[0], 2.F, falling - rising);
    if (cell == OPENCV_CELL)
        add_hard_bins(dx, dy, sums);
    else
        add_soft_bins(dx, dy, sums);
    integer luv[3];
    luv_value(rgb[0], rgb[1], rgb[2], luv);
    UNROLL
    for (int c = 0; c < 3; c++)
        sums[LIGHTNESS + c] += real_of(luv[c]);
}

INLINE integer cell_mean(real sum, int cell) {
    return integer_of(real_min(real_fma(sum, 1.F / (float)(cell * cell), 0.5F), REAL(255.F)));
}

/* For places up to one beyond each end of at least two. */
INLINE int mirrored(int at, int length) { return at < 0 ? 1 : at < length ? at : length - 2; }

#ifndef TP_VECTORS
INLINE void load_rgb(const cells_job *job, GLOBAL const u8 *src, int x, int y, u32 *rgb) {
    GLOBAL const u8 *pixel = src + mirrored(y, job->height) * job->src.stride + mirrored(x, job->width) * job->channels;
    const int step = job->channels == 1 ? 0 : job->red ? -1 : 1;
    UNROLL
    for (int c = 0; c < 3; c++)
        rgb[c] = pixel[(step < 0 ? 2 : 0) + c * step];
}

INLINE void make_cell(const cells_job *job, GLOBAL const u8 *src, GLOBAL u8 *dst, int x, int y, int cell) {
    const int weights[3] = {GRAY_RED, GRAY_GREEN, GRAY_BLUE};
    float gray[OPENCV_CELL + 2][OPENCV_CELL + 2], sums[CHANNELS] = {0};
    u32 rgb[3];
    UNROLL
    for (int row = 0; row < cell + 2; row++) {
        UNROLL
        for (int i = 0; i < cell + 2; i++) {
            load_rgb(job, src, x * cell + i - 1, y * cell + row - 1, rgb);
            gray[row][i] = (float)gray_value(weights, rgb[0], rgb[1], rgb[2]);
        }
    }
    UNROLL
    for (int i = 0; i < cell * cell; i++) {
        const int row = i / cell, column = i % cell + 1;
        load_rgb(job, src, x * cell + column - 1, y * cell + row, rgb);
        const float color[3] = {(float)rgb[0], (float)rgb[1], (float)rgb[2]};
        add_pixel(gray[row] + column, gray[row + 1] + column, gray[row + 2] + column, color, cell, sums);
    }
    UNROLL
    for (int c = 0; c < CHANNELS; c++)
        dst[(c * (job->height / cell) + y) * job->dst.stride + x] = (u8)cell_mean(sums[c], cell);
}
#endif

#ifdef TP_HOST
#include "device/context.h"

#include <tripod/detect.h>

/* The SIMD version holds the gray, red, green and blue of a row of cells and its neighbours. */
enum { CELLS_ROWS_HELD = 8 };
INLINE s64 cells_row_pitch(const cells_job *job) { return TP_ROUND_UP(job->width, 64) + 128; }

/* The items are rows of cells. */
tp_cpu_kernel TP_CPU_VERSIONS(tp_cells);
extern const tp_gpu_program tp_channels_gpu;

tripod_status tp_check_picture(tripod_context *ctx, const tripod_image *picture, tripod_color order);
/* That `sums` can hold the channels of a picture of this size. */
tripod_status tp_check_sums(tripod_context *ctx, const tripod_image *sums, int cell, s64 width, s64 height);
#endif

#endif
