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

/* One point on its way down the pyramid, forwards and then backwards. */
typedef struct point_state {
    int stage, level, iteration;
    bool is_backward, is_followed;
    int left, top;                /* Of the window, in this level. */
    int cell_x, cell_y;           /* The whole part of (dx, dy). */
    int near_x, near_y;           /* The whole offset that it has stayed within a pixel of. */
    int moves_left;               /* Of that, in this level. */
    float x, y;                   /* The start of this pass, in the base. */
    float dx, dy, last_x, last_y; /* The motion so far and its last step, in this level. */
    float xx, xy, yy;             /* The inverse of the moments, for steps. */
    float start_x, start_y, guess_x, guess_y, found_x, found_y, error;
} point_state;

INLINE bool is_inside(const point_job *job, float x, float y) {
    return x >= -0.5F && y >= -0.5F && x <= (float)job->level[0].width - 0.5F &&
           y <= (float)job->level[0].height - 0.5F;
}

INLINE int floor_to_int(float value) { return (int)value - (value < (float)(int)value); }

INLINE void find_cell(point_state *state) {
    state->cell_x = floor_to_int(state->dx);
    state->cell_y = floor_to_int(state->dy);
}

INLINE void find_near(point_state *state) {
    state->near_x = state->cell_x + (state->dx - (float)state->cell_x >= 0.5F);
    state->near_y = state->cell_y + (state->dy - (float)state->cell_y >= 0.5F);
}

INLINE void enter_level(const point_job *job, point_state *state, int level) {
    const float scale = 1.F / (float)(1 << level);
    state->level = level;
    state->stage = AT_LEVEL;
    state->left = TP_MIN((int)(state->x * scale + 0.5F), job->level[level].width - 1) - job->window_width / 2;
    state->top = TP_MIN((int)(state->y * scale + 0.5F), job->level[level].height - 1) - job->window_height / 2;
    /* The first level must find the motion, and the others only refine it. A point that strays further is not
     * converging, and on a GPU would keep all the others waiting. */
    state->moves_left = TP_MAX(TP_MAX(job->window_width, job->window_height) / (level == job->levels ? 3 : 8), 2);
    find_cell(state);
    find_near(state);
}

INLINE void start_pass(const point_job *job, point_state *state, float x, float y, float dx, float dy) {
    state->x = x;
    state->y = y;
    state->dx = dx / (float)(1 << job->levels);
    state->dy = dy / (float)(1 << job->levels);
    enter_level(job, state, job->levels);
}

INLINE point_state start_point(const point_job *job, GLOBAL const float *point, GLOBAL const float *guess) {
    point_state state = {0};
    state.stage = AT_END;
    state.start_x = point[0];
    state.start_y = point[1];
    if (job->has_guesses && is_inside(job, guess[0], guess[1])) {
        state.guess_x = guess[0] - state.start_x;
        state.guess_y = guess[1] - state.start_y;
    }
    if (is_inside(job, state.start_x, state.start_y))
        start_pass(job, &state, state.start_x, state.start_y, state.guess_x, state.guess_y);
    return state;
}

INLINE void end_forward(const point_job *job, point_state *state) {
    state->is_backward = job->check;
    state->is_followed = !job->check;
    state->stage = AT_END;
    if (job->check)
        start_pass(job, state, state->found_x, state->found_y, -state->guess_x, -state->guess_y);
}

INLINE void end_level(const point_job *job, point_state *state) {
    const float x = state->x + state->dx, y = state->y + state->dy;
    state->stage = AT_END;
    if (state->level) {
        state->dx *= 2;
        state->dy *= 2;
        enter_level(job, state, state->level - 1);
    } else if (state->is_backward) {
        state->is_followed =
            (x - state->start_x) * (x - state->start_x) + (y - state->start_y) * (y - state->start_y) <=
            job->check_distance * job->check_distance;
    } else if (is_inside(job, x, y)) {
        state->found_x = x;
        state->found_y = y;
        state->stage = AT_DIFFERENCE;
        if (!job->wants_difference)
            end_forward(job, state);
    }
}

