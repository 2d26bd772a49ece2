/* Pyramidal Lucas-Kanade. points_ref.c defines its sums; the steps here are the same in every version.
 *
 * A window lies on whole pixels of the first picture. Interpolating the second has the same four weights all over it,
 * so what a step needs is a mix of four sums at whole offsets. Those are exact integers, which any device can add in
 * any order, and steps within one pixel need no new ones. */
#ifndef TP_POINTS_H
#define TP_POINTS_H

#include "device/job.h"

enum { POINT_LONGEST_WINDOW = 127 }; /* So that 32 bits hold a column's sums. */

typedef struct point_level {
    s64 offset, stride; /* In a pyramid's memory. */
    int width, height;
} point_level;

typedef struct point_job {
    tp_plane from, to, points, found, status, errors;
    int count, levels, channels;
    int is_deep; /* Values are u16 of 12 bits. Those of u8 count 16 times. */
    int window_width, window_height, iterations;
    int check, has_guesses, wants_difference, wants_eigenvalue;
    float stop_distance, min_eigenvalue, check_distance;
    float to_eigenvalue, unused; /* From the moments' units. */
    point_level level[8];
} point_job;

INLINE int times_q15(int value, int factor) { return (value * factor + (1 << 14)) >> 15; }

/* A parabola of 15 bits over `size` places. */
INLINE int window_weight(int at, int size) { return 32767 * 4 * (at + 1) * (size - at) / ((size + 1) * (size + 1)); }

/* Scharr's mean of three differences over two pixels. */
INLINE int scharr(int outer_sum, int middle) { return times_q15(outer_sum, 3 << 11) + times_q15(middle, 10 << 11); }

/* A value of 15 bits between four of 12. Shares have 15 bits. */
INLINE int interpolate(const int *corners, int share_x, int share_y) {
    const int top = 8 * corners[0] + times_q15(8 * (corners[1] - corners[0]), share_x);
    const int bottom = 8 * corners[2] + times_q15(8 * (corners[3] - corners[2]), share_x);
    return top + times_q15(bottom - top, share_y);
}

/* What the next sums are for: a level's moments, a step, the mean difference, or nothing. */
enum { AT_LEVEL, AT_STEP, AT_DIFFERENCE, AT_END };

typedef struct course {
    int stage, level, iteration;
    bool is_backward, is_followed;
    int left, top;                /* Of the window, in this level. */
    int cell_x, cell_y;           /* The whole part of (dx, dy). */
    int near_x, near_y;           /* The whole offset that it has stayed within a pixel of. */
    int moves_left;               /* Of that, in this level. */
    float x, y;                   /* The start of this direction, in the base. */
    float dx, dy, last_x, last_y; /* The motion so far and its last step, in this level. */
    float xx, xy, yy;             /* The inverse of the moments, for steps. */
    float start_x, start_y, guess_x, guess_y, found_x, found_y, error;
} course;

INLINE bool is_inside(const point_job *job, float x, float y) {
    return x >= -0.5F && y >= -0.5F && x <= (float)job->level[0].width - 0.5F &&
           y <= (float)job->level[0].height - 0.5F;
}

INLINE int whole_below(float value) { return (int)value - (value < (float)(int)value); }

INLINE void find_cell(course *c) {
    c->cell_x = whole_below(c->dx);
    c->cell_y = whole_below(c->dy);
}

INLINE void find_near(course *c) {
    c->near_x = c->cell_x + (c->dx - (float)c->cell_x >= 0.5F);
    c->near_y = c->cell_y + (c->dy - (float)c->cell_y >= 0.5F);
}

INLINE void enter_level(const point_job *job, course *c, int level) {
    const float scale = 1.F / (float)(1 << level);
    c->level = level;
    c->stage = AT_LEVEL;
    c->left = TP_MIN((int)(c->x * scale + 0.5F), job->level[level].width - 1) - job->window_width / 2;
    c->top = TP_MIN((int)(c->y * scale + 0.5F), job->level[level].height - 1) - job->window_height / 2;
    /* The first level must find the motion, and the others only refine it. A point that strays further is not
     * converging, and on a GPU would keep all the others waiting. */
    c->moves_left = TP_MAX(TP_MAX(job->window_width, job->window_height) / (level == job->levels ? 3 : 8), 2);
    find_cell(c);
    find_near(c);
}

INLINE void set_out(const point_job *job, course *c, float x, float y, float dx, float dy) {
    c->x = x;
    c->y = y;
    c->dx = dx / (float)(1 << job->levels);
    c->dy = dy / (float)(1 << job->levels);
    enter_level(job, c, job->levels);
}

INLINE course start_course(const point_job *job, GLOBAL const float *point, GLOBAL const float *guess) {
    course c = {0};
    c.stage = AT_END;
    c.start_x = point[0];
    c.start_y = point[1];
    if (job->has_guesses && is_inside(job, guess[0], guess[1])) {
        c.guess_x = guess[0] - c.start_x;
        c.guess_y = guess[1] - c.start_y;
    }
    if (is_inside(job, c.start_x, c.start_y))
        set_out(job, &c, c.start_x, c.start_y, c.guess_x, c.guess_y);
    return c;
}

INLINE void end_forward(const point_job *job, course *c) {
    c->is_backward = job->check;
    c->is_followed = !job->check;
    c->stage = AT_END;
    if (job->check)
        set_out(job, c, c->found_x, c->found_y, -c->guess_x, -c->guess_y);
}

