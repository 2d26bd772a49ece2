#include "blobs/mask.h"

static bool is_foreground(const clean_job *job, int x, int y) {
    return x >= 0 && x < job->width && y >= 0 && y < job->height && tp_row(&job->mask, y)[x] &&
           tp_row(&job->keep, y)[x];
}

/* Sets each pixel at least `margin` from the edges that has `needed` pixels set within `radius`. */
static void count_in_squares(const u8 *from, u8 *to, int width, int height, int margin, int radius, int needed) {
    for (int y = margin; y < height - margin; y++)
        for (int x = margin; x < width - margin; x++) {
            int count = 0;
            for (int dy = -radius; dy <= radius; dy++)
                for (int dx = -radius; dx <= radius; dx++)
                    count += from[(y + dy) * width + x + dx];
            to[y * width + x] = count >= needed;
        }
}

void tp_clean_mask_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const clean_job job = *(const clean_job *)arg;
    const int radius = job.radius, reach = clean_reach(radius), side = 2 * radius + 1;
    u8 *a = scratch, *b = a + clean_copy_bytes(&job);
    for (int top = (int)begin * CLEAN_BAND; top < end * CLEAN_BAND; top += CLEAN_BAND) {
        const int rows = TP_MIN(CLEAN_BAND, job.height - top), width = job.width + 2 * reach, height = rows + 2 * reach;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++)
                a[y * width + x] = is_foreground(&job, x - reach, top + y - reach);
        count_in_squares(a, b, width, height, 1, 1, 5);
        count_in_squares(b, a, width, height, 1 + radius, radius, 1);
        count_in_squares(a, b, width, height, reach, radius, side * side);
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < job.width; x++)
                tp_row(&job.out, top + y)[x] = b[(y + reach) * width + x + reach] ? 255 : 0;
    }
}

void tp_count_mask_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const count_job job = *(const count_job *)arg;
    for (s64 y = begin; y < end; y++) {
        u32 *counts = (u32 *)tp_row(&job.counts, y);
        for (s64 x = 0; x < job.width; x++)
            counts[x] += tp_row(&job.mask, y)[x] && counts[x] != UINT32_MAX;
    }
}
