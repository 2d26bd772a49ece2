/* The definition of ViBe, pixel by pixel. */
#include "background/vibe.h"

#include <stdlib.h>

typedef struct color {
    u8 value[3];
} color;

static color frame_color(const vibe_job *job, int x, int y) {
    color pixel = {0};
    for (int c = 0; c < vibe_colors(job->channels); c++)
        pixel.value[c] = tp_row(&job->frame, y)[x * job->channels + c];
    return pixel;
}

static color get_sample(const vibe_job *job, int plane, int x, int y) {
    color sample = {0};
    for (int c = 0; c < vibe_colors(job->channels); c++)
        sample.value[c] = vibe_samples(job, plane, y)[c * job->model.stride + x];
    return sample;
}

static void set_sample(const vibe_job *job, int plane, int x, int y, color sample) {
    for (int c = 0; c < vibe_colors(job->channels); c++)
        vibe_samples(job, plane, y)[c * job->model.stride + x] = sample.value[c];
}

void tp_vibe_seed_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const vibe_job job = *(const vibe_job *)arg;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++) {
            tp_row(&job.mask, y)[x] = 0;
            for (int sample = 0; sample < job.samples; sample++) {
                const int place = (int)tp_random_byte(vibe_seed_key(&job, sample), x, y) * 9 >> 8;
                const int from_x = TP_CLAMP(x + place % 3 - 1, 0, job.width - 1);
                const int from_y = TP_CLAMP(y + place / 3 - 1, 0, job.height - 1);
                set_sample(&job, sample, x, y, frame_color(&job, from_x, from_y));
            }
        }
}

static bool is_background(const vibe_job *job, color pixel, int x, int y) {
    int matches = 0;
    for (int plane = 0; plane <= job->samples && matches < job->matches; plane++) {
        if (plane == job->spare)
            continue;
        const color sample = get_sample(job, plane, x, y);
        int difference = 0;
        for (int c = 0; c < 3; c++)
            difference += abs(pixel.value[c] - sample.value[c]);
        matches += difference / vibe_colors(job->channels) < job->radius;
    }
    return matches == job->matches;
}

void tp_vibe_step_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const vibe_job job = *(const vibe_job *)arg;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++) {
            const color pixel = frame_color(&job, x, y);
            const bool background = is_background(&job, pixel, x, y);
            tp_row(&job.mask, y)[x] = background ? 0 : 255;
            if (background && tp_random_byte(job.own_key, x, y) < job.update_chance)
                set_sample(&job, job.own, x, y, pixel);

            /* With wrapping, exactly one pixel writes each place of the spare plane. */
            const int to_x = (x + job.dx + job.width) % job.width, to_y = vibe_target_row(&job, y);
            const bool is_neighbour = to_x == x + job.dx && to_y == y + job.dy;
            const bool updates_neighbour =
                background && is_neighbour && tp_random_byte(job.neighbour_key, x, y) < job.update_chance;
            set_sample(&job, job.spare, to_x, to_y,
                       updates_neighbour ? pixel : get_sample(&job, job.shared, to_x, to_y));
        }
}

void tp_vibe_picture_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const vibe_job job = *(const vibe_job *)arg;
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job.width; x++)
            for (int c = 0; c < job.channels; c++) {
                int sum = job.samples / 2;
                for (int plane = 0; plane <= job.samples; plane++)
                    if (plane != job.spare)
                        sum += c < 3 ? get_sample(&job, plane, x, y).value[c] : 255;
                tp_row(&job.frame, y)[x * job.channels + c] = (u8)(sum / job.samples);
            }
}
