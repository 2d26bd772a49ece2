/* How the definitions of dense flow's stages read their planes. Every version must give the same bytes, so the order
 * of the operations in the _ref.c files is part of the definition, as is each fmaf(a, b, c): a * b + c, rounded once.
 */
#ifndef TP_DENSE_REF_H
#define TP_DENSE_REF_H

#include "flow/dense.h"

typedef struct plane {
    float *origin;
    int width, height, stride;
} plane;

typedef struct motion {
    float u, v;
} motion;

/* The job's nth plane. */
INLINE plane level_plane(const dense_job *job, int n) {
    return (plane){(float *)tp_row(&job->memory, 0) + job->planes[n], job->width, job->height, job->stride};
}

/* The same, for one that has the smaller level's size, or that of the grid of patches. */
INLINE plane other_plane(const dense_job *job, int n) {
    return (plane){level_plane(job, n).origin, job->other_width, job->other_height, job->other_stride};
}

INLINE float *at(plane p, int x, int y) { return p.origin + (s64)y * p.stride + x; }

/* Beyond its edges, the plane repeats them. */
INLINE float nearest(plane p, int x, int y) {
    return *at(p, TP_CLAMP(x, 0, p.width - 1), TP_CLAMP(y, 0, p.height - 1));
}

INLINE float clamp(float value, float low, float high) { return TP_CLAMP(value, low, high); }
INLINE float lerp(float from, float to, float fraction) { return fmaf(to - from, fraction, from); }

INLINE float bilinear(plane p, float x, float y) {
    x = clamp(x, 0, (float)(p.width - 1));
    y = clamp(y, 0, (float)(p.height - 1));
    const int left = (int)x, right = TP_MIN(left + 1, p.width - 1);
    const int top = (int)y, bottom = TP_MIN(top + 1, p.height - 1);
    const float above = lerp(*at(p, left, top), *at(p, right, top), x - (float)left);
    const float below = lerp(*at(p, left, bottom), *at(p, right, bottom), x - (float)left);
    return lerp(above, below, y - (float)top);
}

/* The picture's value where the pixel (x, y) moves to. */
INLINE float warped(plane picture, int x, int y, motion flow) {
    return bilinear(picture, (float)x + flow.u, (float)y + flow.v);
}

INLINE bool lands_inside(plane picture, int x, int y, motion flow) {
    const float to_x = (float)x + flow.u, to_y = (float)y + flow.v;
    return to_x >= -0.5F && to_y >= -0.5F && to_x <= (float)picture.width - 0.5F &&
           to_y <= (float)picture.height - 0.5F;
}

#endif
