/* A lane is a cell. Rows are first split into planes of bytes, where a lane's load holds its cell's pixels. */
#include "detect/channels.h"
#include "pixel/gray_simd.h"

enum { GRAY = 3 };

/* Planes 0 to 2 are red, green and blue. */
INLINE u8 *held_row(const cells_job *job, u8 *scratch, int y, int plane) {
    return scratch + ((y + 1) % CELLS_ROWS_HELD * 4 + plane) * cells_row_pitch(job) + 64;
}

static void hold_row(const cells_job *job, u8 *scratch, int y) {
    static const int weights[] = {GRAY_RED, GRAY_GREEN, GRAY_BLUE};
    const u8 *src = tp_row(&job->src, mirrored(y, job->height));
    u8 *gray = held_row(job, scratch, y, GRAY);
    for (int x = 0; x < job->width; x += V_BYTES) {
        vu8 p[3];
        v_prefetch_ahead(src + x * job->channels, 3 * V_BYTES);
        v_load_pixels(src + x * job->channels, job->width - x, job->channels, p);
        if (job->channels == 1)
            p[1] = p[2] = p[0];
        const vu8 rgb[] = {job->red ? p[2] : p[0], p[1], job->red ? p[0] : p[2]};
        for (int c = 0; c < 3; c++)
            v_store(held_row(job, scratch, y, c) + x, rgb[c]);
        v_store(gray + x, v_gray(weights, rgb));
    }
    gray[-1] = gray[1];
    gray[job->width] = gray[job->width - 2];
}

/* The bytes at `from`, and at every `cell` bytes after it. */
INLINE real load_lanes(const u8 *from, int cell) {
    return real_of((cell == 4 ? (vs32)v_load(from) : v_load_u16_as_s32(from)) & 255);
}

INLINE void make_cells(const cells_job job, u8 *scratch, int y, int cell) {
    const u8 *held[OPENCV_CELL + 2];
    for (int row = 0; row < cell + 2; row++)
        held[row] = held_row(&job, scratch, y * cell + row - 1, 0);
    const s64 pitch = cells_row_pitch(&job);
    for (int x = 0; x < job.width / cell; x += V_WORDS) {
        real gray[OPENCV_CELL + 2][OPENCV_CELL + 2], sums[CHANNELS] = {0};
        for (int row = 0; row < cell + 2; row++)
            for (int i = 0; i < cell + 2; i++)
                gray[row][i] = load_lanes(held[row] + GRAY * pitch + x * cell + i - 1, cell);
        for (int row = 0; row < cell; row++) {
            UNROLL
            for (int i = 0; i < cell; i++) {
                const u8 *red = held[row + 1] + x * cell + i;
                const real rgb[] = {load_lanes(red, cell), load_lanes(red + pitch, cell),
                                    load_lanes(red + 2 * pitch, cell)};
                add_pixel(gray[row] + i + 1, gray[row + 1] + i + 1, gray[row + 2] + i + 1, rgb, cell, sums);
            }
        }
        UNROLL
        for (int c = 0; c < CHANNELS; c++)
            v_store_s32_as_8(tp_row(&job.dst, c * (job.height / cell) + y) + x, cell_mean(sums[c], cell));
    }
}

void SIMD(tp_cells)(const void *arg, s64 begin, s64 end, void *scratch) {
    const cells_job *job = arg;
    for (int y = (int)begin, next_row = y * job->cell - 1; y < end; y++) {
        while (next_row <= (y + 1) * job->cell)
            hold_row(job, scratch, next_row++);
        if (job->cell == OPENCV_CELL)
            make_cells(*job, scratch, y, OPENCV_CELL);
        else
            make_cells(*job, scratch, y, TRIPOD_CELL);
    }
}