INLINE void take_moments(const point_job *job, point_state *state, float xx, float xy, float yy) {
    const float eigenvalue = (xx + yy - sqrtf((xx - yy) * (xx - yy) + 4 * xy * xy)) * job->to_eigenvalue;
    const float determinant = xx * yy - xy * xy;
    if (job->wants_eigenvalue && !state->level && !state->is_backward)
        state->error = TP_MAX(eigenvalue, 0);
    if (eigenvalue >= job->min_eigenvalue && determinant > 0) {
        /* Gradients span two pixels. */
        const float scale = 2 / determinant;
        state->xx = yy * scale;
        state->xy = -xy * scale;
        state->yy = xx * scale;
        state->stage = AT_STEP;
        state->iteration = 0;
        state->last_x = state->last_y = 0;
    } else if (state->level) {
        end_level(job, state);
    } else {
        state->stage = AT_END;
    }
}

INLINE float mix_corners(const float *corners, float share_x, float share_y) {
    const float top = fmaf(corners[1] - corners[0], share_x, corners[0]),
                bottom = fmaf(corners[3] - corners[2], share_x, corners[2]);
    return fmaf(bottom - top, share_y, top);
}

/* Takes the sums of weighted gradient * (second - first) at the cell's four corners. */
INLINE void take_step(const point_job *job, point_state *state, const float *along_x, const float *along_y) {
    const float share_x = state->dx - (float)state->cell_x, share_y = state->dy - (float)state->cell_y;
    const float residual_x = mix_corners(along_x, share_x, share_y),
                residual_y = mix_corners(along_y, share_x, share_y);
    float step_x = fmaf(state->xx, residual_x, state->xy * residual_y),
          step_y = fmaf(state->xy, residual_x, state->yy * residual_y);
    /* Fine texture makes steps overshoot, and swing about the answer. */
    if (step_x * state->last_x + step_y * state->last_y < 0) {
        step_x *= 0.5F;
        step_y *= 0.5F;
    }
    const float x = (float)state->left + state->dx - step_x, y = (float)state->top + state->dy - step_y;
    if (!(x > (float)-job->window_width && y > (float)-job->window_height &&
          x < (float)job->level[state->level].width && y < (float)job->level[state->level].height)) {
        state->stage = AT_END;
        if (state->level)
            end_level(job, state);
        return;
    }
    state->dx -= state->last_x = step_x;
    state->dy -= state->last_y = step_y;
    find_cell(state);
    if ((u32)(state->near_x - state->cell_x) > 1 || (u32)(state->near_y - state->cell_y) > 1) {
        find_near(state);
        state->moves_left--;
    }
    const float stop = state->level ? 5 * job->stop_distance : job->stop_distance;
    if (++state->iteration == job->iterations || state->moves_left < 0 ||
        step_x * step_x + step_y * step_y <= stop * stop)
        end_level(job, state);
}

INLINE int share_of(float motion, int cell) { return TP_MIN((int)((motion - (float)cell) * 32768), 32767); }

/* Takes the sum of 15-bit differences over the window's values that are in the picture. */
INLINE void take_difference(const point_job *job, point_state *state, s64 sum) {
    const int across = TP_MIN(state->left + job->window_width, job->level[0].width) - TP_MAX(state->left, 0);
    const int down = TP_MIN(state->top + job->window_height, job->level[0].height) - TP_MAX(state->top, 0);
    state->error = (float)sum / (float)(128 * across * down * job->channels);
    end_forward(job, state);
}

INLINE void write_point(const point_job *job, const point_state *state, s64 i, GLOBAL u8 *found, GLOBAL u8 *status,
                        GLOBAL u8 *errors) {
    ((GLOBAL float *)found)[2 * i] = state->is_followed ? state->found_x : state->start_x;
    ((GLOBAL float *)found)[2 * i + 1] = state->is_followed ? state->found_y : state->start_y;
    status[i] = state->is_followed;
    if (job->wants_difference || job->wants_eigenvalue)
        ((GLOBAL float *)errors)[i] = state->is_followed || job->wants_eigenvalue ? state->error : 0;
}

#ifdef TP_HOST
#include "device/context.h"

/* A level of the picture that this pass starts from, or of the other. */
INLINE const u8 *level_pixels(const point_job *job, const point_state *state, bool of_first) {
    return tp_row(of_first != state->is_backward ? &job->from : &job->to, 0) + job->level[state->level].offset;
}

INLINE point_state load_point(const point_job *job, s64 i) {
    return start_point(job, (const float *)tp_row(&job->points, 0) + 2 * i,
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
