#include "flatfield/gain.h"

void tp_sum_levels_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const gain_job job = *(const gain_job *)arg;
    for (int band = (int)begin; band < end; band++)
        for (int x = 0; x < job.width; x++) {
            float parts[3] = {0};
            for (int y = band * LEVEL_BAND; y < TP_MIN((band + 1) * LEVEL_BAND, job.height); y++)
                level_add(float_row(&job.flat, y)[x] - float_row(&job.dark, y)[x], &parts[0], &parts[1], &parts[2]);
            for (int i = 0; i < 3; i++)
                float_row(&job.sums, 3 * band + i)[x] = parts[i];
        }
}

void tp_make_gain_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const gain_job job = *(const gain_job *)arg;
    for (int y = (int)begin; y < end; y++) {
        const gain_rows rows = find_gain_rows(&job, tp_row(&job.flat, 0), tp_row(&job.dark, 0), y);
        for (int x = 0; x < job.width; x++)
            tp_make_one_gain(&job, &rows, x, y);
    }
}

void tp_correct_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const correct_job job = *(const correct_job *)arg;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++)
            tp_store_narrow(tp_row(&job.dst, y), x, correct_value(&job, inputs_of(&job), x, y), job.depth);
}

void tp_make_one_gain(const gain_job *job, const gain_rows *rows, int x, int y) {
    make_gain(job, rows, x, job->levels[channel_of(job, x)], tp_row(&job->gain, y), tp_row(&job->offset, y));
}
