/* The sums of Lucas-Kanade, value by value. Beyond its edges a picture repeats them, and a window has no weight. */
#include "flow/points.h"

#include <stdlib.h>

typedef struct picture {
    const point_job *job;
    const point_level *level;
    const u8 *pixels;
    int channel;
} picture;

static int value_at(picture of, int x, int y) {
    const u8 *row = of.pixels + TP_CLAMP(y, 0, of.level->height - 1) * of.level->stride;
    const int at = TP_CLAMP(x, 0, of.level->width - 1) * of.job->channels + of.channel;
    return of.job->is_deep ? ((const u16 *)row)[at] : 16 * row[at];
}

static int gradient_at(picture of, int x, int y, int dx, int dy) {
    int differences[3];
    for (int i = -1; i <= 1; i++)
        differences[i + 1] =
            value_at(of, x + dx + i * dy, y + dy + i * dx) - value_at(of, x - dx + i * dy, y - dy + i * dx);
    return scharr(differences[0] + differences[2], differences[1]);
}

typedef struct window_sums {
    s64 xx, xy, yy, along_x[4], along_y[4], difference;
} window_sums;

static void add_value(const point_state *state, picture first, picture second, int x, int y, window_sums *sums) {
    const point_job *job = first.job;
    const int weight =
        times_q15(window_weight(x - state->left, job->window_width), window_weight(y - state->top, job->window_height));
    const int gx = gradient_at(first, x, y, 1, 0), gy = gradient_at(first, x, y, 0, 1), own = value_at(first, x, y);
    const s64 weighted_x = times_q15(gx, weight), weighted_y = times_q15(gy, weight);
    sums->xx += weighted_x * gx;
    sums->xy += weighted_x * gy;
    sums->yy += weighted_y * gy;
    int corners[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = value_at(second, x + state->cell_x + i % 2, y + state->cell_y + i / 2);
        sums->along_x[i] += weighted_x * (corners[i] - own);
        sums->along_y[i] += weighted_y * (corners[i] - own);
    }
    sums->difference +=
        abs(interpolate(corners, share_of(state->dx, state->cell_x), share_of(state->dy, state->cell_y)) - 8 * own);
}

static window_sums sum_window(const point_job *job, const point_state *state) {
    const point_level *level = &job->level[state->level];
    window_sums sums = {0};
    for (int channel = 0; channel < job->channels; channel++) {
        const picture first = {job, level, level_pixels(job, state, true), channel},
                      second = {job, level, level_pixels(job, state, false), channel};
        for (int y = TP_MAX(state->top, 0); y < TP_MIN(state->top + job->window_height, level->height); y++)
            for (int x = TP_MAX(state->left, 0); x < TP_MIN(state->left + job->window_width, level->width); x++)
                add_value(state, first, second, x, y, &sums);
    }
    return sums;
}

static void step_within_cell(const point_job *job, point_state *state, const window_sums *sums) {
    float along_x[4], along_y[4];
    for (int i = 0; i < 4; i++) {
        along_x[i] = (float)sums->along_x[i];
        along_y[i] = (float)sums->along_y[i];
    }
    for (const point_state before = *state;
         state->stage == AT_STEP && state->cell_x == before.cell_x && state->cell_y == before.cell_y;)
        take_step(job, state, along_x, along_y);
}

void tp_track_points_ref(const void *arg, s64 begin, s64 end, void *scratch) {
    const point_job *job = arg;
    for (s64 i = begin; i < end; i++) {
        point_state state = load_point(job, i);
        while (state.stage != AT_END) {
            const window_sums sums = sum_window(job, &state);
            if (state.stage == AT_LEVEL)
                take_moments(job, &state, (float)sums.xx, (float)sums.xy, (float)sums.yy);
            else if (state.stage == AT_DIFFERENCE)
                take_difference(job, &state, sums.difference);
            step_within_cell(job, &state, &sums);
        }
        write_point(job, &state, i, tp_row(&job->found, 0), tp_row(&job->status, 0), tp_row(&job->errors, 0));
    }
}
