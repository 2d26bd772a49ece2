/* The definition of the stages that every dense method uses: padding, gradients, and changes of scale and layout. */
#include "flow/dense_ref.h"

/* Copies two planes, with their edges repeated into the margin. NaN and huge values become 0. */
void tp_dense_pad_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    for (int i = 0; i < 2; i++) {
        const plane from = level_plane(job, i), to = level_plane(job, 2 + i);
        for (int y = job->first + (int)begin; y < job->first + end; y++)
            for (int x = job->first; x < job->first + job->columns; x++) {
                const float value = nearest(from, x, y);
                *at(to, x, y) = fabsf(value) < LARGEST_VALUE ? value : 0;
            }
    }
}

/* The difference between the pixels at (dx, dy) and at (-dx, -dy) from (x, y). */
INLINE float difference(plane picture, int x, int y, int dx, int dy) {
    return nearest(picture, x + dx, y + dy) - nearest(picture, x - dx, y - dy);
}

/* Scharr's filter, (3 10 3) / 32. The margin gets 0, so the part of a patch that lies outside does not steer it. */
void tp_dense_gradients_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane picture = level_plane(job, 0), gradient_x = level_plane(job, 1), gradient_y = level_plane(job, 2);
    for (int y = job->first + (int)begin; y < job->first + end; y++)
        for (int x = job->first; x < job->first + job->columns; x++) {
            if (x < 0 || y < 0 || x >= job->width || y >= job->height) {
                *at(gradient_x, x, y) = *at(gradient_y, x, y) = 0;
                continue;
            }
            const float falling = difference(picture, x, y, 1, 1), rising = difference(picture, x, y, 1, -1);
            *at(gradient_x, x, y) = fmaf(difference(picture, x, y, 1, 0), 10.F / 32, (falling + rising) * (3.F / 32));
            *at(gradient_y, x, y) = fmaf(difference(picture, x, y, 0, 1), 10.F / 32, (falling - rising) * (3.F / 32));
        }
}

/* Enlarges u and v of the smaller level to this one. */
void tp_dense_rescale_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    for (int i = 0; i < 2; i++) {
        const plane from = other_plane(job, i), to = level_plane(job, 2 + i);
        for (int y = (int)begin; y < end; y++)
            for (int x = 0; x < job->width; x++) {
                const float from_x = fmaf((float)x + 0.5F, job->source_step[0], -0.5F);
                const float from_y = fmaf((float)y + 0.5F, job->source_step[1], -0.5F);
                *at(to, x, y) = bilinear(from, from_x, from_y) * job->scale[i];
            }
    }
}

/* A plane that has u and v side by side, as the caller's fields do. */
static plane pair_plane(const dense_job *job, int n) {
    return (plane){level_plane(job, n).origin, 2 * job->width, job->height, 2 * job->stride};
}

void tp_dense_split_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane pairs = pair_plane(job, 0), u = level_plane(job, 1), v = level_plane(job, 2);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            *at(u, x, y) = *at(pairs, 2 * x, y) * job->scale[0];
            *at(v, x, y) = *at(pairs, 2 * x + 1, y) * job->scale[1];
        }
}

void tp_dense_join_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const dense_job *job = arg;
    const plane u = level_plane(job, 0), v = level_plane(job, 1), pairs = pair_plane(job, 2);
    for (int y = (int)begin; y < end; y++)
        for (int x = 0; x < job->width; x++) {
            *at(pairs, 2 * x, y) = *at(u, x, y) * job->scale[0];
            *at(pairs, 2 * x + 1, y) = *at(v, x, y) * job->scale[1];
        }
}