INLINE void end_level(const point_job *job, course *c) {
    const float x = c->x + c->dx, y = c->y + c->dy;
    c->stage = AT_END;
    if (c->level) {
        c->dx *= 2;
        c->dy *= 2;
        enter_level(job, c, c->level - 1);
    } else if (c->is_backward) {
        c->is_followed = (x - c->start_x) * (x - c->start_x) + (y - c->start_y) * (y - c->start_y) <=
                         job->check_distance * job->check_distance;
    } else if (is_inside(job, x, y)) {
        c->found_x = x;
        c->found_y = y;
        c->stage = AT_DIFFERENCE;
        if (!job->wants_difference)
            end_forward(job, c);
    }
}

INLINE void take_moments(const point_job *job, course *c, float xx, float xy, float yy) {
    const float eigenvalue = (xx + yy - sqrtf((xx - yy) * (xx - yy) + 4 * xy * xy)) * job->to_eigenvalue;
    const float determinant = xx * yy - xy * xy;
    if (job->wants_eigenvalue && !c->level && !c->is_backward)
        c->error = TP_MAX(eigenvalue, 0);
    if (eigenvalue >= job->min_eigenvalue && determinant > 0) {
        /* Gradients span two pixels. */
        const float scale = 2 / determinant;
        c->xx = yy * scale;
        c->xy = -xy * scale;
        c->yy = xx * scale;
        c->stage = AT_STEP;
        c->iteration = 0;
        c->last_x = c->last_y = 0;
    } else if (c->level) {
        end_level(job, c);
    } else {
        c->stage = AT_END;
    }
}

INLINE float mix_corners(const float *corners, float share_x, float share_y) {
    const float top = fmaf(corners[1] - corners[0], share_x, corners[0]),
                bottom = fmaf(corners[3] - corners[2], share_x, corners[2]);
    return fmaf(bottom - top, share_y, top);
}

/* Takes the sums of weighted gradient * (second - first) at the cell's four corners. */
INLINE void take_step(const point_job *job, course *c, const float *along_x, const float *along_y) {
    const float share_x = c->dx - (float)c->cell_x, share_y = c->dy - (float)c->cell_y;
    const float miss_x = mix_corners(along_x, share_x, share_y), miss_y = mix_corners(along_y, share_x, share_y);
    float step_x = fmaf(c->xx, miss_x, c->xy * miss_y), step_y = fmaf(c->xy, miss_x, c->yy * miss_y);
    /* Fine texture makes steps overshoot, and swing about the answer. */
    if (step_x * c->last_x + step_y * c->last_y < 0) {
        step_x *= 0.5F;
        step_y *= 0.5F;
    }
    const float x = (float)c->left + c->dx - step_x, y = (float)c->top + c->dy - step_y;
    if (!(x > (float)-job->window_width && y > (float)-job->window_height && x < (float)job->level[c->level].width &&
          y < (float)job->level[c->level].height)) {
        c->stage = AT_END;
        if (c->level)
            end_level(job, c);
        return;
    }
    c->dx -= c->last_x = step_x;
    c->dy -= c->last_y = step_y;
    find_cell(c);
    if ((u32)(c->near_x - c->cell_x) > 1 || (u32)(c->near_y - c->cell_y) > 1) {
        find_near(c);
        c->moves_left--;
    }
    const float stop = c->level ? 5 * job->stop_distance : job->stop_distance;
    if (++c->iteration == job->iterations || c->moves_left < 0 || step_x * step_x + step_y * step_y <= stop * stop)
        end_level(job, c);
}

INLINE int share_of(float motion, int cell) { return TP_MIN((int)((motion - (float)cell) * 32768), 32767); }

/* Takes the sum of 15-bit differences over the window's values that are in the picture. */
INLINE void take_difference(const point_job *job, course *c, s64 sum) {
    const int across = TP_MIN(c->left + job->window_width, job->level[0].width) - TP_MAX(c->left, 0);
    const int down = TP_MIN(c->top + job->window_height, job->level[0].height) - TP_MAX(c->top, 0);
    c->error = (float)sum / (float)(128 * across * down * job->channels);
    end_forward(job, c);
}

INLINE void write_course(const point_job *job, const course *c, s64 i, GLOBAL u8 *found, GLOBAL u8 *status,
                         GLOBAL u8 *errors) {
    ((GLOBAL float *)found)[2 * i] = c->is_followed ? c->found_x : c->start_x;
    ((GLOBAL float *)found)[2 * i + 1] = c->is_followed ? c->found_y : c->start_y;
    status[i] = c->is_followed;
    if (job->wants_difference || job->wants_eigenvalue)
        ((GLOBAL float *)errors)[i] = c->is_followed || job->wants_eigenvalue ? c->error : 0;
}

#ifdef TP_HOST
#include "device/context.h"

/* A level of the picture that the course starts from, or of the other. */
INLINE const u8 *level_pixels(const point_job *job, const course *c, bool of_first) {
    return tp_row(of_first != c->is_backward ? &job->from : &job->to, 0) + job->level[c->level].offset;
}

INLINE course course_of(const point_job *job, s64 i) {
    return start_course(job, (const float *)tp_row(&job->points, 0) + 2 * i,
                        (const float *)tp_row(&job->found, 0) + 2 * i);
}

/* Values in a row of the SIMD version's copies. */
INLINE int point_row_values(const point_job *job) { return TP_ROUND_UP(job->window_width * job->channels, 32) + 32; }
INLINE size_t point_scratch_bytes(const point_job *job) {
    return sizeof(s16) * point_row_values(job) * (4 * (job->window_height + 3));
}

tp_cpu_kernel TP_CPU_VERSIONS(tp_track_points);
extern const tp_gpu_program tp_points_gpu;
#endif

#endif
