#include "flow/corners.h"

static float strength_at(const corner_job *job, const u8 *gray, int x, int y) {
    if (is_in_margin(job, x, y))
        return 0;
    const s64 down = job->gray.stride;
    int xx = 0, xy = 0, yy = 0;
    UNROLL
    for (int i = 0; i < 9; i++) {
        const u8 *p = gray + (y + i / 3 - 1) * down + x + i % 3 - 1;
        const int falling = p[down + 1] - p[-down - 1], rising = p[1 - down] - p[down - 1];
        const int gx = falling + rising + 2 * (p[1] - p[-1]), gy = falling - rising + 2 * (p[down] - p[-down]);
        xx += gx * gx;
        xy += gx * gy;
        yy += gy * gy;
    }
    return corner_strength((float)xx, (float)xy, (float)yy);
}

void tp_find_peaks_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    const int first = CORNER_MARGIN + (int)begin;
    u64 *keys = scratch_row(&job, scratch, CORNER_KEYS);
    float strongest = 0;
    for (int y = first - 1; y <= CORNER_MARGIN + end; y++) {
        float *below = scratch_row(&job, scratch, y % 3);
        for (int x = 0; x < job.width; x++) {
            below[x] = strength_at(&job, tp_row(&job.gray, 0), x, y);
            strongest = is_allowed(&job, x, y) ? TP_MAX(strongest, below[x]) : strongest;
        }
        const float least = note_strongest(&job, strongest);
        const float *above = scratch_row(&job, scratch, (y + 1) % 3), *row = scratch_row(&job, scratch, (y + 2) % 3);
        int count = 0;
        for (int x = 0; y > first && x < job.width; x++)
            if (row[x] > least && is_allowed(&job, x, y - 1) && is_peak(above + x, row + x, below + x))
                keys[count++] = corner_key(row[x], x, y - 1);
        note_peaks(&job, keys, count);
    }
}
