#include "flow/corners.h"

void tp_corner_strengths_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    float strongest = 0;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++) {
            const float strength = ((float *)tp_row(&job.strengths, y))[x] =
                strength_at(&job, tp_row(&job.gray, 0), x, y);
            strongest = is_allowed(&job, x, y) ? TP_MAX(strongest, strength) : strongest;
        }
    note_strongest(&job, strongest);
}

void tp_corner_peaks_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const corner_job job = *(const corner_job *)arg;
    const float least = job.quality * tp_bits_float(list_of(&job)->strongest);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++) {
            const float *at = (const float *)tp_row(&job.strengths, y) + x;
            if (*at > least && is_allowed(&job, x, y) && is_peak(at, job.strengths.stride / 4))
                note_peak(&job, *at, x, y);
        }
}
