#include "flow/corners.h"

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
